"""The functions that add entries up: total, count, average and breakdown."""

from dataclasses import replace
from fractions import Fraction
from typing import get_args

from coatcheck.ledger.entry import UNMATCHED
from coatcheck.ledger.formulas.query import FLOW_WORDS, Query
from coatcheck.ledger.totals import By, Tally, net_of_refunds, tally, tally_by
from coatcheck.ledger.units import as_quantity
from coatcheck.prompts.formulas.arguments import Arguments
from coatcheck.prompts.formulas.display import show
from coatcheck.prompts.formulas.lookups import Lookup
from coatcheck.prompts.formulas.quantities import Amount, Quantity, amount_of
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.prompts.plurals import counted

NOTHING = "none"
MOST_LINES = 100

_USUAL_LINES = 20
_MORE_REFUNDED = (
    "Refunds exceed payments here. Their payments may be from before the period, or a refund may "
    "be counted twice: see `coatcheck ledger list --direction refund`."
)
_FEES = ("excluded", "included", "only")


def total(query: Query, arguments: Arguments) -> Lookup:
    fees = arguments.choice("fees", _FEES) or "excluded"
    _one_flow(query.read(arguments))
    query.which = net_of_refunds(query.which)
    found = tally(query.book, query.which)
    if min(found.amounts.values(), default=0) < 0:
        query.warnings.append(_MORE_REFUNDED)
    subject = _subject(query, found, fees)
    return query.lookup(_amount(query, found, fees), found.entries, subject=subject, total=found)


def count(query: Query, arguments: Arguments) -> Lookup:
    entries = query.book.table.count(query.read(arguments).which)
    return query.lookup(Quantity(Fraction(entries)), entries)


def average(query: Query, arguments: Arguments) -> Lookup:
    _one_flow(query.read(arguments))
    found = tally(query.book, query.which)
    if not found.entries:
        return query.lookup(NOTHING, 0)
    sums = ((as_quantity(found.amounts[c], c), found.counts[c]) for c in found.currencies)
    means = [replace(added, value=added.value / entries) for added, entries in sums]
    return query.lookup(amount_of(means), found.entries)


def breakdown(query: Query, arguments: Arguments) -> Lookup:
    by: By = arguments.choice("by", get_args(By)) or "category"
    limit = arguments.whole_number("limit", MOST_LINES) or (
        MOST_LINES if by == "month" else _USUAL_LINES
    )
    _one_flow(query.read(arguments))
    query.which = net_of_refunds(query.which)
    groups = list(tally_by(query.book, query.which, by).items())
    lines = [
        f"- {name}: {show(_amount(query, group, 'excluded'))} ({group.entries})"
        for name, group in groups[:limit]
    ]
    if len(groups) > limit:
        lines.append(f"- and {len(groups) - limit:,} more")
    found = tally(query.book, query.which)
    subject = _subject(query, found, "excluded")
    return query.lookup("\n".join(lines) or NOTHING, found.entries, subject=subject, total=found)


def _one_flow(query: Query) -> None:
    """Without a direction, the entries must all go one way: spending plus income means nothing."""
    if query.flow:
        return
    present = {
        part.flow.replace(UNMATCHED, "refund") for part in query.book.table.sums(query.which)
    }
    if len(present - {"refund"}) > 1:
        raise FormulaError("its entries go both ways, so it needs a direction")
    query.choose_flow(next((flow for flow in FLOW_WORDS if flow in present), "out"))


def _amount(query: Query, found: Tally, fees: str) -> Amount:
    def units(currency: str) -> int:
        fee = found.fees[currency]
        if fees == "only":
            return fee
        # A fee adds to what was paid, and comes off what was received.
        fee = -fee if query.flow in ("in", "refund") else fee
        return found.amounts[currency] + (fee if fees == "included" else 0)

    parts = [as_quantity(units(currency), currency) for currency in found.currencies]
    zero = parts[0] if parts else as_quantity(0, query.which.currency)
    return amount_of([part for part in parts if part.value] or [zero])


def _subject(query: Query, found: Tally, fees: str) -> str:
    subject = FLOW_WORDS[query.flow or "out"]
    if fees == "only":
        return f"the fees on {subject}"
    if found.refunds:
        subject += f", net of {counted(found.refunds, 'refund')}"
    charged = [as_quantity(fee, currency) for currency, fee in found.fees.items() if fee]
    of_which = f" of {show(amount_of(charged))}" if charged else ""
    return f"{subject}, fees{of_which} {fees}"
