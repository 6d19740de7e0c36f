"""The icon in each platform's format, drawn from the one SVG."""

import struct
from itertools import accumulate

from project import ICONS, RESOURCES
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

_ICO_SIZES = (16, 24, 32, 48, 64, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "icon.svg")).render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def ico() -> bytes:
    images = [png(size) for size in _ICO_SIZES]
    offsets = accumulate(map(len, images), initial=6 + 16 * len(images))
    directory = [
        struct.pack("<BBxxHHII", size % 256, size % 256, 1, 32, len(image), offset)
        for size, image, offset in zip(_ICO_SIZES, images, offsets, strict=False)
    ]
    return b"".join([struct.pack("<HHH", 0, 1, len(images)), *directory, *images])


def icns() -> bytes:
    def block(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return block(b"icns", b"".join(block(kind, png(size)) for kind, size in _ICNS_SIZES.items()))


def write_icons() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    for suffix, content in {"png": png(256), "ico": ico(), "icns": icns()}.items():
        (ICONS / f"cutline.{suffix}").write_bytes(content)
