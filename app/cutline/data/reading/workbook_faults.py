"""Why a file that starts like a workbook cannot be read as one. The parser mostly says only that it cannot."""

import mmap
import zipfile
import zlib
from pathlib import Path

from cutline.data.wording import listed

ZIP_ERRORS = (zipfile.BadZipFile, RuntimeError, UnicodeError, EOFError, zlib.error)
ODS_KIND, ODS_MANIFEST = b"application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml"
ENCRYPTED_OFFICE_FILE = "EncryptedPackage".encode("utf-16-le")
"""The name of the part in which Office wraps a workbook that has a password."""

PASSWORD = "is protected by a password. Open it in your spreadsheet program, and save a copy without one."
DAMAGED = (
    "is damaged or incomplete, as after a download that broke off. Get a new copy, or see whether your spreadsheet "
    "program can open it and save it again."
)
OLD_OFFICE_FILE = (
    "is an Office file that is damaged, protected by a password, or no workbook. If your spreadsheet program opens it, "
    "save a copy as .xlsx, without a password."
)


def why_unreadable(path: Path, parser_says: str) -> str:
    if "Cell limit exceeded" in parser_says:
        return (
            f"A sheet of {path.name} spans more than 100 million cells. Delete any cells that lie far outside the "
            "table, or save the sheet as CSV."
        )
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content[:2] == b"PK":
            return f"{path.name} {_fault_of_archive(path)}"
        return f"{path.name} {PASSWORD if content.find(ENCRYPTED_OFFICE_FILE) >= 0 else OLD_OFFICE_FILE}"


def _fault_of_archive(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [part.filename for part in archive.infolist() if not part.is_dir()]
            manifest = archive.open(ODS_MANIFEST).read(1 << 20) if ODS_MANIFEST in names else b""
    except ZIP_ERRORS:
        return DAMAGED
    if b"encryption-data" in manifest:
        return PASSWORD
    if not names or ODS_KIND in manifest or any(name.startswith("xl/") for name in names):
        return DAMAGED
    if manifest or "[Content_Types].xml" in names or any(name.endswith(".iwa") for name in names):
        return (
            "is no workbook, but a document of another program, such as Word or Numbers. "
            "Export the table from there as CSV, or copy its cells and paste them into Cutline."
        )
    return f"is no workbook, but a zip archive that holds {listed(names, most=3)}. Unpack it, and open the table in it."
