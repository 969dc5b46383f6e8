"""Reading and correcting the ledger."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from coatcheck.errors import InvalidInput
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.events import record_now
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.accounts import Account
from coatcheck.ledger.book import Book
from coatcheck.ledger.corrections import correct
from coatcheck.ledger.entry import Entry, Flow, decode_entries
from coatcheck.ledger.entry_filter import EntryFilter
from coatcheck.ledger.formulas.query import Query
from coatcheck.ledger.queries import labels
from coatcheck.ledger.queries.readings import EVERY_ORIGIN, ReadingRows
from coatcheck.ledger.reading.facts import REASONS, Direction, Doubt
from coatcheck.ledger.records import Correction
from coatcheck.ledger.settling import settle
from coatcheck.ledger.totals import By, Tally, net_of_refunds, tally, tally_by
from coatcheck.ledger.units import as_quantity
from coatcheck.prompts.formulas.arguments import Arguments
from coatcheck.prompts.formulas.display import shown_value
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.owner import Owner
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
    """The id of its account."""
    verified: bool
    """The account's balance moved by exactly its amount and fee."""
    fee: str | None
    balance: str | None
    is_refund: bool
    refund_of: str | None
    duplicates: list[str]
    assumed_currency: bool
    corrected: list[str]

    @classmethod
    def of(cls, entry: Entry, account: Account, verified: bool) -> Self:
        held = entry.balance if entry.balance and entry.balance.kind == "held" else None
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
            account=account.id,
            verified=verified,
            fee=_decimal_string(entry.fee),
            balance=_decimal_string(held.amount if held else None),
            is_refund=entry.is_refund,
            refund_of=entry.refund_of,
            duplicates=entry.duplicates,
            assumed_currency=entry.assumed_currency,
            corrected=entry.corrected,
        )


def as_listed(book: Book, entries: Mapping[int, Entry]) -> list[LedgerEntry]:
    accounts = book.accounts.of_entries(entries)
    return [LedgerEntry.of(entry, *accounts[row_id]) for row_id, entry in entries.items()]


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
    reason: str
    wording: str | None
    """Doubts that share it are settled by one correction with `whole_wording`."""
    amount: str | None
    """The likeliest, if there is one."""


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
    assurance: str | None
    """How much of the total the banks' own balances confirm, and how much has no category."""
    verified: int
    gaps: int
    unread: int
    warnings: list[str]


def list_entries(
    runtime: Runtime, caller: Caller, filters: Filters, limit: int | None = None, offset: int = 0
) -> EntryPage:
    """The newest first."""
    with _query(runtime, caller, filters) as query:
        entries = as_listed(query.book, query.book.page(query.which, "latest", limit, offset))
        omitted, total = query.book.omissions(query.which), query.book.table.count(query.which)
        return EntryPage(entries, total, omitted.unread, query.doubts(omitted))


def export_entries(runtime: Runtime, caller: Caller, filters: Filters) -> EntryPage:
    page = list_entries(runtime, caller, filters)
    who = caller.attribution("ledger export")
    record_now(runtime.store, "export", who, what="ledger", entries=page.total)
    return page


def list_unread(
    runtime: Runtime, caller: Caller, limit: int | None = None, offset: int = 0
) -> list[UnreadMessage]:
    with open_book(runtime, caller) as (tx, book):
        return unread_messages(
            tx, book, book.page(EntryFilter(["unread"]), "latest", limit, offset)
        )


def unread_messages(
    tx: Transaction, book: Book, doubts: Mapping[int, Entry]
) -> list[UnreadMessage]:
    messages = load_messages(tx, book.owner.id, doubts)
    return [
        UnreadMessage(
            id=entry.id,
            date=entry.day,
            sender=messages[row_id].sender,
            text=messages[row_id].text,
            reason=REASONS[Doubt(entry.category or "")],
            wording=entry.wording,
            amount=_decimal_string(entry.amount),
        )
        for row_id, entry in doubts.items()
    ]


def summarise(runtime: Runtime, caller: Caller, filters: Filters, by: By) -> Summary:
    with _query(runtime, caller, filters) as query:
        flow = filters.direction or "out"
        query.choose_flow(flow)
        query.which = net_of_refunds(query.which)
        groups = tally_by(query.book, query.which, by).items()
        total, omitted = tally(query.book, query.which), query.book.omissions(query.which)
        assurance = query.assurance(total)
        return Summary(
            direction=flow,
            by=by,
            lines=[line for name, group in groups for line in _lines(name, group)],
            totals=_lines("total", total),
            assurance=query.in_words(assurance, total) if assurance else None,
            verified=assurance.verified if assurance else 0,
            gaps=len(omitted.gaps),
            unread=omitted.unread,
            warnings=query.doubts(omitted),
        )


def correct_entry(
    runtime: Runtime,
    caller: Caller,
    message_id: str,
    change: Correction | None,
    *,
    whole_wording: bool = False,
) -> LedgerEntry | None:
    """The entry as it now stands, or None if the message no longer gives one."""
    check_identifier("A message's id", message_id)
    bring_up_to_date(runtime, caller)
    with runtime.store.writing() as tx:
        row_id = correct(tx, caller.owner, message_id, change, whole_wording=whole_wording)
    tidy(runtime, caller)
    with open_book(runtime, caller) as (_, book):
        entries = decode_entries(book.rows.of_messages([row_id]))
        counted = {row: entry for row, entry in entries.items() if entry.status == "counted"}
        return next(iter(as_listed(book, counted)), None)


def bring_up_to_date(runtime: Runtime, caller: Caller) -> None:
    """Before any reading of the ledger. After an upgrade, this reads every message again."""
    with runtime.store.reading() as tx:
        is_outdated = EVERY_ORIGIN in ReadingRows(tx, caller.owner.id).unlearnt()
    if is_outdated:
        from coatcheck.gateway.flows.indexing import Indexing  # It loads the models.

        with closing(Indexing(runtime, caller.owner)) as indexing:
            indexing.reread()
    settle(runtime.store, caller.owner)


def tidy(runtime: Runtime, caller: Caller) -> None:
    """After a change that may have left a party, bank or account without entries."""
    bring_up_to_date(runtime, caller)
    with runtime.store.writing() as tx:
        labels.remove_unused(tx, caller.owner.id)


@contextmanager
def open_book(runtime: Runtime, caller: Caller) -> Iterator[tuple[Transaction, Book]]:
    bring_up_to_date(runtime, caller)
    with runtime.store.reading() as tx:
        yield tx, Book(tx, Owner.find(tx, caller.owner.name) or caller.owner)


@contextmanager
def _query(runtime: Runtime, caller: Caller, filters: Filters) -> Iterator[Query]:
    """The same filters as in formulas, so a list and a total never disagree."""
    given = {name: str(value) for name, value in asdict(filters).items() if value is not None}
    with open_book(runtime, caller) as (_, book):
        try:
            query = Query(book).read(Arguments(given))
        except FormulaError as error:
            raise InvalidInput(f"That filter cannot be used: {error.cause}.") from None
        yield query


def _lines(name: str, group: Tally) -> list[SummaryLine]:
    return [
        SummaryLine(name, c, as_decimal(group.amounts[c], c), group.counts[c])
        for c in group.currencies
    ]


def as_decimal(units: int, currency: str | None) -> str:
    return f"{shown_value(as_quantity(units, currency)):f}"


def _decimal_string(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:f}"
