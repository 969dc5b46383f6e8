"""What an SMS app needs to keep a copy, and what a forwarder app posts."""

import httpx
import pytest

from coatcheck.admin.recovery import note_any_loss


def debit(number, party="FERN BOOKS"):
    return {
        "id": f"m{number}",
        "sender": "LOTUSB",
        "received_at": f"2025-11-{number:02}T10:00",
        "text": f"Rs {number}00.00 debited from A/c XX9034 to {party}",
    }


def ids(items):
    return [item["id"] for item in items]


@pytest.fixture
def app(gateway):
    client = gateway.client()
    client.post("/v1/sms", json={"messages": [debit(1), debit(2), debit(6, "PAWS CORNER")]})
    return client


def test_messages_come_in_pages_and_then_only_what_has_changed(app):
    first = app.get("/v1/sms?limit=2").json()
    second = app.get("/v1/sms", params={"cursor": first["cursor"]}).json()
    assert (ids(first["messages"]), first["has_more"]) == (["m1", "m2"], True)
    assert (ids(second["messages"]), second["has_more"]) == (["m6"], False)

    app.delete("/v1/sms/m6")
    app.post("/v1/sms", json={"messages": [debit(7)]})
    third = app.get("/v1/sms", params={"cursor": second["cursor"]}).json()

    assert (ids(third["messages"]), third["removed"]) == (["m7"], ["m6"])
    assert app.get("/v1/sms/m1").json()["text"] == debit(1)["text"]
    assert app.get("/v1/sms/m6").status_code == 404
    assert app.get("/v1/sms?cursor=soon").status_code == 400


def test_a_copy_of_the_ledger_follows_corrections_and_deletions(app):
    copy, cursor = {}, None

    def sync():
        nonlocal cursor
        while True:
            page = app.get("/v1/ledger/changes", params={"limit": 2, "cursor": cursor}).json()
            for gone in list(copy) if page["reset"] else page["removed"]:
                copy.pop(gone, None)
            copy.update((entry["id"], entry) for entry in page["entries"])
            cursor = page["cursor"]
            if not page["has_more"]:
                assert copy == {e["id"]: e for e in app.get("/v1/ledger").json()["entries"]}
                return sorted(copy)

    assert sync() == ["m1", "m2", "m6"]
    app.patch("/v1/ledger/entries/m1", json={"amount": "5"})
    app.patch("/v1/ledger/entries/m2", json={"excluded": True})
    assert sync() == ["m1", "m6"]
    app.delete("/v1/ledger/corrections/m2")
    app.delete("/v1/sms/m1")
    app.post("/v1/ledger/merges", json={"party": "paws corner", "into": "Fern Books"})
    assert sync() == ["m2", "m6"]


def test_another_owner_sees_none_of_it(app, gateway):
    other = gateway.client("app", "other")
    assert other.get("/v1/sms").json()["messages"] == []
    assert other.get("/v1/sms/m1").status_code == 404
    assert other.get("/v1/ledger/entries/m1").status_code == 404


def test_a_deleted_message_stays_deleted_until_it_is_asked_back(app):
    app.delete("/v1/sms/m1")
    [result] = app.post("/v1/sms", json={"messages": [debit(1)]}).json()["results"]
    assert result["status"] == "deleted"
    assert ids(app.get("/v1/ledger").json()["entries"]) == ["m6", "m2"]

    again = app.post("/v1/sms", json={"messages": [debit(1)], "restore_deleted": True})
    assert again.json()["added"] == 1


def test_an_entry_has_its_messages_and_an_excluded_one_is_listed(app):
    assert app.get("/v1/ledger/entries/m2").json()["messages"][0]["text"] == debit(2)["text"]
    app.patch("/v1/ledger/entries/m2", json={"excluded": True})
    [listed] = app.get("/v1/ledger/corrections").json()
    assert (listed["id"], listed["excluded"]) == ("m2", True)


def test_a_category_of_ones_own_is_kept_answered_and_dropped(start_gateway):
    app = start_gateway(openai_api_key=None, openai_base_url=None).client()
    app.post("/v1/sms", json={"messages": [debit(1), debit(6, "PAWS CORNER")]})
    rule = {"words": "paws", "category": "pets"}
    assert app.post("/v1/ledger/category-rules", json=rule).is_success

    answer = app.post("/v1/ask", json={"question": "How much did I spend on pets?"}).json()

    assert answer["answer"].startswith("You spent INR 600.00")
    assert app.get("/v1/ledger/category-rules").json() == [rule]
    app.post("/v1/ledger/category-rules", json=rule | {"category": None})
    assert "pets" not in app.get("/v1/ledger/categories").json()


def test_every_filter_works_and_an_unknown_one_is_refused(app):
    def listed(query):
        return ids(app.get(f"/v1/ledger?{query}").json()["entries"])

    assert listed("min=200") == ["m6", "m2"]
    assert listed("over=100&under=600") == ["m2"]
    assert listed("except_party=fern books") == listed("weekday=thursday") == ["m6"]
    for address in ("ledger?catgory=food", "ledger?from=2025-11-01", "ledger/summary?catgory=food"):
        refusal = app.get(f"/v1/{address}")
        assert (refusal.status_code, "`category`" in refusal.text) == (400, True)


TEXT = "Rs 450 paid to FERN BOOKS"
EVENT = {"event": "sms:received", "id": "changes", "deviceId": "d"}


@pytest.mark.parametrize("route", ["/v1/sms/webhook", "/v1/sms"])
@pytest.mark.parametrize(
    ("body", "day"),
    [
        (EVENT | {"payload": {"phoneNumber": "LOTUSB", "message": TEXT}}, None),
        (
            EVENT | {"payload": {"message": TEXT, "receivedAt": "2025-11-03T10:00:00.000+05:30"}},
            "2025-11-03",
        ),
        ({"from": "LOTUSB", "text": TEXT, "sentStamp": 1762144200000, "sim": "1"}, "2025-11-03"),
        ({"from": "LOTUSB", "text": TEXT, "sentStamp": "1762144200000"}, "2025-11-03"),
        ({"from": "LOTUSB", "text": TEXT}, None),
    ],
)
def test_a_forwarded_message_goes_in_once(gateway, caller, route, body, day):
    app = gateway.client()
    reports = [app.post(route, json=body).json() for _ in range(2)]

    assert [(report["added"], report["duplicates"]) for report in reports] == [(1, 0), (0, 1)]
    [entry] = app.get("/v1/ledger").json()["entries"]
    assert (entry["amount"], entry["date"]) == ("450", day or str(caller.owner.today()))


def test_another_event_is_ignored_and_another_shape_is_named(gateway):
    app = gateway.client()
    sent = app.post("/v1/sms/webhook", json={"event": "sms:sent", "payload": {"message": TEXT}})
    assert (sent.status_code, sent.json()["added"]) == (200, 0)
    odd = app.post("/v1/sms/webhook", json={"body": TEXT})
    assert (odd.status_code, "phoneNumber" in odd.text, "FERN" in odd.text) == (400, True, False)


def test_a_forwarders_key_may_come_as_a_password_and_only_adds(gateway):
    with httpx.Client(base_url=gateway.url, auth=("phone", gateway.key("forwarder"))) as phone:
        assert phone.post("/v1/sms/webhook", json={"from": "LOTUSB", "text": TEXT}).is_success
        refused = [
            phone.get("/v1/sms"),
            phone.get("/v1/ledger"),
            phone.delete("/v1/sms/m1"),
            phone.post("/v1/ask", json={"question": "What did I pay?"}),
            phone.post("/v1/sms", json={"messages": [], "restore_deleted": True}),
        ]
    assert {response.status_code for response in refused} == {403}
    assert len(gateway.client().get("/v1/sms").json()["messages"]) == 1


@pytest.mark.parametrize("route", ["/v1/sms", "/v1/ledger/changes"])
def test_a_copy_begins_again_after_a_restore(app, gateway, route):
    cursor, store = app.get(route).json()["cursor"], gateway.services.store
    with store.writing() as tx:
        note_any_loss(tx, store, is_restore=True)
    assert app.get(route, params={"cursor": cursor}).json()["reset"]
