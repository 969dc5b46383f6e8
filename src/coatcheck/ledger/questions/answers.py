"""The ledger's own answer to a question that it has understood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from coatcheck.ledger.book import Book
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.ledger.formulas.query import NOTHING
from coatcheck.ledger.questions.understanding import Given, Understood, understand
from coatcheck.masking.values import Value
from coatcheck.owners.owner import Owner
from coatcheck.plurals import counted
from coatcheck.prompts.formulas.calculation import Calculation, WorkedOut, work_out
from coatcheck.storage.store import Store

_TOTALS = {"out": "You spent", "in": "You received", "refund": "You were refunded"}
_OPENINGS = {
    "count": "The count is",
    "average": "The average is",
    "largest": "The largest is",
    "smallest": "The smallest is",
    "latest": "The latest is",
    "earliest": "The earliest is",
    "balance": "Last known balance:",
    "net": "Income less spending is",
}
_LISTS = ("list", "breakdown", "bills", "recurring", "declined")
_SUMS = {"bills": "In all:", "recurring": "In all, for a month:", "balance": "In all:"}
_NONE = {"bills": "No such bill is known.", "recurring": "No such recurring payment is known."}


@dataclass(frozen=True, slots=True)
class LocalAnswer:
    text: str
    calculations: list[Calculation]
    warnings: list[str]


def answer_locally(question: str, store: Store, owner: Owner) -> LocalAnswer | None:
    with store.reading() as tx:
        book = Book(tx, owner)
        understood, categories = understand(question, book, owner.today()), book.categories
    if understood is None:
        return None
    if understood.form == "unknown":
        return LocalAnswer(
            "That is no category or party of the ledger, so it cannot tell. Its categories are "
            f"{', '.join(categories)}; a rule can add one of your own.",
            [],
            [],
        )
    values: dict[str, Value] = {}
    formulas = [_formula(function, given, values) for function, given in understood.calls]
    if combine := _COMBINED.get(understood.form):
        formulas.append(combine(*formulas))
    worked = [work_out(formula, values, ledger_functions(store, owner)) for formula in formulas]
    warnings = list(dict.fromkeys(warning for each in worked for warning in each.warnings))
    return LocalAnswer(_wording(understood, worked), [w.calculation for w in worked], warnings)


_COMBINED: dict[str, Callable[[str, str], str]] = {
    "compare": "{} - {}".format,
    "add": "{} + {}".format,
    "share": "round(100 * {} / {}, 1)".format,
}
_NAMES = ("party", "except_party", "bank", "account", "category", "except_category")


def _formula(function: str, given: Given, values: dict[str, Value]) -> str:
    """Names go in as placeholders, so that no character of theirs is read as part of a formula."""

    def written(name: str, value: str) -> str:
        if name not in _NAMES or (name.endswith("category") and value.isalpha()):
            return f'"{value}"'
        kind = name.removeprefix("except_")
        placeholder = f"#{kind}_{sum(known.kind == kind for known in values.values()) + 1}"
        values[placeholder] = Value(kind, value)
        return placeholder

    return f"{function}({', '.join(f'{name}={written(name, v)}' for name, v in given.items())})"


def _wording(understood: Understood, worked: Sequence[WorkedOut]) -> str:
    results = [each.calculation for each in worked]
    if failed := next((r for r in results[: len(understood.calls)] if r.result is None), None):
        return f"That cannot be worked out: {failed.error}."
    if understood.form in ("compare", "add", "share"):
        parts = [f"- {r.result}: {r.covers[0].description}" for r in results[:2]]
        entries = counted(sum(r.covers[0].entries for r in results[:2]), "entry")
        return "\n".join(
            [*parts, _combined(understood, results[2]), f"Local answer, from {entries}."]
        )
    coverage = results[0].covers[0]
    sentences = [_sentence(*call, r) for call, r in zip(understood.calls, results, strict=True)]
    if understood.form == "whether" and coverage.entries:
        is_dated = understood.calls[0][1].keys() & {"since", "until"}
        sentences.insert(0, "Yes:" if is_dated else "The latest first:")
    # A sum of one, or of none, says nothing more.
    is_repeat = coverage.entries < 2 and understood.calls[0][0] in _SUMS
    grounds = f"Local answer, from {counted(coverage.entries, 'entry')}: {coverage.description}."
    return "\n".join(
        filter(None, (*sentences[: 1 if is_repeat else None], grounds, coverage.assurance))
    )


def _sentence(function: str, given: Given, calculation: Calculation) -> str:
    result = calculation.result or NOTHING
    if "show" in given:
        return f"{_OPENINGS['count'] if given['show'] == 'count' else _SUMS[function]} {result}."
    if not calculation.covers[0].entries:
        return _NONE.get(function, "No entry matches.")
    if function in _LISTS:
        return result
    total = _TOTALS.get(given.get("direction", ""), "The total is")
    per = f" a {given['per']}" if "per" in given else ""
    return f"{_OPENINGS.get(function, total)} {result}{per}."


def _combined(understood: Understood, calculation: Calculation) -> str:
    if calculation.result is None:
        return f"The two cannot be set against each other: {calculation.error}."
    if understood.form != "compare":
        is_share = understood.form == "share"
        return (
            f"The share is {calculation.result}%." if is_share else f"In all: {calculation.result}."
        )
    signs = {Decimal(figure.value).compare(0) for figure in calculation.figures} - {0}
    if len(signs) != 1:
        return f"The first less the second is {calculation.result}."
    return (
        f"The first is {calculation.result.replace('-', '')} {'more' if signs == {1} else 'less'}."
    )
