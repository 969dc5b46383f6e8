"""The fallback to Tavily's web search. The query leaves masked and audited, like a prompt."""

import re
from collections import Counter
from contextlib import suppress

import msgspec
from anyio import from_thread

from coatcheck.errors import InvalidInput, ProviderError
from coatcheck.formats.documents.prose import Block, clean_name, one_line, prose_document
from coatcheck.gateway.ask.prompt import ScannedQuestion
from coatcheck.gateway.ask.question import Question
from coatcheck.gateway.ask.sources import WebPage
from coatcheck.gateway.egress.client import refusal_of
from coatcheck.gateway.egress.outbound import Outgoing, Structure, fields
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.gateway.exchange import Draft, Exchange, Gateway, Request
from coatcheck.masking.masker import Masker
from coatcheck.masking.vault import Vault
from coatcheck.owners.owner import Caller
from coatcheck.storage.store import Transaction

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


def wants_the_web(gateway: Gateway, question: Question, scanned: ScannedQuestion) -> bool:
    """Only for the latest, and only if neither a document nor a message answers."""
    return (
        gateway.settings.web_search
        and _ASKS_FOR_THE_LATEST.search(question.text) is not None
        and not (scanned.grounds.has_answer or scanned.found.hits)
    )


class _Search(Request):
    def __init__(self, gateway: Gateway, caller: Caller, scanned: ScannedQuestion) -> None:
        self._gateway = gateway
        self._caller = caller
        self._scanned = scanned

    def mask(self, tx: Transaction) -> Draft:
        settings, question = self._gateway.settings, self._scanned.question
        vault = Vault(tx, self._caller.scope)
        masker = Masker(vault, self._gateway.scanner.policy, self._scanned.spellings.in_question)
        masked = masker.mask(question.text, question.findings)
        upstream = Upstream(
            "openai", settings.tavily_base_url, settings.tavily_api_key, "search", vendor="tavily"
        )
        body = fields(query=masked.text, max_results=_MOST_RESULTS, search_depth=Structure("basic"))
        kinds = Counter(span.kind for span in masked.spans)
        return Draft(Outgoing(upstream, "/search", body, kinds), vault)


def search_the_web(
    gateway: Gateway, caller: Caller, scanned: ScannedQuestion
) -> tuple[list[WebPage], str]:
    """The pages, and what to tell the user. Runs in one of the event loop's worker threads."""
    exchange = Exchange(gateway, caller, "web_search", _Search(gateway, caller, scanned))
    exchange.prepare()
    record = f"audit record {exchange.clearance.audit_id}"
    try:
        pages = from_thread.run(_fetch, exchange)
    except ProviderError as error:
        return [], f"The web search failed ({record}). {error}"
    return (
        pages,
        f"No document answers this, so the masked question went to a web search ({record}).",
    )


async def _fetch(exchange: Exchange) -> list[WebPage]:
    async with exchange.send() as reply:
        if reply.status != 200:
            raise await refusal_of(reply, exchange.clearance.upstream)
        body = await reply.read()
        exchange.masked_reply = body.decode("utf-8", "replace").encode()
        return _pages(body)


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
