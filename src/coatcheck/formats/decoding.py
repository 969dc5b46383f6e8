"""Bytes to text, in whichever encoding and with whichever line ends they were saved."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

import chardet

from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import MAX_RECORD_LENGTH, MAX_TEXT_LENGTH, BadRow
from coatcheck.formats.sources import byte_chunks, first_bytes, refuse_unreadable_kind

_SAMPLE_BYTES = 200_000
# Those that phones, banks and spreadsheets write.
_ENCODINGS = """
    utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be ascii
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp850 cp866 koi8-r
    iso8859-2 iso8859-5 iso8859-7 iso8859-13 iso8859-15 mac-roman cp932 gb18030 cp949 big5
""".split()
_NAMED = [
    *_ENCODINGS,
    *(f"iso8859-{part}" for part in (1, 3, 4, 6, 8, 9, 10, 11, 14, 16)),
    *"cp437 cp852 cp950 koi8-u gbk gb2312 shift_jis euc-jp euc-kr tis-620 mac-cyrillic".split(),
]
# chardet goes by letters, and takes the pounds and euros of a plain statement for Thai.
_POUNDS_OR_YEN = re.compile(rb"(?<![\x80-\xff])[\xa3\xa5]-?\d")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SURROGATE_PAIR = re.compile(rb"\xed[\xa0-\xaf].\xed[\xb0-\xbf].", re.DOTALL)
_MEND_UTF8 = "coatcheck.mend_utf8"


class TextFile:
    """Text that can be read any number of times, in constant memory. Lines end in "\\n"."""

    def __init__(self, stream: IO[bytes], encoding: str | None = None) -> None:
        self._stream = stream
        self._encoding = encoding or _encoding_of(stream)
        self.head = next(self.chunks(), "")
        """The start of the text, enough to tell its format by."""

    def chunks(self) -> Iterator[str]:
        errors = _MEND_UTF8 if self._encoding == "utf-8" else "replace"
        decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(self._encoding)(errors), translate=True
        )
        # Files that were joined end to end hold a byte-order mark at each seam.
        for chunk in byte_chunks(self._stream):
            yield decoder.decode(chunk).replace("\ufeff", "")
        yield decoder.decode(b"", final=True)

    def lines(self) -> Iterator[str]:
        """Each line with its end. One that passes the limit on records is cut just past it."""
        pending = ""
        for chunk in self.chunks():
            *whole, rest = chunk.split("\n")
            for line in whole:
                yield f"{pending}{line}\n"
                pending = ""
            if len(pending) <= MAX_RECORD_LENGTH:
                pending += rest
        # Ctrl-Z is how DOS ended a file.
        if last := pending.rstrip("\x1a\x00"):
            yield last


def check_encoding(name: str) -> None:
    try:
        is_known = codecs.lookup(name).name in {codecs.lookup(known).name for known in _NAMED}
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise InvalidInput("That encoding is not known. Give one such as utf-8 or cp1257.")


def decode_text(data: bytes) -> str:
    """Raises `InvalidInput` if the bytes are not text."""
    return "".join(TextFile(io.BytesIO(data)).chunks())


def _encoding_of(stream: IO[bytes]) -> str:
    head = first_bytes(stream)
    refuse_unreadable_kind(head)
    is_wide_or_binary = len(_CONTROL.findall(head.rstrip(b"\0") or head)) > 2
    sample = head if is_wide_or_binary else _telling_lines(stream)
    # One stray byte would make chardet garble all the UTF-8 around it.
    sound = _SURROGATE_PAIR.sub("€".encode(), sample).decode("utf-8", "ignore").encode()
    if not is_wide_or_binary and _beyond_ascii(sound) * 2 >= _beyond_ascii(sample):
        return "utf-8"
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise InvalidInput(
            "This is binary data, not text: perhaps an encrypted export. "
            "Export again without a password, as XML, JSON or CSV."
        )
    if found.startswith(("ascii", "utf")):
        return found.replace("ascii", "utf-8")
    is_western = _POUNDS_OR_YEN.search(sample) or not _beyond_ascii(sample.replace(b"\x80", b""))
    return "cp1252" if is_western else found


def _telling_lines(stream: IO[bytes]) -> bytes:
    """Those beyond ASCII, which may begin far into a file."""
    sample = b""
    for chunk in byte_chunks(stream):
        if not chunk.isascii():
            sample += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
            if len(sample) > _SAMPLE_BYTES:
                break
    return sample


def _beyond_ascii(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))


def _mend_utf8(error: UnicodeError) -> tuple[str, int]:
    """Reads an emoji as Java writes it, and any other stray byte as pasted from Windows."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    if pair := _SURROGATE_PAIR.match(error.object, error.start):
        return mend_surrogates(pair[0].decode("utf-8", "surrogatepass")), pair.end()
    if error.reason == "unexpected end of data":
        return "\ufffd", error.end
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


def mend_surrogates(text: str) -> str:
    """Joins the halves of each pair, and replaces a lone half, which UTF-8 cannot hold."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


codecs.register_error(_MEND_UTF8, _mend_utf8)


_LINE_END = re.compile(r"\r+\n?")
# NUL, a byte-order mark, and what an iPhone leaves in an attachment's place.
_NOT_TEXT = re.compile("[\x00\ufeff\ufffc]")


def mended(text: str) -> str:
    if not text.isascii():
        text = mend_surrogates(text)
    return _LINE_END.sub("\n", _NOT_TEXT.sub("", text)).strip()


def message_text(text: str) -> str:
    text = mended(text)
    if not text:
        raise BadRow("it has no text")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadRow(f"its text is longer than {MAX_TEXT_LENGTH:,} characters")
    return text
