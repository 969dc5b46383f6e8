"""Finding the payment that a refund gives back, whose party and category it then shares."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from coatcheck.ledger.claims import Claim
from coatcheck.ledger.entry import (
    Entry,
    decode_entries,
    reference_key,
    save_entries,
)
from coatcheck.ledger.parties import may_be_one_party, party_key
from coatcheck.ledger.queries import refunds
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.units import to_units
from coatcheck.storage.store import Store, Transaction

_LONGEST_WAIT = timedelta(days=120)
_MOST_CANDIDATES = 20
_STEP = 200
_SHOPS = (
    "food",
    "groceries",
    "transport",
    "shopping",
    "bills",
    "health",
    "entertainment",
    "travel",
)


def with_unnamed_refunds(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Of claims of one amount: a shop that pays back just what it was paid is refunding it."""
    paid: dict[str, list[date]] = defaultdict(list)
    for claim in claims:
        report, payment = claim.report, claim.payment
        is_purchase = payment.direction == "out" and report.record.category in _SHOPS
        if is_purchase and payment.party and report.day:
            paid[party_key(payment.party)].append(report.day)
    for claim in claims:
        payment, day = claim.payment, claim.report.day
        days = paid.get(party_key(payment.party or ""), []) if payment.direction == "in" else []
        is_refund = day and any(day - _LONGEST_WAIT <= bought <= day for bought in days)
        yield replace(claim, payment=replace(payment, is_refund=True)) if is_refund else claim


def relink_after(tx: Transaction, owner_id: int, days: set[date | None]) -> None:
    """Payments on these days have changed, so the refunds that may be theirs are matched again."""
    known = [day for day in days if day]
    if None in days:
        refunds.unlink(tx, owner_id)
    elif known:
        refunds.unlink(tx, owner_id, (min(known), max(known) + _LONGEST_WAIT))


def link_refunds(store: Store, owner_id: int) -> None:
    """Match those that wait for it; within the write lock only if the ledger changed meanwhile."""
    while True:
        with store.reading() as tx:
            state, linked = EntryRows(tx, owner_id).state(), _some_linked(tx, owner_id)
        if not linked:
            return
        with store.writing() as tx:
            if EntryRows(tx, owner_id).state() != state:
                linked = _some_linked(tx, owner_id)
            save_entries(tx, owner_id, linked, replacing=linked, linked=True)


def _some_linked(tx: Transaction, owner_id: int) -> dict[int, Entry]:
    rows, parties = EntryRows(tx, owner_id), refunds.waiting(tx, owner_id, _STEP)
    return {
        row_id: _linked(refund, _payment_of(tx, owner_id, refund, parties[row_id]))
        for row_id, refund in decode_entries(rows.of_messages(list(parties))).items()
    }


def _payment_of(
    tx: Transaction, owner_id: int, refund: Entry, party_id: int | None
) -> Entry | None:
    """By reference; else by party, of that amount or larger; else the only one that fits."""
    units = to_units(refund.amount) if refund.amount else 0
    days = (refund.day - _LONGEST_WAIT, refund.day) if refund.day else None
    before = refunds.Purchases(tx, owner_id, refund.currency, units, days)
    reference = reference_key(refund.reference or "")
    sure = before.with_reference(reference) if reference else []
    if not sure and party_id is not None:
        sure = before.to_party(party_id)
    found = EntryRows(tx, owner_id).of_messages(sure or before.of_same_amount(_MOST_CANDIDATES))
    fitting = [paid for paid in decode_entries(found).values() if sure or _fits(refund, paid)]
    return fitting[0] if len(fitting) == 1 else None


def _fits(refund: Entry, payment: Entry) -> bool:
    if refund.party and payment.party:
        return may_be_one_party(refund.party, payment.party)
    return refund.account is not None and refund.account == payment.account


def _linked(refund: Entry, payment: Entry | None) -> Entry:
    if payment is None:
        return replace(refund, refund_of=None)
    return replace(
        refund,
        refund_of=payment.id,
        party=refund.party if "party" in refund.corrected else payment.party or refund.party,
        category=refund.category if "category" in refund.corrected else payment.category,
    )
