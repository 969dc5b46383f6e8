"""What a process needs to follow the ledger and the keyword index from memory."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "entries", sa.Column("version", sa.BigInteger(), nullable=False, server_default="1")
    )
    op.create_index("entries_by_version", "entries", ["owner_id", "version"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE message_terms_instances USING fts5vocab(message_terms, instance)"
        )
