"""Reading and correcting the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from coatcheck.errors import InvalidInput
from coatcheck.gateway.flows.events import record_now
from coatcheck.gateway.flows.runtime import Caller, Runtime, check_identifier
from coatcheck.ledger.book import Book
from coatcheck.ledger.corrections import correct
from coatcheck.ledger.entry import Entry, Flow, decode_entries
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.formulas.query import Query
from coatcheck.ledger.queries import labels
from coatcheck.ledger.reading.facts import Direction
from coatcheck.ledger.records import Correction
from coatcheck.ledger.settling import settle
from coatcheck.ledger.totals import By, Tally, net_of_refunds, tally, tally_by
from coatcheck.ledger.units import as_quantity
from coatcheck.prompts.formulas.arguments import Arguments
from coatcheck.prompts.formulas.display import shown_value
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.retrieval.message import load_messages
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Filters:
    direction: Flow | None = None
    party: str | None = None
    bank: str | None = None
    account: str | None = None
    category: str | None = None
    currency: str | None = None
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """Money is a decimal string."""

    id: str
    date: date | None
    direction: Direction | None
    amount: str | None
    currency: str | None
    party: str | None
    reference: str | None
    category: str | None
    bank: str | None
    account: str | None
    fee: str | None
    balance: str | None
    is_refund: bool
    refund_of: str | None
    duplicates: list[str]
    assumed_currency: bool
    corrected: list[str]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            id=entry.id,
            date=entry.day,
            direction=entry.direction,
            amount=_decimal_string(entry.amount),
            currency=None if entry.currency == UNKNOWN_CURRENCY else entry.currency,
            party=entry.party,
            reference=entry.reference,
            category=entry.category,
            bank=entry.bank,
            account=entry.account,
            fee=_decimal_string(entry.fee),
            balance=_decimal_string(entry.balance.amount if entry.balance else None),
            is_refund=entry.is_refund,
            refund_of=entry.refund_of,
            duplicates=entry.duplicates,
            assumed_currency=entry.assumed_currency,
            corrected=entry.corrected,
        )


@dataclass(frozen=True, slots=True)
class EntryPage:
    entries: list[LedgerEntry]
    total: int
    """How many match, on all pages."""
    unread: int
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class UnreadMessage:
    id: str
    date: date | None
    sender: str | None
    text: str


@dataclass(frozen=True, slots=True)
class SummaryLine:
    name: str
    currency: str
    amount: str
    entries: int


@dataclass(frozen=True, slots=True)
class Summary:
    """Spending is net of refunds, and fees are left out."""

    direction: Flow
    by: By
    lines: list[SummaryLine]
    totals: list[SummaryLine]
    unread: int
    warnings: list[str]


def list_entries(
    runtime: Runtime, caller: Caller, filters: Filters, limit: int | None = None, offset: int = 0
) -> EntryPage:
    """The newest first."""
    with _query(runtime, caller, filters) as query:
        entries = query.book.entries(query.which, "latest", limit, offset)
        gaps = query.book.gaps(query.which)
        total = query.book.table.count(query.which)
        return EntryPage(list(map(LedgerEntry.of, entries)), total, gaps.unread, query.doubts(gaps))


def export_entries(runtime: Runtime, caller: Caller, filters: Filters) -> EntryPage:
    page = list_entries(runtime, caller, filters)
    who = caller.attribution("ledger export")
    record_now(runtime.store, "export", who, what="ledger", entries=page.total)
    return page


def list_unread(
    runtime: Runtime, caller: Caller, limit: int | None = None, offset: int = 0
) -> list[UnreadMessage]:
    with _settled(runtime, caller) as tx:
        page = Book(tx, caller.owner).page(EntryFilter(["unread"]), "latest", limit, offset)
        messages = load_messages(tx, caller.owner.id, page)
    return [
        UnreadMessage(entry.id, entry.day, messages[row_id].sender, messages[row_id].text)
        for row_id, entry in page.items()
    ]


def summarise(runtime: Runtime, caller: Caller, filters: Filters, by: By) -> Summary:
    with _query(runtime, caller, filters) as query:
        flow = filters.direction or "out"
        query.choose_flow(flow)
        which = net_of_refunds(query.which)
        groups = tally_by(query.book, which, by).items()
        lines = [line for name, group in groups for line in _lines(name, group)]
        totals, gaps = _lines("total", tally(query.book, which)), query.book.gaps(which)
        return Summary(flow, by, lines, totals, gaps.unread, query.doubts(gaps))


def correct_entry(
    runtime: Runtime, caller: Caller, message_id: str, change: Correction | None
) -> LedgerEntry | None:
    """The entry as it now stands, or None if the message no longer gives one."""
    check_identifier("A message's id", message_id)
    settle(runtime.store, caller.owner)
    with runtime.store.writing() as tx:
        row_id = correct(tx, caller.owner, message_id, change)
    tidy(runtime, caller)
    with runtime.store.reading() as tx:
        entries = decode_entries(Book(tx, caller.owner).rows.of_messages([row_id])).values()
    return next((LedgerEntry.of(entry) for entry in entries if entry.status == "counted"), None)


def tidy(runtime: Runtime, caller: Caller) -> None:
    """After a change that may have left a party, bank or account without entries."""
    settle(runtime.store, caller.owner)
    with runtime.store.writing() as tx:
        labels.remove_unused(tx, caller.owner.id)


@contextmanager
def _settled(runtime: Runtime, caller: Caller) -> Iterator[Transaction]:
    settle(runtime.store, caller.owner)
    with runtime.store.reading() as tx:
        yield tx


@contextmanager
def _query(runtime: Runtime, caller: Caller, filters: Filters) -> Iterator[Query]:
    """The same filters as in formulas, so a list and a total never disagree."""
    given = {name: str(value) for name, value in asdict(filters).items() if value is not None}
    with _settled(runtime, caller) as tx:
        try:
            query = Query(Book(tx, caller.owner)).read(Arguments(given))
        except FormulaError as error:
            raise InvalidInput(f"That filter cannot be used: {error.cause}.") from None
        yield query


def _lines(name: str, group: Tally) -> list[SummaryLine]:
    return [
        SummaryLine(name, c, f"{shown_value(as_quantity(group.amounts[c], c)):f}", group.counts[c])
        for c in group.currencies
    ]


def _decimal_string(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:f}"
