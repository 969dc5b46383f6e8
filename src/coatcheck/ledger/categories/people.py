"""Telling a person's name from a business's, so that Mary Cook is no restaurant."""

from typing import Final

from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import tokenise

_GIVEN_NAMES: Final = frozenset({NameClass.NAME, NameClass.CAPITALISED})
_ANY_NAMES: Final = _GIVEN_NAMES | {NameClass.RARE, NameClass.POSSIBLE}


def is_person(party: str) -> bool:
    """A given name, and then nothing but names."""
    classes = _classes(party)
    return len(classes) > 1 and classes[0] in _GIVEN_NAMES and _ANY_NAMES.issuperset(classes)


def may_be_person(party: str) -> bool:
    """As `is_person`, or a given name and one other word: many surnames are trades."""
    classes = _classes(party)
    return is_person(party) or (len(classes) <= 2 and not _GIVEN_NAMES.isdisjoint(classes))


def _classes(party: str) -> list[NameClass | None]:
    return [class_of(token.key) for token in tokenise(party) if len(token.key) > 1]
