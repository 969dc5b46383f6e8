from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from coatcheck.ingest.imports import post_messages, reindex
from coatcheck.ingest.inbox import delete_message
from coatcheck.retrieval.matches import search
from coatcheck.retrieval.words import text_to_embed, wording_of

MESSAGES = [
    {"id": "rent", "text": "Rent of Rs 18,000 paid to your landlord", "received_at": "2025-01-03"},
    {
        "id": "dentist",
        "text": "Your dentist appointment is confirmed",
        "received_at": "2025-02-28T23:59",
    },
    {"id": "fuel", "text": "Rs 900 spent on petrol at the pump", "received_at": "2025-03-01T00:00"},
    {"id": "hindi", "text": "आपके खाते में वेतन जमा हुआ"},
]


@pytest.fixture
def find(services, caller):
    post_messages(services.intake(), caller, MESSAGES)
    return lambda query, **more: [
        m.id for m in search(services.finder, caller, query, **more).matches
    ]


@pytest.mark.parametrize(
    ("query", "first"),
    [("tooth doctor", "dentist"), ("gasoline", "fuel"), ("18000", "rent"), ("वेतन", "hindi")],
)
def test_meaning_and_exact_words_both_find_a_message(find, query, first):
    assert find(query)[0] == first


@pytest.mark.parametrize(
    "query", ['rent" OR "', "rent NEAR(a b) * ^ terms:", "rent'; DROP TABLE --"]
)
def test_a_query_is_only_ever_words(find, query):
    assert find(query)[0] == "rent"


def test_days_are_the_owners_and_both_ends_count(find):
    assert find("dentist petrol", until=date(2025, 2, 28), since=date(2025, 2, 28)) == ["dentist"]
    assert find("dentist petrol", since=date(2025, 3, 1)) == ["fuel"]


def test_filters_apply_inside_the_search(services, caller, find):
    nearer = [
        {"text": f"Gasoline bought, pump {'x' * n}", "received_at": "2025-06-01"} for n in range(70)
    ]
    post_messages(services.intake(), caller, nearer)

    assert find("gasoline", limit=1, until=date(2025, 3, 31)) == ["fuel"]


def test_another_owner_finds_nothing(services, find):
    assert find("rent")
    assert search(services.finder, services.caller("oren", "test"), "rent").matches == []


def test_another_processs_writes_and_deletions_are_noticed(open_services, find):
    assert find("gasoline")[0] == "fuel"
    other = open_services()
    me = other.caller("me", "test")

    post_messages(other.intake(), me, [{"id": "vet", "text": "Your puppy's vaccination is due"}])
    assert find("dog")[0] == "vet"
    delete_message(other.ledgers, me, "rent")
    assert "rent" not in find("rent landlord")
    assert find("gasoline")[0] == "fuel"


def test_without_the_model_keywords_work_and_vectors_are_filled_in_later(open_services):
    bare = open_services(embedding_model="none")
    me = bare.caller("me", "test")
    post_messages(bare.intake(), me, MESSAGES)

    result = search(bare.finder, me, "appointments")
    assert [match.id for match in result.matches] == ["dentist"]
    assert "keyword only" in result.warnings[0]

    full = open_services()
    assert "4 messages by keyword only" in search(full.finder, me, "gasoline").warnings[0]
    reindex(full.intake(), me)
    result = search(full.finder, me, "gasoline")
    assert (result.matches[0].id, result.warnings) == ("fuel", [])


def test_searching_while_another_thread_adds_and_deletes(services, caller, find):
    def churn():
        for n in range(15):
            post_messages(
                services.intake(), caller, [{"id": f"n{n}", "text": f"Petrol {'ab' * n}"}]
            )
            if n % 2:
                delete_message(services.ledgers, caller, f"n{n}")

    with ThreadPoolExecutor(5) as pool:
        writer = pool.submit(churn)
        found = list(pool.map(find, ["petrol pump"] * 80))
        writer.result()
    assert all("fuel" in ids for ids in found)


def test_messages_that_differ_only_in_numbers_share_a_wording():
    first, second = "Rs 1,250.50 from XX4417, ref AB12C", "Rs 7 from XX9000, ref 99ZZ"
    assert wording_of(first) == wording_of(second) == "Rs 0 from 0, ref 0"


def test_a_date_with_a_months_name_is_a_number_too():
    assert wording_of("Due 05-Mar-25, or 7 april 2025. March on!") == "Due 0, or 0. March on!"


def test_only_a_messages_words_are_embedded():
    assert text_to_embed("Rs.1,250.50 to OAK CAFE, ref: AB12C.") == "Rs to OAK CAFE ref"
    assert text_to_embed("482913") == "0"
