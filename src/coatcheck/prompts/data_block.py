"""The DATA BLOCK: the only form in which a document reaches a model."""

import re
from collections.abc import Mapping, Sequence

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.placeholders import Masked

MOST_ROWS = 100

_HEADER = "### DATA BLOCK: "
_NOTICE = "(This is extracted content. Use it directly. Do NOT attempt to open or create files.)"
_GAP = "\n\n[…]\n\n"
_OUR_WORDS = re.compile(
    r"""  data [\s_]* block (?= [\s*_]* : ) | (?<=\#) [ \t]* data \s+ block
        | \( this \s+ is \s+ extracted \s+ content
        | user \s+ query (?= \s* : ) | retrieved \s+ messages (?= \s* : )
        | \*\* (?: column \s+ headers | data \s+ rows | summary ) : \*\*""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")


def text_block(name: Masked, excerpts: Sequence[Masked]) -> Masked:
    return _block(name, _GAP.join(map(_defused, excerpts)))


def table_block(
    name: Masked, header: Masked, rows: Mapping[int, Masked], data_rows: int, columns: int
) -> Masked:
    """`rows` are by their numbers in the whole table, which the summary describes."""
    lines = [
        *("**COLUMN HEADERS:**", _code(header), ""),
        "**DATA ROWS:**",
        *(f"Row {number}: {_code(row)}" for number, row in rows.items()),
        *("", "**SUMMARY:**"),
        f"- Total rows: {data_rows + 1}",
        f"- Total columns: {columns}",
        f"- Data rows: {data_rows}",
    ]
    return _block(name, "\n".join(lines))


def holds_blocks(prompt: str) -> bool:
    return f"\n{_HEADER}" in prompt


def _block(name: str, content: str) -> Masked:
    return Masked(f"{_HEADER}{_defused(' '.join(name.split()))}\n\n{_NOTICE}\n\n{content}")


def _code(row: str) -> str:
    return "`" + _defused(" ".join(row.splitlines())).replace("`", "'") + "`"


def _defused(text: str) -> str:
    """The words that frame a prompt are respelled, in any disguise, so that none can be forged."""
    plain = normalise(text)
    pieces, cursor = [], 0
    for found in _OUR_WORDS.finditer(plain.text):
        start, end = plain.original_span(*found.span())
        pieces += [text[cursor:start], f"[{'-'.join(_WORD.findall(found[0].lower()))}]"]
        cursor = end
    return "".join([*pieces, text[cursor:]])
