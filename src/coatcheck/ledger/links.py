"""Entries that mean something only beside an earlier payment of another amount.

A refund gives one back. A payee's receipt repeats one, less a fee. An instalment pays one off.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Final

from coatcheck.ledger.pairing import Claim
from coatcheck.ledger.parties import may_be_one_party, party_key
from coatcheck.ledger.queries import links
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.reading.facts import NonPayment, to_units
from coatcheck.ledger.records import Entry, decode_entries, reference_key, save_entries
from coatcheck.storage.store import Store, Transaction

_LONGEST_WAIT: Final = timedelta(days=120)
_LONGEST_PLAN: Final = timedelta(days=3 * 366)
_RECEIPT_DAYS: Final = timedelta(days=4)
_MOMENTS: Final = 10 * 60
# What a debit may exceed its receipt by: an app's fee at once, and a duty even days later.
_FEE_SHARE: Final = 0.03
_DUTY_SHARE: Final = 0.0005
_MOST_CANDIDATES: Final = 20
_STEP: Final = 200
_SHOPS = (
    "food",
    "groceries",
    "transport",
    "shopping",
    "bills",
    "airtime",
    "health",
    "entertainment",
    "travel",
)


def with_unnamed_refunds(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Of claims of one amount: a shop that pays back just what it was paid is refunding it."""
    paid: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.payment.direction == "out" and claim.payment.party:
            paid[party_key(claim.payment.party)].append(claim)
    for claim in claims:
        payment = claim.payment
        debits = paid.get(party_key(payment.party or ""), []) if payment.direction == "in" else []
        is_refund = any(_may_be_refunded(debit, claim) for debit in debits)
        yield replace(claim, payment=replace(payment, is_refund=True)) if is_refund else claim


def _may_be_refunded(debit: Claim, credit: Claim) -> bool:
    """A shop that no list knows has no category, and pays back to the card that paid."""
    bought, day, category = debit.report.day, credit.report.day, debit.payment.category
    is_shop = category in _SHOPS or (not category and debit.account == credit.account is not None)
    return is_shop and bool(bought and day and day - _LONGEST_WAIT <= bought <= day)


def relink_after(tx: Transaction, owner_id: int, days: set[date | None]) -> None:
    """Payments on these days have changed, so what may depend on them is matched again."""
    known = [day for day in days if day]
    if None in days:
        links.unlink(tx, owner_id)
    elif known:
        links.unlink(tx, owner_id, (min(known) - _RECEIPT_DAYS, max(known) + _LONGEST_WAIT))


def link_entries(store: Store, owner_id: int) -> None:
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
    waiting = EntryRows(tx, owner_id).of_messages(links.waiting(tx, owner_id, _STEP))
    linked = {}
    for row_id, stored in decode_entries(waiting).items():
        draft = stored.unlinked or stored
        entry = _LINKERS[draft.link or "refund"](_Earlier(tx, owner_id, draft), draft)
        linked[row_id] = draft if entry == draft else replace(entry, unlinked=draft)
    return linked


class _Earlier:
    """Searches among the entries in one entry's currency that are no smaller than it."""

    def __init__(self, tx: Transaction, owner_id: int, entry: Entry) -> None:
        self._tx, self._owner_id, self._entry = tx, owner_id, entry
        self.amount = to_units(entry.amount) if entry.amount else 0

    def find(
        self, within: timedelta, limit: int = _MOST_CANDIDATES, **clues: object
    ) -> list[Entry]:
        """The latest first. Unless the clues say otherwise, they are payments made."""
        if day := self._entry.day:
            clues = {"since": (day - within).isoformat(), "until": day.isoformat()} | clues
        clues = {"currency": self._entry.currency, "least": self.amount} | clues
        found = links.search(self._tx, self._owner_id, limit, clues)
        return list(decode_entries(EntryRows(self._tx, self._owner_id).of_messages(found)).values())


def _as_refund(earlier: _Earlier, refund: Entry) -> Entry:
    """By reference; else by party, of that amount or larger; else the only one that fits."""
    reference, party = reference_key(refund.reference or ""), party_key(refund.party or "")
    sure = earlier.find(_LONGEST_WAIT, 1, reference=reference) if reference else []
    if party and not sure:
        sure = earlier.find(_LONGEST_WAIT, 1, party=party, amount=earlier.amount)
        if refund.link == "refund":  # A reversal is of the whole.
            sure = sure or earlier.find(_LONGEST_WAIT, 1, party=party)
    same_amount = sure or earlier.find(_LONGEST_WAIT, amount=earlier.amount)
    fitting = sure or [payment for payment in same_amount if _fits(refund, payment)]
    if len(fitting) == 1:
        return replace(
            refund,
            refund_of=fitting[0].id,
            party=refund.party if "party" in refund.corrected else fitting[0].party or refund.party,
            category=refund.category if "category" in refund.corrected else fitting[0].category,
        )
    # A shop refunds a part, and under another name than it charged.
    possible = same_amount or (refund.link == "refund" and earlier.find(_LONGEST_WAIT, 1))
    return replace(refund, is_unmatched=not possible and "is_refund" not in refund.corrected)


def _fits(refund: Entry, payment: Entry) -> bool:
    if refund.party and payment.party:
        return may_be_one_party(refund.party, payment.party)
    return refund.digits is not None and refund.digits == payment.digits


def _as_receipt(earlier: _Earlier, receipt: Entry) -> Entry:
    """Receipts of the very amount are paired with their debits when that amount is settled."""
    if receipt.day is None:
        return receipt
    larger = {"least": earlier.amount + 1, "most": int(earlier.amount * (1 + _FEE_SHARE))}
    debits = [d for d in earlier.find(_RECEIPT_DAYS, **larger) if _may_have_paid(d, receipt)]
    # Each debit pays for one receipt, so the earlier receipts have theirs first.
    rivals = earlier.find(_RECEIPT_DAYS, link="receipt", amount=earlier.amount)
    ahead = sum(
        (rival.received_at or 0, rival.id) < (receipt.received_at or 0, receipt.id)
        and any(_may_have_paid(debit, rival) for debit in debits)
        for rival in rivals
    )
    return replace(receipt, status="duplicate", spelling=None) if len(debits) > ahead else receipt


def _may_have_paid(debit: Entry, receipt: Entry) -> bool:
    if debit.link or debit.duplicates or not (debit.amount and receipt.amount):
        return False
    if not (debit.digits or debit.bank or debit.balance):
        return False
    is_at_once = abs((debit.received_at or 0) - (receipt.received_at or 0)) <= _MOMENTS
    is_duty = float(debit.amount / receipt.amount - 1) <= _DUTY_SHARE
    return (is_at_once or is_duty) and debit.category in ("other", receipt.category)


def _as_instalment(earlier: _Earlier, instalment: Entry) -> Entry:
    """The purchase was counted whole, so paying it off is no more spending."""
    least, party = 2 * earlier.amount, party_key(instalment.party or "")
    bought = earlier.find(_LONGEST_PLAN, party=party, least=least) if party else []
    if not bought:
        notices = earlier.find(_LONGEST_PLAN, notice=NonPayment.CONVERSION, least=least)
        for amount in {to_units(notice.amount) for notice in notices if notice.amount}:
            bought += earlier.find(_LONGEST_PLAN, amount=amount)
    is_paid_off = any(not b.link and b.digits == instalment.digits for b in bought)
    return replace(instalment, direction="own") if is_paid_off else instalment


_LINKERS: Final = {
    "refund": _as_refund,
    "reversal": _as_refund,
    "receipt": _as_receipt,
    "instalment": _as_instalment,
}
