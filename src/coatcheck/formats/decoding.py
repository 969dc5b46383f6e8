"""Bytes to text, in whichever encoding and with whichever line ends they were saved."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import MAX_RECORD_LENGTH, MAX_TEXT_LENGTH, BadRow
from coatcheck.formats.sources import byte_chunks, first_bytes, refuse_unreadable_kind

# A general detector has too little to go on in a few accented letters, and turns "£" into "Ł".
# So a Latin code page is judged by whether it spells one language. The first wins a tie.
_WESTERN = ("àâçéèêëîïôùûœ", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű", "ăâîşţ", "čćđšž")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "cp1254": ("çğıİöşü",),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_SIGNS = "€£¥¢°ºª§©®™«»‘’“”–—…•·×¿¡\xa0"
_OTHER_SCRIPTS = [
    *("cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "gb18030", "cp949", "cp950"),
]
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_WHOLE_WORD = 3
# Neither a sign nor a capital with an accent belongs between two small letters.
_INSIDE_WORD = re.compile(r"(?<=[a-z])[^\x00-\x7f’–—…\xa0](?=[a-z])")


def guess_code_page(sample: bytes) -> str:
    runs = [len(run) for run in _HIGH_BYTES.findall(sample)]
    in_whole_words = sum(length for length in runs if length >= _WHOLE_WORD)
    if in_whole_words * 2 > sum(runs):
        best = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()
        if best is not None:
            return best.encoding
    return max(_ALPHABETS, key=lambda code_page: _fit(sample, code_page))


def _fit(sample: bytes, code_page: str) -> int:
    text = sample.decode(code_page, "replace")
    misplaced = sum(not character.islower() for character in _INSIDE_WORD.findall(text))
    foreign = Counter(character for character in text if not character.isascii())
    spelled = max(
        sum(foreign[character] for character in {*letters, *letters.upper(), *_SIGNS})
        for letters in _ALPHABETS[code_page]
    )
    return spelled - misplaced


_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,40}encoding=["']([\w-]{1,20})["']""")
_DECLARABLE = re.compile(r"(?i)iso-8859-(?:[2-9]|1[3-6])|windows-125[0-8]|shift_jis|gbk|big5")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.03
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_SAMPLE_BYTES = 32 * 1024
_SURROGATE_PAIR = re.compile(rb"\xed[\xa0-\xaf].\xed[\xb0-\xbf].", re.DOTALL)
_MEND_UTF8 = "coatcheck.mend_utf8"


class TextFile:
    """Text that can be read any number of times, in constant memory. Lines end in "\\n"."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        head = first_bytes(stream)
        refuse_unreadable_kind(head)
        self._encoding = _wide_encoding(head) or _narrow_encoding(stream, head)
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


def decode_text(data: bytes) -> str:
    """Raises `InvalidInput` if the bytes are not text."""
    return "".join(TextFile(io.BytesIO(data)).chunks())


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each Latin character.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 8 < len(head) or min(even, odd) * 10 >= max(even, odd):
        return None
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    return None if _is_binary(head.decode(encoding, "replace")) else encoding


def _narrow_encoding(stream: IO[bytes], head: bytes) -> str:
    if _is_binary(head.decode("latin-1")):
        raise InvalidInput(
            "This is binary data, not text: perhaps an encrypted export. "
            "Export again without a password, as XML, JSON or CSV."
        )
    sample = b"" if head.startswith(codecs.BOM_UTF8) else _legacy_sample(stream)
    if not sample:
        return "utf-8"
    declared = _DECLARED.match(head)
    if declared and _DECLARABLE.fullmatch(name := declared[1].decode()):
        return name
    return guess_code_page(sample)


def _is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) > max(2, len(text) * _MAX_CONTROL_SHARE)


def _legacy_sample(stream: IO[bytes]) -> bytes:
    """Lines from all over the file that are not UTF-8; none if most of its text is."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    sample = bytearray()
    sound = stray = 0
    for chunk in byte_chunks(stream):
        text = decoder.decode(_SURROGATE_PAIR.sub("\ufffd".encode(), chunk))
        if text.isascii():
            continue
        strays = len(_STRAY_BYTE.findall(text))
        stray += strays
        sound += len(text) - len(text.encode("ascii", "ignore")) - strays
        if strays and len(sample) < _SAMPLE_BYTES:
            sample += b"\n".join(line for line in chunk.splitlines() if not line.isascii()) + b"\n"
    # Legacy text forms a UTF-8 sequence by chance now and then, but not as often as it fails to.
    return bytes(sample) if stray > sound else b""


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
