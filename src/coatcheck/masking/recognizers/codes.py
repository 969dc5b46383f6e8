"""The shapes of account numbers, references and other codes, shared by two recognisers."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.normalise import DIGIT_RUNS
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, Tag, Tier, look_up
from coatcheck.masking.recognizers.base import cues_in
from coatcheck.masking.values import Finding

# P2M and its like name a kind of UPI payment.
_SEGMENT: Final = r"(?! P2[AMP]\b ) [A-Za-z]{0,24}+ \d [A-Za-z\d]*+"
_MASK: Final = r"(?: [*•·#]{2,24}+ | [*•] | [Xx]{2,24}+ (?![A-Za-z\d]) | \.{2,4}+ )"
_LEADING_MASK: Final = r"""
    (?: (?<![*•]) (?: (?<![A-Za-z]) (?: [*•]{2,24}+ | [Xx]{2,24}+ ) [ -] ){1,4} [*•]{0,24}+
      | (?<![*•·#]) [*•·#]{2,24}+
      | (?<![*•]) [*•] (?= \d{2,6}\b ) | (?<![\w*•]) \*       # a lone star also parts fields
      | (?<!\.) \.{2,4}+ (?=\d) | \b[Xx]-
    )
"""
_HIDDEN_IBAN: Final = r"\b [A-Z]{2} [\d*]{2} \ ? [A-Z]{4} (?: \ ?[*X\d]{2,24}+ ){1,7} (?<=\d\d)"
_CODE = re.compile(
    rf"""
    {_HIDDEN_IBAN}
    | {_LEADING_MASK}? (?<![A-Za-z\d]) {_SEGMENT}
      (?: (?: [-/.] | -? (?: {_MASK} -? ){{1,4}} ) {_SEGMENT}
        | (?: \ ?{_MASK} ){{1,4}} (?<=[*•Xx]{{2}}) \ \d{{2,4}}\b
      )*+
      (?: [*•]{{2,24}}+ )?
    """,
    re.VERBOSE,
)
# Trying `_CODE` only where one could start is several times faster.
_STRETCH = re.compile(
    r"(?<![^\s\0])(?:[^\s\0\d*•]*+[\d*•][^\s\0]*+\ ?|[Xx-]{2,24}+\ |[A-Z]{4}\ (?=\*))++"
)
_GLUED_LABEL = re.compile(r"(?<=[Aa]/)[Cc]|([A-Za-z]{2,16}?)(?=[Xx]{2,24}\d|\d|\*)")
_GLUED_WORD = re.compile(r"[Xx*•\d]{3,24}(?<=\d{3})([A-Za-z]{2,16})")
_TAIL = re.compile(r"(?=.*(?:[Xx*•·#]|\.\.))(?:[A-Z]{2}[\d*]{2} ?[A-Z]{4})?[\dXx*•·#./ -]{3,40}")
_SHORTEST: Final = 3


def find_codes(free: str) -> Iterator[tuple[int, int]]:
    """Each run of letters, digits and mask characters, less a word that is glued to it."""
    for stretch in _stretches(free):
        for match in _CODE.finditer(free, *stretch):
            start, end = match.span() if match[0].isdigit() else _unglued(free, *match.span())
            if end - start >= _SHORTEST:
                yield start, end


def _stretches(free: str) -> Iterator[tuple[int, int]]:
    """Every code has a digit. The words before it are skipped, unless they may be its mask."""
    end = 0
    for digit, _ in DIGIT_RUNS.spans_in(free):
        if digit < end:
            continue
        gap = free[end:digit]
        words, space, _ = gap.rpartition(" ")
        may_be_masked = "*" in gap or "•" in gap or words.endswith(("X", "x", "-"))
        for stretch in _STRETCH.finditer(free, end if may_be_masked else end + len(words + space)):
            start, end = stretch.span()
            if end > digit:
                yield start, end
                break


def _unglued(free: str, start: int, end: int) -> tuple[int, int]:
    label = _GLUED_LABEL.match(free, start, end)
    if label and (label[1] is None or _is_label(label[1])):
        start = label.end()
    word = _GLUED_WORD.fullmatch(free, start, end)
    if word and look_up(word[1].lower()).tier is Tier.FRAME and not word[1].isupper():
        end = word.start(1)
    return start, end


def _is_label(written: str) -> bool:
    """In capitals, REF or TXN is more often the start of the reference itself."""
    tier, tags = look_up(written.lower())
    if len(written) > 2 and tags & INSTRUMENTS:
        return True
    return not written.isupper() and (tier is Tier.FRAME or Tag.LINK in tags)


def is_tail(code: str) -> bool:
    """Whether `code` is a number with most of its digits hidden."""
    return not code.isdigit() and _TAIL.fullmatch(code) is not None


def count_digits(code: str) -> int:
    return len(code) if code.isdigit() else sum(map(str.isdigit, code))


# Sort codes, routing numbers and the like, by their label. They name the holder's branch.
_CUE = CUES.compile(
    r"""
      sort[ _-]?code | routing | aba | rtn | bsb | blz | bankleitzahl | transit[ _]?(?=n[ou])
    | (?:branch|bank|clearing)[ _]?(?:code|number) | code[ ]guichet
    """,
    re.VERBOSE,
)
_AFTER_CUE = re.compile(
    r"""
    (?i: [\W_]{0,3} (?:transit|number|num|no|code|is|was) ){0,3}
    [\s:=\#"'*_.()\\-]{1,8}
    (?P<value> \d\d ([ -]) \d\d \2 \d\d | \d{3}[ -]\d{3} (?:[ -]\d{3})? | \d{4}[ -]\d{4}[ -]\d
             | \d{5} (?:-\d{3})? (?!\d) | \d{6,9} )
    (?! \w | [.,]\d )
    """,
    re.VERBOSE,
)


def find_bank_codes(scan: Scan) -> Iterator[Finding]:
    for cue in cues_in(_CUE, scan):
        if match := _AFTER_CUE.match(scan.text, cue.end()):
            yield Finding(*match.span("value"), "id", "id.bank_code")
