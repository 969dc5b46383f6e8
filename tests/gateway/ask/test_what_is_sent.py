"""The right messages and few of them, and a question that stays readable."""

from datetime import timedelta

import pytest


@pytest.fixture
def app(gateway):
    return gateway.client()


def post(app, *dated):
    messages = [
        {"sender": "AX-HDFCBK", "received_at": f"{day}T10:{at % 60:02}", "text": text}
        for at, (day, text) in enumerate(dated)
    ]
    assert app.post("/v1/sms", json={"messages": messages}).json()["added"] == len(dated)


def preview(app, question):
    answer = app.post("/v1/ask", json={"question": question, "dry_run": True}).json()
    return answer["prompt"].split("\n")[1].strip('"'), [s["text"] for s in answer["sources"]]


def debit(amount, party="FERN BOOKS"):
    return f"Rs {amount}.00 debited from A/c XX9034 to {party}"


@pytest.fixture
def last_month(caller):
    return caller.owner.today().replace(day=1) - timedelta(days=10)


def test_a_party_is_masked_although_its_name_is_a_word(app, last_month):
    post(app, (last_month, debit(300, "JOY")))
    assert preview(app, "how much did i pay joy")[0] == "how much did i pay #receiver_1"


def test_a_name_that_has_left_masked_keeps_its_placeholder(app, last_month):
    post(app, (last_month, "Your cheque book was collected by Tavrin Harrow on your behalf."))
    app.patch("/v1/preferences", json={"share_chat": True})
    sent = app.post("/v1/ask", json={"question": "Who collected my cheque book?"}).json()
    assert "collected by #person_1" in sent["prompt"]
    for name in ("harrow", "tavrin"):
        asked, _ = preview(app, f"did {name} collect my cheque book?")
        assert asked.startswith("did #person_1")


def test_a_plain_total_sends_few_messages(app, last_month):
    post(app, *((last_month, debit(100 + n)) for n in range(60)))
    assert len(preview(app, "How much did I spend last month?")[1]) <= 3


def test_one_wording_does_not_crowd_out_another(app, last_month):
    statement = "Your card XX7315 statement is ready. Total due Rs 12,400.00 by 18-Jan-2027."
    reminders = (f"Your electricity bill of Rs {900 + n} is due on 05-Jan-2027" for n in range(40))
    post(app, (last_month, statement), *((last_month, text) for text in reminders))

    _, sources = preview(app, "Tell me about the bills that are due")

    assert statement in sources
    assert len(sources) <= 4


def test_a_weekday_retrieves_that_day(app, caller):
    today = caller.owner.today()
    tuesday = today - timedelta(days=(today.weekday() - 2) % 7 + 1)
    post(app, (tuesday, debit(10)), (tuesday - timedelta(days=7), debit(20)))
    assert preview(app, "What happened last Tuesday?")[1] == [debit(10)]


@pytest.mark.parametrize(
    "question", ["¿Cuánto gasté en comida el mes pasado?", "पिछले महीने मैंने खाने पर कितना खर्च किया?"]
)
def test_a_period_in_another_language_retrieves_that_period(app, caller, last_month, question):
    post(app, (last_month, debit(10)), (caller.owner.today(), debit(20)))
    assert preview(app, question) == (question, [debit(10)])


@pytest.mark.parametrize(
    "question",
    [
        "¿Cuánto pagué de alquiler y luz este año?",
        "Dame el total de mis gastos de gasolina",
        "मेरा सबसे बड़ा भुगतान कौन सा था?",
        "Maine pichle hafte bijli ka bill kitna bhara?",
        "Combien ai-je dépensé le mois dernier ?",
        "Сколько я потратил в прошлом месяце?",
        "How much did I spend around Diwali and on Christmas?",
    ],
)
def test_a_questions_ordinary_words_stay_readable(app, question):
    assert preview(app, question)[0] == question
