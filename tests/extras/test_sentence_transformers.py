"""Real models. `.ci/run` runs these in an environment that has the extra."""

import pytest

from coatcheck.formats.documents.model import Details
from coatcheck.ingest.documents import ingest_text
from coatcheck.retrieval.embedders import fetch_embedder, fetch_reranker
from coatcheck.retrieval.matches import search
from coatcheck.retrieval.queries import vectors
from coatcheck.retrieval.queries.filters import CHUNKS

pytest.importorskip("sentence_transformers")

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXTS = {"a": "Refunds are paid within ten days.", "b": "The canteen serves soup at noon."}


@pytest.fixture(autouse=True)
def _documents(services, caller):
    for title, text in TEXTS.items():
        ingest_text(services.intake(), caller, title, text, Details(), embed=True)


def test_a_change_of_model_is_noticed_and_embeds_again(open_services, caller):
    fetch_embedder(MODEL)
    changed = open_services(embedding_model=MODEL)
    result = search(changed.finder, caller, "money back")
    assert (result.matches[0].source, result.warnings) == ("a", [])
    with changed.store.reading() as tx:
        assert len(vectors.added_after(tx, caller.owner.id, MODEL, 0, CHUNKS)) == len(TEXTS)


def test_the_cross_encoder_scores_the_best_chunks(open_services, caller):
    fetch_reranker(RERANKER)
    question = "When does the canteen serve soup on refund days?"
    best, other = search(open_services(rerank_model=RERANKER).finder, caller, question).matches
    assert best.source == "b"
    assert other.score < 0.1
