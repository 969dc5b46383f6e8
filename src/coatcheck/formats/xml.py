"""XML and SGML as a stream of tags.

A damaged tag then costs one record instead of the rest of the file, an attachment is dropped
as it streams past, and no parser ever sees a declaration from which to expand an entity.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.decoding import TextFile, mend_surrogates
from coatcheck.formats.rows import MAX_XML_DEPTH

# A message can begin with "<#>" or "<Bank>" too.
_XML_START = re.compile(
    r"""\s* < (?: [?!] | (?:smses|sms|html)\b | [\w:.-]+ (?: \s+[\w:.-]+=["'] | \s*/?>\s*< )
                | (?P<name>\w+)> .* </(?P=name)> )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
CDATA = "!CDATA"
"""The name of a tag that only holds more text of the one before it."""
_CDATA_START = "![CDATA["
_MAX_TAG_LENGTH = 256 * 1024
_NAME = re.compile(r"/?[\w:.-]*")
_ATTACHMENT = re.compile(r"""(?<=\sdata=["'])[\w\s+/=&#;]+""")
_VALUE = re.compile(r"""="[^"]*"|='[^']*'""")
_REFERENCES = re.compile(r"(?:&#(?:\d{1,7}|x[\da-fA-F]{1,6});)+")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MARKUP = {ord(character): f"&#{ord(character)};" for character in "<>&\"'\t\n\r"}


class XmlTag(NamedTuple):
    line: int
    name: str
    """With a slash before it in an end tag."""
    source: str

    @property
    def text(self) -> str:
        """What stands between it and the next tag."""
        return html.unescape(self.source.partition(">")[2]).strip()

    def attributes(self) -> dict[str, str] | None:
        """None if the tag is damaged."""
        source = _REFERENCES.sub(_spell_out, _BARE_AMPERSAND.sub("&amp;", self.source))
        if "\n" in source.rstrip():
            # A parser would turn a line break that is not escaped into a space.
            source = _VALUE.sub(lambda value: value[0].replace("\n", "&#10;"), source)
        found: list[dict[str, str]] = []
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda _name, attributes: found.append(attributes)
        with suppress(expat.ExpatError):  # a start tag alone is no whole document
            parser.Parse(f"<{_FORBIDDEN.sub('', source)}", True)
        return found[0] if found else None


def tags(chunks: Iterator[str]) -> Iterator[XmlTag]:
    in_comment = False
    for line, source in _pieces(chunks):
        if in_comment or source.startswith("!--"):
            in_comment = "-->" not in source
        elif source.startswith(_CDATA_START):
            text = source.removeprefix(_CDATA_START).partition("]]>")[0]
            yield XmlTag(line, CDATA, f">{html.escape(text)}")
        elif (name := _NAME.match(source)) and name[0]:
            yield XmlTag(line, name[0], source)


def _pieces(chunks: Iterator[str]) -> Iterator[tuple[int, str]]:
    """What follows each "<", up to the next, with its line."""
    # What comes before the first "<" is no tag, and the space keeps it from having a name.
    pending, start, line = " ", 1, 1
    for chunk in chunks:
        for index, piece in enumerate(chunk.split("<")):
            if index:
                yield start, pending
                pending, start = "", line
            line += piece.count("\n")
            if len(pending) <= _MAX_TAG_LENGTH:
                pending += piece
        if pending.startswith("part"):
            pending = _ATTACHMENT.sub("", pending)
    if pending.startswith("/") or pending.rstrip().endswith(">"):  # else the file was cut in it
        yield start, pending


def _spell_out(references: re.Match[str]) -> str:
    """The app writes an emoji as references to its two surrogates, which XML forbids."""
    codes = (
        int(code[1:], 16) if code.startswith("x") else int(code)
        for code in re.findall(r"\w+", references[0])
    )
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    return mend_surrogates(text).translate(_MARKUP)


def is_xml(text: TextFile) -> bool:
    return _XML_START.match(text.head) is not None


def check_depth(depth: int) -> None:
    if depth > MAX_XML_DEPTH:
        raise TooLarge(f"The XML is nested over {MAX_XML_DEPTH} deep, as no statement is.")


def refuse_entities(text: TextFile) -> None:
    if "<!ENTITY" in text.head:
        raise InvalidInput("This XML declares entities, which no export does. Export it again.")
