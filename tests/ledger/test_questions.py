# ruff: noqa: E501 - a question reads best on one line
from datetime import date

import pytest

from coatcheck.ledger.book import Book
from coatcheck.ledger.questions.answers import answer_locally
from coatcheck.ledger.questions.periods import find_periods
from coatcheck.ledger.questions.understanding import understand

TODAY = date(2026, 2, 11)


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("yesterday", "2026-02-10", "2026-02-10"),
        ("this week", "2026-02-09", "2026-02-15"),
        ("last month", "2026-01-01", "2026-01-31"),
        ("last quarter", "2025-10-01", "2025-12-31"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("in the last 7 days", "2026-02-05", "2026-02-11"),
        ("over the past three months", "2025-11-12", "2026-02-11"),
        ("in march", "2025-03-01", "2025-03-31"),
        ("in feb", "2026-02-01", "2026-02-28"),
        ("last february", "2025-02-01", "2025-02-28"),
        ("feb 2024", "2024-02-01", "2024-02-29"),
        ("in january last year", "2025-01-01", "2025-01-31"),
        ("on 5th of may", "2025-05-05", "2025-05-05"),
        ("on nov 3, 2024", "2024-11-03", "2024-11-03"),
        ("in 2025", "2025-01-01", "2025-12-31"),
        ("since june", "2025-06-01", None),
        ("before 2025-06-01", None, "2025-05-31"),
        ("between november and january", "2025-11-01", "2026-01-31"),
        ("from 1 march to 15 april 2024", "2024-03-01", "2024-04-15"),
    ],
)
def test_a_period_is_read(words, since, until):
    (period,) = find_periods(words, TODAY)
    assert (period.start, period.end) == (0, len(words))
    assert [day and str(day) for day in (period.since, period.until)] == [since, until]


@pytest.mark.parametrize(
    "words",
    [
        "pay may",
        "from jan",
        "over 2000",
        "between 1990 and 2000",
        "on 31 february",
        "after 9999-12-31",
    ],
)
def test_a_name_or_an_amount_is_no_period(words):
    assert find_periods(words, TODAY) == []


def understood(year, question):
    with year.services.store.reading() as tx:
        request = understand(question, Book(tx, year.caller.owner), TODAY)
    if request is None:
        return None
    calls = (
        " ".join([function, *(f"{k}={v}" for k, v in sorted(given.items()))])
        for function, given in request.calls
    )
    return " | ".join([*([request.form] if request.form != "plain" else []), *calls])


@pytest.mark.parametrize(
    ("question", "meaning"),
    [
        ("How much did I spend on food last month?", "total category=food direction=out since=2026-01-01 until=2026-01-31"),
        ("how much have I paid Ilse Varga in total", "total direction=out party=ilse varga"),
        ("How much did Ilse Varga send me?", "total direction=in party=ilse varga"),
        ("How much did I get paid?", "total direction=in"),
        ("What's my total spending in USD?", "total currency=USD direction=out"),
        ("How much did I get back in refunds?", "total direction=refund"),
        ("How much did I spend at zomato?", "total direction=out party=zomato"),
        ("How many payments over Rs 1,000 did I make?", "count currency=INR direction=out over=1000"),
        ("How many times did I pay swiggy?", "count direction=out party=swiggy"),
        ("What was my biggest payment?", "largest direction=out"),
        ("When did I last pay Swiggy?", "latest direction=out party=swiggy"),
        ("How much was the last payment from Lantern Labs?", "latest direction=in party=lantern labs"),
        ("What is my balance?", "balance | balance show=amount"),
        ("What's my HDFC balance?", "balance bank=hdfc"),
        ("latest balance of account 4417", "balance account=4417"),
        ("Show my top 5 payments", "list direction=out limit=5 order=largest"),
        ("My spending by category", "breakdown by=category direction=out"),
        ("How much did I make last month?", "total direction=in since=2026-01-01 until=2026-01-31"),
        ("How much did I spend on food except swiggy?", "total category=food direction=out except_party=swiggy"),
        ("How much did I spend on food and fuel?", "add | total category=food direction=out | total category=fuel direction=out"),
        ("How much did I spend on weekends?", "total direction=out weekday=weekend"),
        ("How much did I spend last Tuesday?", "total direction=out since=2026-02-10 until=2026-02-10"),
        ("How much did I spend on my credit card?", "total account_kind=card direction=out"),
        ("How much did I spend on medicines?", "total category=health direction=out"),
        ("How much cash did I withdraw?", "total category=cash direction=out"),
        ("What is my total for last month?", "total direction=out since=2026-01-01 until=2026-01-31"),
        ("Where did my money go last month?", "breakdown by=category direction=out since=2026-01-01 until=2026-01-31"),
        ("How much do I spend a week on average?", "average direction=out per=week"),
        ("What is my average spend per month?", "average direction=out per=month"),
        ("Who did I pay the most?", "breakdown by=party direction=out limit=3 order=largest"),
        ("Did Ilse Varga pay me?", "whether | list direction=in party=ilse varga"),
        ("Who paid me this month?", "list direction=in since=2026-02-01 until=2026-02-28"),
        ("Has my salary come?", "whether | list category=salary direction=in"),
        ("What bills are due?", "bills status=unpaid | bills show=amount status=unpaid"),
        ("What subscriptions do I have?", "recurring kind=subscription | recurring kind=subscription show=amount"),
        ("How much on Swiggy this month vs last month?", "compare | total party=swiggy since=2026-02-01 until=2026-02-28 | total party=swiggy since=2026-01-01 until=2026-01-31"),
        ("Am I spending more than last month?", "compare | total direction=out since=2026-02-01 until=2026-02-28 | total direction=out since=2026-01-01 until=2026-01-31"),
        ("groceries last month", "total category=groceries direction=out since=2026-01-01 until=2026-01-31"),
        ("How much has gone out since the start of January?", "total direction=out since=2026-01-01"),
        ("what refunds have I got back", "list direction=refund"),
        ("How much did I save?", "net | total direction=in | total direction=out"),
    ],
)  # fmt: skip
def test_a_common_question_is_understood(year, question, meaning):
    assert understood(year, question) == meaning


@pytest.mark.parametrize(
    "question",
    [
        "How much did I spend in Goa?",
        "How much did I not spend?",
        "How much did I pay in cash?",
        "How much will I spend next month?",
        "How much did Ilse Varga pay?",
        "How much did Ilse Varga receive?",
        "How much did I spend on my last trip?",
        "What was my balance in October?",
        "How much?",
    ],
)
def test_a_question_that_is_partly_understood_is_not_guessed_at(year, question):
    assert understood(year, question) is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            "How much did I spend at swiggy in October 2025?",
            "You spent INR 450.50.\nLocal answer, from 1 entry: payments made, fees excluded, party S",
        ),
        ("How much did I spend at swigy?", "That cannot be worked out: no such party"),
        ("How much did I spend on fuel?", "No entry matches."),
        ("How much did I spend on coffee?", "That is no category or party of the ledger"),
        (
            "How much did I spend in March 2024?",
            "That cannot be worked out: the records begin on 2025-10-05",
        ),
        ("How much on Swiggy in October 2025 vs November 2025?", "- INR 450.50: "),
    ],
)
def test_a_local_answer_says_what_was_understood(year, question, answer):
    assert answer_locally(question, year.services.store, year.caller.owner).text.startswith(answer)
