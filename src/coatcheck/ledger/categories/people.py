"""Telling a person's name from a business's, so that Mary Cook is no restaurant."""

import re
from typing import Final

from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import tokenise

_PHONE = re.compile(r"\+?[\d*]{9,15}(?:@\w+)?")
_GIVEN_NAMES: Final = frozenset({NameClass.NAME, NameClass.CAPITALISED})
_ANY_NAMES: Final = _GIVEN_NAMES | {NameClass.RARE, NameClass.POSSIBLE}


def is_person(party: str) -> bool:
    """A given name, and then nothing but names."""
    classes = _classes(party)
    return len(classes) > 1 and classes[0] in _GIVEN_NAMES and _ANY_NAMES.issuperset(classes)


def is_someone(party: str | None, text: str) -> bool:
    """Whether the party is a person: by their name, or by a phone's number in its place."""
    if not party:
        return False
    if _PHONE.fullmatch(party) or is_person(party):
        return True
    _, _, after = text.partition(party)
    return _PHONE.match(after.lstrip(" (-,")) is not None and may_be_person(party)


def may_be_person(party: str) -> bool:
    """As `is_person`, or a given name and one other word: many surnames are trades."""
    classes = _classes(party)
    return is_person(party) or (len(classes) <= 2 and not _GIVEN_NAMES.isdisjoint(classes))


def _classes(party: str) -> list[NameClass | None]:
    return [class_of(token.key) for token in tokenise(party) if len(token.key) > 1]
