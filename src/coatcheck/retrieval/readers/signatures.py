"""Tells binary files apart by their first bytes."""

import re

from coatcheck.errors import InvalidInput

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
SQLITE = b"SQLite format 3\x00"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_EXPORT = "Export the messages as XML, JSON or CSV."
_STATEMENT = "Download the statement as CSV or xlsx."
_UNPACK = "Unpack it and import the files inside."
_UNREADABLE_KINDS = (
    (rb"\s*%PDF-", "a PDF", _STATEMENT),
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
    (rb"\s*(OFXHEADER|<OFX>)", "an OFX statement", _STATEMENT),
    (rb"!Type:|!Account", "a QIF statement", _STATEMENT),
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
