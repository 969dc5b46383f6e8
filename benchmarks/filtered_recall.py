"""Recall@10 of the vector search against brute force, under filters of every selectivity.

Usage: filtered_recall.py VECTORS.npy, or filtered_recall.py COUNT for clustered random vectors.
"""

import sys
import time

import numpy as np

from coatcheck.retrieval.search.vector_space import LARGE, VectorSpace

QUERIES = 100
DEPTH = 100
SHARES = (1, 0.8, 0.55, 0.2, 0.01, 0.001)

random = np.random.default_rng(0)


def clustered(count: int) -> np.ndarray:
    centres = random.normal(size=(count // 200, 384))
    return centres[random.integers(len(centres), size=count)] + random.normal(size=(count, 384))


def main(given: str) -> None:
    raw = clustered(int(given) + QUERIES) if given.isdecimal() else np.load(given)
    unit = (raw / np.linalg.norm(raw, axis=1, keepdims=True)).astype(np.float32)
    queries, vectors = unit[:QUERIES], unit[QUERIES:]
    space = VectorSpace(vectors.shape[1], large=LARGE)
    space.add(vectors)
    while len(vectors) >= LARGE and not space.has_graph:
        space.nearest(queries[:1], np.ones(len(vectors), dtype=bool), DEPTH, -1)
        time.sleep(0.3)
    cosines = queries @ vectors.T
    # A filter by topic is the hard case: what it leaves out lies together.
    orders = {"random": random.random(len(vectors)), "by topic": vectors @ vectors[0]}
    for name, order in orders.items():
        for share in SHARES:
            allowed = order <= np.quantile(order, share)
            best = np.argsort(-np.where(allowed, cosines, -2), axis=1)[:, :10]
            began = time.perf_counter()
            found = [space.nearest(query[None], allowed, DEPTH, -1)[:10] for query in queries]
            milliseconds = (time.perf_counter() - began) / QUERIES * 1000
            recall = np.mean([np.isin(b, f).mean() for b, f in zip(best, found, strict=True)])
            print(f"{name:9} {share:6.1%}  recall@10 {recall:.3f}  {milliseconds:.1f} ms")


if __name__ == "__main__":
    main(sys.argv[1])
