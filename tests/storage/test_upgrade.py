"""What d741a3c stored opens whole. It wrote the files in `released`, with rows in every table."""

import gzip
import json
import re

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from coatcheck.storage.schema import metadata
from tests.support.provider import Raw
from tests.support.stores import RELEASED, released_key, unpack_released

NOTES = json.loads((RELEASED / "d741a3c.json").read_text())


@pytest.fixture(autouse=True)
def released(run, database_url, tmp_path, monkeypatch, request):
    if database_url is None:
        unpack_released(tmp_path / "home")
        return
    released_key(tmp_path / "home")
    url = request.getfixturevalue("postgres").empty_database()
    with psycopg.connect(url) as connection:
        connection.execute(gzip.decompress((RELEASED / "d741a3c.sql.gz").read_bytes()))
    monkeypatch.setenv("COATCHECK_DATABASE_URL", url)


@pytest.mark.filterwarnings("ignore:Did not recognize type 'halfvec'")
def test_the_migrations_give_the_schema_of_a_new_store(services):
    def is_shared(name, kind, parents):
        return not re.search("_terms|keyring|_hnsw_", name or "")

    with services.store.reading() as tx:
        context = MigrationContext.configure(tx.db, opts={"include_name": is_shared})
        assert compare_metadata(context, metadata) == []


def test_its_keys_documents_chats_and_erasures_still_hold(gateway, provider, run):
    client = gateway.client(None, Authorization=f"Bearer {NOTES['api_key']}")

    def post(path, **body):
        return client.post(path, json=body).raise_for_status().json()

    assert post("/v1/search", query="tea stall")["matches"][0]["id"] == "tea"
    assert post("/v1/search", query="holidays", project="handbook")["matches"]
    assert "leave.md" in run("--owner", "ravi", "citations", NOTES["cited"]).stdout
    hidden = post("/v1/mask", text="orenzo quill saw a kestrel", profile="balanced")["text"]
    assert ("quill" in hidden, "kestrel" in hidden) == (False, False)

    said = {"type": "message", "content": [{"type": "output_text", "text": "#email_1"}]}
    provider.reply = Raw([json.dumps({"id": "resp_2", "output": [said]}).encode()], headers={})
    client.headers["X-Coatcheck-Session"] = "desk"
    reply = post("/v1/responses", model="m", input="Who?", previous_response_id="resp_1")
    assert reply["output"][0]["content"][0]["text"] == "ines@fernmail.example"
    exported = map(json.loads, run("--owner", "ravi", "export").stdout.splitlines())
    assert "You paid #receiver_1." in [line["data"].get("reply") for line in exported]


@pytest.mark.embedded
def test_its_backup_is_restored_and_its_export_verifies(run, tmp_path):
    released_key(tmp_path / "other")
    run("--home", tmp_path / "other", "restore", RELEASED / "d741a3c.backup")
    assert "Ilse Varga" in run("--home", tmp_path / "other", "unmask", stdin="#receiver_1").stdout
    export = RELEASED / "d741a3c.audit.jsonl"
    assert "Verified" in run("audit", "verify", export, "--public-key", NOTES["public_key"]).stdout


def test_its_ledger_rebuilds_itself_and_keeps_the_owners_choices(run):
    """That release read neither the Serbian nor "hand"."""
    entries = json.loads(run("ledger", "list", "--json").stdout)

    assert {e["id"]: (e["amount"], e["party"], e["category"], e["verified"]) for e in entries} == {
        "lunch": ("450.50", "SWIGGY", "travel", False),
        "books": ("300", "FERN BOOKS", "shopping", True),
        "gym": ("700", "OAK STUDIO", "health", True),
        "bundl": ("100", "Swiggy", "other", True),
        "hand": ("450", "FERN BOOKS", "other", False),
        "serbian": ("52000.00", "MARKO LIPIC", "other", False),
    }
    accounts = json.loads(run("ledger", "accounts", "--json").stdout)
    assert (accounts[0]["id"], accounts[0]["balance"], accounts[0]["entries"]) == (
        "4417",
        "7900.00",
        4,
    )
    assert run("unmask", stdin="#receiver_1").stdout.strip() == "Ilse Varga"
    run("audit", "verify")
