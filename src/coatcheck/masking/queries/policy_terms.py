"""The terms that an admin has added to the policy."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import delete, insert, select

from coatcheck.storage.prepared import Prepared
from coatcheck.storage.schema import policy_amendments
from coatcheck.storage.store import Transaction

_IDS = Prepared(select(policy_amendments.c.id))


@dataclass(frozen=True, slots=True)
class Term:
    id: str
    rule: str
    text: str = field(repr=False)
    created_at: datetime


def add(tx: Transaction, term: Term) -> None:
    sealed = tx.cipher.seal(_purpose(term.id, term.rule), term.text.encode())
    created_at = int(term.created_at.timestamp())
    tx.db.execute(
        insert(policy_amendments).values(
            id=term.id, rule=term.rule, sealed=sealed, created_at=created_at
        )
    )


def ids(tx: Transaction) -> list[str]:
    return [row[0] for row in _IDS.rows(tx)]


def every(tx: Transaction) -> list[Term]:
    rows = tx.db.execute(
        select(policy_amendments).order_by(policy_amendments.c.created_at, policy_amendments.c.id)
    )
    return [
        Term(
            row.id,
            row.rule,
            tx.cipher.unseal(_purpose(row.id, row.rule), row.sealed).decode(),
            datetime.fromtimestamp(row.created_at, UTC),
        )
        for row in rows
    ]


def remove(tx: Transaction, term_id: str) -> str | None:
    """The rule that the term had, or None if there is no such term."""
    removing = delete(policy_amendments).where(policy_amendments.c.id == term_id)
    rule: str | None = tx.db.scalar(removing.returning(policy_amendments.c.rule))
    return rule


def _purpose(term_id: str, rule: str) -> str:
    """With the rule in it, an edit of the row cannot turn always-mask into never-mask."""
    return f"policy term {term_id} {rule}"
