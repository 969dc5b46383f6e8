"""A key's expiry, budget, use and seal; and the logins that have not ended."""

import json

import sqlalchemy as sa
from alembic import context, op

revision = "0011"
down_revision = "0010"

_SEALED = (
    "id, lookup, role, owner, label, created_at, revoked_at, policy, models, "
    "requests_per_minute, expires_at, monthly_tokens"
)


def upgrade() -> None:
    for name in ("expires_at", "monthly_tokens", "used_at", "month", "tokens"):
        op.add_column("api_keys", sa.Column(name, sa.BigInteger))
    op.add_column("api_keys", sa.Column("seal", sa.LargeBinary))
    db, cipher = op.get_bind(), context.config.attributes["cipher"]
    for row in db.exec_driver_sql(f"SELECT {_SEALED} FROM api_keys").all():  # noqa: S608
        seal = cipher.lookup("api key row", json.dumps(list(row), default=bytes.hex))
        sealing = sa.text("UPDATE api_keys SET seal = :seal WHERE id = :id")
        db.execute(sealing, {"seal": seal, "id": row.id})
    op.create_table(
        "logins",
        sa.Column("lookup", sa.LargeBinary, primary_key=True),
        sa.Column("expires_at", sa.BigInteger, nullable=False),
    )
