"""An answer from the ledger alone, worked out by the same formulas that a model would write."""

from dataclasses import dataclass

from coatcheck.ledger.book import Book
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.ledger.questions.understanding import Request, understand
from coatcheck.masking.values import Value
from coatcheck.prompts.formulas.calculation import Calculation, work_out
from coatcheck.prompts.plurals import counted
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.store import Store

_TOTALS = {
    "out": "You spent",
    "in": "You received",
    "refund": "You were refunded",
}
_OPENINGS = {
    "count": "The count is",
    "average": "The average is",
    "largest": "The largest is",
    "smallest": "The smallest is",
    "latest": "The latest is",
    "earliest": "The earliest is",
    "balance": "Last known balance:",
}
_NAMES = ("party", "bank", "account")


@dataclass(frozen=True, slots=True)
class LocalAnswer:
    text: str
    calculation: Calculation
    warnings: list[str]


def answer_locally(question: str, store: Store, owner: Owner) -> LocalAnswer | None:
    with store.reading() as tx:
        request = understand(question, Book(tx, owner), owner.today())
    if request is None:
        return None
    # Names go in as placeholders, so that no character of theirs is read as part of the formula.
    values = {
        f"#{name}_1": Value(name, request.arguments[name])
        for name in _NAMES
        if name in request.arguments
    }
    written = (
        f"{name}=#{name}_1" if name in _NAMES else f'{name}="{value}"'
        for name, value in request.arguments.items()
    )
    formula = f"{request.function}({', '.join(written)})"
    worked = work_out(formula, values, ledger_functions(store, owner))
    return LocalAnswer(_wording(request, worked.calculation), worked.calculation, worked.warnings)


def _wording(request: Request, calculation: Calculation) -> str:
    if calculation.result is None:
        return f"That cannot be worked out: {calculation.error}."
    coverage = calculation.covers[0]
    if not coverage.entries:
        sentence = "No entry matches."
    elif request.function in ("list", "breakdown"):
        sentence = calculation.result
    else:
        total = _TOTALS.get(request.arguments.get("direction", ""), "The total is")
        sentence = f"{_OPENINGS.get(request.function, total)} {calculation.result}."
    entries = counted(coverage.entries, "entry")
    grounds = f"Local answer, from {entries}: {coverage.description}."
    return "\n".join(filter(None, (sentence, grounds, coverage.assurance)))
