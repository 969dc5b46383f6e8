"""The currency that is written just before or just after a number."""

import re
from typing import Final, NamedTuple

import regex

from coatcheck.masking.money.currencies import is_currency, resolve_currency

_SIGN: Final = r"""
    (
        (?: \b (?: US|CA|C|AU|A|NZ|S|HK|NT|MX|RD|R|GH ) )? \p{Sc}   # $, R$, GH₵
      | ש["״]ח | so['ʻ]m\b | \bS/ | \bL\.E | \b\p{Arabic}\.\p{Arabic}\b
      | \p{Latin}++
      | [[\p{L}\p{M}]--\p{Latin}]++
    )
"""
_FLAGS: Final = regex.VERBOSE | regex.VERSION1
_BEFORE = regex.compile(_SIGN + r"\.? \ {0,2} [:.]? \ {0,2} [-+]? \ ?", _FLAGS | regex.REVERSE)
_AFTER = regex.compile(r"(?:/[-=])? \ {0,2}" + _SIGN, _FLAGS)
_ANYWHERE = regex.compile(_SIGN, _FLAGS)
_GLUED_TO_A_WORD = re.compile(r"(?:(?<=[a-z])[A-Z]{3}|(?<=.)(?:Rs|Ksh|Tsh))$")
# Scripts without spaces run the next word on.
_RUN_ON: Final = ("원", "円", "元", "บาท")
_LETTERS_BEFORE: Final = "NPRF"
_NEVER_AFTER: Final = ("N", "P", "Re")
_REACH: Final = 24


class Sign(NamedTuple):
    start: int
    end: int
    written: str
    is_glued: bool

    @property
    def is_one_letter(self) -> bool:
        return len(self.written) == 1 and self.written.isascii() and self.written.isalpha()


def currency_in(text: str) -> str | None:
    """The first in a table's cell or heading, as it is spelt. Of single letters, only the rand."""
    for match in _ANYWHERE.finditer(text):
        written = match[0]
        if len(written) == 1 and written.isalpha():
            if written == "R" and text[match.end() :].lstrip()[:1] in "0123456789":
                return written
        elif len(written) == 3 and resolve_currency(written) == written:
            return written
        elif (len(written) <= 3 or not written.isascii()) and is_currency(written):
            return written  # Pounds and "peso" are weights as well.
    return None


def sign_before(text: str, position: int) -> Sign | None:
    match = _BEFORE.match(text, max(position - _REACH, 0), position, concurrent=False)
    if match is None:
        return None
    start, end = match.span(1)
    written = text[start:end]
    if not written.islower() and (glued := _GLUED_TO_A_WORD.search(written)):
        start, written = start + glued.start(), glued[0]
    if not is_currency(written):
        return None
    if end - start == 1 and text[start].isalpha():
        is_sign = text[end:position] in ("", "-") and text[start] in _LETTERS_BEFORE
        return Sign(start, end, text[start], end == position) if is_sign else None
    end += text.startswith(".", end, position)
    return Sign(start, end, text[start:end], end == position)


def sign_after(text: str, position: int) -> Sign | None:
    match = _AFTER.match(text, position, position + _REACH, concurrent=False)
    if match is None:
        return None
    start, end = match.span(1)
    written = text[start:end]
    if written.startswith(_RUN_ON):
        written = next(filter(written.startswith, _RUN_ON))
    if not is_currency(written) or written in _NEVER_AFTER:
        return None
    return Sign(start, start + len(written), written, start == position)
