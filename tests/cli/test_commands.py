import json
import subprocess
import sys

import pytest

from tests.support.inbox import PAYMENTS, QUESTION, leaked

RAW_LOG = """\
[ 2025-11-15 20:56:06,558 ] 58 root - INFO - \

SMS from Google Pay: Payment of Rs. #amount_1 to #receiver_1 for dinner was successful. Ref ID: #refid_1.
[ 2025-11-15 20:56:06,558 ] 59 root - INFO - Distance: 1.277
"""  # noqa: E501


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "export.txt"
    path.write_text("\n".join([*map(json.dumps, PAYMENTS), '{"text": "Nuala']))
    return path


def as_json(result):
    return json.loads(result.stdout)


def test_import_reports_a_bad_row_and_adds_nothing_twice(run, export):
    first = run("import", export, "--json")

    assert as_json(first).items() >= {"added": 2, "duplicates": 0, "skipped": 1}.items()
    assert "export.txt, line 3" in first.stderr
    assert leaked(first.output) == []
    assert run("import", export).stdout == "0 added, 2 duplicates, 1 skipped.\n"


def test_a_refused_file_fails_the_import_and_the_others_go_in(run, export, tmp_path):
    (tmp_path / "photo").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(64))
    result = run("import", tmp_path / "photo", export, exits=1)

    assert "Refused photo" in result.stderr
    assert result.stdout.startswith("2 added")


def test_imported_contacts_are_masked_in_any_case(run, tmp_path):
    (tmp_path / "c.vcf").write_text("BEGIN:VCARD\nVERSION:3.0\nFN:Zorblat Quux\nEND:VCARD\n")
    assert as_json(run("import", tmp_path / "c.vcf", "--json"))["contacts"] == 1
    assert run("mask", "--profile", "balanced", stdin="x = zorblat quux").stdout == "x = #person_1"


def test_search_and_the_ledger_are_one_owners(run, export):
    run("import", export, "--owner", "ilse")

    (match,) = as_json(run("--owner", "ilse", "search", "dinner", "--limit", 1, "--json"))
    assert (match["id"], match["source"], match["text"]) == (
        "dinner",
        "export.txt",
        PAYMENTS[0]["text"],
    )
    entry = as_json(run("ledger", "list", "--owner", "ilse", "--until", "2025-11-15", "--json"))[0]
    expected = {"id": "dinner", "date": "2025-11-15", "direction": "out", "amount": "1250.50"}
    assert entry.items() >= (expected | {"currency": "INR", "party": "Nuala Fennard"}).items()
    assert (
        as_json(run("search", "dinner", "--json")) == as_json(run("ledger", "list", "--json")) == []
    )


def test_the_ledger_is_summed_corrected_and_exported(run, export):
    run("import", export)
    run("ledger", "correct", "taxi", "--category", "transport", "--amount", "625.25")
    run("ledger", "category", "fennard", "food")
    run("ledger", "rebuild")

    rows = [line.split() for line in run("ledger", "summary").stdout.splitlines()[2:5]]
    assert rows == [
        ["food", "1,250.50", "1", "█" * 28],
        ["transport", "625.25", "1", "█" * 14],
        ["total", "1,875.75", "2"],
    ]
    assert "taxi,2025-11-16,out,625.25,INR,ORENZO TAKEDA" in run("ledger", "export").stdout
    run("delete", "taxi")
    assert "ORENZO" not in run("ledger", "list").stdout


def test_ask_without_a_provider_shows_the_prompt_or_answers_from_the_ledger(run, export):
    run("import", export)

    unanswered = run("ask", QUESTION)
    assert "RETRIEVED MESSAGES:" in unanswered.stdout
    assert "Nuala" in unanswered.stdout
    assert "No model was called" in unanswered.stderr
    answered = as_json(run("ask", "How much did I spend in November 2025?", "--json"))
    assert (answered["answered_by"], answered["audit_id"]) == ("ledger", None)
    assert answered["answer"].startswith("You spent INR 1,750.50.\nLocal answer, from 2 entries")


def test_ask_streams_an_answer_without_the_models_escape_codes(run, export, provider, monkeypatch):
    monkeypatch.setenv("COATCHECK_OPENAI_BASE_URL", provider.url)
    provider.reply = ['\x1b]0;x\x07{{ total(direction="out"', ") }}"]
    run("import", export)

    output = run("ask", QUESTION, "--model", "chosen").stdout

    assert output.startswith("]0;xINR 1,750.50\n")
    assert "from 2 entries" in output
    assert provider.requests[0].json["model"] == "chosen"


def test_clean_turns_the_specs_log_into_the_specs_line(run):
    assert run("clean", stdin=RAW_LOG).stdout == (
        '1. "Payment of Rs. #amount_1 to #receiver_1 for dinner was successful. '
        'Ref ID: #refid_1."\n'
    )


def test_unmask_gives_back_the_bytes_that_mask_was_given(run):
    original = "\ufeff🧾 Paid Rs 500 to Nuala Fennard\r\n\r\n".encode()
    masked = run("mask", stdin=original).stdout_bytes

    assert leaked(masked.decode()) == []
    assert run("unmask", stdin=masked).stdout_bytes == original


def test_mask_reads_and_writes_json_lines(run):
    result = run("mask", "--jsonl", stdin='{"text": "🧾 Rs 5"}\n\n["Nuala"]\n', exits=1)

    span = {"start": 5, "end": 6, "kind": "amount", "placeholder": "#amount_1"}
    assert as_json(result) == {"text": "🧾 Rs #amount_1", "spans": [span]}
    assert "Line 3" in result.stderr
    assert leaked(result.stderr) == []


def test_explain_names_the_rule(run):
    last_row = run("mask", "--explain", stdin="[bold]mail ilse@example.org").stdout.splitlines()[-1]
    assert last_row.split()[:3] == ["ilse@example.org", "#email_1", "email"]
    assert len(last_row.split()) > 3


def test_a_key_is_printed_alone_and_can_be_revoked(run):
    key = run("keys", "create", "--role", "app", "--owner", "ilse").stdout
    (listed,) = as_json(run("keys", "list", "--json"))

    assert (len(key.split()), listed["owner"], listed["revoked_at"]) == (1, "ilse", None)
    run("keys", "revoke", listed["id"])
    assert as_json(run("keys", "list", "--json"))[0]["revoked_at"]


def test_doctor_names_a_lost_key_and_fails(run, tmp_path):
    states = {check["part"]: check["state"] for check in as_json(run("doctor", "--json"))}
    assert (states["embeddings"], states["provider"]) == ("ok", "limited")

    (tmp_path / "home/master.key").unlink()
    assert "broken" in run("doctor", exits=1).stdout
    assert run("search", "x", exits=1).stderr.startswith("Error: The master key")


def test_the_demo_runs_in_a_folder_of_its_own_and_calls_no_provider(
    run, provider, monkeypatch, tmp_path
):
    monkeypatch.setenv("COATCHECK_OPENAI_BASE_URL", provider.url)
    output = run("demo").stdout

    assert all(
        part in output for part in ("What the provider would see", "#amount_1", "You spent INR")
    )
    assert output.count("Local answer") == 7
    assert provider.requests == []
    assert not (tmp_path / "home").exists()


def test_help_imports_no_model_or_server_library():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        "from coatcheck.cli.main import main; main()"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script, "--help"], capture_output=True, text=True, check=True
    )

    heavy = {
        "spacy",
        "presidio_analyzer",
        "faiss",
        "onnxruntime",
        "litestar",
        "sqlalchemy",
        "numpy",
        "tokenizers",
        "uvicorn",
        "httpx",
        "psycopg",
    }
    assert "Usage:" in loaded.stdout
    assert heavy.isdisjoint(loaded.stdout.split())
