"""Opening a file, a pipe or an archive, and telling binary files apart."""

import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.rows import MAX_PIPE_BYTES, MAX_ZIP_EXPANSION, MAX_ZIP_MEMBER_BYTES

_CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class HeldFile:
    """An upload. It stays in memory, because private text goes in no temporary file."""

    name: str
    content: bytes = field(repr=False)


Source = Path | HeldFile


@contextmanager
def open_source(path: Source) -> Iterator[IO[bytes]]:
    if isinstance(path, HeldFile):
        yield io.BytesIO(path.content)
        return
    try:
        if path.is_dir():
            raise InvalidInput("This is a folder. Name the files in it.")
        with path.open("rb") as stream:
            yield stream if path.is_file() else _drain(stream)
    except FileNotFoundError:
        raise InvalidInput("There is no such file. Check the path.") from None
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise InvalidInput(f"The file cannot be read: {cause}. Check it and try again.") from None


def rereadable(path: Source) -> Source:
    """A pipe's content is held."""
    if isinstance(path, HeldFile) or path.is_file():
        return path
    with open_source(path) as stream:
        stream.seek(0)
        return HeldFile(path.name, stream.read())


def digest_of(path: Source) -> str:
    digest = hashlib.sha256()
    with open_source(path) as stream:
        for chunk in byte_chunks(stream):
            digest.update(chunk)
    return digest.hexdigest()


def byte_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream from its start."""
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def first_bytes(stream: IO[bytes]) -> bytes:
    return next(byte_chunks(stream), b"")


def _drain(pipe: IO[bytes]) -> IO[bytes]:
    held = io.BytesIO()
    while chunk := pipe.read(_CHUNK_BYTES):
        held.write(chunk)
        if held.tell() > MAX_PIPE_BYTES:
            raise TooLarge(
                f"A pipe may carry {MAX_PIPE_BYTES >> 20} MB at most. Name the file itself."
            )
    return held


ZIP = (b"PK\x03\x04", b"PK\x05\x06")
SQLITE = b"SQLite format 3\x00"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_EXPORT = "Export the messages as XML, JSON or CSV."
_UNPACK = "Unpack it and import the files inside."
_UNREADABLE_KINDS = (
    (rb"\s*%PDF-", "a PDF in an archive", _UNPACK),
    (rb"\x89PNG", "a PNG image", _EXPORT),
    (rb"\xff\xd8\xff", "a JPEG image", _EXPORT),
    (rb"GIF8[79]a", "a GIF image", _EXPORT),
    (rb"II\*\x00|MM\x00\*", "a TIFF image", _EXPORT),
    (rb"RIFF....WEBP", "a WebP image", _EXPORT),
    (rb"\x00...ftyp", "a photo or a video", _EXPORT),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed file", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ][0 ]", "an archive other than ZIP", _UNPACK),
    (rb"ANDROID BACKUP\n", "an Android device backup", _EXPORT),
    (rb"bplist0", "a property list", "From an iPhone backup, import sms.db."),
    (rb"\{\\rtf", "an RTF document", "Save it as plain text."),
    (rb"\x37\x7f\x06[\x82\x83]", "a database's -wal file alone", "Import it with its sms.db."),
    (
        rb"Salted__|age-encryption\.org|-----BEGIN PGP MESSAGE",
        "an encrypted file",
        "Decrypt it first.",
    ),
)


def refuse_unreadable_kind(head: bytes) -> None:
    for signature, kind, fix in _UNREADABLE_KINDS:
        if re.match(signature, head, re.DOTALL):
            raise InvalidInput(f"This is {kind}, which cannot be imported. {fix}")


def unreadable_kind(head: bytes) -> str | None:
    kinds = (kind for sign, kind, _ in _UNREADABLE_KINDS if re.match(sign, head, re.DOTALL))
    return next(kinds, None)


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


def database_with_log(archive: ZipFile) -> bytes | None:
    """The two end to end, if the archive holds an sms.db and its -wal."""
    members = {m.filename: m for m in archive.infolist() if not _name(m).startswith(".")}
    pairs = [(m, members[f"{name}-wal"]) for name, m in members.items() if f"{name}-wal" in members]
    if len(pairs) != 1:
        return None
    for member in pairs[0]:
        check_member(member)
    if sum(member.file_size for member in pairs[0]) > MAX_PIPE_BYTES:
        raise TooLarge(f"The database is over {MAX_PIPE_BYTES >> 20} MB. Unpack it first.")
    return b"".join(map(archive.read, pairs[0]))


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
