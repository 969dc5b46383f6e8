"""Enumerations for the loops that visit every word."""

from inspect import get_annotations
from typing import Self


class Constant(int):
    """Each name that a subclass annotates is a member. Members rise in order, and all are true.

    It stands in for `IntEnum`, whose members take Python 3.11 four times as long to fetch.
    """

    name: str
    """In lower case, as the word lists spell it."""

    def __init_subclass__(cls) -> None:
        for number, name in enumerate(get_annotations(cls), start=1):
            member = cls(number)
            member.name = name.lower()
            setattr(cls, name, member)

    @classmethod
    def named(cls, name: str) -> Self:
        member: Self = getattr(cls, name.upper())
        return member

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name.upper()}"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """A copy is the member itself, since members are compared with `is`."""
        return self.named, (self.name,)
