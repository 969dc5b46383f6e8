import pytest

from coatcheck.ingest.imports import post_messages
from coatcheck.retrieval.matches import search

TEA = {
    "text": "Paid Rs 20 to Chai Point",
    "sender": "+91 98000 12345",
    "received_at": "2025-03-01T10:00",
}


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ({}, {}, "duplicate"),
        ({}, {"sender": "9800012345", "received_at": "2025-03-01T04:30:00Z"}, "duplicate"),
        ({}, {"id": "a"}, "duplicate"),
        ({"id": "a"}, {}, "duplicate"),
        ({"id": "a"}, {"id": "a"}, "duplicate"),
        ({}, {"received_at": "2025-03-01T16:00"}, "added"),
        ({"id": "a"}, {"id": "b"}, "added"),
        ({"id": "a"}, {"id": "a", "text": "Paid Rs 99 to Chai Point"}, "conflict"),
        ({"id": "a"}, {"id": "a", "received_at": "2025-04-01T10:00"}, "conflict"),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_what_counts_as_the_same_message(services, caller, first, second, status, together):
    pair = [TEA | first, TEA | second]
    if not together:
        post_messages(services.intake(), caller, [pair.pop(0)])

    assert post_messages(services.intake(), caller, pair).results[-1].status == status
    stored = [match.text for match in search(services.finder, caller, "chai").matches]
    assert stored == [TEA["text"]] * (2 if status == "added" else 1)


def test_owners_may_use_the_same_id(services, caller):
    post_messages(services.intake(), caller, [{"id": "a", "text": "Mine"}])
    assert (
        post_messages(
            services.intake(), services.caller("oren", "test"), [{"id": "a", "text": "His"}]
        ).added
        == 1
    )
