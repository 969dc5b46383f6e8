"""Ranking in memory, against FTS5's own."""

import random

import pytest
from sqlalchemy import text

from coatcheck.ingest.imports import post_messages
from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.index.fts5 import owned
from coatcheck.retrieval.queries.filters import Selection
from coatcheck.retrieval.words import terms_of

pytestmark = pytest.mark.embedded

WORDS = "paid rent lunch kesari bank card refund café वेतन 1250".split()
WEIGHTS = [1 / rank for rank in range(1, len(WORDS) + 1)]
BY_FTS5 = text("""
    SELECT id FROM message_terms JOIN messages ON id = message_terms.rowid
    WHERE terms MATCH :terms AND coalesce(received_at, 0) >= :start
    ORDER BY round(rank, 12), received_at DESC, id LIMIT :limit
""")


@pytest.fixture
def services(open_services):
    return open_services(embedding_model="none")


def test_the_order_is_that_of_fts5_as_the_inbox_grows(services, caller):
    chance, owner = random.Random(1), caller.owner.id
    for _ in range(3):
        messages = [
            {
                "text": " ".join(
                    chance.choices(WORDS, WEIGHTS, k=chance.choice([1, 3, 3, 6, 130]))
                ),
                "received_at": chance.choice([None, "2025-01-01", "2025-02-01", "2025-03-01"]),
            }
            for _ in range(40)
        ]
        post_messages(services.intake(), caller, messages)
        with services.store.reading() as tx:
            for _ in range(40):
                terms = terms_of(" ".join(chance.sample([*WORDS, "absent"], chance.randint(1, 3))))
                start, limit = chance.choice([None, 1_737_000_000]), chance.choice([1, 7, 500])
                match = " OR ".join(f'"{owned(owner, term)}"' for term in terms)
                theirs = tx.db.scalars(
                    BY_FTS5, {"terms": match, "start": start or 0, "limit": limit}
                )

                assert keyword_index(tx, owner).search(terms, Selection(start), limit) == list(
                    theirs
                )


def test_an_older_transaction_neither_sees_nor_hides_newer_messages(services, caller):
    def found(tx, term):
        return len(keyword_index(tx, caller.owner.id).search([term], Selection(), 10))

    post_messages(services.intake(), caller, [{"text": "rent lunch"}])
    with services.store.reading() as older:
        assert found(older, "rent") == 1
        post_messages(services.intake(), caller, [{"text": "lunch and rent again"}])
        with services.store.reading() as newer:
            assert found(newer, "rent") == 2
            assert (found(older, "rent"), found(older, "lunch")) == (1, 1)
            assert found(newer, "lunch") == 2


def test_a_mention_needs_all_its_terms(services, caller):
    texts = ["paid Kesari Cafe", "paid Kesari Fuels", "paid Varuna Cafe", "paid Ilse"]
    post_messages(services.intake(), caller, [{"text": text} for text in texts])
    mentions = Selection(mentions=(("kesari", "cafe"), ("ils",)))

    with services.store.reading() as tx:
        assert sorted(keyword_index(tx, caller.owner.id).search(["paid"], mentions, 10)) == [1, 4]
