"""What only PostgreSQL has: the keyring, its keyword indexes, and vectors that it can compare."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    op.execute(
        "CREATE TABLE keyring "
        "(id uuid PRIMARY KEY DEFAULT gen_random_uuid(), wrapped bytea NOT NULL)"
    )
    for terms, items in (("message_terms", "messages"), ("chunk_terms", "chunks")):
        op.execute(
            f"CREATE TABLE {terms} ("
            f"id bigint PRIMARY KEY REFERENCES {items} ON DELETE CASCADE, "
            "owner_id bigint NOT NULL, length integer NOT NULL, terms tsvector NOT NULL)"
        )
        op.execute(f"CREATE INDEX {terms}_by_owner ON {terms} (owner_id) INCLUDE (length)")
        # Every search reads the whole list of pending entries, so it is kept short.
        op.execute(
            f"CREATE INDEX {terms}_by_term ON {terms} USING gin (terms) "
            "WITH (gin_pending_list_limit = 256)"
        )
    for table in ("vectors", "chunk_vectors"):
        op.execute(f"ALTER TABLE {table} ALTER vector TYPE halfvec USING NULL")
    # Times are compared as text, which a language's collation would do without their punctuation.
    op.execute('ALTER TABLE audit_records ALTER time TYPE text COLLATE "C"')
