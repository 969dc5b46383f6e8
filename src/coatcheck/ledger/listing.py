"""Listing, totalling, exporting and correcting entries."""

import csv
import io
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Self

import msgspec

from coatcheck.audit.log import record_now
from coatcheck.errors import InvalidInput, check_identifier
from coatcheck.formats.dates import YEARS
from coatcheck.ledger.accounts import Account, Kind
from coatcheck.ledger.book import Book, By, Total, net_of_refunds, tally, tally_by
from coatcheck.ledger.categories import category_to_give
from coatcheck.ledger.formulas.query import Query
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.reading.facts import LARGEST, REASONS, Direction, Doubt, as_decimal, fits
from coatcheck.ledger.records import (
    UNCORRECTED,
    UNMATCHED,
    Correction,
    Entry,
    Flow,
    Report,
    decode_entries,
)
from coatcheck.ledger.table import EntryFilter
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.owners.owner import Caller, Owner
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY, Arguments
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.retrieval.message import load_messages, message_with_id
from coatcheck.storage.store import Transaction

# The owner's corrections. They are stored beside the readings, so a rebuild keeps them.
_LONGEST_NAME = 200


def correct(
    tx: Transaction,
    owner: Owner,
    message_id: str,
    change: Correction | None,
    *,
    whole_wording: bool = False,
) -> int:
    """Add to a message's correction, or drop it if `change` is None. Returns the message's row."""
    row_id, _ = message_with_id(tx, owner.id, message_id)
    readings = ReadingRows(tx, owner.id)
    if change is None:
        readings.set_correction(row_id, None)
        return row_id
    if change == UNCORRECTED and not whole_wording:
        raise InvalidInput("The correction changes nothing.")
    _check(change)
    if change.category is not None:
        change = replace(change, category=category_to_give(change.category))
    report = Report.of(readings.of_message(row_id), owner.zone)
    given = {name: value for name, value in asdict(change).items() if value is not None}
    combined = replace(report.correction, **given)
    _check_against(report, combined, _is_duplicate(tx, owner, row_id))
    if whole_wording:
        _check_teachable(report, combined)
        combined = replace(combined, taught_at=time.time())
    readings.set_correction(row_id, msgspec.json.encode(combined))
    return row_id


def check_currency(currency: str) -> None:
    if resolve_currency(currency) != currency:
        raise InvalidInput("A currency must be an ISO 4217 code in capitals, such as INR.")


def check_name(name: str) -> None:
    if not (any(map(str.isalnum, name)) and len(name) <= _LONGEST_NAME and name.isprintable()):
        raise InvalidInput(
            f"A name must hold a letter or digit, and {_LONGEST_NAME} characters at most."
        )


def _check(change: Correction) -> None:
    if change.amount is not None and not (fits(change.amount) and change.amount > 0):
        raise InvalidInput(f"An amount must be above 0 and at most {LARGEST:,}, to 4 decimals.")
    if change.day is not None and change.day.year not in YEARS:
        raise InvalidInput(f"A date must be from {YEARS[0]} to {YEARS[-1]}.")
    if change.currency is not None:
        check_currency(change.currency)
    if change.party is not None:
        check_name(change.party)


def _check_against(report: Report, correction: Correction, is_duplicate: bool) -> None:
    if not (correction.excluded or replace(report, correction=correction).payment):
        needed = "a direction" if report.reading.mention else "a direction and an amount"
        raise InvalidInput(f"No payment was read in that message, so give {needed}.")
    if is_duplicate and not correction.separate:
        raise InvalidInput(
            "That message repeats another's payment. Correct the entry that lists it among its "
            "duplicates, or mark this one as separate."
        )


def _check_teachable(report: Report, correction: Correction) -> None:
    outline = report.record.outline
    if outline is None:
        raise InvalidInput("Only a bank's message about a payment has a wording to correct.")
    taught = (correction.direction, correction.amount, correction.currency, correction.category)
    if not (any(taught) or correction.excluded or correction.is_refund is not None):
        raise InvalidInput(
            "A wording can be given a direction, an amount, a currency or a category, or be "
            "marked as a refund or as no payment."
        )
    if correction.amount and correction.amount not in map(abs, outline.figures):
        raise InvalidInput(
            "To correct a whole wording, the amount must be a figure in the message."
        )


def _is_duplicate(tx: Transaction, owner: Owner, row_id: int) -> bool:
    entries = decode_entries(EntryRows(tx, owner.id).of_messages([row_id]))
    return any(entry.status == "duplicate" for entry in entries.values())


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
    account_kind: Kind | None = None
    except_party: str | None = None
    except_category: str | None = None
    weekday: str | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    over: Decimal | None = None
    under: Decimal | None = None
    with_refunds: bool = False
    """Beside payments, the refunds that spending is net of."""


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
    message_ids: list[str]
    """Of every message about this payment."""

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
            message_ids=[entry.id, *entry.duplicates],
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
    currency: str | None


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
    ledgers: Ledgers, caller: Caller, filters: Filters, limit: int | None = None, offset: int = 0
) -> EntryPage:
    """The newest first."""
    with _query(ledgers, caller, filters) as query:
        entries = as_listed(query.book, query.book.page(query.which, "latest", limit, offset))
        omitted, total = query.book.omissions(query.which), query.book.table.count(query.which)
        return EntryPage(entries, total, omitted.unread, query.doubts(omitted))


def export_entries(ledgers: Ledgers, caller: Caller, filters: Filters) -> EntryPage:
    page = list_entries(ledgers, caller, filters)
    who = caller.attribution("ledger export")
    record_now(ledgers.store, "export", who, what="ledger", entries=page.total)
    return page


def list_categories(ledgers: Ledgers, caller: Caller) -> list[str]:
    with ledgers.open(caller.owner) as (_, book):
        return book.categories


def list_unread(
    ledgers: Ledgers, caller: Caller, limit: int | None = None, offset: int = 0
) -> list[UnreadMessage]:
    with ledgers.open(caller.owner) as (tx, book):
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
            currency=entry.currency,
        )
        for row_id, entry in doubts.items()
    ]


def summarise(ledgers: Ledgers, caller: Caller, filters: Filters, by: By) -> Summary:
    with _query(ledgers, caller, filters) as query:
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
    ledgers: Ledgers,
    caller: Caller,
    message_id: str,
    change: Correction | None,
    *,
    whole_wording: bool = False,
) -> LedgerEntry | None:
    """The entry as it now stands, or None if the message no longer gives one."""
    check_identifier("A message's id", message_id)
    ledgers.bring_up_to_date(caller.owner)
    with ledgers.store.writing() as tx:
        row_id = correct(tx, caller.owner, message_id, change, whole_wording=whole_wording)
    ledgers.tidy(caller.owner)
    with ledgers.open(caller.owner) as (_, book):
        entries = decode_entries(book.rows.of_messages([row_id]))
        counted = {row: entry for row, entry in entries.items() if entry.status == "counted"}
        return next(iter(as_listed(book, counted)), None)


@contextmanager
def _query(ledgers: Ledgers, caller: Caller, filters: Filters) -> Iterator[Query]:
    """The same filters as in formulas, so a list and a total never disagree."""
    given = {name: str(value) for name, value in asdict(filters).items() if value is not None}
    del given["with_refunds"]
    with ledgers.open(caller.owner) as (_, book):
        try:
            query = Query(book).read(Arguments(given))
        except FormulaError as error:
            raise InvalidInput(f"That filter cannot be used: {error.cause}.") from None
        if filters.with_refunds and query.flow == "out":
            query.which = replace(query.which, flows=["out", "refund", UNMATCHED])
        yield query


def _lines(name: str, group: Total) -> list[SummaryLine]:
    return [
        SummaryLine(name, c, as_decimal(group.amounts[c], c), group.counts[c])
        for c in group.currencies
    ]


def _decimal_string(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:f}"


_TEXT_COLUMNS = ("id", "party", "reference", "category", "bank", "account", "refund_of")
_COLUMNS = (
    *("id", "date", "direction", "amount", "currency", "party", "reference", "category"),
    *("bank", "account", "fee", "balance", "is_refund", "refund_of", "verified"),
)
# A formula's first character, after any blanks; or digits that a spreadsheet would round or trim.
_NOT_READ_AS_TEXT = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r\n]|0\d+\Z|\d{12,}\Z")
# Where `;` or a tab parts columns, a formula could begin in the middle of one of ours.
_HIDDEN_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=\s*[-=+@])")


def as_csv(entries: Iterable[LedgerEntry]) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    writer.writerows([_cell(entry, column) for column in _COLUMNS] for entry in entries)
    return output.getvalue()


def _cell(entry: LedgerEntry, column: str) -> object:
    value = getattr(entry, column)
    if column not in _TEXT_COLUMNS or value is None:
        return value
    text = _HIDDEN_FORMULA.sub("'", value)
    return f"'{text}" if _NOT_READ_AS_TEXT.match(text) else text
