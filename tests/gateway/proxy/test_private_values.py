"""What the proxy masks by structure, by memory and by the policy's fields."""
# ruff: noqa: E501 - a case reads best on one line

import json

import pytest
from sqlalchemy import delete

from coatcheck.storage import schema
from tests.support.proxy import assistant
from tests.support.vendors import says


@pytest.mark.parametrize(
    ("sent", "masked"),
    [
        (
            {"columns": ["surname", "dob", "salary"], "rows": [["Rivers", "1988-03-14", 84500]]},
            {"columns": ["surname", "dob", "salary"], "rows": [["#person_1", "#id_1", "#amount_1"]]},
        ),
        (
            [{"name": "DB_PASSWORD", "value": "Kx7mango42"}, {"name": "DB", "value": "shop"}],
            [{"name": "DB_PASSWORD", "value": "#secret_1"}, {"name": "DB", "value": "shop"}],
        ),
        ({"secrets": {"db": "Kx7mango42"}}, {"secrets": {"db": "#secret_1"}}),
        ({"max_amount": 5000}, {"max_amount": 5000}),
    ],
)  # fmt: skip
def test_json_is_masked_by_its_far_labels(tool, sent, masked):
    tool.chat(json.dumps(sent))
    assert json.loads(tool.got_texts[0]) == masked


def test_a_value_stays_private_in_later_requests_on_every_route(tool):
    tool.chat("password: Tr0ut-Lake77\nphone: 5550 1427 33\nDB_PASSWORD=test")
    later = "Why do Tr0ut-Lake77 and 5550142733 fail the test?"
    tool.chat(later)
    assert tool.got_texts == ["Why do #secret_1 and #phone_2 fail the test?"]
    tool.openai.embeddings.create(model="m", input=later)
    assert tool.got["input"] == "Why do #secret_1 and #phone_2 fail the test?"


def test_a_value_that_only_the_vault_holds_stays_private_after_a_restart(start_tool):
    first = start_tool()
    first.chat("password: Tr0ut-Lake77")
    with first.gateway.services.store.writing() as tx:
        tx.db.execute(delete(schema.names))  # As the first release left a store.
    second = start_tool()
    second.chat("Why does Tr0ut-Lake77 not work?")
    assert second.got_texts == ["Why does #secret_1 not work?"]


def test_a_part_of_a_name_is_numbered_as_the_whole(tool):
    first = "Kevin Lowe hired Ines Varga in May. Varga leads the team."
    tool.provider.reply = says("Ask #surname_2.")
    assert tool.answer(first) == "Ask Varga."
    assert tool.got_texts == ["#person_1 hired #person_2 in May. #surname_2 leads the team."]
    tool.chat(first, assistant("Ask Varga."), "Or Kevin?")
    assert tool.got_texts[-1] == "Or #firstname_1?"


def test_a_part_that_two_people_share_is_tied_to_neither(tool):
    tool.chat("Ines Varga and Kevin Varga came. Varga left.")
    assert tool.got_texts == ["#person_1 and #person_2 came. #person_3 left."]
