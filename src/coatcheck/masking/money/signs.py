"""The currency that is written just before or just after a number."""

from typing import Final, NamedTuple

import regex

from coatcheck.masking.money.currencies import is_currency

_SIGN: Final = r"""
    (?P<sign>
        (?: \b (?: US|CA|C|AU|A|NZ|S|HK|NT|MX|RD|R|GH ) )? \p{Sc}   # $, R$, GH₵
      | \bS/ | \bL\.E | \b\p{Arabic}\.\p{Arabic}\b
      | \p{Latin}++
      | [[\p{L}\p{M}]--\p{Latin}]++
    )
"""
_FLAGS: Final = regex.VERBOSE | regex.VERSION1
_BEFORE = regex.compile(_SIGN + r"\.? \ {0,2} [:.]? \ {0,2} [-+]? \ ?", _FLAGS | regex.REVERSE)
_AFTER = regex.compile(r"(?:/[-=])? \ {0,2}" + _SIGN, _FLAGS)
_GLUED_TO_A_WORD = regex.compile(r"(?:(?<=[a-z])[A-Z]{3}|(?<=.)(?:Rs|Ksh|Tsh))$")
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


def sign_before(text: str, position: int) -> Sign | None:
    match = _BEFORE.match(text, max(position - _REACH, 0), position)
    if match is None:
        return None
    start, end = match.span("sign")
    if glued := _GLUED_TO_A_WORD.search(match["sign"]):
        start += glued.start()
    if not is_currency(text[start:end]):
        return None
    if end - start == 1 and text[start].isalpha():
        is_sign = text[end:position] in ("", "-") and text[start] in _LETTERS_BEFORE
        return Sign(start, end, text[start], end == position) if is_sign else None
    end += text.startswith(".", end, position)
    return Sign(start, end, text[start:end], end == position)


def sign_after(text: str, position: int) -> Sign | None:
    match = _AFTER.match(text, position, position + _REACH)
    if match is None:
        return None
    written = next(filter(match["sign"].startswith, _RUN_ON), match["sign"])
    if not is_currency(written) or written in _NEVER_AFTER:
        return None
    start = match.start("sign")
    return Sign(start, start + len(written), written, start == position)
