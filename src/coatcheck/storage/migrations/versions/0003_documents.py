"""The knowledge base: sources, their chunks and indexes, and what each answer cited."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

RowId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _create(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", RowId, primary_key=True),
        sa.Column("owner_id", RowId, sa.ForeignKey("owners.id"), nullable=False),
        *columns,
        sqlite_autoincrement=True,
    )


def _bytes(name: str) -> sa.Column[bytes]:
    return sa.Column(name, sa.LargeBinary(), nullable=False)


def upgrade() -> None:
    _create(
        "sources",
        *map(_bytes, ("lookup", "identity", "project", "doc_type")),
        sa.Column("audience", sa.LargeBinary()),
        sa.Column("is_active", sa.Boolean(), nullable=False),
        *map(_bytes, ("sealed", "sealed_document", "sealed_findings")),
        sa.UniqueConstraint("lookup"),
    )
    op.create_index("sources_by_identity", "sources", ["identity"])
    op.create_index(
        "sources_by_filter", "sources", ["owner_id", "is_active", "project", "doc_type", "audience"]
    )
    _create(
        "chunks",
        sa.Column("source_id", RowId, sa.ForeignKey("sources.id"), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        *map(_bytes, ("fingerprint", "wording", "sealed")),
    )
    op.create_index("chunks_by_owner", "chunks", ["owner_id", "id"])
    op.create_index("chunks_by_source", "chunks", ["source_id", "position"])
    op.create_index("chunks_by_fingerprint", "chunks", ["fingerprint"])
    op.create_index("chunks_by_wording", "chunks", ["wording"])
    _create(
        "chunk_vectors",
        sa.Column("model", sa.Text(), nullable=False),
        *map(_bytes, ("wording", "vector")),
        sa.UniqueConstraint("wording", "model"),
    )
    op.create_index("chunk_vectors_by_owner", "chunk_vectors", ["owner_id", "model", "id"])
    _create(
        "chunk_keys",
        sa.Column(
            "chunk_id", RowId, sa.ForeignKey("chunks.id", ondelete="CASCADE"), nullable=False
        ),
        _bytes("lookup"),
    )
    op.create_index("chunk_keys_by_chunk", "chunk_keys", ["chunk_id"])
    op.create_index("chunk_keys_by_lookup", "chunk_keys", ["lookup"])
    _create(
        "chunk_citations",
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("source_id", RowId),
        sa.Column("sealed", sa.LargeBinary()),
    )
    op.create_index("chunk_citations_by_answer", "chunk_citations", ["answer"])
    op.create_index("chunk_citations_by_source", "chunk_citations", ["source_id"])
    if op.get_bind().dialect.name != "sqlite":
        return
    op.execute("CREATE VIRTUAL TABLE chunk_terms USING fts5(terms, tokenize='ascii')")
    op.execute("INSERT INTO chunk_terms(chunk_terms, rank) VALUES ('secure-delete', 1)")
