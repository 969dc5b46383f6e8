"""Finding and deleting messages. Nothing here leaves the machine."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

from coatcheck.errors import InvalidInput, NotFound, TooLarge
from coatcheck.gateway.flows.ledger import tidy
from coatcheck.gateway.flows.runtime import Caller, Runtime, check_identifier
from coatcheck.retrieval.removal import remove_messages
from coatcheck.retrieval.search.hybrid import Hit
from coatcheck.storage.queries.messages import MessageRows
from coatcheck.storage.queries.selection import Selection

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
    matches: list[Match]
    warnings: list[str]


def search(
    runtime: Runtime,
    caller: Caller,
    query: str,
    limit: int = 10,
    since: date | None = None,
    until: date | None = None,
) -> SearchResult:
    check_query("query", query)
    check_period(since, until)
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidInput(f"The limit must be from 1 to {MOST_RESULTS:,}.")
    selection = Selection(*caller.owner.seconds_between(since, until))
    with runtime.store.reading() as tx:
        found = runtime.search.search(tx, caller.owner.id, query, selection, limit)
    return SearchResult([Match.of(hit) for hit in found.hits], found.warnings)


def delete_message(runtime: Runtime, caller: Caller, message_id: str) -> None:
    check_identifier("A message's id", message_id)
    with runtime.store.writing() as tx:
        row_ids = list(MessageRows(tx, caller.owner.id).by_public_id([message_id]))
        if not row_ids:
            raise NotFound("There is no message with that id.")
        remove_messages(tx, caller.owner.id, row_ids)
    tidy(runtime, caller)


def check_query(what: str, text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise TooLarge(f"The {what} is over {LONGEST_QUERY:,} characters.")
    if not text.strip():
        raise InvalidInput(f"The {what} is empty.")
    if text.encode("utf-8", "replace").decode() != text:
        raise InvalidInput(f"The {what} is not valid UTF-8.")


def check_period(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise InvalidInput("`since` is after `until`.")
