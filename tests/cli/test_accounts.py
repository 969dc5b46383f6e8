"""Accounts, gaps and doubts, through the command and the routes."""

import json

from tests.support.inbox import UNTIDY

GAP = {
    "account": "4417",
    "since": "2025-10-02",
    "until": "2025-10-03",
    "amount": "-300.00",
    "currency": "INR",
}
ACCOUNT = {
    "id": "4417",
    "name": "HDFC Bank …4417",
    "kind": "bank",
    "currency": "INR",
    "balance": "8700.00",
    "as_of": "2025-10-03",
}


def test_the_commands(run, tmp_path):
    def as_json(*command):
        return json.loads(run("ledger", *command, "--json").stdout)

    (inbox := tmp_path / "inbox.json").write_text(json.dumps(UNTIDY))
    imported = run("import", inbox).stdout
    assert "8,700.00" in imported
    assert "confirm 1 of 3 entries. `coatcheck ledger check` lists 1 gap and 2 doubts" in imported
    asked = run("ask", "How much did I spend?")
    assert "confirm 33% of the sum" in asked.stdout
    assert "INR 300.00 left HDFC Bank …4417" in " ".join(asked.stderr.split())

    assert as_json("accounts")[0].items() >= ACCOUNT.items()
    assert as_json("check")["gaps"] == [GAP]
    assert "1 wording that could not be read" in run("ledger", "check").stdout
    assert [(m["id"], m["amount"]) for m in as_json("unread")] == [("5", "20"), ("4", "10")]

    run("ledger", "correct", "5", "--direction", "in", "--whole-wording")
    assert as_json("unread") == []
    assert "Household" in run("ledger", "account", "4417", "--name", "Household").stdout
    listed = as_json("list", "--account", "household")
    assert [(e["account"], e["verified"]) for e in listed] == [
        ("4417", v) for v in (False, True, False)
    ]
    assert "no such account" in run("ledger", "account", "1", "--close", exits=1).stderr


def test_the_routes(gateway):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": UNTIDY})
    assert app.get("/v1/ledger/accounts").json()[0].items() >= ACCOUNT.items()
    check = app.get("/v1/ledger/check").json()
    assert (check["gaps"], check["doubts"][0]["count"]) == ([GAP], 2)

    app.patch("/v1/ledger/entries/4", json={"direction": "out", "whole_wording": True})
    summary = app.get("/v1/ledger/summary").json()
    assert (summary["totals"][0]["amount"], summary["gaps"], summary["verified"]) == (
        "1530.00",
        1,
        1,
    )

    closed = app.patch("/v1/ledger/accounts", json={"account": "4417", "closed": True}).json()
    assert (closed[0]["closed"], closed[0]["balance"]) == (True, None)
    assert (
        app.patch("/v1/ledger/accounts", json={"account": "1", "closed": True}).status_code == 404
    )
    assert gateway.client("app", "somebody else").get("/v1/ledger/accounts").json() == []
