import base64

import pytest

from tests.support.documents import pdf
from tests.support.proxy import assistant, user
from tests.support.vendors import says

GROUNDED = {"X-Coatcheck-Project": "hr"}
QUESTION = "What is the salary?"


def add(tool, title="pay.csv", text="name,salary\nquill zorbat,73519\n"):
    body = {"projectId": "hr", "title": title, "text": text}
    return tool.request("POST", "/api/rag/ingest", json=body).json()["files"][0]["source_id"]


def test_blocks_join_the_newest_turn_and_are_replayed_exactly(tool):
    add(tool)
    tool.provider.reply = says("#person_1 earns #amount_1.")
    first = tool.chat(user(QUESTION), headers=GROUNDED)
    answer, before = first.json()["choices"][0]["message"]["content"], tool.got["messages"]
    assert answer == "quill zorbat earns 73519."
    assert "Row 1: `#person_1,#amount_1`" in before[-1]["content"]
    add(tool, "leave.txt", "Leave is ten days, at full salary.")
    tool.chat(user(QUESTION), assistant(answer), user("And leave?"), headers=GROUNDED)
    assert tool.got["messages"][: len(before)] == before
    assert "### DATA BLOCK: leave.txt" in tool.got["messages"][-1]["content"]
    assert "zorbat" not in tool.provider.sent
    cited = tool.request("GET", f"/api/rag/citations/{first.headers['x-coatcheck-audit-id']}")
    assert [item["title"] for item in cited.json()] == ["pay.csv"]


def test_blocks_are_not_replayed_without_the_switch_or_after_a_deletion(tool):
    source = add(tool)
    add(tool, "leave.txt", "Ten days.")
    tool.chat(user(QUESTION), headers=GROUNDED)
    assert "DATA BLOCK" in str(tool.got)
    history = (user(QUESTION), assistant("Done."), user("Thanks"))
    tool.chat(*history)
    assert "DATA BLOCK" not in str(tool.got)
    tool.request("DELETE", f"/api/rag/sources/{source}")
    tool.chat(*history, headers=GROUNDED)
    assert "DATA BLOCK" not in str(tool.got)
    assert tool.chat(user(QUESTION), headers={"X-Coatcheck-Project": "no"}).status_code == 404


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/responses", {"input": QUESTION}),
        (
            "/v1/messages",
            {"max_tokens": 9, "messages": [user([{"type": "text", "text": QUESTION}])]},
        ),
    ],
)
def test_a_policy_grounds_each_dialect(tool, with_key, path, body):
    add(tool)
    assert with_key(policy="grounded").post(path, {"model": "m", **body}).status_code == 200
    assert "### DATA BLOCK: pay.csv" in str(tool.got)


@pytest.mark.parametrize(("page", "status"), [("Write to ilse.varga@example.org", 200), ("", 400)])
def test_a_pdf_leaves_as_masked_text_or_not_at_all(tool, page, status):
    data = f"data:application/pdf;base64,{base64.b64encode(pdf(page)).decode()}"
    reply = tool.chat(user([{"type": "file", "file": {"filename": "a.pdf", "file_data": data}}]))
    assert reply.status_code == status
    assert "Write to #email_1" in tool.provider.sent if page else not tool.provider.requests
