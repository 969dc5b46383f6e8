from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.formats.records import read_record
from coatcheck.formats.rows import IncomingMessage, ReadOptions, SkippedRow

MOMENT = datetime(2025, 11, 15, 15, 26, 6, tzinfo=UTC)


@pytest.mark.parametrize(
    "record",
    [
        {"id": "7", "sender": "Bank", "received_at": "2025-11-15T15:26:06Z", "text": "hi"},
        {"id": 7, "from": "Bank", "timestamp": 1763220366, "message": " hi\r\n", "other": [1]},
        {"ID": 7.0, "Address": "Bank", "Date": "15/11/2025", "Time": "20:56:06", "Body": "hi"},
        {"messageId": 7, "sender": "Bank", "Date (UTC)": "2025-11-15 15:26:06", "text": "hi"},
    ],
)
def test_usual_names_for_the_fields_are_understood(record, options):
    assert read_record(record, "here", options) == IncomingMessage(
        "here", "hi", "7", "Bank", MOMENT
    )


def test_a_phones_row_number_is_no_id(options):
    assert read_record({"_id": 7, "body": "hi"}, "here", options).id is None


@pytest.mark.parametrize("label", ["sent", "failed", 3])
def test_a_type_in_the_plain_form_is_an_unknown_key(label, options):
    assert read_record({"text": "hi", "type": label}, "", options) == IncomingMessage("", "hi")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("secret", "not an object"),
        ({"secret": "secret"}, 'no "text"'),
        ({"text": " \x00"}, "no text"),
        ({"text": ["secret"]}, "not a string"),
        ({"text": "secret" * 2_000}, "10,000 characters"),
        ({"text": "secret", "id": True}, "id is neither"),
        ({"text": "secret", "id": "x" * 201}, "id is longer"),
        ({"text": "secret", "sender": "x" * 201}, "sender is longer"),
        ({"text": "secret", "received_at": "secret"}, "date cannot be read"),
        ({"text": "secret", "received_at": "03/04/2025"}, "day-first or month-first"),
        *(({"body": "secret", "type": box}, "draft") for box in (3, 3.0, "3", "3.0", "Draft")),
        ({"body": "secret", "type": "failed"}, "failed to send"),
    ],
)
def test_a_bad_record_is_skipped_with_its_cause_and_is_not_quoted(record, cause, options):
    row = read_record(record, "here", options)
    assert cause in row.reason
    assert "secret" not in row.reason


def test_the_option_settles_an_ambiguous_date():
    row = read_record({"text": "hi", "date": "03/04/2025"}, "", ReadOptions(UTC, "day-first"))
    assert row.received_at.month == 4


def test_text_that_cannot_be_stored_is_mended(options):
    row = read_record({"text": "a\x00b \ud83d", "sender": "\udc00x"}, "", options)
    assert (row.text, row.sender) == ("ab \ufffd", "\ufffdx")


KEYS = st.sampled_from(
    [
        "text",
        "body",
        "id",
        "sender",
        "address",
        "date",
        "time",
        "type",
        "parts",
        "ct",
        "recipient_addresses",
        "contact_name",
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_json_is_skipped_or_can_be_stored(record):
    row = read_record({"body": "hi", **record}, "", ReadOptions(UTC))
    assert isinstance(row, SkippedRow) or b"\x00" not in f"{row.text}{row.id}{row.sender}".encode()
