"""The paragraphs, headings, tables and notes of a Word document."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.model import MAX_MARKUP_BYTES, check_tags
from coatcheck.formats.documents.prose import Block, section_name, table_text
from coatcheck.formats.sources import check_member

_BODY = "word/document.xml"
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_STYLES = "word/styles.xml"
_HEADING_STYLE = re.compile(r"heading ?\d|title", re.IGNORECASE)
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was moved or struck out, a drawing's second copy, and a paragraph's tab stops.
_NOT_SHOWN = ("{*}moveFrom", "{*}del", "{*}Fallback", "{*}tabs")

Element = etree._Element


def is_word_document(archive: ZipFile) -> bool:
    return _BODY in archive.namelist()


def word_blocks(archive: ZipFile) -> Iterator[Block]:
    """Pages are those at which Word last broke the text, or else its manual breaks."""
    body, headings = _parse(archive, _BODY), _heading_styles(archive)
    was_laid_out = body.find(".//{*}lastRenderedPageBreak") is not None
    page = 1
    for element in _paragraphs_and_tables(body):
        before, after = _page_breaks(element, was_laid_out)
        text = _text_of(element)
        opens = section_name(text) if _is_heading(element, headings) else None
        yield Block(text, page + before, opens)
        page += before + after
    notes = [_parse(archive, part) for part in _NOTES if part in archive.namelist()]
    texts = (_text_of(element) for part in notes for element in _paragraphs_and_tables(part))
    yield Block("\n\n".join(texts), page, "Notes")


def _parse(archive: ZipFile, part: str) -> Element:
    member = archive.getinfo(part)
    check_member(member)
    if member.file_size > MAX_MARKUP_BYTES:
        raise TooLarge(f"The Word document unpacks to over {MAX_MARKUP_BYTES >> 20} MB. Split it.")
    check_tags(markup := archive.read(member))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(markup, parser)
    except etree.XMLSyntaxError:
        raise InvalidInput("The Word document is damaged. Open it and save it again.") from None
    etree.strip_elements(root, *_NOT_SHOWN)
    return root


def _heading_styles(archive: ZipFile) -> set[str]:
    """A style's id is in the writer's language, but its name is always English."""
    styles = _parse(archive, _STYLES).iter("{*}style") if _STYLES in archive.namelist() else ()
    return {
        _attribute(style, "styleId")
        for style in styles
        if _HEADING_STYLE.fullmatch(_attribute(style.find("{*}name"), "val"))
    }


def _is_heading(element: Element, headings: set[str]) -> bool:
    style = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
    return style in headings or _HEADING_STYLE.fullmatch(style) is not None


def _paragraphs_and_tables(parent: Element) -> Iterator[Element]:
    for child in parent.iterchildren("{*}*"):
        if _name(child) in ("p", "tbl"):
            yield child
        else:
            yield from _paragraphs_and_tables(child)


def _text_of(element: Element) -> str:
    if _name(element) != "tbl":
        return _characters(element)
    return table_text(list(_cells(row)) for row in element.iterfind("{*}tr"))


def _cells(row: Element) -> Iterator[str]:
    for cell in row.iterfind(".//{*}tc"):
        if next(cell.iterancestors("{*}tr")) is row:
            yield _characters(cell)
            spanned = _attribute(cell.find("{*}tcPr/{*}gridSpan"), "val")
            yield from [""] * (int(spanned[:2]) - 1 if spanned.isdecimal() else 0)


def _characters(element: Element) -> str:
    breaks = _CHARACTERS | {"p": "\n"}
    return "".join(
        (inner.text or "") if _name(inner) == "t" else breaks.get(_name(inner), "")
        for inner in element.iter("{*}*")
    )


def _page_breaks(element: Element, was_laid_out: bool) -> tuple[int, int]:
    """How many stand before its first text, and how many after."""
    counts, has_begun = [0, 0], False
    for inner in element.iter("{*}t", "{*}lastRenderedPageBreak" if was_laid_out else "{*}br"):
        if _name(inner) == "t":
            has_begun = True
        elif was_laid_out or _attribute(inner, "type") == "page":
            counts[has_begun] += 1
    return counts[0], counts[1]


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    """By its local name: strict and transitional files differ in their namespace."""
    items = element.items() if element is not None else []
    return next((str(value) for key, value in items if str(key).endswith(f"}}{name}")), "")
