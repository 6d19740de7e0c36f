"""Pieces onto pages, and pages into a PDF or a picture. The work comes in steps, so the window can stay alive."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, dropwhile

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter

from cutline import __version__
from cutline.analysis.words import shortened
from cutline.report.document import Part, Report
from cutline.ui.exporting.paper.blocks import banner, pieces_of
from cutline.ui.exporting.paper.text import INK, Paragraph, Piece, Style
from cutline.ui.exporting.steps import Steps

UNITS_PER_INCH = 720
SIDE, TOP, FOOT = 480, 450, 620
PART_GAP, PART_ROOM = 260, 1000  # a part starts on a new page unless it has this much room
SHRINKING = 1.0, 0.95, 0.9, 0.85, 0.8  # page one takes the first of these scales at which it all fits
LETTER_COUNTRIES = QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico


@dataclass
class Page:
    scale: float = 1.0
    pieces: list[Piece] = field(default_factory=list)

    @property
    def height(self) -> float:
        return self.scale * sum(piece.height for piece in self.pieces)


def pdf_of(report: Report) -> Steps[bytes]:
    paper, buffer = Paper(report), QBuffer()
    pages = yield from paper.pages()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(report.title)
    writer.setCreator(f"Cutline {__version__}")
    writer.setPageSize(paper.kind)
    writer.setPageMargins(QMarginsF())
    writer.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))  # plots size their type by it
    with QPainter(writer) as painter:
        painter.scale(*[writer.resolution() / UNITS_PER_INCH] * 2)
        for number, page in enumerate(pages, start=1):
            if number > 1:
                writer.newPage()
            yield from paper.paint(painter, page, f"Page {number} of {len(pages)}")
    return bytes(buffer.data().data())


def first_page_of(report: Report, height: int) -> Steps[QImage]:
    paper = Paper(report)
    page, *_ = yield from paper.pages()
    scale = height / paper.size.height()
    image = QImage((paper.size * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        yield from paper.paint(painter, page, "Page 1")
    return image


class Paper:
    def __init__(self, report: Report) -> None:
        is_letter = QLocale.system().territory() in LETTER_COUNTRIES
        self.kind = QPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
        self.size: QSizeF = self.kind.size(QPageSize.Unit.Inch) * UNITS_PER_INCH
        self._report, self._width = report, self.size.width() - 2 * SIDE
        self._banner = banner(report.what_if, self._width) if report.what_if else Piece(0)
        self._room = self.size.height() - TOP - FOOT - self._banner.height

    def pages(self) -> Steps[list[Page]]:
        first, *others = self._report.parts
        for scale in *SHRINKING, 1.0:  # what cannot be made to fit runs on at its full size
            pages = [Page(scale)]
            yield from self._flow(first, pages)
            if len(pages) == 1:
                break
        for at, part in enumerate(others):
            last, held = pages[-1], len(pages[-1].pieces)
            if (at == 0 and len(pages) == 1) or last.height + PART_ROOM > self._room:
                pages.append(Page())
            else:
                last.pieces.append(Piece(PART_GAP))
            yield from self._flow(part, pages)
        if others and pages[-2] is last:  # the last part may as well have the last page to itself
            yield from self._flow(others[-1], apart := [Page()])
            if len(apart) == 1:
                last.pieces[held:], pages[-1:] = [], apart
        return pages

    def paint(self, painter: QPainter, page: Page, number: str) -> Steps[None]:
        painter.save()
        painter.translate(SIDE, TOP)
        self._banner.paint(painter)
        painter.translate(0, self._banner.height)
        painter.scale(page.scale, page.scale)
        for piece in page.pieces:
            piece.paint(painter)
            painter.translate(0, piece.height)
            yield
        painter.restore()
        style, foot = Style(70, colour=INK.muted), self.size.height() - FOOT + 170
        Paragraph(shortened(self._report.footer, 180), style, self._width * 0.8).paint(painter, SIDE, foot)
        Paragraph(number, style._replace(right=True), self._width).paint(painter, SIDE, foot)

    def _flow(self, part: Part, pages: list[Page]) -> Steps[None]:
        scale = pages[-1].scale
        for run in _runs(chain.from_iterable(pieces_of(block, self._width / scale) for block in part.blocks)):
            fits_a_page = scale * _inked_height(run) < self._room * 0.9
            for together in [run] if fits_a_page else [[piece] for piece in run]:
                if pages[-1].height + scale * _inked_height(together) > self._room:
                    if all(piece.is_space for piece in together):
                        continue
                    pages.append(Page(scale, [together[0].repeated] if together[0].repeated else []))
                pages[-1].pieces += together
            yield


def _inked_height(pieces: list[Piece]) -> float:
    """Space at the end may hang over the foot of the page."""
    return sum(piece.height for piece in dropwhile(lambda piece: piece.is_space, reversed(pieces)))


def _runs(pieces: Iterator[Piece]) -> Iterator[list[Piece]]:
    """The pieces that stay together. Space stays with what is above it, so it never starts a page."""
    run: list[Piece] = []
    for piece in pieces:
        is_gap = piece.is_space and not piece.keeps_next
        if run and not (run[-1].keeps_next or piece.keeps_previous or is_gap):
            yield run
            run = []
        run.append(piece)
    yield run
