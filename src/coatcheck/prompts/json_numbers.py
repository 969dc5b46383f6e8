"""The real number for a JSON field in which a model wrote a placeholder or a formula."""

import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal

from coatcheck.masking.money.currencies import is_currency
from coatcheck.masking.placeholders import PLACEHOLDER
from coatcheck.masking.values import Value
from coatcheck.prompts.answer_writer import AnswerWriter

_PLAIN = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,40})?")
_STAND_IN = re.compile(
    rf"""(?P<minus>-?) (?P<before>[^\s\d#{{-]{{0,5}}) \ ?
         (?: (?P<placeholder>{PLACEHOLDER.pattern.replace("#", "[#]")})
           | (?P<formula>\{{\{{.*\}}\}})
           | (?P<plain>{_PLAIN.pattern}) )
         \ ? (?P<after>[^\s\d]{{0,5}})""",
    re.VERBOSE | re.DOTALL,
)
# Between the groups of a card's or a phone's digits.
_GROUPING = re.compile(r"[ ()+-]")


def number_for(
    masked: str,
    types: Collection[str],
    values: Mapping[str, Value],
    new_writer: Callable[[], AnswerWriter],
) -> str | None:
    """None unless the text stands for exactly one number. Where a string would do as well, only
    money becomes a number: an account's leading zeros matter."""
    match = _STAND_IN.fullmatch(masked.strip())
    if not match or not all(map(_is_sign, match.group("before", "after"))):
        return None
    value = values.get(match["placeholder"])
    if match["formula"]:
        number = _result_of(match["formula"], new_writer())
    elif value and value.money:
        number = value.money.value
    else:
        digits = _GROUPING.sub("", value.text) if value else match["plain"] or ""
        is_unclear = value and value.kind in ("amount", "balance") and not digits.isdigit()
        is_number = _PLAIN.fullmatch(digits) and not is_unclear and "string" not in types
        number = Decimal(digits) if is_number else None
    if number is None:
        return None
    if "number" not in types and number == number.to_integral_value():
        number = number.to_integral_value()
    return f"{number.copy_negate() if match['minus'] else number:f}"


def _is_sign(text: str) -> bool:
    return not text or is_currency(text.rstrip("."))


def _result_of(formula: str, writer: AnswerWriter) -> Decimal | None:
    writer.feed(formula)
    figures = [figure for calculation in writer.calculations for figure in calculation.figures]
    is_one_number = len(writer.calculations) == len(figures) == 1
    return Decimal(figures[0].value) if is_one_number else None
