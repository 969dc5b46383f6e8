"""The shapes of account numbers, references and other codes, shared by two recognisers."""

import re
from collections.abc import Iterator
from typing import Final

import regex

from coatcheck.masking.lexicon.entries import INSTRUMENTS, Tag, Tier
from coatcheck.masking.lexicon.vocabulary import look_up

_SEGMENT: Final = r"(?! P2[AMP]\b ) [A-Za-z]{0,24}+ \d [A-Za-z\d]*+"
_MASK: Final = r"(?: [*•]{1,24}+ | [Xx]{2,24}+ (?![A-Za-z\d]) )"
_CODE = regex.compile(
    rf"""
    (?: (?<![*•]) (?: (?<![A-Za-z]) (?: [*•]{{2,24}}+ | [Xx]{{2,24}}+ ) [ -] ){{1,4}} [*•]{{0,24}}+
      | (?<![*•]) [*•]{{1,24}}+ | (?<!\.) \.{{2,4}}+ (?=\d) | \b[Xx]- )?
    (?<![A-Za-z\d]) {_SEGMENT}
    (?: (?: [-/.] | -? (?: {_MASK} -? ){{1,4}} ) {_SEGMENT}
      | (?: \ ?{_MASK} ){{1,4}} (?<=..[*•Xx]{{2}}) \ \d{{2,4}}\b
    )*+
    (?: [*•]{{2,24}}+ )?
    """,
    regex.VERBOSE,
)
_GLUED_LABEL = re.compile(r"([A-Za-z]+?)(?=[Xx]{2,}\d|\d|\*)")
_GLUED_WORD = re.compile(r"[Xx*•\d]+\d{3}([A-Za-z]{2,})")


def find_codes(free: str) -> Iterator[tuple[int, int]]:
    """Each run of letters, digits and mask characters, less a word that is glued to it."""
    for match in _CODE.finditer(free):
        start, end = match.span()
        if (label := _GLUED_LABEL.match(match[0][:32])) and _is_label(label[1]):
            start += label.end()
        word = _GLUED_WORD.fullmatch(free, start, end) if end - start < 40 else None
        if word and look_up(word[1].lower()).tier is Tier.FRAME and not word[1].isupper():
            end = word.start(1)
        yield start, end


def _is_label(written: str) -> bool:
    """In capitals, REF or TXN is more often the start of the reference itself."""
    tier, tags = look_up(written.lower())
    if len(written) > 2 and tags & INSTRUMENTS:
        return True
    return not written.isupper() and len(written) > 1 and (tier is Tier.FRAME or Tag.LINK in tags)


def is_tail(code: str) -> bool:
    """Whether `code` is a number with most of its digits hidden."""
    has_mask = ".." in code or any(character in code for character in "Xx*•")
    return has_mask and len(code) <= 40 and re.fullmatch(r"[\dXx*•. -]+", code) is not None


def count_digits(code: str) -> int:
    return sum(map(str.isdigit, code))
