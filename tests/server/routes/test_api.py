import csv
import io
import re

from tests.support.inbox import PAYMENTS, leaked

OPEN_ROUTES = {"/healthz", "/readyz"}


def code(response):
    return response.status_code, response.json()["error"]["code"]


def roles_for(path):
    if path.startswith("/v1/audit"):
        return {"auditor", "admin"}
    return (
        {"admin"}
        if path.startswith(("/v1/keys", "/v1/terms", "/metrics"))
        else {"app", "service", "admin"}
    )


def test_every_route_admits_its_roles_and_no_others(gateway):
    nobody = gateway.client(None)
    paths = nobody.get("/schema/openapi.json").json()["paths"]
    owner = {"X-Coatcheck-Owner": "me"}
    clients = {
        role: gateway.client(role, **owner) for role in ("app", "service", "auditor", "admin")
    }
    assert len(paths) > 15

    for path in paths.keys() - OPEN_ROUTES:
        for method in paths[path]:
            url = re.sub(r"\{.*?\}", "x", path)
            assert nobody.request(method, url).status_code == 401, path
            statuses = {role: c.request(method, url).status_code for role, c in clients.items()}
            assert {role for role, status in statuses.items() if status != 403} == roles_for(
                path
            ), path
            assert 500 not in statuses.values(), path
    assert [nobody.get(path).json() for path in OPEN_ROUTES] == [{"status": "ok"}] * 2


def test_the_schema_is_typed_and_no_page_loads_from_a_cdn(gateway):
    nobody = gateway.client(None)
    schema = nobody.get("/schema/openapi.json").json()
    ask = schema["paths"]["/v1/ask"]["post"]

    assert "`delta`" in ask["description"]
    assert ask["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith(
        "Answer"
    )
    assert "502" in ask["responses"]
    assert "<script" not in nobody.get("/schema/swagger").text + nobody.get("/schema").text


def test_an_app_key_acts_for_its_owner_and_a_service_key_names_one(gateway):
    gateway.client("app", "zoë").post("/v1/mask", json={"text": "Rs 500"})
    body = {"text": "#amount_1"}

    def unmask(role, owner=None, key_owner=None):
        headers = {"X-Coatcheck-Owner": owner.encode()} if owner else {}
        return gateway.client(role, key_owner).post("/v1/unmask", json=body, headers=headers)

    assert unmask("service", "zoë").json() == {"text": "500", "warnings": []}
    assert unmask("service", "orenzo").json()["text"] == "#amount_1"
    assert code(unmask("service")) == (400, "invalid_input")
    assert code(unmask("app", "zoë", key_owner="orenzo")) == (403, "forbidden")


def test_a_session_has_placeholders_of_its_own(gateway):
    app, in_session = gateway.client(), gateway.client(**{"X-Coatcheck-Session": "s1"})
    app.post("/v1/mask", json={"text": "Rs 500"})

    assert in_session.post("/v1/mask", json={"text": "🧾 Rs 77"}).json() == {
        "text": "🧾 Rs #amount_1",
        "spans": [{"start": 5, "end": 7, "kind": "amount", "placeholder": "#amount_1"}],
    }


def test_an_admin_creates_lists_and_revokes_keys(gateway):
    admin = gateway.client("admin")
    created = admin.post("/v1/keys", json={"role": "app", "owner": "ilse", "label": "phone"}).json()
    phone = gateway.client(None, **{"x-api-key": created["key"]})

    assert created["details"] in admin.get("/v1/keys").json()
    assert phone.get("/v1/ledger").status_code == 200
    assert all(key["last_used_at"] for key in admin.get("/v1/keys").json())
    assert created["key"] not in admin.get("/v1/keys").text
    assert admin.delete(f"/v1/keys/{created['details']['id']}").status_code == 204
    assert code(phone.get("/v1/ledger")) == (401, "unauthorized")


def test_host_and_origin_are_checked(start_gateway):
    gateway = start_gateway(allowed_hosts="gateway.example")
    get = gateway.client().get

    assert code(get("/v1/ledger", headers={"Host": "rebound.example"})) == (400, "host_not_allowed")
    assert code(get("/v1/ledger", headers={"Origin": "https://x.example"})) == (
        403,
        "origin_not_allowed",
    )
    assert code(get("/v1/ledger", headers={"Origin": "null"})) == (403, "origin_not_allowed")
    assert get("/v1/ledger", headers={"Origin": gateway.url}).status_code == 200
    assert get("/v1/ledger", headers={"Host": "Gateway.example:443"}).status_code == 200


def test_each_posted_message_has_its_own_result(gateway):
    app = gateway.client()
    batch = [*PAYMENTS, PAYMENTS[0], {"id": "taxi", "text": "Other"}, {"text": 5.5}, "Nuala"]

    report = app.post("/v1/sms", json={"messages": batch}).json()

    statuses = [result["status"] for result in report["results"]]
    assert statuses == ["added", "added", "duplicate", "conflict", "invalid", "invalid"]
    assert (report["added"], report["duplicates"], report["skipped"]) == (2, 1, 3)
    assert leaked(str(report)) == []
    assert app.post("/v1/sms", json={"messages": batch}).json()["added"] == 0


def test_a_message_with_slashes_in_its_id_can_be_deleted(gateway):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": [PAYMENTS[0] | {"id": "content://sms/7"}]})

    assert code(gateway.client("app", "orenzo").delete("/v1/sms/content%3A%2F%2Fsms%2F7")) == (
        404,
        "not_found",
    )
    assert app.delete("/v1/sms/content%3A%2F%2Fsms%2F7").status_code == 204
    assert app.get("/v1/ledger").json()["entries"] == []


def test_bad_requests_get_a_clear_error_that_quotes_nothing(gateway, subtests):
    app = gateway.client()
    cases = [
        ("/v1/mask", b'{"text": "Nuala', 400, "not valid JSON"),
        ("/v1/mask", b'{"text": "Nuala \xff"}', 400, "UTF-8"),
        ("/v1/mask", b'{"text": ["Nuala"]}', 400, "`text` is wrong: Expected `str`"),
        ("/v1/mask", b'{"text": "", "profile": "Nuala"}', 400, "`profile` is wrong"),
        ("/v1/mask", b"{}", 400, "missing required field `text`"),
        ("/v1/mask", b"", 400, ""),
        ("/v1/ask", b'{"question": "Hi", "Nuala": true}', 400, "does not take"),
        ("/v1/ask", b'{"question": " "}', 400, "empty"),
        ("/v1/ask", b'{"question": "%s"}' % (b"Nuala " * 1000), 413, "4,000 characters"),
        ("/v1/search", b'{"query": "a", "since": "0001-01-01", "limit": 0}', 400, "limit"),
        ("/v1/sms", b'{"messages": [%s1]}' % (b"1," * 1000), 413, "at most 1,000"),
        ("/v1/sms", b'{"messages": %s' % (b"[" * 100_000), 400, "nested"),
        ("/v1/Nuala", b"{}", 404, "no such route"),
    ]
    for path, body, status, says in cases:
        with subtests.test(says):
            response = app.post(path, content=body)
            assert response.status_code == status
            assert says in response.json()["error"]["message"]
            assert leaked(response.text) == []


def test_a_huge_body_is_refused(gateway):
    assert code(gateway.client().post("/v1/mask", content=b" " * (17 << 20))) == (413, "too_large")


def test_the_ledger_is_paged_summed_corrected_and_exported(gateway):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})

    page = app.get("/v1/ledger", params={"limit": 1, "offset": 1}).json()
    assert ([entry["id"] for entry in page["entries"]], page["total"]) == (["dinner"], 2)
    assert app.get("/v1/ledger/summary").json()["totals"][0]["amount"] == "1750.50"
    assert code(app.get("/v1/ledger", params={"party": "Nuala Fern"})) == (400, "invalid_input")
    assert leaked(app.get("/v1/ledger", params={"party": "Nuala Fern"}).text) == []

    change = {"party": '=HYPERLINK("x");+cmd', "amount": "7.5", "date": "2025-01-02"}
    assert app.patch("/v1/ledger/entries/taxi", json=change).json()["entry"]["amount"] == "7.5"
    _, taxi = csv.DictReader(io.StringIO(app.get("/v1/ledger/export").text))
    assert (taxi["date"], taxi["party"]) == ("2025-01-02", "'=HYPERLINK(\"x\");'+cmd")
    assert taxi["reference"] == "'530177204412"

    app.delete("/v1/ledger/corrections/taxi")
    app.post("/v1/ledger/merges", json={"party": "orenzo takeda", "into": "Nuala Fennard"})
    app.post("/v1/ledger/category-rules", json={"words": "fennard", "category": "rent"})
    lines = app.get("/v1/ledger/summary", params={"by": "party", "category": "rent"}).json()[
        "lines"
    ]
    assert lines == [
        {"name": "Nuala Fennard", "currency": "INR", "amount": "1750.50", "entries": 2}
    ]
