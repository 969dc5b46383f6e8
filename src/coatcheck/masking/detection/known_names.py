"""The owner's known names, found in any case at a cost that does not grow with their number."""

import regex

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def name_key(name: str) -> str:
    """One key for the spellings of a name that differ only in case, spacing and punctuation."""
    return " ".join(_WORD.findall(name.casefold()))


def is_worth_knowing(name: str) -> bool:
    """Whether masking `name` wherever it stands would hide more names than ordinary words."""
    return len(name_key(name)) >= 3


class KnownNames:
    """Grows only, so one thread may add while others read."""

    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}

    def add(self, name: str, kind: str) -> None:
        self._kinds.setdefault(name_key(name), kind)
