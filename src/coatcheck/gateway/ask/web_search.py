"""The fallback to Tavily's web search. The query leaves masked and audited, like a prompt."""

import re
import time
from collections import Counter
from contextlib import suppress

import msgspec
from anyio import from_thread

from coatcheck.audit import log
from coatcheck.errors import InvalidInput, ProviderError
from coatcheck.formats.documents.prose import Block, clean_name, one_line, prose_document
from coatcheck.gateway.ask.prompt import PromptDraft
from coatcheck.gateway.ask.question import Question
from coatcheck.gateway.ask.sources import WebPage
from coatcheck.gateway.egress.outbound import Clearance, Outgoing, Structure, clear, fields
from coatcheck.gateway.egress.replies import refusal_of
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.gateway.exchange import Gateway
from coatcheck.masking.masker import Masker
from coatcheck.masking.vault import Vault
from coatcheck.owners.caller import Caller

_ASKS_FOR_THE_LATEST = re.compile(
    r"\b(?:latest|newest|most recent|up[- ]to[- ]date|current(?:ly)?(?! account))\b", re.IGNORECASE
)
_MOST_RESULTS = 3
_LONGEST_RESULT = 20_000


class _Result(msgspec.Struct):
    url: str
    title: str | None = None
    content: str | None = None


class _Results(msgspec.Struct):
    results: list[_Result]


def wants_the_web(gateway: Gateway, question: Question, drafted: PromptDraft) -> bool:
    """Only for the latest, and only if neither a document nor a message answers."""
    return (
        gateway.settings.web_search
        and _ASKS_FOR_THE_LATEST.search(question.text) is not None
        and not (drafted.grounds.has_answer or drafted.found.hits)
    )


def search_the_web(
    gateway: Gateway, caller: Caller, drafted: PromptDraft
) -> tuple[list[WebPage], str]:
    """The pages, and what to tell the user. Runs in one of the event loop's worker threads."""
    clearance = _clear(gateway, caller, drafted)
    began, outcome, body = time.monotonic(), "cancelled", b""
    try:
        body = from_thread.run(_send, gateway, clearance)
        pages, outcome = _pages(body), "ok"
    except ProviderError as error:
        outcome = error.code
        return [], f"The web search failed (audit record {clearance.audit_id}). {error}"
    finally:
        details = {"outcome": outcome, "milliseconds": round((time.monotonic() - began) * 1000)}
        reply = [body.decode("utf-8", "replace").encode()]
        with gateway.store.writing() as tx:
            log.append(tx, "outcome", clearance.who, details, reply, request_id=clearance.audit_id)
    return pages, (
        "No document answers this, so the masked question went to a web search "
        f"(audit record {clearance.audit_id})."
    )


def _clear(gateway: Gateway, caller: Caller, drafted: PromptDraft) -> Clearance:
    settings, question = gateway.settings, drafted.question
    upstream = Upstream(
        "openai", settings.tavily_base_url, settings.tavily_api_key, "search", vendor="tavily"
    )
    with gateway.store.writing() as tx:
        caller.limits.count_request(tx, caller.actor)
        vault = Vault(tx, caller.scope)
        masker = Masker(vault, gateway.scanner.policy, drafted.spellings.in_question)
        masked = masker.mask(question.text, question.findings)
        vault.save()
        body = fields(query=masked.text, max_results=_MOST_RESULTS, search_depth=Structure("basic"))
        kinds = Counter(span.kind for span in masked.spans)
        outgoing = Outgoing(upstream, "/search", body, gateway.scanner.policy.version, kinds)
        return clear(tx, caller.attribution("web_search"), outgoing)


async def _send(gateway: Gateway, clearance: Clearance) -> bytes:
    async with gateway.egress.send(clearance) as reply:
        if reply.status != 200:
            raise await refusal_of(reply, clearance.upstream)
        return await reply.read()


def _pages(body: bytes) -> list[WebPage]:
    try:
        results = msgspec.json.decode(body, type=_Results).results
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ProviderError("Its reply is not in Tavily's protocol. Check the base URL.") from None
    pages: list[WebPage] = []
    for result in results[:_MOST_RESULTS]:
        with suppress(InvalidInput):  # It has no text.
            text = Block((result.content or "")[:_LONGEST_RESULT])
            name = clean_name(f"Web page: {result.title or result.url}")
            pages.append((prose_document(name, [text]), one_line(result.url)))
    return pages
