"""Posting, searching and deleting messages."""

from datetime import date
from typing import Annotated, Any

from litestar import delete, post
from litestar.params import JSONBody
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Meta, Struct

from coatcheck.ingest import inbox
from coatcheck.ingest.imports import PostReport, post_messages
from coatcheck.retrieval import matches
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.server.access import TheCaller, TheFinder, TheIntake, TheLedgers
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import RoutedId, id_after

# Typed for the schema alone: a bad message gets a result of its own, and must not fail its batch.
_MESSAGE_SCHEMA = {
    "type": "object",
    "required": ["text"],
    "properties": {
        "id": {"type": "string"},
        "sender": {"type": "string"},
        "received_at": {"type": ["string", "integer"], "description": "ISO 8601, or since 1970."},
        "text": {"type": "string"},
    },
}


class PostedMessages(Struct, forbid_unknown_fields=True):
    messages: Annotated[list[Any], Meta(extra_json_schema={"items": _MESSAGE_SCHEMA})]


class SearchRequest(Struct, forbid_unknown_fields=True):
    query: str
    limit: int = 10
    since: date | None = None
    until: date | None = None
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None


@post("/sms", tags=["messages"], status_code=200, responses=documented(), sync_to_thread=True)
def post_sms(data: JSONBody[PostedMessages], intake: TheIntake, caller: TheCaller) -> PostReport:
    """Add up to 1,000 messages. Safe to repeat; an id reused with other text never overwrites."""
    return post_messages(intake, caller, data.messages)


@delete("/sms/{message_id:path}", tags=["messages"], responses=documented(404), sync_to_thread=True)
def delete_sms(message_id: RoutedId, scope: Scope, ledgers: TheLedgers, caller: TheCaller) -> None:
    """Delete a message from the store, the indexes and the ledger."""
    inbox.delete_message(ledgers, caller, id_after("/sms/", scope))


@post("/search", tags=["messages"], status_code=200, responses=documented(), sync_to_thread=True)
def search(
    data: JSONBody[SearchRequest], finder: TheFinder, caller: TheCaller
) -> matches.SearchResult:
    """Search locally. It is a POST so that the query stays out of proxies' logs."""
    scoping = Scoping(data.project, data.doc_type, data.audience)
    return matches.search(finder, caller, data.query, data.limit, data.since, data.until, scoping)


ROUTES: list[ControllerRouterHandler] = [post_sms, delete_sms, search]
