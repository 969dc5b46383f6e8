"""Searching messages and documents together, as a user does."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import zip_longest
from typing import Self

from coatcheck.errors import InvalidInput, TooLarge, check_days
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.documents.catalogue import ANY_DOCUMENT, ChunkMatch, find_chunks
from coatcheck.retrieval.finder import Finder
from coatcheck.retrieval.queries.filters import Selection
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.retrieval.search import Hit

MOST_RESULTS = 1000
LONGEST_QUERY = 4000


@dataclass(frozen=True, slots=True)
class Match:
    id: str
    source: str
    text: str
    score: float
    sender: str | None
    received_at: datetime | None

    @classmethod
    def of(cls, hit: Hit) -> Self:
        message, score = hit.message, round(hit.score, 4)
        return cls(
            message.id, message.source, message.text, score, message.sender, message.received_at
        )


@dataclass(frozen=True, slots=True)
class SearchResult:
    matches: list[Match | ChunkMatch]
    warnings: list[str]


def search(
    finder: Finder,
    caller: Caller,
    query: str,
    limit: int = 10,
    since: date | None = None,
    until: date | None = None,
    scoping: Scoping = ANY_DOCUMENT,
) -> SearchResult:
    """A period means messages, and a scoping documents. With neither, they take turns."""
    check_period(since, until, scoping)
    if scoping.is_narrowed:
        return search_documents(finder, caller, query, limit, scoping)
    _check_search(query, limit)
    selection = Selection(*caller.owner.seconds_between(since, until))
    with finder.store.reading() as tx:
        found = finder.search.search(tx, caller.owner.id, query, selection, limit)
    messages = [Match.of(hit) for hit in found.hits]
    if since or until:
        return SearchResult([*messages], found.warnings)
    chunks = find_chunks(finder, caller, query, scoping, limit)
    in_chunks = [ChunkMatch.of(hit.stored, hit.score) for hit in chunks.hits]
    # Only so many chunks as seem to answer go before a message.
    close = sum(hit.is_close for hit in chunks.hits)
    matches: list[Match | ChunkMatch] = []
    for turn in zip_longest(in_chunks[:close], messages):
        matches += [match for match in turn if match]
    warnings = list(dict.fromkeys([*found.warnings, *chunks.warnings]))
    return SearchResult([*matches, *in_chunks[close:]][:limit], warnings)


def search_documents(
    finder: Finder, caller: Caller, query: str, limit: int, scoping: Scoping
) -> SearchResult:
    _check_search(query, limit)
    found = find_chunks(finder, caller, query, scoping, limit)
    return SearchResult(
        [ChunkMatch.of(hit.stored, hit.score) for hit in found.hits], found.warnings
    )


def _check_search(query: str, limit: int) -> None:
    check_query("query", query)
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidInput(f"The limit must be from 1 to {MOST_RESULTS:,}.")


def check_query(what: str, text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise TooLarge(f"The {what} is over {LONGEST_QUERY:,} characters.")
    if not text.strip():
        raise InvalidInput(f"The {what} is empty.")
    if text.encode("utf-8", "replace").decode() != text:
        raise InvalidInput(f"The {what} is not valid UTF-8.")


def check_period(since: date | None, until: date | None, scoping: Scoping = ANY_DOCUMENT) -> None:
    if (since or until) and scoping.is_narrowed:
        raise InvalidInput("`since` and `until` choose messages. Documents have no dates.")
    check_days(since, until)
