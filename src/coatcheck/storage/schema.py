"""The tables as they are today, in either database. Migrations bring an older store to them.

A `sealed` column holds AES-GCM output and a `lookup` column a keyed hash, so PostgreSQL,
which is not itself encrypted, holds no private text. Times are seconds since 1970.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    TextClause,
    UniqueConstraint,
    text,
)
from sqlalchemy.types import UserDefinedType

metadata = MetaData()

# SQLite numbers rows by itself only in a column that is exactly INTEGER.
RowId = BigInteger().with_variant(Integer, "sqlite")


class HalfVector(UserDefinedType[str]):
    """pgvector's type, given as text."""

    cache_ok = True

    def __init__(self, dimensions: int | None = None) -> None:
        self.dimensions = dimensions

    def get_col_spec(self, **_: object) -> str:
        return f"halfvec({self.dimensions})" if self.dimensions else "halfvec"


def _vector() -> Column[bytes]:
    return Column("vector", LargeBinary().with_variant(HalfVector(), "postgresql"), nullable=False)


def _owner() -> Column[int]:
    return Column("owner_id", RowId, ForeignKey("owners.id"), nullable=False)


def _message() -> Column[int]:
    message = ForeignKey("messages.id", ondelete="CASCADE")
    return Column("message_id", RowId, message, primary_key=True, autoincrement=False)


def _bytes(name: str, *, primary_key: bool = False) -> Column[bytes]:
    return Column(name, LargeBinary, nullable=False, primary_key=primary_key)


def _index_of_some(name: str, rows: TextClause, *columns: str) -> Index:
    """Only a query that spells the condition out, with no parameter, can use it."""
    return Index(name, *columns, sqlite_where=rows, postgresql_where=rows)


owners = Table(
    "owners",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # The audit chain can never be edited, so it names an owner by this random alias.
    Column("alias", Text, nullable=False, unique=True),
    _bytes("sealed"),
    # Raised when rows change or go, so that each process builds its in-memory indexes again.
    Column("revision", BigInteger, nullable=False),
    # One that has begun. Nothing is done for the owner until it is finished.
    Column("sealed_erasure", LargeBinary),
    sqlite_autoincrement=True,
)

facts = Table(
    "facts", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False)
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("owner", Text),
    Column("label", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
    Column("policy", Text),
    # Patterns with a space between them. With none, every model is allowed.
    Column("models", Text),
    Column("requests_per_minute", BigInteger),
    # In microseconds: when the requests made so far will have been paid for, at the key's rate.
    Column("paid_up_at", BigInteger),
    Column("expires_at", BigInteger),
    Column("monthly_tokens", BigInteger),
    Column("used_at", BigInteger),
    # The tokens that it has used in that month, such as 202611.
    Column("month", BigInteger),
    Column("tokens", BigInteger),
    # A keyed hash of what the key may do, so that writing to the database cannot widen that.
    Column("seal", LargeBinary),
)

# The console's logins that have not ended.
logins = Table(
    "logins",
    metadata,
    _bytes("lookup", primary_key=True),
    Column("expires_at", BigInteger, nullable=False),
)

# No foreign key: a counter outlives its scope, so that no number is ever given out twice.
# The row with no scope and no kind is a floor for all, raised when the store goes back in time.
counters = Table(
    "counters",
    metadata,
    _bytes("scope", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("last", BigInteger, nullable=False),
)

vault = Table(
    "vault",
    metadata,
    _bytes("scope", primary_key=True),
    Column("placeholder", Text, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    _bytes("sealed"),
)

names = Table(
    "names",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    _bytes("sealed"),
    Index("names_by_owner", "owner_id", "id"),
    sqlite_autoincrement=True,
)

messages = Table(
    "messages",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    _bytes("fingerprint"),
    # Messages that differ only in their numbers have one wording, and share its vector.
    _bytes("wording"),
    Column("received_at", BigInteger),
    Column("topic", Text, nullable=False),
    _bytes("sealed"),
    Index("messages_by_owner", "owner_id", "id"),
    Index("messages_by_fingerprint", "fingerprint"),
    Index("messages_by_wording", "wording"),
    sqlite_autoincrement=True,
)

imports = Table(
    "imports",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    Column("has_documents", Boolean, nullable=False),
    _bytes("sealed"),
    sqlite_autoincrement=True,
)

import_messages = Table(
    "import_messages",
    metadata,
    Column("message_id", RowId, ForeignKey("messages.id", ondelete="CASCADE")),
    Column("import_id", RowId, ForeignKey("imports.id", ondelete="CASCADE")),
    PrimaryKeyConstraint("message_id", "import_id"),
    Index("import_messages_by_import", "import_id"),
)

# A message that was deleted: the keyed hashes that keep it out, and its id for apps that sync.
removals = Table(
    "removals",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    *(Column(name, LargeBinary) for name in ("fingerprint", "lookup", "sealed")),
    Index("removals_by_owner", "owner_id", "id"),
    Index("removals_by_fingerprint", "fingerprint"),
    sqlite_autoincrement=True,
)

vectors = Table(
    "vectors",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("model", Text, nullable=False),
    _bytes("wording"),
    _vector(),
    UniqueConstraint("wording", "model"),
    Index("vectors_by_owner", "owner_id", "model", "id"),
    sqlite_autoincrement=True,
)

# The parties, banks and accounts that entries name.
labels = Table(
    "labels",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("type", Text, nullable=False),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    _bytes("sealed"),
    Index("labels_by_owner", "owner_id", "type"),
)

# What each message says by itself, and the owner's correction. Entries are derived from these.
readings = Table(
    "readings",
    metadata,
    _message(),
    _owner(),
    # Only readings of one amount can be about one payment, so each amount is settled alone.
    # It is a keyed hash here, as in `entries`.
    Column("amount", BigInteger, nullable=False),
    Column("is_settled", Boolean, nullable=False),
    _bytes("origin"),
    Column("currency", Text),
    _bytes("sealed"),
    Column("sealed_correction", LargeBinary),
    Column("sealed_learnt", LargeBinary),
    Index("readings_by_origin", "owner_id", "origin"),
    Index("readings_by_amount", "owner_id", "amount"),
    Index("readings_to_settle", "owner_id", "is_settled"),
)

# The senders whose messages have changed since their wordings were last learnt.
unlearnt = Table(
    "unlearnt",
    metadata,
    _owner(),
    _bytes("origin"),
    Column("stamp", BigInteger, nullable=False),
    PrimaryKeyConstraint("owner_id", "origin"),
)

HAS_LINK = text("link IS NOT NULL")
HAS_NO_CURRENCY = text("currency = 'XXX'")  # ISO 4217's code for none.

# Each process adds the figures up in its own mirror, so they can rest sealed.
entries = Table(
    "entries",
    metadata,
    _message(),
    _owner(),
    Column("status", Text, nullable=False),
    Column("day", Date),
    Column("received_at", BigInteger),
    Column("flow", Text),
    Column("amount", BigInteger),
    Column("currency", Text),
    Column("category", Text),
    Column("party_id", RowId),
    Column("bank_id", RowId),
    Column("account_id", RowId),
    Column("reference", LargeBinary),
    Column("needs_link", Boolean, nullable=False),
    _bytes("sealed"),
    # Rises with each write, so that a process can bring its copy in memory up to date.
    Column("version", BigInteger, nullable=False, server_default="1"),
    Column("link", Text),
    Column("sealed_figures", LargeBinary),
    Index("entries_by_version", "owner_id", "version"),
    Index("entries_by_party", "party_id", "day"),
    Index("entries_by_reference", "reference"),
    Index("entries_by_amount", "owner_id", "amount", "party_id", "day"),
    _index_of_some("entries_linked", HAS_LINK, "owner_id", "needs_link", "day"),
    _index_of_some("entries_without_currency", HAS_NO_CURRENCY, "owner_id", "status"),
)

snapshots = Table(
    "snapshots",
    metadata,
    _owner(),
    Column("name", Text, nullable=False),
    Column("position", BigInteger, nullable=False),
    _bytes("sealed"),
    PrimaryKeyConstraint("owner_id", "name"),
)

# `identity` is what a document's versions share: its project, type and name.
sources = Table(
    "sources",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, nullable=False, unique=True),
    *map(_bytes, ("identity", "project", "doc_type")),
    Column("audience", LargeBinary),
    Column("is_active", Boolean, nullable=False),
    *map(_bytes, ("sealed", "sealed_document", "sealed_findings")),
    Index("sources_by_identity", "identity"),
    Index("sources_by_filter", "owner_id", "is_active", "project", "doc_type", "audience"),
    sqlite_autoincrement=True,
)

# Each source has rows for all its chunks, so that deleting one never takes text from another.
# Duplicates have one fingerprint and are found once; equal wordings share a vector.
chunks = Table(
    "chunks",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("source_id", RowId, ForeignKey("sources.id"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("priority", Integer, nullable=False),
    *map(_bytes, ("fingerprint", "wording", "sealed")),
    Index("chunks_by_owner", "owner_id", "id"),
    Index("chunks_by_source", "source_id", "position"),
    Index("chunks_by_fingerprint", "fingerprint"),
    Index("chunks_by_wording", "wording"),
    sqlite_autoincrement=True,
)

chunk_vectors = Table(
    "chunk_vectors",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("model", Text, nullable=False),
    _bytes("wording"),
    _vector(),
    UniqueConstraint("wording", "model"),
    Index("chunk_vectors_by_owner", "owner_id", "model", "id"),
    sqlite_autoincrement=True,
)

# A chunk's id, its label, and each database row that it is linked to.
chunk_keys = Table(
    "chunk_keys",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("chunk_id", RowId, ForeignKey("chunks.id", ondelete="CASCADE"), nullable=False),
    _bytes("lookup"),
    Index("chunk_keys_by_chunk", "chunk_id"),
    Index("chunk_keys_by_lookup", "lookup"),
    sqlite_autoincrement=True,
)

# `answer` is an audit record's id. Deleting a source clears its rows, and leaves them in place.
chunk_citations = Table(
    "chunk_citations",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    Column("answer", Text, nullable=False),
    Column("source_id", RowId),
    Column("sealed", LargeBinary),
    Index("chunk_citations_by_answer", "answer"),
    Index("chunk_citations_by_source", "source_id"),
    sqlite_autoincrement=True,
)

turns = Table(
    "turns",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    _bytes("conversation"),
    # Placeholders belong to a scope, so a turn goes when its scope does.
    _bytes("scope"),
    _bytes("sealed"),
    Index("turns_by_conversation", "conversation", "id"),
)


def _proxy_memory(name: str) -> Table:
    return Table(
        name,
        metadata,
        _bytes("lookup", primary_key=True),
        _owner(),
        _bytes("scope"),
        _bytes("sealed"),
        Index(f"{name}_by_owner", "owner_id", "scope"),
    )


# What a provider got for a text that a client sent. Without its row, the text is masked afresh.
replays = _proxy_memory("replays")
# The placeholders behind an id or a signature, whose history the provider holds.
chains = _proxy_memory("chains")

audit_records = Table(
    "audit_records",
    metadata,
    Column("sequence", RowId, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("request_id", Text),
    Column("type", Text, nullable=False),
    # Compared as text, which a language's collation would do without the punctuation.
    Column("time", Text().with_variant(Text(collation="C"), "postgresql"), nullable=False),
    Column("header", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Index("audit_records_by_request", "request_id"),
    Index("audit_records_by_type", "type", "sequence"),
)

# Erasing a segment clears `lookup` and `sealed` (which holds the salt), and keeps the digest.
audit_segments = Table(
    "audit_segments",
    metadata,
    Column("digest", Text, primary_key=True),
    _owner(),
    Column("lookup", LargeBinary, unique=True),
    Column("sealed", LargeBinary),
)

# A body is a list of segments, linked backwards, so that bodies share a common beginning.
audit_links = Table(
    "audit_links",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("previous", Text, nullable=False),
    Column("segment", Text, ForeignKey("audit_segments.digest"), nullable=False),
)

audit_checkpoints = Table(
    "audit_checkpoints",
    metadata,
    Column("sequence", RowId, primary_key=True, autoincrement=False),
    Column("signed", Text, nullable=False),
)

# Which requests held which message, so that forgetting it finds their bodies.
citations = Table(
    "citations", metadata, _message(), Column("audit_id", Text, primary_key=True), _owner()
)

sessions = Table(
    "sessions",
    metadata,
    _bytes("scope", primary_key=True),
    _owner(),
    Column("used_at", BigInteger, nullable=False),
    Index("sessions_by_age", "used_at"),
)

# Keyed hashes of forgotten values, which keep them masked. One without a kind is a beginning.
tombstones = Table(
    "tombstones",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner(),
    _bytes("lookup"),
    Column("kind", Text),
    Index("tombstones_by_owner", "owner_id", "id"),
    sqlite_autoincrement=True,
)

# An admin's additions to the policy. They hold for every owner, and belong to none.
policy_amendments = Table(
    "policy_amendments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("rule", Text, nullable=False),
    _bytes("sealed"),
    Column("created_at", BigInteger, nullable=False),
)


def create_tables(db: Connection) -> None:
    """With those that only one of the databases has: the keyword indexes, and the keyring."""
    metadata.create_all(db)
    for statement in _SQLITE_TABLES if db.dialect.name == "sqlite" else _POSTGRES_TABLES:
        for item in ("message", "chunk") if "{item}" in statement else ("",):
            db.exec_driver_sql(statement.format(item=item))


_SQLITE_TABLES = (
    # Terms arrive already split and stemmed, so FTS5 only has to cut at spaces.
    "CREATE VIRTUAL TABLE {item}_terms USING fts5(terms, tokenize='ascii')",
    "INSERT INTO {item}_terms({item}_terms, rank) VALUES ('secure-delete', 1)",
    "CREATE VIRTUAL TABLE message_terms_instances USING fts5vocab(message_terms, instance)",
)
_POSTGRES_TABLES = (
    "CREATE TABLE keyring (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), wrapped bytea NOT NULL)",
    """CREATE TABLE {item}_terms (id bigint PRIMARY KEY REFERENCES {item}s ON DELETE CASCADE,
       owner_id bigint NOT NULL, length integer NOT NULL, terms tsvector NOT NULL)""",
    "CREATE INDEX {item}_terms_by_owner ON {item}_terms (owner_id) INCLUDE (length)",
    # Every search reads the whole list of pending entries, so it is kept short.
    """CREATE INDEX {item}_terms_by_term ON {item}_terms USING gin (terms)
       WITH (gin_pending_list_limit = 256)""",
)
