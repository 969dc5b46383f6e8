"""What models call a person."""

import re
from collections.abc import Iterable

from coatcheck.errors import SettingsError

_PERSON = re.compile(
    r"""
    (?:[BIELSU]-)?
    (?:per|pers|person|prs|ps|patient | (?:pers|first|last|middle|given|family|sur|full)?_?name)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_person(label: str) -> bool:
    return _PERSON.fullmatch(label) is not None


def require_person_label(model_name: str, labels: Iterable[str]) -> None:
    """A model without one would run, find nobody, and look as if it protected."""
    if not any(map(is_person, labels)):
        raise SettingsError(
            f"The name model '{model_name}' has no label for people, such as PERSON or PER. "
            "Choose a named-entity model."
        )
