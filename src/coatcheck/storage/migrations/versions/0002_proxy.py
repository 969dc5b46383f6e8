"""The proxy: replayed history, chains that a provider holds, and each key's policy and limits."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("policy", sa.Text()))
    op.add_column("api_keys", sa.Column("models", sa.Text()))
    op.add_column("api_keys", sa.Column("requests_per_minute", sa.BigInteger()))
    op.add_column("api_keys", sa.Column("paid_up_at", sa.BigInteger()))
    for name in ("replays", "chains"):
        op.create_table(
            name,
            sa.Column("lookup", sa.LargeBinary(), nullable=False),
            sa.Column("owner_id", RowId, nullable=False),
            sa.Column("scope", sa.LargeBinary(), nullable=False),
            sa.Column("sealed", sa.LargeBinary(), nullable=False),
            sa.ForeignKeyConstraint(["owner_id"], ["owners.id"]),
            sa.PrimaryKeyConstraint("lookup"),
        )
        op.create_index(f"{name}_by_owner", name, ["owner_id", "scope"])
