import json
import tempfile
from pathlib import Path

import pytest

from coatcheck.admin.erasure import forget
from coatcheck.admin.export import export_owner
from coatcheck.formats.documents.model import Details
from coatcheck.ingest.documents import ingest_text, refresh_documents
from coatcheck.retrieval.documents.routing import load_routing
from coatcheck.retrieval.matches import search
from tests.support.documents import pdf
from tests.support.provider import Raw

ROUTING = Path(__file__).parents[3] / "config" / "routing.yaml"
REFUNDS = "Refunds are paid within ten days. Write to ilse.varga@example.org for a refund."


def ingest(client, title="Refunds", text=REFUNDS, **more):
    body = {"projectId": "p", "title": title, "text": text, **more}
    return client.post("/api/rag/ingest", json=body).raise_for_status().json()["files"][0]


def find(client, q="refund", **more):
    reply = client.get("/api/rag/search", params={"q": q, "projectId": "p", **more})
    return reply.raise_for_status().json()["matches"]


@pytest.mark.parametrize(
    ("question", "doc_type", "audience"),
    [
        ("What is the Chinese Government Scholarship?", "csca", None),
        ("How are commissions paid?", "b2b_partner", "partner"),
        ("Who is Dr. Maruf?", "people_contact", None),
        ("Are there hidden fees?", "service_policy", None),
        ("Can I study medicine?", "b2c_study", "student"),
    ],
)
def test_the_example_rules_route_questions(question, doc_type, audience):
    route = load_routing(ROUTING).for_question(question)
    assert (route.doc_type, route.audience) == (doc_type, audience)


def test_filters_routing_and_owners_apply_before_the_search(start_gateway):
    gateway = start_gateway(routing=ROUTING)
    client = gateway.client()
    assert ingest(client, "refund_policy.md")["doc_type"] == "service_policy"
    ingest(client, "faq.md", "Students get no refund of tuition.")
    ingest(client, "agents", "Agents get a refund.", doc_type="b2c_study", audience="agent")
    assert [m["source"] for m in find(client)] == ["refund_policy.md"]
    assert [m["source"] for m in find(client, "tuition for agents")] == ["faq.md"]
    assert [m["source"] for m in find(client, doc_type="b2c_study", audience="agent")] == ["agents"]
    assert find(client, projectId="other") == find(gateway.client(owner="stranger")) == []


def test_duplicates_versions_priority_and_deletion(gateway):
    client = gateway.client()
    first = ingest(client, "a.md", f"# One\n\n{REFUNDS}\n\n# Two\n\nOld walrus rule.", version="1")
    copy = ingest(client, "b.md", f"# One\n\n{REFUNDS}", version="1", priority=1)
    assert (copy["outcome"], copy["new_chunks"]) == ("duplicate", 0)
    assert [m["source"] for m in find(client) if m["section"] == "One"] == ["b.md"]
    second = ingest(client, "a.md", f"# One\n\n{REFUNDS}\n\n# Two\n\nNew rule.", version="2")
    assert second["retired"] == [first["source_id"]]
    assert not any("walrus" in m["text"] for m in find(client, "walrus"))
    assert [m["source"] for m in find(client)][:2] == ["b.md", "a.md"]
    path = f"/api/rag/sources/{copy['source_id']}"
    assert gateway.client(owner="stranger").delete(path).status_code == 404
    assert client.delete(path).status_code == 204
    assert (find(client)[0]["source"], find(client)[0]["version"]) == ("a.md", "2")
    listed = client.get("/api/rag/sources", params={"all": True}).json()
    assert [source["status"] for source in listed] == ["retired", "active"]


def test_an_upload_stays_in_memory_and_names_what_it_refuses(gateway, monkeypatch):
    monkeypatch.delattr(tempfile.SpooledTemporaryFile, "write")
    client = gateway.client()
    files = [("file", ("a.pdf", pdf(REFUNDS))), ("file", ("scan.pdf", pdf("")))]
    metadata = {"doc_type": "policy", "audience": "staff", "version": "1.0", "author": "Legal"}
    form = {"projectId": "p", "metadata": json.dumps(metadata), "priority": "2"}
    report = client.post("/api/rag/upload", files=files, data=form).json()
    assert (report["added"], report["problems"][0]["source"]) == (1, "scan.pdf")
    [match] = find(client, doc_type="policy", audience="staff")
    assert (match["version"], match["page"], match["priority"]) == ("1.0", "1", 2)
    assert client.post("/api/rag/upload", files=files, data={"path": "a"}).status_code == 400


def test_an_answer_keeps_to_its_budget_and_records_its_chunks(gateway, provider, count_tokens):
    client = gateway.client()
    text = "\n\n".join(f"Refund rule {n}. " + "A refund takes some days. " * 20 for n in range(9))
    source = ingest(client, text=text, source_url="https://example.org/r", version="2026")
    answer = client.post(
        "/v1/ask", json={"question": "How long is a refund?", "project": "p"}
    ).json()
    assert len(answer["sources"]) == 3
    assert count_tokens(answer["prompt"]) <= 1200
    path = f"/api/rag/citations/{answer['audit_id']}"
    items = client.get(path).json()
    assert [item["id"] for item in items] == [each["id"] for each in answer["sources"]]
    assert (items[0]["title"], items[0]["URL"]) == ("Refunds", "https://example.org/r")
    assert gateway.client(owner="stranger").get(path).status_code == 404
    client.delete(f"/api/rag/sources/{source['source_id']}")
    assert "Refunds" not in client.get(path).text
    client.post("/v1/ask", json={"question": "More?", "conversation_id": answer["conversation_id"]})
    assert "DATA BLOCK" not in provider.requests[-1].raw.decode()


def test_a_row_past_the_cap_is_retrieved_under_a_changed_policy(start_gateway, tmp_path):
    rows = "".join(f"Bolt {n},steel\n" for n in range(1, 140))
    ingest(
        start_gateway().client(), "parts.csv", f"item,note\n{rows}Walrus,bluefinch\n", embed=False
    )
    (tmp_path / "policy.yaml").write_text("always_mask: [bluefinch]")
    client = start_gateway(policy=tmp_path / "policy.yaml").client()
    prompt = client.post("/v1/ask", json={"question": "walrus?", "dry_run": True}).json()["prompt"]
    assert "Row 140: `Walrus,#term_1`" in prompt


def test_keywords_serve_until_vectors_are_filled_in(open_services):
    class Broken:
        name = "broken"

        def embed(self, texts):
            raise RuntimeError(texts)

    services = open_services()
    services.finder.embedder, caller = Broken(), services.caller("me", "test")
    assert ingest_text(services.intake(), caller, "a", REFUNDS, Details(), embed=True).warnings
    assert search(services.finder, caller, "refund").matches
    mended = open_services()
    assert not search(mended.finder, caller, "money back").matches
    refresh_documents(mended.intake(), caller, lambda *_: None)
    assert search(mended.finder, caller, "money back").matches


def test_the_web_is_searched_only_for_the_latest_that_nothing_answers(start_gateway, provider):
    page = {"url": "https://example.org/visa", "title": "Visa", "content": "Visas take a week."}
    found = Raw([json.dumps({"results": [page]}).encode()], headers={})
    provider.reply = lambda request: found if request.path == "/search" else "Done."
    latest = "What is the latest visa rule for Orenzo Takeda?"
    start_gateway(tavily_base_url=provider.url).client().post("/v1/ask", json={"question": latest})
    gateway = start_gateway(tavily_base_url=provider.url, web_search=True)
    client = gateway.client()
    ingest(client)
    for question in ("What is the visa rule?", "What is the latest on refunds paid?", latest):
        answer = client.post("/v1/ask", json={"question": question}).json()
    assert [request.path == "/search" for request in provider.requests] == [0, 0, 0, 1, 0]
    assert "Takeda" not in provider.sent
    assert answer["sources"][0]["source_url"] == page["url"]
    assert '"route":"web_search"' in gateway.client("auditor").get("/v1/audit").text


def test_documents_are_exported_and_forgotten_with_their_owner(services, caller):
    ingest_text(services.intake(), caller, "a", REFUNDS, Details(), embed=True)
    ingest_text(
        services.intake(), caller, "b", "Orenzo Takeda approves a refund.", Details(), embed=True
    )
    forget(services.ledgers, caller, "value", "Orenzo Takeda")
    exported = "".join(export_owner(services.ledgers, caller))
    assert REFUNDS in exported
    assert "Takeda" not in exported
    forget(services.ledgers, caller, "owner", caller.owner.name)
    assert not search(services.finder, services.caller("me", "test"), "refund").matches
