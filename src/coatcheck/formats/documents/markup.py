"""The text and the sections of HTML, Markdown and Word files."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from zipfile import ZipFile

from lxml import etree
from markdown_it import MarkdownIt

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.model import MAX_MARKUP_BYTES, check_length, check_tags
from coatcheck.formats.documents.prose import Block, section_name, table_text
from coatcheck.formats.sources import check_member

# HTML and Markdown as plain text. Nothing that a page refers to is fetched.
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_MARKDOWN_TITLE = re.compile(r"\s*#{1,3} [^\W\d_]")
_NOT_SHOWN = ("script", "style", "template", "noscript", "svg", "iframe", "nav", "head")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_PARAGRAPHS = _HEADINGS | frozenset(
    """address article aside blockquote body caption details div dl fieldset figure footer form
    header hr main ol p pre section table td th tr ul""".split()
)
_LINE_STARTS = {"br": "\n", "li": "\n- ", "dt": "\n", "dd": "\n"}
_SPACE = re.compile(r"\s+")
_SPACE_AT_A_LINE_END = re.compile(r" *\n *")

Element = etree._Element


def is_html(text: str) -> bool:
    return _HTML.match(text) is not None


def has_markdown_title(text: str) -> bool:
    return _MARKDOWN_TITLE.match(text) is not None


def markdown_blocks(text: str) -> Iterable[Block]:
    check_length(len(text))
    # Without inline HTML, `List<String>` stays as it was written.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("html_inline")
    return html_blocks(f"<body>{parser.render(text)}")


def html_blocks(text: str) -> Iterable[Block]:
    data = text.encode("utf-8", "replace")
    if len(data) > MAX_MARKUP_BYTES:
        raise TooLarge(f"The page is over {MAX_MARKUP_BYTES >> 20} MB. Split it.")
    check_tags(data)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser) if data.strip() else None
    if root is None:
        return []
    if any(problem.level_name == "FATAL" for problem in parser.error_log):
        raise InvalidInput("The page is nested too deeply, or damaged. Save it as plain text.")
    etree.strip_elements(root, *_NOT_SHOWN, with_tail=False)
    return _paragraphs(root)


def _paragraphs(element: Element) -> Iterator[Block]:
    pieces: list[str] = []
    for piece in chain(_contents(element), [Block("")]):
        if isinstance(piece, str):
            pieces.append(piece)
        else:
            yield Block(_SPACE_AT_A_LINE_END.sub("\n", "".join(pieces)))
            yield piece
            pieces = []


def _contents(element: Element) -> Iterator[str | Block]:
    """Running text, and the blocks that interrupt it."""
    yield _SPACE.sub(" ", element.text or "")
    for child in element:
        if child.tag in _HEADINGS:
            yield Block(_flat(child), opens=section_name(_flat(child)))
        elif child.tag == "pre":
            yield Block("".join(map(str, child.itertext())))
        elif child.tag == "table" and child.find(".//table") is None:
            yield from (Block(_flat(caption)) for caption in child.iter("caption"))
            yield Block(table_text(list(_cells(row)) for row in child.iter("tr")))
        else:
            edge = Block("") if child.tag in _PARAGRAPHS and element.tag != "li" else ""
            yield edge or _LINE_STARTS.get(child.tag, "")
            yield from _contents(child)
            yield edge or _address_of(child)
        yield _SPACE.sub(" ", child.tail or "")


def _cells(row: Element) -> Iterator[str]:
    for cell in row.iter("td", "th"):
        yield _flat(cell)
        spanned = cell.get("colspan") or ""
        yield from [""] * (int(spanned[:2]) - 1 if spanned.isdecimal() else 0)


def _flat(element: Element) -> str:
    pieces = (p if isinstance(p, str) else f" {p.text} " for p in _contents(element))
    return " ".join("".join(pieces).split())


def _address_of(element: Element) -> str:
    address = (element.get("href") or "") if element.tag == "a" else ""
    is_worth_keeping = address.startswith(("http://", "https://")) and address != element.text
    return f" ({address})" if is_worth_keeping else ""


_BODY = "word/document.xml"
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_STYLES = "word/styles.xml"
_HEADING_STYLE = re.compile(r"heading ?\d|title", re.IGNORECASE)
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was moved or struck out, a drawing's second copy, and a paragraph's tab stops.
_HIDDEN_IN_WORD = ("{*}moveFrom", "{*}del", "{*}Fallback", "{*}tabs")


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
    etree.strip_elements(root, *_HIDDEN_IN_WORD)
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
    return table_text(list(_word_cells(row)) for row in element.iterfind("{*}tr"))


def _word_cells(row: Element) -> Iterator[str]:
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
