"""A call's named arguments, checked."""

from collections.abc import Collection, Mapping
from datetime import date
from fractions import Fraction
from typing import TypeVar

from coatcheck.prompts.formulas.lookups import Result
from coatcheck.prompts.formulas.quantities import Quantity
from coatcheck.prompts.formulas.syntax import FormulaError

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
