import pytest

from coatcheck.admin import terms
from coatcheck.errors import InvalidInput, NotFound
from coatcheck.masking.scanner import TermRule
from tests.support.inbox import PAYMENTS, QUESTION

PLAN = {"text": "the blue heron plan", "profile": "balanced"}


def policy_file(tmp_path, text):
    (tmp_path / "policy.yaml").write_text(text)
    return tmp_path / "policy.yaml"


def test_a_term_is_noticed_by_another_process_and_by_the_command(start_gateway, run):
    admin, elsewhere = start_gateway().client("admin"), start_gateway().client()

    def masked():
        by_command = run("mask", "--profile", "balanced", stdin=PLAN["text"]).stdout
        return {elsewhere.post("/v1/mask", json=PLAN).json()["text"], by_command}

    assert masked() == {PLAN["text"]}
    term = admin.post("/v1/terms", json={"rule": "always_mask", "text": " Blue  Heron"}).json()
    assert masked() == {"the #term_1 plan"}
    assert admin.get("/v1/terms").json() == [term]
    assert admin.delete(f"/v1/terms/{term['id']}").status_code == 204
    assert masked() == {PLAN["text"]}


def test_a_change_is_chained_without_the_term_and_requests_carry_its_version(gateway, provider):
    admin = gateway.client("admin")
    admin.post("/v1/sms", json={"messages": PAYMENTS})
    question = {"question": QUESTION, "conversation_id": "c"}
    admin.post("/v1/ask", json=question)

    admin.post("/v1/terms", json={"rule": "always_mask", "text": "dinner"})
    asked = admin.post("/v1/ask", json=question).json()

    [change] = admin.get("/v1/audit", params={"type": "term"}).json()
    shown = admin.get(f"/v1/audit/{change['id']}")
    header = shown.json()[0]["header"]
    request = admin.get(f"/v1/audit/{asked['audit_id']}").json()[0]["header"]
    assert ["dinner" in sent.raw.decode() for sent in provider.requests] == [True, False]
    assert "dinner" not in shown.text
    assert request["policy"] == header["policy"] != header["replaces"] == "default"
    assert header["actor"].startswith("key_")
    assert admin.get("/v1/audit/verification").json()["error"] is None


def test_a_term_rests_sealed_and_one_from_before_the_start_can_be_removed(services, open_services):
    term = terms.add_term(services.scanner(), TermRule.NEVER, "Zomato", "test")
    with services.store.reading() as tx:
        assert "Zomato" not in str(tx.db.exec_driver_sql("SELECT * FROM policy_amendments").all())
    restarted = open_services()
    assert restarted.scanner().policy.never_mask == ("Zomato",)

    terms.remove_term(services.scanner(), term.id, "test")

    assert restarted.scanner().policy == services.scanner().policy
    with pytest.raises(NotFound):
        terms.remove_term(services.scanner(), term.id, "test")


def test_a_term_cannot_contradict_the_policy(open_services, tmp_path):
    services = open_services(
        policy=policy_file(tmp_path, "{always_mask: [heron], never_mask: [x1]}")
    )
    refused = [("never_mask", "HERON"), ("never_mask", "blue heron"), ("always_mask", "X1")]

    for rule, text in [*refused, ("always_mask", "?!"), ("always_mask", "a" * 201)]:
        with pytest.raises(InvalidInput):
            terms.add_term(services.scanner(), TermRule(rule), text, "test")

    assert terms.list_terms(services.store) == []


def test_masking_wins_when_the_file_later_disagrees(services, open_services, tmp_path):
    terms.add_term(services.scanner(), TermRule.NEVER, "blue heron", "test")
    terms.add_term(services.scanner(), TermRule.ALWAYS, "kestrel", "test")

    written = policy_file(tmp_path, "{always_mask: [heron], never_mask: [kestrel]}")
    policy = open_services(policy=written).scanner().policy

    assert (policy.always_mask, policy.never_mask) == (("heron", "kestrel"), ())


def test_a_new_term_is_masked_in_a_document_that_was_imported_before(gateway):
    admin = gateway.client("admin")
    note = "# Plans\n\nThe blue heron plan moves the office to the coast."
    admin.post("/v1/import", content=note, headers={"X-Coatcheck-Filename": "plans.md"})
    question = {"question": "Which plan moves the office to the coast?", "dry_run": True}
    assert "blue heron" in admin.post("/v1/ask", json=question).json()["prompt"]

    admin.post("/v1/terms", json={"rule": "always_mask", "text": "blue heron"})

    assert "heron" not in admin.post("/v1/ask", json=question).json()["prompt"]


def test_terms_join_a_named_policy_too(open_services, tmp_path):
    services = open_services(policies={"hr": policy_file(tmp_path, "always_mask: [heron]")})

    terms.add_term(services.scanner(), TermRule.ALWAYS, "kestrel", "test")

    assert services.scanner("hr").policy.always_mask == ("heron", "kestrel")
    assert services.scanner().policy.always_mask == ("kestrel",)


def test_explaining_names_each_rule_and_stores_nothing(gateway):
    app = gateway.client()

    explained = app.post("/v1/mask", json={"text": PAYMENTS[0]["text"], "explain": True}).json()

    assert len(explained["spans"]) == 3
    assert all(span["rule"] for span in explained["spans"])
    assert app.post("/v1/unmask", json={"text": "#amount_1"}).json()["text"] == "#amount_1"
    assert app.post("/v1/mask", json={"text": "Rs 9"}).json()["text"] == "Rs #amount_1"
