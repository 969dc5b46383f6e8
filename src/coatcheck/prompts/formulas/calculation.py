"""A formula from its source to what the answer reports about it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce

from coatcheck.masking.values import PLACEHOLDER, Value
from coatcheck.prompts.formulas.quantities import (
    Amount,
    Coverage,
    Lookup,
    LookupFunction,
    Quantity,
    Result,
    Totals,
    calculate,
    compare,
    each,
    is_shown_exactly,
    parts_of,
    rounded,
    show,
    shown_value,
)
from coatcheck.prompts.formulas.syntax import (
    COMPARISONS,
    Call,
    Chain,
    FormulaError,
    Node,
    Reference,
    parse,
)
from coatcheck.prompts.formulas.views import VIEWS

_MOST_PLACES = 12


def _sum(amounts: Sequence[Amount]) -> Amount:
    return reduce(partial(calculate, "+"), amounts)


def _average(amounts: Sequence[Amount]) -> Amount:
    return calculate("/", _sum(amounts), Quantity(Fraction(len(amounts))))


def _extreme(symbol: str, amounts: Sequence[Amount]) -> Amount:
    return reduce(lambda best, other: other if compare(symbol, other, best) else best, amounts)


def _absolute(amounts: Sequence[Amount]) -> Amount:
    if len(amounts) != 1:
        raise FormulaError("abs takes one value")
    return each(amounts[0], lambda part: replace(part, value=abs(part.value)))


def _round(amounts: Sequence[Amount]) -> Amount:
    match amounts:
        case [amount]:
            places = 0
        case [amount, Quantity(value, None)] if (
            value.denominator == 1 and abs(value) <= _MOST_PLACES
        ):
            places = int(value)
        case _:
            raise FormulaError(f"round takes a value and up to {_MOST_PLACES} places")
    return each(
        amount,
        lambda part: replace(
            part, value=Fraction(rounded(part.value, places)), places=max(places, 0)
        ),
    )


# Each is called with at least one amount.
FUNCTIONS: dict[str, Callable[[Sequence[Amount]], Amount]] = {
    "sum": _sum,
    "avg": _average,
    "min": partial(_extreme, "<"),
    "max": partial(_extreme, ">"),
    "abs": _absolute,
    "round": _round,
}


# Not `1.234`: without a currency or a place, that may be a thousand.
_PLAIN_NUMBER = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,2})?")


@dataclass
class Evaluation:
    """Remembers what it has read, so that the answer can say what a result covers."""

    values: Mapping[str, Value]
    lookups: Mapping[str, LookupFunction]
    amounts_read: list[Value] = field(default_factory=list)
    looked_up: list[Lookup] = field(default_factory=list)
    parts: list[tuple[str, str]] = field(default_factory=list)

    def result_of(self, node: Node) -> Result:
        match node:
            case Decimal():
                return Quantity.of(node)
            case str():
                return PLACEHOLDER.sub(lambda match: self._value(match[0]).text, node)
            case Reference(placeholder):
                value = self._value(placeholder)
                return self._amount(node) if value.money else value.text
            case Chain():
                return self._chain(node)
            case Call():
                return self._call(node)

    def _value(self, placeholder: str) -> Value:
        if placeholder not in self.values:
            raise FormulaError(f"{placeholder[:30]} was not in the request")
        return self.values[placeholder]

    def _amount(self, node: Node) -> Amount:
        if isinstance(node, Reference):
            return self._quantity(node.placeholder)
        result = self.result_of(node)
        if not isinstance(result, Quantity | Totals):
            raise FormulaError("it calculates with something that is not a number")
        return result

    def _quantity(self, placeholder: str) -> Quantity:
        value = self._value(placeholder)
        if money := value.money:
            self.amounts_read.append(value)
            return Quantity.of(money.value, money.currency, money.sign)
        if value.kind == "number" and _PLAIN_NUMBER.fullmatch(value.text):
            return Quantity.of(Decimal(value.text))
        raise FormulaError(f"{placeholder} has no known value as a number")

    def _chain(self, chain: Chain) -> Result:
        amount = self._amount(chain.first)
        for symbol, operand in chain.rest:
            if symbol in COMPARISONS:
                return compare(symbol, amount, self._amount(operand))
            amount = calculate(symbol, amount, self._amount(operand))
        return amount

    def _call(self, call: Call) -> Result:
        if call.name in self.lookups and not call.positional:
            return self._look_up(call)
        if call.name in self.lookups and call.name != "count":
            raise FormulaError(f"{call.name} takes only named arguments")
        if call.name not in {*FUNCTIONS, *VIEWS, "if", "count", "number"}:
            raise FormulaError(f"there is no function called {call.name[:30]}")
        if call.named or not call.positional:
            raise FormulaError(f"{call.name} takes one or more values, without names")
        if call.name == "if":
            return self._choose(call.positional)
        if call.name in (*VIEWS, "number"):
            return self._view(call)
        if call.name == "count":
            return Quantity(Fraction(len([self.result_of(node) for node in call.positional])))
        return FUNCTIONS[call.name]([self._amount(node) for node in call.positional])

    def _view(self, call: Call) -> Result:
        match call.name, call.positional:
            case "number", [node] if isinstance(amount := self._amount(node), Quantity):
                return replace(amount, currency=None, sign="")
            case name, [Reference(placeholder)] if name in VIEWS:
                value = self._value(placeholder)
                if part := VIEWS[name](value.text):
                    self.parts.append((part, value.kind))
                    return part
        raise FormulaError(f"{call.name} takes one placeholder, whose value has such a part")

    def _look_up(self, call: Call) -> Result:
        arguments = {name: self.result_of(node) for name, node in call.named.items()}
        lookup = self.lookups[call.name](arguments)
        self.looked_up.append(lookup)
        return lookup.result

    def _choose(self, arguments: tuple[Node, ...]) -> Result:
        test = self.result_of(arguments[0])
        if len(arguments) != 3 or not isinstance(test, bool):
            raise FormulaError("if takes a comparison and two results")
        return self.result_of(arguments[1] if test else arguments[2])


@dataclass(frozen=True, slots=True)
class Figure:
    value: str
    """A decimal string."""
    currency: str | None


@dataclass(frozen=True, slots=True)
class Calculation:
    formula: str
    """As the model wrote it, so it holds no private value."""
    result: str | None = None
    """As it stands in the answer; None if the formula could not be worked out."""
    error: str | None = None
    figures: list[Figure] = field(default_factory=list)
    """The result for programs: one figure for each currency, and none for text."""
    exact: bool = True
    """False if a division had to be rounded to be shown."""
    covers: list[Coverage] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class WorkedOut:
    calculation: Calculation
    result: Result | None
    warnings: list[str]
    parts: Sequence[tuple[str, str]] = ()
    """The text and the kind of each part of a value that it shows."""


def work_out(
    source: str, values: Mapping[str, Value], lookups: Mapping[str, LookupFunction]
) -> WorkedOut:
    formula = source.strip()
    evaluation = Evaluation(values, lookups)
    try:
        node = parse(formula)
        result = evaluation.result_of(node)
    except FormulaError as error:
        warning = f"A formula could not be worked out: {error.cause}."
        return WorkedOut(Calculation(formula, error=error.explanation), None, [warning])
    calculation = _describe(formula, result, _coverage(evaluation))
    if wording := _own_wording(node, evaluation):
        return WorkedOut(replace(calculation, result=wording), wording, _doubts(evaluation))
    return WorkedOut(calculation, result, _doubts(evaluation), evaluation.parts)


def _describe(formula: str, result: Result, covers: list[Coverage]) -> Calculation:
    if isinstance(result, Quantity | Totals):
        figures = [Figure(f"{shown_value(part):f}", part.currency) for part in parts_of(result)]
        return Calculation(formula, show(result), None, figures, is_shown_exactly(result), covers)
    text = result if isinstance(result, str) else "yes" if result else "no"
    return Calculation(formula, text, covers=covers)


def _own_wording(node: Node, evaluation: Evaluation) -> str | None:
    is_one_lookup = isinstance(node, Call) and not node.positional
    return evaluation.looked_up[-1].wording if is_one_lookup else None


def _coverage(evaluation: Evaluation) -> list[Coverage]:
    covers = [lookup.coverage for lookup in evaluation.looked_up]
    if count := len(evaluation.amounts_read):
        covers.append(Coverage("amounts that the model chose from the prompt", count))
    return covers


def _doubts(evaluation: Evaluation) -> list[str]:
    doubts = [warning for lookup in evaluation.looked_up for warning in lookup.warnings]
    currencies = {value.money.currency for value in evaluation.amounts_read if value.money}
    if None in currencies and len(currencies) > 1:
        doubts.append("An amount in a formula names no currency; it was taken to match the others.")
    return doubts
