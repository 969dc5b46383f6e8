"""Opens ZIP archives, which is what SMS Import / Export writes and what an xlsx file is."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.retrieval.readers.limits import MAX_ZIP_EXPANSION, MAX_ZIP_MEMBER_BYTES

_DAMAGE = (BadZipFile, zlib.error, EOFError, UnicodeDecodeError)
_UNUSUAL = "The ZIP file is packed in an unusual way. Unpack it first."
_ENCRYPTED = 0x1
_TOO_SMALL_TO_MATTER = 1024 * 1024
_OTHER_KINDS = {
    "word/document.xml": "This is a Word document. Save it as plain text.",
    "content.xml": "This is an OpenDocument file. Save it as xlsx or CSV.",
    "xl/workbook.bin": "This is a binary Excel workbook. Save it as xlsx or CSV.",
    "Index/Document.iwa": "This is a Numbers or Pages document. Export it as xlsx or CSV.",
}


@contextmanager
def open_archive(stream: IO[bytes]) -> Iterator[ZipFile]:
    with refusing_damage(), ZipFile(stream) as archive:
        if not all(0 <= member.header_offset < archive.start_dir for member in archive.infolist()):
            raise BadZipFile
        yield archive


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InvalidInput("The ZIP or xlsx file is damaged or cut short. Copy it again.") from None
    except NotImplementedError:
        raise InvalidInput(_UNUSUAL) from None


def check_member(member: ZipInfo) -> None:
    """`zipfile` never gives more than the size that is declared, so that size can be trusted."""
    if member.flag_bits & _ENCRYPTED:
        raise InvalidInput("The ZIP file is encrypted. Unpack it with its password first.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InvalidInput(_UNUSUAL)  # It unpacks the others without bound, and only then cuts.
    allowed = max(member.compress_size * MAX_ZIP_EXPANSION, _TOO_SMALL_TO_MATTER)
    if member.file_size > min(allowed, MAX_ZIP_MEMBER_BYTES):
        raise TooLarge(
            f"The file unpacks to more than {MAX_ZIP_EXPANSION} times its size, or to more than "
            f"{MAX_ZIP_MEMBER_BYTES >> 30} GB. If you trust it, unpack it first."
        )


def open_messages(archive: ZipFile) -> IO[bytes]:
    """The export's messages.ndjson, or else the one file that somebody has zipped."""
    for name, refusal in _OTHER_KINDS.items():
        if name in archive.namelist():
            raise InvalidInput(refusal)
    files = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/") and not _name(member).startswith(".")
    ]
    found = [member for member in files if _name(member) == "messages.ndjson"] or files
    if len(found) != 1:
        raise InvalidInput(
            "This ZIP file is not from SMS Import / Export: it has no messages.ndjson. "
            "Unpack it and import the files inside."
        )
    check_member(found[0])
    return archive.open(found[0])


def _name(member: ZipInfo) -> str:
    return PurePosixPath(member.filename).name
