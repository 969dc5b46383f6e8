import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from coatcheck.admin import retention
from coatcheck.admin.retention import keep_house
from coatcheck.audit.review import RecordFilter, list_records
from coatcheck.storage.schema import audit_checkpoints, audit_records
from tests.support.provider import Raw
from tests.support.proxy import user

CHAT = "/v1/chat/completions"
PRIVATE = "ilse@fernmail.example"
REPLY = {"choices": [{"index": 0, "message": {"role": "assistant", "content": "Done."}}]}
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def chat(text="Hello", **more):
    return {"model": "m", "messages": [user(text)], **more}


@pytest.fixture
def gateway(start_gateway, provider, tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("actions: {card: block}")
    usage = {"usage": {"prompt_tokens": 70, "completion_tokens": 30}}
    provider.reply = Raw([json.dumps(REPLY | usage).encode()], headers={})
    return start_gateway(policy=policy)


@pytest.fixture
def auditor(gateway):
    return gateway.client("auditor")


def tool(gateway, label, role="proxy", **choices):
    key = gateway.key(role, label=label, **choices)
    return gateway.client(None, Authorization=f"Bearer {key}")


def test_a_record_is_shown_and_found_by_its_keys_label(gateway, auditor, run):
    for label in ("Billing bot", "Billing bot EU", "Help desk"):
        tool(gateway, label).post(CHAT, json=chat(PRIVATE))
    [desk] = auditor.get("/v1/audit?label=DESK").json()
    gateway.client("admin").delete(f"/v1/keys/{desk['actor']}")

    def labels(query):
        return sorted(record["label"] for record in auditor.get(f"/v1/audit?{query}").json())

    assert labels("actor=help") == labels(f"actor={desk['actor']}") == ["Help desk"]
    assert labels("label=bill") == ["Billing bot", "Billing bot EU"]
    assert labels("label=billing bot") == ["Billing bot"]
    assert len(labels("route=chat")) == len(labels("kind=email")) == 3
    assert auditor.get("/v1/audit?type=refusals").status_code == 400
    assert auditor.get(f"/v1/audit/{desk['id']}").json()[0]["label"] == "Help desk"
    assert "Help desk" in auditor.get("/v1/audit/values").json()["label"]
    assert "Help desk" in run("audit", "values").stdout
    assert json.loads(run("audit", "list", "--label", "desk", "--json").stdout) == [desk]


@pytest.mark.parametrize(
    ("path", "body", "headers", "cause"),
    [
        (CHAT, chat("Pay with 4111 1111 1111 1111"), {}, "policy"),
        (CHAT, chat([{"type": "text", "text": PRIVATE}, IMAGE]), {}, "media"),
        (CHAT, chat(PRIVATE, model="other"), {}, "model"),
        (CHAT, chat(PRIVATE, logit_bias={"1": 1}), {}, "unsupported"),
        (CHAT, [PRIVATE], {}, "invalid"),
        (CHAT, chat(metadata={str(n): f"v{n}" for n in range(50_001)}), {}, "size"),
        (CHAT, chat(), {"X-Coatcheck-Owner": PRIVATE}, "owner"),
        (CHAT, chat(), {"Origin": "https://fernmail.example"}, "origin"),
        ("/v1/messages", chat(PRIVATE), {}, "provider"),
        ("/v1/unmask", {"text": PRIVATE}, {}, "role"),
        (f"/v1/images/{PRIVATE}", {}, {}, "route"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_logged_with_its_cause_and_no_text(
    gateway, auditor, path, body, headers, cause
):
    assert tool(gateway, "Bot", models=("m",)).post(path, json=body, headers=headers).is_error

    [refusal] = auditor.get("/v1/audit?type=refusal").json()
    [shown] = auditor.get(f"/v1/audit/{refusal['id']}").json()
    assert refusal["route"] == "chat" or path != CHAT or cause == "origin"
    assert (refusal["label"], shown["header"]["cause"]) == ("Bot", cause)
    assert auditor.get("/v1/audit/statistics").json()["refusals"] == {refusal["why"]: 1}
    exported = auditor.get("/v1/audit/export").text
    assert ("fernmail" in exported, "4111 1111" in exported) == (False, False)


def test_a_dry_run_that_is_refused_stores_nothing(gateway, auditor):
    blocked = chat("Pay with 4111 1111 1111 1111")
    assert gateway.client().post(CHAT, json=blocked, headers={"X-Coatcheck-Dry-Run": "1"}).is_error
    assert auditor.get("/v1/audit?type=refusal").json() == []


def test_a_flood_of_unknown_keys_is_counted_in_few_records(gateway):
    stranger = gateway.client(None)
    for number in range(200):
        stranger.post(CHAT, json=chat(), headers={"x-api-key": f"cck_{number}"})
    gateway.close()

    records = list_records(gateway.services.store, RecordFilter(type="refusal"), 100)
    assert sum(record.count for record in records) == 200
    assert len(records) <= 3
    assert {record.actor for record in records} == {"unknown"}


def test_an_export_predates_a_later_checkpoint_and_a_cut_one_fails(gateway, run, tmp_path):
    export, kept = tmp_path / "log.jsonl", tmp_path / "checkpoints"
    tool(gateway, "Bot").post(CHAT, json=chat())
    today = datetime.now(UTC).date()
    for period in ((), ("--since", today, "--until", today)):
        export.write_text(run("audit", "export", *period).stdout)
        kept.write_text(run("audit", "checkpoint").stdout)
        said = run("audit", "verify", export, "--checkpoint", kept).stdout
        assert "whole up to its own end, and predates 1 checkpoint" in said
    assert f"from {today} to {today}" in said

    *records, seal = export.read_text().splitlines(keepends=True)
    for cut in (records, [*records[:-1], seal]):
        export.write_text("".join(cut))
        run("audit", "verify", export, "--checkpoint", kept, exits=1)

    # The operator holds the key, and can sign an export of a log that was cut.
    with gateway.services.store.writing() as tx:
        for table in (audit_records, audit_checkpoints):
            tx.db.execute(table.delete().where(table.c.sequence > 2))
    export.write_text(run("audit", "export").stdout)
    assert "tail was cut" in run("audit", "verify", export, "--checkpoint", kept, exits=1).stderr


def test_a_report_follows_its_filters_and_an_export_only_the_dates(gateway, auditor):
    for label in ("Billing bot", "Help desk"):
        tool(gateway, label).post(CHAT, json=chat())

    report = auditor.get("/v1/audit/export?format=html&label=bill").text

    assert ("label “bill”" in report, "Billing bot" in report) == (True, True)
    assert "Help desk" not in report
    assert "only the dates" in auditor.get("/v1/audit/export?label=bill").json()["error"]["message"]


def test_a_scan_is_signed_into_the_log_and_repeated_each_day(gateway, auditor, run, monkeypatch):
    def scans():
        return [record["detail"] for record in auditor.get("/v1/audit?type=scan").json()]

    bot = tool(gateway, "Bot")
    bot.post(CHAT, json=chat("the bluefinch plan"))
    with monkeypatch.context() as a_day_later:
        a_day_later.setattr(retention, "_BETWEEN_SCANS", timedelta(0))
        keep_house(gateway.services)
    keep_house(gateway.services)
    assert scans() == ["1 request scanned: nothing got through."]

    gateway.client("admin").post("/v1/terms", json={"rule": "always_mask", "text": "bluefinch"})
    run("audit", "scan")
    assert scans()[0] == "1 request scanned: in 1, something got through (1 term)."

    bot.post(CHAT, json=chat())
    monkeypatch.setattr(retention, "_BETWEEN_SCANS", timedelta(0))
    keep_house(gateway.services)
    assert scans()[0].startswith("1 request scanned, from record")
    assert auditor.get("/v1/audit/verification").json()["verified"]["checkpoints"] >= 3


def test_a_budget_holds_across_workers_and_can_be_raised(gateway, start_gateway, auditor):
    admin, key = gateway.client("admin"), gateway.key("proxy", label="Bot", monthly_tokens=150)
    workers = [each.client(None, **{"x-api-key": key}) for each in (gateway, start_gateway())]

    replies = [worker.post(CHAT, json=chat()) for worker in (*workers, *workers)]

    assert [reply.status_code for reply in replies] == [200, 200, 429, 429]
    assert replies[-1].headers["x-should-retry"] == "false"
    [listed] = (each for each in admin.get("/v1/keys").json() if each["label"] == "Bot")
    assert (listed["tokens_this_month"], bool(listed["last_used_at"])) == (200, True)
    assert len(auditor.get("/v1/audit?type=refusal&outcome=tokens").json()) == 2
    admin.patch(f"/v1/keys/{listed['id']}", json={"monthly_tokens": None})
    assert workers[1].post(CHAT, json=chat()).is_success


def test_a_key_works_through_its_last_day(gateway, auditor, run, monkeypatch):
    today = datetime.now(UTC).date()
    key = run("keys", "create", "--role", "app", "--expires", today, "--label", "Trial").stdout
    app = gateway.client(None, **{"x-api-key": key.strip()})
    assert app.get("/v1/ledger").is_success
    run("keys", "create", "--role", "app", "--expires", "2020-01-01", exits=1)

    tomorrow = time.time() + 86_400
    monkeypatch.setattr("coatcheck.admin.keys.time.time", lambda: tomorrow)

    assert "expired" in app.get("/v1/ledger").json()["error"]["message"]
    [refusal] = auditor.get("/v1/audit?type=refusal").json()
    assert (refusal["label"], refusal["why"]) == ("Trial", "The key had expired")
    run("keys", "change", refusal["actor"], "--without", "expires")
    assert app.get("/v1/ledger").is_success
