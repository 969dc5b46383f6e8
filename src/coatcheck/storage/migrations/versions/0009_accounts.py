"""Learnt wordings and accounts. Each owner's messages are read again on first use."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = None  # It takes a store of the first release, whose version is 0008.

_ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("readings", sa.Column("sealed_learnt", sa.LargeBinary))
    op.create_index("readings_by_origin", "readings", ["owner_id", "origin"])
    unlearnt = op.create_table(
        "unlearnt",
        sa.Column("owner_id", _ROW_ID, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("origin", sa.LargeBinary, nullable=False),
        sa.Column("stamp", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("owner_id", "origin"),
    )
    owners = sa.select(sa.column("owner_id", _ROW_ID), sa.literal(b""), sa.literal(0)).distinct()
    columns = ["owner_id", "origin", "stamp"]
    op.execute(unlearnt.insert().from_select(columns, owners.select_from(sa.table("readings"))))

    # Entries are derived. Corrections are kept with the readings, and rules with the owners.
    op.execute("DELETE FROM entries")
    op.execute("DELETE FROM labels")
    op.execute("UPDATE owners SET revision = revision + 1")
    op.add_column("entries", sa.Column("move", sa.BigInteger))
    op.add_column("entries", sa.Column("link", sa.Text))
    op.drop_index("entries_refunds", "entries")
    where = sa.text("link IS NOT NULL")
    columns = ["owner_id", "needs_link", "day"]
    op.create_index(
        "entries_linked", "entries", columns, sqlite_where=where, postgresql_where=where
    )
