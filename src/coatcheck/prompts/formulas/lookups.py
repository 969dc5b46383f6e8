"""How functions over local data, such as the ledger's, are passed in."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import TypeVar

from coatcheck.prompts.formulas.quantities import Amount, Quantity
from coatcheck.prompts.formulas.syntax import FormulaError

Result = Amount | str | bool


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a result rests on."""

    description: str
    entries: int
    ids: list[str] = field(default_factory=list)
    """The messages behind it, newest first. A long list is cut; `entries` never is."""
    unread: int = 0
    """Messages that look like payments, could not be read, and could change the result."""
    gaps: int = 0
    """Moves of a balance in its period that no entry explains."""
    verified: int = 0
    """Of the entries of a total, those that the banks' own balances confirm."""
    assurance: str | None = None
    """For a total: how much of it is confirmed, and how much has no category."""


@dataclass(frozen=True, slots=True)
class Lookup:
    result: Result
    coverage: Coverage
    wording: str | None = None
    """A fuller way to say the result, used when the call is the whole formula."""
    warnings: list[str] = field(default_factory=list)


# Takes a call's named arguments, and raises FormulaError if it has no answer.
LookupFunction = Callable[[Mapping[str, Result]], Lookup]


Choice = TypeVar("Choice", bound=str)


class Arguments:
    """Each is taken once. One that nothing takes is an error: ignoring it would widen a total."""

    def __init__(self, given: Mapping[str, Result]) -> None:
        self._left = dict(given)

    def text(self, name: str) -> str | None:
        value = self._left.pop(name, None)
        if isinstance(value, Quantity) and value.value.denominator == 1:
            return str(value.value)
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise FormulaError(f"{name} must be text")
        return value and value.strip()

    def choice(self, name: str, choices: Collection[Choice]) -> Choice | None:
        value = self.text(name)
        chosen = next((choice for choice in choices if value and choice == value.lower()), None)
        if value and not chosen:
            raise FormulaError(f"{name} must be one of {', '.join(choices)}")
        return chosen

    def day(self, name: str) -> date | None:
        value = self.text(name)
        try:
            return date.fromisoformat(value) if value else None
        except ValueError:
            raise FormulaError(f"{name} must be a real day, written as YYYY-MM-DD") from None

    def quantity(self, name: str) -> Quantity | None:
        value = self._left.pop(name, None)
        if isinstance(value, str) and value.replace(".", "", 1).isdecimal() and len(value) < 20:
            return Quantity(Fraction(value))
        if value is not None and not isinstance(value, Quantity):
            raise FormulaError(f"{name} must be one amount")
        return value

    def whole_number(self, name: str, most: int) -> int | None:
        value = self.quantity(name)
        if value and not (value.value.denominator == 1 and 1 <= value.value <= most):
            raise FormulaError(f"{name} must be a whole number from 1 to {most}")
        return int(value.value) if value else None

    def finish(self) -> None:
        for name in self._left:
            raise FormulaError(f"this function takes no argument called {name[:30]}")
