"""nDCG@10 of document search with default settings, through the real import and search.

Usage: document_ranking.py DOCUMENTS.jsonl QUERIES.jsonl [URL of an empty PostgreSQL database]
A document is {id, text}, and a query is {text, relevant: [id, ...]}.
"""

import json
import math
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from coatcheck.admin.services import Services
from coatcheck.formats.documents.model import Details
from coatcheck.ingest.documents import ingest_text
from coatcheck.retrieval.matches import search_documents
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.settings import Settings


def read(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def ndcg(ranked: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    found = sum(gain for gain, name in zip(gains, ranked, strict=False) if name in relevant)
    return found / sum(gains[: len(relevant)])


def main(documents: str, queries: str, database_url: str | None = None) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Services(Settings(home=Path(home), database_url=database_url))) as services,
    ):
        caller = services.caller("me", "benchmark")
        for document in read(documents):
            if document["text"].strip():
                ingest_text(
                    services.intake(),
                    caller,
                    document["id"],
                    document["text"],
                    Details(),
                    embed=True,
                )
        scores, seconds = [], []
        for query in read(queries):
            began = time.perf_counter()
            matches = search_documents(
                services.finder, caller, query["text"], 50, Scoping()
            ).matches
            seconds.append(time.perf_counter() - began)
            # A document ranks where its best chunk does.
            ranked = list(dict.fromkeys(match.source for match in matches))
            scores.append(ndcg(ranked, set(query["relevant"])))
    print(f"nDCG@10 {mean(scores):.4f} over {len(scores)} queries")
    print(f"median search {median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
