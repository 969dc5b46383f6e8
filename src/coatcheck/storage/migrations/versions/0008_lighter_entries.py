"""Totals are added in memory, so the ledger keeps only the indexes that settling needs."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for name in ("entries_for_totals", "entries_to_link", "entries_by_party", "entries_by_amount"):
        op.drop_index(name, "entries")
    op.create_index("entries_by_party", "entries", ["party_id", "day"])
    op.create_index("entries_by_amount", "entries", ["owner_id", "amount", "party_id", "day"])
    for name, columns, condition in (
        ("entries_refunds", ["needs_link", "day"], "status = 'counted' AND flow = 'refund'"),
        ("entries_without_currency", ["status"], "currency = 'XXX'"),
    ):
        where = sa.text(condition)
        op.create_index(
            name, "entries", ["owner_id", *columns], sqlite_where=where, postgresql_where=where
        )
