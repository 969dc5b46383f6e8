"""Erasures under way, the store's own facts, and the ledger's figures sealed."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("owners", sa.Column("sealed_erasure", sa.LargeBinary))
    op.create_table(
        "facts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )

    # 0009 has removed the entries, and has every message read again.
    for name in ("fee", "balance", "move"):
        op.drop_column("entries", name)
    op.add_column("entries", sa.Column("sealed_figures", sa.LargeBinary))
    op.execute("UPDATE readings SET amount = -message_id")
