"""HTML and Markdown as plain text. Nothing that a page refers to is fetched."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lxml import etree
from markdown_it import MarkdownIt

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.documents.model import MAX_MARKUP_BYTES, check_length, check_tags
from coatcheck.formats.documents.prose import Block, section_name, table_text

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
