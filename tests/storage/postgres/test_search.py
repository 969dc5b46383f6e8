from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import event

from coatcheck.retrieval.index import postgres
from coatcheck.retrieval.index.backends import keyword_index, vector_search
from coatcheck.retrieval.index.postgres import Rotation
from coatcheck.retrieval.queries.chunks import ChunkRows, NewChunk
from coatcheck.retrieval.queries.filters import CHUNKS
from coatcheck.retrieval.queries.sources import NewSource, Scoping, SourceRows
from coatcheck.storage import owners
from coatcheck.storage.embedded import open_embedded


def add_chunks(tx, owner_id, project, texts):
    """Their row ids."""
    entry = NewSource(project, project, project, "type", None, True, b"")
    source, rows = SourceRows(tx, owner_id).add(entry, b"", b""), ChunkRows(tx, owner_id)
    rows.add(source, [NewChunk([t], f"{project}{t}", t.split(), [t], 1, b"") for t in texts])
    return rows.of_source(source)


def add_vectors(tx, owner_id, project, block, model="model"):
    row_ids = add_chunks(tx, owner_id, project, [f"{project}{n}" for n in range(len(block))])
    missing = ChunkRows(tx, owner_id).without_vector(
        model, Scoping(project), source_row=None, outdated_only=False
    )
    by_row = dict(zip(row_ids, block, strict=True))
    packed = {wording: by_row[row].tobytes() for wording, row in missing.items()}
    vector_search(tx, owner_id, model).add(CHUNKS, packed)
    return by_row


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_keyword_scores_are_those_of_the_embedded_store(store, tmp_path):
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.5, size)) for size in range(3, 60)]

    def scores(store):
        with store.writing() as tx:
            owner = owners.add(tx, "ilse", b"{}").id
            add_chunks(tx, owner, "p", texts[:40])
            add_chunks(tx, owner, "q", texts[30:])
            terms = ["w1", "w5", "w9", "w12", "absent", "it's & (odd"]
            return [
                sorted(keyword_index(tx, owner).score_chunks(terms, scoping, 20).values())
                for scoping in (Scoping(), Scoping("q"))
            ]

    with closing(open_embedded(tmp_path / "embedded", tmp_path / "key")) as embedded:
        expected = scores(embedded)
    assert [len(each) for each in expected] == [20, 20]
    assert scores(store) == [pytest.approx(each) for each in expected]


def test_the_graph_serves_wide_filters_and_narrow_ones_lose_nothing(store, monkeypatch):
    monkeypatch.setattr(postgres, "LARGE", 10)
    monkeypatch.setattr(postgres, "_BREADTH", 100)
    random = np.random.default_rng(0)

    def some(count, dimensions=16):
        return random.integers(-127, 128, (count, dimensions), dtype=np.int8)

    with store.writing() as tx:
        ilse, orenzo = (owners.add(tx, name, b"{}").id for name in ("ilse", "orenzo"))
        wide, narrow = add_vectors(tx, ilse, "p", some(800)), add_vectors(tx, ilse, "q", some(30))
        strangers = add_vectors(tx, orenzo, "p", some(40))
        add_vectors(tx, orenzo, "other", some(20, dimensions=8), model="smaller")

    def is_exact(owner_id, scoping, by_row):
        """Checks ten searches, and says which of them compared every allowed vector."""
        statements, row_ids = [], np.array(list(by_row))
        stored, queries = unit(np.stack(list(by_row.values()))), unit(some(10))
        with store.reading() as tx:
            event.listen(tx.db, "before_cursor_execute", lambda *call: statements.append(call[2]))
            among = vector_search(tx, owner_id, "model").among(scoping)
            found = [among.nearest(query[None], 10, -1) for query in queries]
            restored = among.vectors_of(row_ids[:3].tolist())
            scans = "SELECT pg_stat_get_xact_numscans('chunk_vectors_hnsw_16'::regclass)"
            assert tx.db.exec_driver_sql(scans).scalar() >= len(queries)
        best = row_ids[np.argsort(-queries @ stored.T)[:, :10]]
        assert np.mean([np.isin(b, f) for b, f in zip(best, found, strict=True)]) >= 0.98
        assert np.allclose([restored[row] for row in row_ids[:3]], stored[:3], atol=2e-3)
        return sum("<=>" in statement for statement in statements) > len(queries)

    assert not is_exact(ilse, Scoping(), wide | narrow)
    assert is_exact(ilse, Scoping("q"), narrow)
    assert is_exact(orenzo, Scoping(), strangers)


def test_a_rotation_never_changes():
    """Stored vectors depend on it."""
    rotated = Rotation(b"secret", 5).apply(np.float32([[0.6, 0.8, 0, 0, 0]]))
    assert rotated[0] == pytest.approx([-0.2974, -0.5857, -0.5855, -0.4274, 0.2072], abs=1e-4)
