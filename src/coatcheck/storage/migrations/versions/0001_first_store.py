"""The first store: owners, keys, the vault, messages, the ledger and the audit log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text()),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("revoked_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lookup"),
    )
    op.create_table(
        "audit_records",
        sa.Column("sequence", RowId, autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Text()),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("time", sa.Text(), nullable=False),
        sa.Column("header", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sequence"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("audit_records_by_request", "audit_records", ["request_id"])
    op.create_index("audit_records_by_type", "audit_records", ["type", "sequence"])
    op.create_table(
        "counters",
        sa.Column("scope", sa.LargeBinary(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("scope", "kind"),
    )
    op.create_table(
        "owners",
        sa.Column("id", RowId, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("alias", sa.Text(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("alias"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit_segments",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("lookup", sa.LargeBinary()),
        sa.Column("sealed", sa.LargeBinary()),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("digest"),
        sa.UniqueConstraint("lookup"),
    )
    op.create_table(
        "labels",
        sa.Column("id", RowId, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lookup"),
    )
    op.create_index("labels_by_owner", "labels", ["owner_id", "type"])
    op.create_table(
        "messages",
        sa.Column("id", RowId, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("wording", sa.LargeBinary(), nullable=False),
        sa.Column("received_at", sa.BigInteger()),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lookup"),
        sqlite_autoincrement=True,
    )
    op.create_index("messages_by_fingerprint", "messages", ["fingerprint"])
    op.create_index("messages_by_owner", "messages", ["owner_id", "id"])
    op.create_index("messages_by_wording", "messages", ["wording"])
    op.create_table(
        "names",
        sa.Column("id", RowId, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("lookup"),
        sqlite_autoincrement=True,
    )
    op.create_index("names_by_owner", "names", ["owner_id", "id"])
    op.create_table(
        "turns",
        sa.Column("id", RowId, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("conversation", sa.LargeBinary(), nullable=False),
        sa.Column("scope", sa.LargeBinary(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("turns_by_conversation", "turns", ["conversation", "id"])
    op.create_table(
        "vault",
        sa.Column("scope", sa.LargeBinary(), nullable=False),
        sa.Column("placeholder", sa.Text(), nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("lookup", sa.LargeBinary(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("scope", "placeholder"),
        sa.UniqueConstraint("lookup"),
    )
    op.create_table(
        "vectors",
        sa.Column("id", RowId, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("wording", sa.LargeBinary(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("wording", "model"),
        sqlite_autoincrement=True,
    )
    op.create_index("vectors_by_owner", "vectors", ["owner_id", "model", "id"])
    op.create_table(
        "audit_links",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("previous", sa.Text(), nullable=False),
        sa.Column("segment", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["segment"],
            ["audit_segments.digest"],
        ),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "entries",
        sa.Column("message_id", RowId, autoincrement=False, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("day", sa.Date()),
        sa.Column("received_at", sa.BigInteger()),
        sa.Column("flow", sa.Text()),
        sa.Column("amount", sa.BigInteger()),
        sa.Column("fee", sa.BigInteger(), nullable=False),
        sa.Column("currency", sa.Text()),
        sa.Column("category", sa.Text()),
        sa.Column("party_id", RowId),
        sa.Column("bank_id", RowId),
        sa.Column("account_id", RowId),
        sa.Column("reference", sa.LargeBinary()),
        sa.Column("balance", sa.BigInteger()),
        sa.Column("needs_link", sa.Boolean(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("message_id"),
    )
    op.create_index("entries_by_amount", "entries", ["owner_id", "amount"])
    op.create_index("entries_by_party", "entries", ["party_id", "status", "flow", "day"])
    op.create_index("entries_by_reference", "entries", ["reference"])
    op.create_index(
        "entries_for_totals",
        "entries",
        ["owner_id", "status", "flow", "day", "category", "currency", "amount", "fee"],
    )
    op.create_index("entries_to_link", "entries", ["owner_id", "needs_link"])
    op.create_table(
        "readings",
        sa.Column("message_id", RowId, autoincrement=False, nullable=False),
        sa.Column("owner_id", RowId, nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("is_settled", sa.Boolean(), nullable=False),
        sa.Column("origin", sa.LargeBinary(), nullable=False),
        sa.Column("currency", sa.Text()),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("sealed_correction", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["message_id"], ["messages.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["owner_id"],
            ["owners.id"],
        ),
        sa.PrimaryKeyConstraint("message_id"),
    )
    op.create_index("readings_by_amount", "readings", ["owner_id", "amount"])
    op.create_index("readings_to_settle", "readings", ["owner_id", "is_settled"])
    if op.get_bind().dialect.name != "sqlite":
        return
    # Terms arrive already split and stemmed, so FTS5 only has to cut at spaces.
    op.execute("CREATE VIRTUAL TABLE message_terms USING fts5(terms, tokenize='ascii')")
    op.execute("INSERT INTO message_terms(message_terms, rank) VALUES ('secure-delete', 1)")
