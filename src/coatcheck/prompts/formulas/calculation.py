"""A formula from its source to what the answer reports about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from coatcheck.masking.values import Value
from coatcheck.prompts.formulas.display import is_shown_exactly, show, shown_value
from coatcheck.prompts.formulas.evaluation import Evaluation
from coatcheck.prompts.formulas.lookups import Coverage, LookupFunction, Result
from coatcheck.prompts.formulas.quantities import Quantity, Totals, parts_of
from coatcheck.prompts.formulas.syntax import Call, FormulaError, Node, parse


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
    return WorkedOut(calculation, result, _doubts(evaluation))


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
