import json

import pytest
from lxml import html

from coatcheck.admin.demo import sample_inbox
from coatcheck.admin.retention import scan_log
from coatcheck.audit.proof import verify_log
from tests.support.inbox import leaked


@pytest.fixture
def auditor(gateway):
    return gateway.client("auditor")


def records(auditor, **params):
    return auditor.get("/v1/audit", params=params).json()


def test_records_are_searched_filtered_and_flagged(asked, auditor):
    second, first = (record["id"] for record in records(auditor))
    auditor.post(f"/v1/audit/{first}/flags", json={"note": "Why <b>this</b>?"})

    def ids(**params):
        return [record["id"] for record in records(auditor, **params)]

    assert ids(text="AND IN ALL") == [second]
    assert ids(flagged=True) == ids(kind="amount") == ids(text="why <b>") == [first]
    assert ids(owner="me", outcome="ok", route="ask", since="2020-01-01") == [
        second,
        first,
    ]
    assert ids(owner="orenzo") == ids(kind="email") == ids(until="2020-01-01") == []
    assert ids(before=records(auditor)[0]["sequence"]) == [first]
    assert auditor.get(f"/v1/audit/{first}").json()[-1]["body"] == "Why <b>this</b>?"
    assert auditor.get("/v1/audit/statistics").json()["kinds"]["amount"] >= 2


def test_what_else_is_done_is_chained_with_its_actor_and_no_private_text(
    asked, gateway, run, tmp_path
):
    admin = gateway.client("admin")
    key = admin.post("/v1/keys", json={"role": "app", "owner": "Nuala", "label": "Fennard"}).json()
    admin.delete(f"/v1/keys/{key['details']['id']}")
    asked.post("/v1/unmask", json={"text": "#receiver_1"})
    asked.get("/v1/ledger/export")
    asked.post("/v1/ask", json={"question": "Nuala " * 1000})
    (tmp_path / "policy.yaml").write_text("always_mask: [Takeda]")
    run("--policy", tmp_path / "policy.yaml", "keys", "list")

    events = records(admin, type="all")[:6]

    assert [e["type"] for e in events] == ["policy", "refusal", "export", "unmask", "key", "key"]
    assert events[1]["outcome"] == "too_large"
    assert events[3]["actor"] != events[4]["actor"] == events[5]["actor"]
    assert leaked(admin.get("/v1/audit/export").text) == []


def test_the_report_is_one_file_in_which_text_stays_text(gateway, provider, auditor):
    provider.reply = "<script>alert(1)</script><img src=x>"
    gateway.client().post("/v1/ask", json={"question": "Was it Rs 5?"})

    page = html.fromstring(auditor.get("/v1/audit/export", params={"format": "html"}).text)

    assert provider.reply in page.text_content()
    assert "The log verifies" in page.text_content()
    assert page.xpath("//script | //*[@src] | //*[@href]") == []
    assert len(page.xpath("//svg/rect")) == 3


def test_a_scan_finds_what_got_through_and_redaction_erases_it(
    asked, gateway, provider, run, tmp_path
):
    asked.post("/v1/ask", json={"question": "Was that for the lighthouse?", "conversation_id": "d"})
    asked.post("/v1/ask", json={"question": "Are you sure?", "conversation_id": "d"})
    assert json.loads(run("audit", "scan", "--json").stdout) == []
    (tmp_path / "policy.yaml").write_text("always_mask: [lighthouse]")
    stricter = ("--policy", tmp_path / "policy.yaml", "audit")

    leaks = json.loads(run(*stricter, "scan", "--json").stdout)
    assert [leak["kinds"] for leak in leaks] == [{"term": 1}] * 2
    run(*stricter, "redact", leaks[0]["id"])

    export = run("audit", "export").stdout
    assert "lighthouse" not in export
    assert json.loads(run(*stricter, "scan", "--json").stdout) == []
    assert all(kept in export for kept in ("Are you sure?", "And in all?", "PLACEHOLDERS"))
    assert verify_log(gateway.services.store).erased_segments == 1
    asked.post("/v1/ask", json={"question": "Well?", "conversation_id": "d"})
    assert b"lighthouse" not in provider.requests[-1].raw


def test_a_scan_raises_no_alarm_over_well_masked_prompts(gateway):
    app = gateway.client()
    app.post(
        "/v1/sms",
        json={"messages": sample_inbox(gateway.services.caller("me", "test").owner.today())},
    )
    for question in (
        "What did I pay swiggy?",
        "Any refunds?",
        "What came in last month?",
        "Declined?",
    ):
        assert app.post("/v1/ask", json={"question": question}).json()["sources"]

    assert scan_log(gateway.services.scanner(), "test") == []


def test_pruning_erases_old_bodies_and_the_rest_still_verifies(asked, auditor, run, tmp_path):
    assert run("audit", "prune", "--days", 1).stdout.startswith("Erased 0 parts")
    run("audit", "prune", "--days", 0)
    asked.post("/v1/ask", json={"question": "A new question?"})

    newest, *older = (
        auditor.get(f"/v1/audit/{r['id']}").json()[0]["body"] for r in records(auditor)
    )
    assert json.loads(newest)["messages"]
    assert {body.replace("[erased]", "") for body in older} == {""}
    (tmp_path / "log").write_text(run("audit", "export").stdout)
    assert "Erased, each by a record" in run("audit", "verify").stdout
    assert "Erased, each by a record" in run("audit", "verify", tmp_path / "log").stdout
