import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.prompts.cleaning import MAX_RECORD_LINES, LoggedMessage, split_log, strip_noise

PREFIX = "[ 2025-11-15 20:56:06,558 ] 58 root - INFO - "
PAYMENT = "Payment of Rs. #amount_1 to #receiver_1 for dinner was successful. Ref ID: #refid_1."
RAW_LOG = f"{PREFIX}\nSMS from Google Pay: {PAYMENT}\n{PREFIX}Distance: 1.277\n"

LAYOUTS = [
    PREFIX,
    "[2025-11-15 20:56:06,558] ",
    "2025-11-15 20:56:06,558 - app.search - DEBUG - ",
    "2025-11-15 20:56:06,558 - WARNING - ",
    "2025-11-15 20:56:06,558 - INFO - retriever - ",
    "2025-11-15 20:56:06,558 INFO app.search: ",
    "2025-11-15 20:56:06,558 app.search   INFO     ",
    "2025-11-15 20:56:06,558 [INFO] app.search: ",
    "2025-11-15 20:56:06,558 [MainThread] INFO ",
    "2025-11-15T20:56:06Z INFO [search.py:58] ",
    "2025-11-15 20:56:06.558 | INFO     | __main__:search:58 - ",
    "[2025-11-15 20:56:06,558] INFO in app: ",
    "[2025-11-15 20:56:06,558] {search.py:58} INFO - ",
    "INFO 2025-11-15 20:56:06,558 ",
    "INFO:root:",
    "58 root - INFO - ",
    "INFO - ",
    "\x1b[32mINFO\x1b[0m - ",
    PREFIX.replace(" ", "\xa0"),
]
REAL_MESSAGES = [
    "Distance: 12.5 km",
    "Trip ended.\nDistance: 12.5\nFare: 240",
    "Ride over. Distance: 1.277 km",
    "[2025-11-15] Rs 500 paid",
    "[2025-11-15 20:56:06] Rs 500 paid",
    "2025-11-15 20:56:06.558 Rs 500 paid",
    "2025-11-15 20:56:06 Rs 500 debited INFO: UPI/77",
    "15/11/2025 10:30:00 SUCCESS Rs 500 paid",
    "SMS from Raj about Rs 500: pay up",
    "SMS from Raj at 10:30 says hello",
    "SMS from Raj on Monday: hello",
    "SMS from 2025-11-15: Rs 500 paid",
    "SMS from Rs500: offer",
    "58",
    "58 rupees paid",
    "1. Pay Rs 500",
    "Type: Debit",
    "Info: UPI/5312/ASHA",
    "INFO: UPI/5312/ASHA",
    "WARNING - Rs 500 is overdue",
    "Reminder: pay Rs 500",
    "Your credit score: 750",
    "Rs 500 paid\n\nBal Rs 900",
    "#amount_1 to #receiver_12",
    "می\u200cخواهم 👩\u200d🔧",
]


def texts(log):
    return [message.text for message in split_log(log.splitlines(keepends=True))]


def test_the_formats_own_example_comes_out_as_it_says():
    assert strip_noise(RAW_LOG) == PAYMENT
    assert list(split_log(RAW_LOG.splitlines())) == [LoggedMessage(2, PAYMENT, "Google Pay")]


@pytest.mark.parametrize("prefix", LAYOUTS)
def test_each_logging_layout_is_removed(prefix):
    log = f"{prefix}58 rupees paid\n{prefix}distance: 0.9\n{prefix}SMS from N26: 4 EUR\nspent"
    assert texts(log) == ["58 rupees paid", "4 EUR\nspent"]
    assert strip_noise(f"{prefix}Rs 500 paid") == "Rs 500 paid"


@pytest.mark.parametrize("message", REAL_MESSAGES)
def test_a_real_message_survives_alone_and_in_a_log(message):
    assert strip_noise(message) == message
    assert texts(f"{PREFIX}\n{message}\n{PREFIX}Distance: 1.2") == [message]
    assert texts(f"{PREFIX}SMS from Bank: {message}") == [message]


@pytest.mark.parametrize(
    "noisy",
    [
        "Rs 500 paid\nDistance: 1.277",
        "Rs 500 paid Distance: 1.277",
        "Rs 500 paid (distance: 1.277, type: transaction)",
        "Rs 500 paid | Type: general | Distance: 0.812",
        "Type: transaction\nRs 500 paid",
        "Message type: reminder | Rs 500 paid",
        "[transaction] SMS from AX-HDFCBK: Rs 500 paid",
        "Result 2: SMS from +91 98000 00001: Rs 500 paid",
        "SMS from State Bank of India:\nRs 500 paid",
        "SMS from #sender_1: Rs 500 paid",
        "\u202eRs 5\u200b00\x00 paid\ufeff\U000e0041",
    ],
)
def test_labels_envelopes_and_invisible_characters_are_removed(noisy):
    assert strip_noise(noisy) == "Rs 500 paid"


def test_every_kind_of_line_break_becomes_a_newline():
    assert strip_noise("a\r\nb\rc\u2028d\x85e") == "a\nb\nc\nd\ne"


def test_a_logs_own_bookkeeping_is_no_message():
    records = [
        "Loading FAISS index from disk",
        "Query: what did I pay?",
        "Retrieved 2 messages",
        "Rank 1:",
        "SMS from Bank: Rs 5 paid",
        "Type: transaction",
        "Result 2 (distance: 0.912): Rs 6 paid",
        "Score: 0.41",
        "--------",
    ]
    assert texts("\n".join(PREFIX + record for record in records)) == ["Rs 5 paid", "Rs 6 paid"]


def test_an_envelope_starts_a_message_even_without_a_prefix():
    lines = [PREFIX, "SMS from A: one", "more", "2. SMS from B:", "two"]
    assert list(split_log(lines)) == [
        LoggedMessage(2, "one\nmore", "A"),
        LoggedMessage(4, "two", "B"),
    ]


def test_without_prefixes_each_line_is_a_message():
    assert list(split_log(["one\n", "\n", "SMS from B: two\r\n", "three"])) == [
        LoggedMessage(1, "one"),
        LoggedMessage(3, "two", "B"),
        LoggedMessage(4, "three"),
    ]


def test_a_record_without_an_end_is_not_held_whole():
    messages = split_log([PREFIX] + ["x"] * (MAX_RECORD_LINES + 1))
    assert [message.text.count("x") for message in messages] == [MAX_RECORD_LINES, 1]


WORDS = "Rs 500 1,250.50 58 2025-11-15 20:56:06 [ ] - : Distance: Info: km paid #amount_1"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1))
def test_amounts_dates_and_placeholders_in_any_order_survive(words):
    assert strip_noise(" ".join(words)) == " ".join(words)
