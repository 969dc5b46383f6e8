"""Working out one formula."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from coatcheck.masking.placeholders import PLACEHOLDER
from coatcheck.masking.values import Value
from coatcheck.prompts.formulas.functions import FUNCTIONS
from coatcheck.prompts.formulas.lookups import Lookup, LookupFunction, Result
from coatcheck.prompts.formulas.quantities import Amount, Quantity, Totals, calculate, compare
from coatcheck.prompts.formulas.syntax import (
    COMPARISONS,
    Call,
    Chain,
    FormulaError,
    Node,
    Reference,
)

# Not `1.234`: without a currency or a place, that may be a thousand.
_PLAIN_NUMBER = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,2})?")


@dataclass
class Evaluation:
    """Remembers what it has read, so that the answer can say what a result covers."""

    values: Mapping[str, Value]
    lookups: Mapping[str, LookupFunction]
    amounts_read: list[Value] = field(default_factory=list)
    looked_up: list[Lookup] = field(default_factory=list)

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
        if call.name not in {*FUNCTIONS, "if", "count"}:
            raise FormulaError(f"there is no function called {call.name[:30]}")
        if call.named or not call.positional:
            raise FormulaError(f"{call.name} takes one or more values, without names")
        if call.name == "if":
            return self._choose(call.positional)
        if call.name == "count":
            return Quantity(Fraction(len([self.result_of(node) for node in call.positional])))
        return FUNCTIONS[call.name]([self._amount(node) for node in call.positional])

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
