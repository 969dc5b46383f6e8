"""docs/threat-model.md lists what is readable. A new readable column must be added there."""

import numpy as np
import pytest

from coatcheck.retrieval.embedders import embed
from coatcheck.retrieval.words import text_to_embed
from tests.support.inbox import PAYMENTS, QUESTION, leaked
from tests.support.proxy import user

# All but row numbers, and the bytes that are sealed or keyed hashes.
READABLE = {
    "alembic_version": "version_num",
    "api_keys": "role owner label created_at revoked_at policy models requests_per_minute "
    "paid_up_at expires_at monthly_tokens used_at month tokens",
    "audit_checkpoints": "sequence signed",
    "audit_links": "digest previous segment",
    "audit_records": "sequence type time header digest",
    "audit_segments": "digest",
    "chunk_citations": "answer",
    "chunk_terms": "length terms",
    "chunk_vectors": "model vector",
    "chunks": "position priority",
    "counters": "kind last",
    "entries": "status day received_at flow amount currency category needs_link link version",
    "facts": "name value",
    "imports": "has_documents",
    "labels": "type",
    "logins": "expires_at",
    "message_terms": "length terms",
    "messages": "received_at topic",
    "owners": "name alias revision",
    "policy_amendments": "rule created_at",
    "unlearnt": "stamp",
    "readings": "amount is_settled currency",
    "sessions": "used_at",
    "snapshots": "name position",
    "sources": "is_active",
    "tombstones": "kind",
    "vault": "placeholder",
    "vectors": "model vector",
}
WORDS = [
    "dinner",
    "calculat",
    "HDFCBK",
    "Google",
    "varga",
    "tuition",
    "Bursary",
    "zephyr",
    "quokka",
]


@pytest.fixture
def as_admin(postgres, database_url):
    return lambda statement: postgres.admin(statement, database_url)


def test_only_the_listed_columns_are_readable(as_admin):
    columns = as_admin(
        "SELECT table_name, column_name FROM information_schema.columns WHERE "
        "table_schema = 'public' AND data_type <> 'bytea' AND column_name !~ '(^|_)id$'"
    )
    assert set(columns) == {(t, c) for t, names in READABLE.items() for c in names.split()}


def test_a_dump_of_every_table_holds_no_private_text(gateway, provider, as_admin, embedder):
    app = gateway.client(**{"X-Coatcheck-Session": "zephyr"})
    provider.reply = "You paid #receiver_1 for dinner."
    document = {"projectId": "quokka", "title": "Bursary", "text": "Ilse Varga pays no tuition."}
    for path, body in (
        ("/v1/sms", {"messages": PAYMENTS}),
        ("/api/rag/ingest", document),
        ("/v1/ask", {"question": QUESTION, "conversation_id": "zephyr"}),
        ("/v1/chat/completions", {"model": "m", "messages": [user("Mail varga@example.org")]}),
    ):
        app.post(path, json=body).raise_for_status()

    tables = as_admin("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = {name: as_admin(f"SELECT * FROM {name}") for (name,) in tables}
    cells = [cell for table in rows.values() for row in table for cell in row]
    dump = "\n".join(c.decode("latin-1") if isinstance(c, bytes) else str(c) for c in cells)

    assert all(rows[name] for name in ("vault", "turns", "chunk_terms", "vectors", "entries"))
    assert leaked(dump) == []
    assert [word for word in WORDS if word.lower() in dump.lower()] == []
    assert gateway.services.settings.master_key_path.read_text().strip() not in dump
    # What is not hidden, and the threat model says so.
    assert ("INR",) in as_admin("SELECT currency FROM entries")

    stored = np.array([row[0] for row in as_admin("SELECT vector::real[] FROM vectors")])
    public = embed(embedder, [text_to_embed(payment["text"]) for payment in PAYMENTS])
    assert np.abs(stored @ public.T).max() < 0.35
    assert stored[0] @ stored[1] == pytest.approx(public[0] @ public[1], abs=0.01)


def test_no_figure_of_the_ledger_is_readable(gateway, as_admin):
    text = "Rs 4321 debited from A/c XX9034 to FERN BOOKS. Fee Rs 17. Avl bal Rs 87654"
    app = gateway.client()
    app.post("/v1/sms", json={"messages": [{"sender": "LOTUSB", "text": text}]})
    assert app.get("/v1/ledger?min=4321&max=4321").json()["entries"][0]["balance"] == "87654"

    cells = [c for t in ("entries", "readings") for row in as_admin(f"TABLE {t}") for c in row]

    assert {43210000, 170000, 876540000, 4321, 87654}.isdisjoint(cells)


@pytest.mark.parametrize("change", ["revoked_at = NULL", "role = 'admin', revoked_at = NULL"])
def test_a_key_that_is_changed_in_the_database_is_refused(gateway, as_admin, run, change):
    app = gateway.client()
    [(key_id,)] = as_admin("SELECT id FROM api_keys")
    run("keys", "revoke", key_id)

    as_admin(f"UPDATE api_keys SET {change} RETURNING id")

    assert app.get("/v1/ledger").status_code == app.get("/v1/keys").status_code == 401
    assert key_id in run("doctor", "--json", exits=1).stdout
