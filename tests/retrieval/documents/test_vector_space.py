import numpy as np

from coatcheck.retrieval.index.faiss import VectorSpace
from tests.support.gateway import wait_until


def test_recall_holds_under_any_filter_and_for_vectors_added_after_the_graph():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(3000, 24)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    space = VectorSpace(24, large=1000)
    space.add(vectors[:2900])
    wait_until(
        lambda: len(space.nearest(vectors[:1], np.ones(2900, bool), 10, -1)) and space.has_graph
    )
    space.add(vectors[2900:])
    for share in (1, 0.6, 0.1, 0.01):
        allowed = vectors[:, 0] <= np.quantile(vectors[:, 0], share)
        recalls = [
            np.isin(
                np.argsort(-np.where(allowed, vectors @ query, -2))[:10],
                space.nearest(query[None], allowed, 10, -1),
            ).mean()
            for query in vectors[-40:]
        ]
        assert np.mean(recalls) >= 0.98
