"""One owner's entries that depend on another, each of which is matched or waits to be."""

from collections.abc import Mapping
from datetime import date
from functools import cache
from itertools import islice
from math import inf
from typing import cast

from sqlalchemy import bindparam, false, select, true, update

from coatcheck.ledger.queries.entries import (
    amount_lookup,
    figures_of,
    label_lookup,
    reference_lookup,
)
from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import HAS_LINK, entries, labels
from coatcheck.storage.store import Transaction

_WAITING = Prepared(
    select(entries.c.message_id)
    .where(entries.c.owner_id == bindparam("owner"), HAS_LINK, entries.c.needs_link == true())
    .limit(bindparam("limit"))
)
_PARTY = select(labels.c.id).where(labels.c.lookup == bindparam("party")).scalar_subquery()
_CLUES = {
    "reference": entries.c.reference == bindparam("reference"),
    "party": entries.c.party_id == _PARTY,
    "currency": entries.c.currency == bindparam("currency"),
    "amount": entries.c.amount == bindparam("amount"),
    "since": entries.c.day >= bindparam("since"),
    "until": entries.c.day <= bindparam("until"),
    "link": entries.c.link == bindparam("link"),
    "notice": entries.c.category == bindparam("notice"),
}


def waiting(tx: Transaction, owner_id: int, limit: int) -> list[int]:
    return [row_id for (row_id,) in _WAITING.rows(tx, owner=owner_id, limit=limit)]


def unlink(tx: Transaction, owner_id: int, days: tuple[date, date] | None = None) -> None:
    """Have those of these days, or else all of them, matched again. Instalments go on for years."""
    linked = update(entries).where(
        entries.c.owner_id == owner_id, HAS_LINK, entries.c.needs_link == false()
    )
    if days:
        is_near = (entries.c.day <= days[1]) | (entries.c.link == "instalment")
        linked = linked.where(entries.c.day >= days[0], is_near)
    tx.db.execute(linked.values(needs_link=True))


def search(tx: Transaction, owner_id: int, limit: int, clues: Mapping[str, object]) -> list[int]:
    """The row ids of the latest entries that fit: payments made, but for a `link` or a `notice`."""
    values = dict(clues)
    least, most = (cast("int", values.pop(n, no)) for n, no in (("least", 0), ("most", inf)))
    if "amount" in values:
        least = cast("int", values["amount"])
        values["amount"] = least and amount_lookup(tx, owner_id, least)
    if "reference" in values:
        values["reference"] = reference_lookup(tx, owner_id, str(values["reference"]))
    if "party" in values:
        values["party"] = label_lookup(tx, owner_id, "party", str(values["party"]))
    # Amounts are sealed, so their range is tested here, on ever more of the others' matches.
    count = 4 * limit
    while True:
        rows = _search(tuple(values)).rows(tx, owner=owner_id, limit=count, **values)
        fitting = (row[0] for row in rows if least <= figures_of(tx, *row)[0] <= most)
        if len(found := list(islice(fitting, limit))) == limit or len(rows) < count:
            return found
        count *= 16


@cache
def _search(clues: tuple[str, ...]) -> Prepared:
    query = select(entries.c.message_id, entries.c.sealed_figures).where(
        *(_CLUES[clue] for clue in clues)
    )
    if {"link", "notice"}.isdisjoint(clues):
        query = query.where(entries.c.status == "counted", entries.c.flow == "out")
    # A reference's hash is the owner's own, and naming the owner would lure the planner off it.
    if "reference" not in clues:
        query = query.where(entries.c.owner_id == bindparam("owner"))
    times = (entries.c.day.desc().nulls_last(), entries.c.received_at.desc().nulls_last())
    return Prepared(query.order_by(*times, entries.c.message_id.desc()).limit(bindparam("limit")))
