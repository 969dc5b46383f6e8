"""Each option of the command does what its help says."""

import csv
import json
import runpy
import time
from pathlib import Path

import pytest

from tests.support.ledger import YEAR

ROOT = Path(__file__).parents[2]


@pytest.fixture
def cli(run, monkeypatch):
    """The command's JSON, with no embedding model to load."""
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    return lambda *arguments: json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def year(cli, tmp_path):
    fields = ("id", "sender", "received_at", "text")
    (tmp_path / "year.json").write_text(
        json.dumps([dict(zip(fields, r, strict=True)) for r in YEAR])
    )
    cli("import", tmp_path / "year.json")


@pytest.fixture
def connected(provider, monkeypatch):
    monkeypatch.setenv("COATCHECK_OPENAI_BASE_URL", f"{provider.url}/v1")
    return provider


def ids(rows):
    return sorted(row["id"] for row in rows)


def test_each_filter_narrows_the_list_the_summary_and_the_export(cli, run, year):
    for option, value, expected in [
        ("--party", "swiggy", ["lunch", "supper"]),
        ("--currency", "USD", ["film"]),
        ("--since", "2025-11-21", ["film", "wire"]),
        ("--bank", "HDFC", ["lunch", "supper", "wire"]),
    ]:
        chosen = (option, value, "--direction", "out")
        assert ids(cli("ledger", "list", *chosen)) == expected
        assert ids(csv.DictReader(run("ledger", "export", *chosen).stdout.splitlines())) == expected
        lines = cli("ledger", "summary", "--by", "month", *chosen)["lines"]
        assert sum(line["entries"] for line in lines) == len(expected)
    assert ids(cli("search", "swiggy", "--since", "2025-11-01")) == ["supper"]


def test_each_correction_holds_until_it_is_undone(cli, run, year):
    def entry(message_id):
        return next((e for e in cli("ledger", "list") if e["id"] == message_id), None)

    before = entry("lunch")
    run("ledger", "correct", "lunch", "--currency", "USD", "--party", "Oak Cafe", "--separate")
    assert (entry("lunch")["currency"], entry("lunch")["party"]) == ("USD", "Oak Cafe")
    run("ledger", "correct", "lunch", "--exclude")
    assert entry("lunch") is None
    run("ledger", "correct", "lunch", "--include", "--no-separate")
    assert entry("lunch")["party"] == "Oak Cafe"
    run("ledger", "correct", "lunch", "--undo")
    assert entry("lunch") == before
    run("ledger", "correct", "back", "--no-refund")
    run("ledger", "correct", "pay", "--refund")
    assert (entry("back")["is_refund"], entry("pay")["is_refund"]) == (False, True)
    run("ledger", "merge", "Myntra", "Swiggy")
    assert "9 messages read again" in run("reindex").stdout
    assert (entry("shoes")["party"], entry("pay")["is_refund"]) == ("Swiggy", True)


def test_accounts_are_merged_parted_closed_and_reopened(cli, run, year):
    def after(*change):
        run("ledger", "account", *change)
        return {account["id"]: account["closed"] for account in cli("ledger", "accounts")}

    assert len(after("2268", "--into", "4417")) == 2
    assert len(after("4417", "--part")) == 3
    assert (after("2268", "--close")["2268"], after("2268", "--reopen")["2268"]) == (True, False)


def test_preferences_are_kept(cli):
    cli(
        "preferences",
        "--timezone",
        "Asia/Karachi",
        "--currency",
        "pkr",
        "--share-chat",
        "--share-otp",
    )
    names = ("timezone", "currencies", "share_chat", "share_otp")
    assert [cli("preferences")[name] for name in names] == ["Asia/Karachi", ["PKR"], True, True]
    chosen = cli("preferences", "--no-share-chat", "--no-share-otp")
    assert (chosen["share_chat"], chosen["share_otp"]) == (False, False)


def test_a_documents_details_and_versions(cli, run, connected, tmp_path):
    file = tmp_path / "leave.txt"
    for version in "12":
        file.write_text(
            "\n\n".join(f"Leave rule {version}{n}. " + "So it is. " * 70 for n in "abc")
        )
        details = ("--source-url", "https://wiki.example/leave", "--last-verified-at", "2025-03-01")
        cli("import", file, "--as", "documents", "--version", version, *details)
    (source,) = cli("sources", "list")
    assert (source["source_url"], source["last_verified_at"][:10]) == details[1::2]
    assert len(cli("sources", "list", "--all")) == 2
    written = run("sources", "export", tmp_path / "out", "--all").stdout
    assert written.startswith(f"{2 * source['chunks']} chunks")
    assert [len(cli("ask", "leave rule", "--top-k", k)["sources"]) for k in (1, 2)] == [1, 2]


def test_a_session_numbers_apart_and_a_conversation_goes_on(cli, run, year, connected):
    run("mask", stdin="ines@fern.example")
    assert run("mask", "--session", "s", stdin="jo@fern.example").stdout == "#email_1"
    assert run("unmask", "--session", "s", stdin="#email_1").stdout == "jo@fern.example"
    asked = ("ask", "What did I pay?", "--conversation", "c", "--session", "s")
    assert ids(cli(*asked, "--since", "2025-11-30", "--until", "2025-11-30")["sources"]) == ["wire"]
    cli(*asked)
    assert "assistant" in [turn["role"] for turn in connected.requests[-1].json["messages"]]


def test_the_log_is_filtered_flagged_shown_and_exported(cli, run, year, connected):
    first, second = (cli("ask", q)["audit_id"] for q in ("Any film?", "Mail jo@fern.example?"))
    run("audit", "flag", first, "Look again")
    run("keys", "create", "--role", "auditor", "--label", "Review")
    for chosen, expected in [
        (("--flagged",), [first]),
        (("--kind", "email"), [second]),
        (("--text", "look again"), [first]),
        (("--actor", "cli", "--route", "ask", "--outcome", "ok"), [first, second]),
        (("--route", "chat"), []),
        (("--since", "2999-01-01"), []),
    ]:
        assert ids(cli("audit", "list", *chosen)) == sorted(expected), chosen
    assert [record["type"] for record in cli("audit", "list", "--type", "key")] == ["key"]
    assert cli("keys", "list")[0]["label"] == "Review"
    assert "Look again" in run("audit", "show", first).stdout
    assert first in run("audit", "export", "--format", "html").stdout
    assert "no record" in run("audit", "export", "--since", "2999-01-01", exits=1).stderr
    assert json.loads(run("audit", "checkpoint").stdout)


def test_what_a_scan_finds_is_redacted(cli, run, connected, tmp_path):
    audit_id = cli("ask", "Is the kestrel ready?")["audit_id"]
    (tmp_path / "policy.yaml").write_text("always_mask: [kestrel]")
    (tmp_path / "other.yaml").write_text(f"policy: {tmp_path / 'policy.yaml'}")
    run("--config", tmp_path / "other.yaml", "audit", "redact", "--scanned")
    assert "kestrel" not in run("audit", "show", audit_id).stdout


def test_a_server_erases_bodies_that_are_older_than_retention_days(
    cli, run, connected, start_gateway
):
    audit_id = cli("ask", "Is the kestrel ready?")["audit_id"]
    start_gateway(retention_days=1).close()
    assert "kestrel" in run("audit", "show", audit_id).stdout
    time.sleep(0.01)
    start_gateway(retention_days=1e-8).close()
    assert "kestrel" not in run("audit", "show", audit_id).stdout
    run("audit", "verify")


@pytest.mark.embedded
def test_the_demo_sends_only_when_told_to(cli, run, connected):
    assert "What the model wrote" in run("demo", "--send").stdout
    assert connected.requests


def test_the_command_reference_is_what_the_help_says():
    reference = runpy.run_path(ROOT / "scripts" / "write_commands.py")["reference"]
    assert (ROOT / "docs" / "commands.md").read_text() == reference(), "Run `make docs`."
