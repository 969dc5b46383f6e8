"""Posting, listing, searching and deleting messages."""

from datetime import date
from typing import Annotated, Any

from litestar import delete, get, post
from litestar.params import FromQuery, JSONBody
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Meta, Struct

from coatcheck.admin.keys import Role
from coatcheck.errors import Forbidden, InvalidInput
from coatcheck.ingest import inbox
from coatcheck.ingest.forwarders import is_forwarded, post_forwarded
from coatcheck.ingest.imports import PostReport, post_messages
from coatcheck.ledger import syncing
from coatcheck.retrieval import matches
from coatcheck.retrieval.queries.sources import Scoping
from coatcheck.server.access import (
    FOR_FORWARDERS,
    TheCaller,
    TheFinder,
    TheIntake,
    TheLedgers,
    TheStore,
)
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import Limit, RoutedId, id_after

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


class SearchRequest(Struct, forbid_unknown_fields=True):
    query: str
    limit: int = 10
    since: date | None = None
    until: date | None = None
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None


Body = Annotated[
    dict[str, Any],
    Meta(
        extra_json_schema={"properties": {"messages": {"type": "array", "items": _MESSAGE_SCHEMA}}}
    ),
]


@post(
    "/sms",
    opt=FOR_FORWARDERS,
    tags=["messages"],
    status_code=200,
    responses=documented(),
    sync_to_thread=True,
)
def post_sms(
    data: JSONBody[Body], scope: Scope, intake: TheIntake, caller: TheCaller
) -> PostReport:
    """Add up to 1,000 `messages`. Safe to repeat; an id reused with other text never overwrites.

    A deleted message stays deleted, unless `restore_deleted` is true.
    """
    if "messages" not in data and is_forwarded(data):
        return post_forwarded(intake, caller, data)
    posted, restore = data.pop("messages", None), data.pop("restore_deleted", False)
    if data or not (isinstance(posted, list) and isinstance(restore, bool)):
        raise InvalidInput(
            "The body takes a list as `messages`, and no field but `restore_deleted`."
        )
    if restore and scope["auth"].role is Role.FORWARDER:
        raise Forbidden("A forwarder key adds messages, and cannot restore a deleted one.")
    return post_messages(intake, caller, posted, restore_deleted=restore)


@post(
    "/sms/webhook",
    opt=FOR_FORWARDERS,
    tags=["messages"],
    status_code=200,
    responses=documented(),
    sync_to_thread=True,
)
def webhook(data: JSONBody[dict[str, Any]], intake: TheIntake, caller: TheCaller) -> PostReport:
    """Add one message as a forwarder app posts it. Safe to repeat; other fields are ignored.

    The body is `{event, payload: {phoneNumber, message, receivedAt?}}`, or
    `{from, text, sentStamp?}`.
    """
    return post_forwarded(intake, caller, data)


@get("/sms", tags=["messages"], responses=documented(), sync_to_thread=True)
def list_sms(
    store: TheStore, caller: TheCaller, cursor: FromQuery[str | None] = None, limit: Limit = 100
) -> syncing.MessageChanges:
    """The messages that were added or deleted since the cursor; with none, all of them."""
    return syncing.message_changes(store, caller, cursor, limit)


@get("/sms/{message_id:path}", tags=["messages"], responses=documented(404), sync_to_thread=True)
def fetch_sms(
    message_id: RoutedId, scope: Scope, store: TheStore, caller: TheCaller
) -> syncing.StoredMessage:
    """One message."""
    return syncing.fetch_message(store, caller, id_after("/sms/", scope))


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


ROUTES: list[ControllerRouterHandler] = [post_sms, webhook, list_sms, fetch_sms, delete_sms, search]
