"""Telling a person's name from a business's, so that Mary Cook is no restaurant."""

import re
from typing import Final

from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.ordinary import is_ordinary
from coatcheck.masking.lexicon.tokens import NUMBER, tokenise

_PHONE = re.compile(r"\+?[\d*]{9,15}(?:@\w+)?")
_MOST_WORDS: Final = 4
_GIVEN_NAMES: Final = frozenset({NameClass.NAME, NameClass.CAPITALISED})
_ANY_NAMES: Final = _GIVEN_NAMES | {NameClass.RARE, NameClass.POSSIBLE}


def is_person(party: str) -> bool:
    """A given name, and then nothing but names."""
    return _is_name(_classes(party))


def _is_name(classes: list[NameClass | None]) -> bool:
    return len(classes) > 1 and classes[0] in _GIVEN_NAMES and _ANY_NAMES.issuperset(classes)


def is_someone(party: str, *, is_transfer: bool) -> bool:
    """By the name or a phone's number. Money sent to a few words that mean nothing is so too."""
    words = [token.key for token in tokenise(party)]
    if _PHONE.fullmatch(party) or _is_name([class_of(word) for word in words if len(word) > 1]):
        return True
    unlike_names = (
        w for w in words if len(w) > 1 and class_of(w) not in _ANY_NAMES and is_ordinary(w)
    )
    return (
        is_transfer
        and 2 <= len(words) <= _MOST_WORDS
        and NUMBER not in words
        and not any(unlike_names)
    )


def may_be_person(party: str) -> bool:
    """As `is_person`, or a given name and one other word: many surnames are trades."""
    classes = _classes(party)
    return is_person(party) or (len(classes) <= 2 and not _GIVEN_NAMES.isdisjoint(classes))


def _classes(party: str) -> list[NameClass | None]:
    return [class_of(token.key) for token in tokenise(party) if len(token.key) > 1]
