"""The owner's bills: each one's reminders, joined, and the payment that settled it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Final

from coatcheck.ledger.book import Book
from coatcheck.ledger.parties import is_name, may_be_one_party, party_key
from coatcheck.ledger.reading.facts import Bill, NonPayment, to_units
from coatcheck.ledger.records import Entry
from coatcheck.ledger.table import EntryFilter

MOST_REMINDERS: Final = 5000
_SAME_DUE: Final = timedelta(days=7)
_SAME_CYCLE: Final = timedelta(days=25)
_PAID_EARLY: Final = timedelta(days=7)
_PAID_LATE: Final = timedelta(days=45)
# What a payment may exceed its bill by: rounding up, an app's fee, a charge for being late.
_MORE_SHARE: Final = Decimal("1.1")
_ROUND: Final = 50


@dataclass(frozen=True, slots=True)
class LedgerBill:
    """Money is a decimal string."""

    party: str | None
    amount: str
    currency: str | None
    due: date | None
    paid: bool
    """A payment of it is in the ledger."""
    paid_on: date | None
    part_paid: str | None
    """What has been paid of a card's bill, if that is not all."""
    minimum: str | None
    category: str | None
    service: str | None
    card: str | None
    """For a card's bill, its last digits, or an empty string."""
    superseded: bool
    """The biller has sent its next bill, which would hold anything that is still owed."""
    message_ids: list[str]
    payment_ids: list[str]


@dataclass(slots=True, repr=False)
class _Thread:
    """The reminders of one bill."""

    bill: Bill
    reminders: list[Entry]
    payments: list[Entry] = field(default_factory=list)
    following: "_Thread | None" = None

    @property
    def first(self) -> date | None:
        return self.reminders[0].day or (self.bill.due and self.bill.due - _SAME_CYCLE)

    @property
    def paid(self) -> Decimal:
        return sum((payment.amount for payment in self.payments if payment.amount), Decimal(0))

    def takes(self, bill: Bill, day: date | None) -> bool:
        mine = self.bill
        if bill.due and mine.due:
            return bill.due == mine.due or (
                bill.amount == mine.amount and abs(bill.due - mine.due) <= _SAME_DUE
            )
        last = mine.due or self.reminders[-1].day
        return bill.amount == mine.amount and not (day and last and day - last > _SAME_CYCLE)


def bills_of(book: Book) -> list[LedgerBill]:
    """The latest due first."""
    notices = EntryFilter(["notice"], category=NonPayment.REMINDER)
    threads = _threads(book.entries(notices, "latest", MOST_REMINDERS)[::-1])
    taken: set[str] = set()
    # A payment that names its biller is not left to another bill of the same amount.
    for is_strict in (True, False):
        for thread in threads:
            if not thread.payments:
                found = _payments(thread, book, taken, is_strict=is_strict)
                thread.payments = found
                taken.update(payment.id for payment in found)
    return sorted(map(_listed, threads), key=lambda bill: bill.due or date.max, reverse=True)


def _threads(reminders: Sequence[Entry]) -> list[_Thread]:
    threads: list[_Thread] = []
    latest: dict[tuple[str, str | None, str | None], list[_Thread]] = {}
    for reminder in reminders:
        if not (bill := reminder.bill):
            continue
        earlier = latest.setdefault((bill.origin, bill.card, _biller(bill)), [])
        others = (
            t for t in threads[-20:] if (t.bill.amount, t.bill.due) == (bill.amount, bill.due)
        )
        same = [
            t
            for t in (*earlier[-3:], *others)
            if t.takes(bill, reminder.day) and _may_be_one(t.bill, bill)
        ]
        if same:
            same[0].reminders.append(reminder)
            same[0].bill = _joined(same[0].bill, bill)
            continue
        threads.append(thread := _Thread(bill, [reminder]))
        if earlier:
            earlier[-1].following = thread
        earlier.append(thread)
    return threads


def _biller(bill: Bill) -> str | None:
    """A bank announces the mandates of many parties. Any other sender is the biller itself."""
    return party_key(bill.party or "") if bill.is_by_bank and bill.card is None else None


def _may_be_one(first: Bill, second: Bill) -> bool:
    if first.origin == second.origin:
        return first.card == second.card and _biller(first) == _biller(second)
    return may_be_one_party(first.party, second.party)


def _joined(earlier: Bill, later: Bill) -> Bill:
    """A later reminder may give only the minimum, or the sender's code for a name."""
    amount = earlier.amount if later.amount == earlier.minimum else later.amount
    party = later.party if (earlier.party or "").casefold() == earlier.origin else earlier.party
    return replace(
        earlier,
        amount=amount,
        party=party,
        due=earlier.due or later.due,
        minimum=earlier.minimum or later.minimum,
        category=earlier.category or later.category,
        service=earlier.service or later.service,
    )


def _payments(thread: _Thread, book: Book, taken: set[str], *, is_strict: bool) -> list[Entry]:
    bill, first = thread.bill, thread.first
    if first is None:
        return []
    until = (bill.due or first) + _PAID_LATE
    which = EntryFilter(flows=["out", "own"], since=first - _PAID_EARLY, until=until)
    if bill.card is not None and is_strict:
        return list(
            _to_the_card(
                thread, book.entries(replace(which, flows=["own"], since=first), "earliest"), taken
            )
        )
    least = min(reminder.bill.amount for reminder in thread.reminders if reminder.bill)
    sized = replace(
        which, least=to_units(min(least, bill.amount)), most=to_units(bill.amount * _MORE_SHARE)
    )
    fitting = [
        entry
        for entry in book.entries(sized, "earliest")
        if entry.id not in taken and bill.currency in (None, entry.currency)
        if (_names_biller(entry, bill) if is_strict else _may_have_paid(entry, bill, first))
    ]
    # That of the month before may have been paid just before this one was announced.
    fitting.sort(key=lambda entry: (entry.amount != bill.amount, (entry.day or first) < first))
    after = thread.following.first if thread.following else None
    in_time = (
        e for e in fitting if not (after and e.day and e.day > max(after, bill.due or after))
    )
    return [
        entry for entry in in_time if (entry.day or first) >= first or entry.amount == bill.amount
    ][:1]


def _to_the_card(thread: _Thread, transfers: list[Entry], taken: set[str]) -> Iterator[Entry]:
    """A card's bill may be paid in parts, until the next one comes."""
    left, card = thread.bill.amount, thread.bill.card
    after = thread.following.first if thread.following else None
    for entry in transfers:
        if left <= 0 or (after and entry.day and entry.day >= after):
            return
        is_its = bool(card) and any(digits.endswith(card or "") for digits in entry.touches)
        if entry.id not in taken and entry.amount and (is_its or entry.amount == left):
            left -= entry.amount
            yield entry


def _names_biller(entry: Entry, bill: Bill) -> bool:
    names = [name for name in (bill.party, bill.origin) if name and is_name(name)]
    is_named = bool(entry.party) and any(
        may_be_one_party(name, party_key(entry.party or "")) for name in names
    )
    is_of_its_kind = entry.category == bill.category and entry.amount == bill.amount
    return (is_named and any(map(str.isalpha, entry.party or ""))) or is_of_its_kind


def _may_have_paid(entry: Entry, bill: Bill, first: date) -> bool:
    """The very sum, through an app or a gateway. A round sum recurs by chance."""
    if entry.amount != bill.amount or (entry.day or first) < first:
        return False
    is_plausible = entry.category in ("other", "bills", "airtime", bill.category)
    return is_plausible and (bill.amount % _ROUND != 0 or not entry.party)


def _listed(thread: _Thread) -> LedgerBill:
    bill = thread.bill
    is_paid = bool(thread.payments) and (bill.card is None or thread.paid >= bill.amount - 1)
    return LedgerBill(
        party=bill.party,
        amount=f"{bill.amount:f}",
        currency=bill.currency,
        due=bill.due,
        paid=is_paid,
        paid_on=thread.payments[-1].day if is_paid else None,
        part_paid=f"{thread.paid:f}" if thread.payments and not is_paid else None,
        minimum=None if bill.minimum is None else f"{bill.minimum:f}",
        category=bill.category,
        service=bill.service,
        card=bill.card,
        superseded=thread.following is not None,
        message_ids=[reminder.id for reminder in thread.reminders],
        payment_ids=[payment.id for payment in thread.payments],
    )
