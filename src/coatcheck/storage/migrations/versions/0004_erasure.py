"""Checkpoints, and what forgetting needs: citations, sessions and tombstones."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _owner() -> sa.Column[int]:
    return sa.Column("owner_id", RowId, sa.ForeignKey("owners.id"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "audit_checkpoints",
        sa.Column("sequence", RowId, primary_key=True, autoincrement=False),
        sa.Column("signed", sa.Text(), nullable=False),
    )
    message = sa.ForeignKey("messages.id", ondelete="CASCADE")
    op.create_table(
        "citations",
        sa.Column("message_id", RowId, message, primary_key=True, autoincrement=False),
        sa.Column("audit_id", sa.Text(), primary_key=True),
        _owner(),
    )
    op.create_table(
        "sessions",
        sa.Column("scope", sa.LargeBinary(), primary_key=True),
        _owner(),
        sa.Column("used_at", sa.BigInteger(), nullable=False),
    )
    op.create_index("sessions_by_age", "sessions", ["used_at"])
    op.create_table(
        "tombstones",
        sa.Column("id", RowId, primary_key=True),
        _owner(),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("kind", sa.Text()),
        sqlite_autoincrement=True,
    )
    op.create_index("tombstones_by_owner", "tombstones", ["owner_id", "id"])
