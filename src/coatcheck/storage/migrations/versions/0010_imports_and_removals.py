"""Imports with the messages that each holds, and removals. Earlier messages are in no import."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("id", _ROW_ID, primary_key=True),
        sa.Column("owner_id", _ROW_ID, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("lookup", sa.LargeBinary, nullable=False, unique=True),
        sa.Column("has_documents", sa.Boolean, nullable=False),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "import_messages",
        sa.Column("message_id", _ROW_ID, sa.ForeignKey("messages.id", ondelete="CASCADE")),
        sa.Column("import_id", _ROW_ID, sa.ForeignKey("imports.id", ondelete="CASCADE")),
        sa.PrimaryKeyConstraint("message_id", "import_id"),
    )
    op.create_index("import_messages_by_import", "import_messages", ["import_id"])
    op.create_table(
        "removals",
        sa.Column("id", _ROW_ID, primary_key=True),
        sa.Column("owner_id", _ROW_ID, sa.ForeignKey("owners.id"), nullable=False),
        *(sa.Column(name, sa.LargeBinary) for name in ("fingerprint", "lookup", "sealed")),
        sqlite_autoincrement=True,
    )
    op.create_index("removals_by_owner", "removals", ["owner_id", "id"])
    op.create_index("removals_by_fingerprint", "removals", ["fingerprint"])
