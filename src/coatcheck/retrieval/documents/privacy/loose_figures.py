"""Figures in a PDF's tables, which reach us as lines with no columns or headings to go by."""

import re
from collections.abc import Iterator

from coatcheck.masking.findings import Finding

# Grouped, with two decimals, or long; and no part of a date, a time, a version or a percentage.
_FIGURE = re.compile(
    r"""(?<![\w.,:/])(?<!\d-)
        (?: \d{1,3} (?:[,.']\d{2,3}){0,6} [,.']\d{3} (?:[.,]\d\d)? | \d{1,15} [.,]\d\d | \d{5,20} )
        (?![\d%]|[.,:/-]\d)""",
    re.VERBOSE,
)
_END_OF_ROW = re.compile(r"[)\s-]*(?:[CD]r\.?)?\s*", re.IGNORECASE)
_LINE = re.compile(r".+")


def loose_figures(text: str) -> Iterator[Finding]:
    """A line is a table's row if it ends in a figure, or holds more than one."""
    for line in _LINE.finditer(text):
        figures = list(_FIGURE.finditer(text, *line.span()))
        if len(figures) > 1 or (
            figures and _END_OF_ROW.fullmatch(text, figures[0].end(), line.end())
        ):
            yield from (Finding(*figure.span(), "number", "table.row") for figure in figures)
