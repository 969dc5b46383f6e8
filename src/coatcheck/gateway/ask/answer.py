"""From a question to its answer: by a model, by the ledger alone, or as a dry run."""

import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from anyio.to_thread import run_sync

from coatcheck.audit.queries import audit_bodies
from coatcheck.errors import InvalidInput, ProviderError, SentPrompt, check_identifier
from coatcheck.gateway.ask.prompt import Prompt, compose, scan_question
from coatcheck.gateway.ask.question import (
    Answer,
    AskEvent,
    Conversation,
    Delta,
    History,
    Question,
    Started,
)
from coatcheck.gateway.ask.web_search import search_the_web, wants_the_web
from coatcheck.gateway.dialects.asking import ASK_DIALECTS
from coatcheck.gateway.egress.client import refusal_of
from coatcheck.gateway.egress.outbound import Outgoing
from coatcheck.gateway.egress.upstreams import NO_UPSTREAM, upstream_for_asking
from coatcheck.gateway.exchange import Draft, Exchange, Gateway, Request
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.formulas.functions import ledger_functions, message_functions
from coatcheck.ledger.questions.answers import answer_locally
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.scanner import Scanner
from coatcheck.owners.owner import Caller
from coatcheck.prompts.formulas.syntax import FormulaSplitter
from coatcheck.prompts.layout import (
    ASK_INSTRUCTION,
    DOCUMENTS_INSTRUCTION,
    holds_blocks,
    own_categories,
    todays_facts,
)
from coatcheck.retrieval.documents.columns import column_functions
from coatcheck.retrieval.matches import Match, check_period, check_query
from coatcheck.storage.store import Store, Transaction

_DRY_RUN = "Dry run: no model was called, and nothing was sent or stored."
_WOULD_SEARCH = "No document answers this, so the masked question would go to a web search first."
_MOST_CHUNKS = 100
_NO_PROVIDER = (
    "No model was called, because no provider is set. Set COATCHECK_OPENAI_API_KEY, "
    "COATCHECK_ANTHROPIC_API_KEY, or COATCHECK_OPENAI_BASE_URL for any compatible server."
)
_NOT_UNDERSTOOD = (
    "The ledger answers alone only if it understands every word, as in "
    '"How much did I spend on food last month?".'
)
_PERIOD_IS_RETRIEVAL_ONLY = (
    "`since` and `until` chose the messages in the prompt. A ledger total covers only a period "
    "that the question itself names."
)


class QuestionRequest(Request):
    prompt: Prompt

    def __init__(self, gateway: Gateway, caller: Caller, question: Question) -> None:
        self._gateway = gateway
        self._caller = caller
        self._question = question
        self._upstream = upstream_for_asking(gateway.settings)
        conversation_id = question.conversation_id or f"conv_{secrets.token_hex(10)}"
        self._conversation = Conversation(caller, conversation_id, gateway.scanner.policy)
        self._history = History([], [])
        self.is_sent = self._upstream is not None and not question.dry_run
        self.exchange = Exchange(gateway, caller, "ask", self)

    def recall(self, tx: Transaction) -> None:
        question = self._question
        check_query("question", question.text)
        check_period(question.since, question.until, question.scoping)
        _check_documents(question)
        check_identifier("A conversation's id", self._conversation.id)
        if question.conversation_id:
            self._history = self._conversation.history(tx)

    def scan(self, context: Context) -> None:
        gateway, caller, question = self._gateway, self._caller, self._question
        scan = partial(scan_question, gateway, caller, question, self._history, context)
        self._scanned = scan()
        if self.wants_the_web and self.is_sent:
            pages, notice = search_the_web(gateway, caller, self._scanned)
            self._scanned = scan(pages) if pages else self._scanned
            self._scanned.grounds.warnings.insert(0, notice)

    @property
    def wants_the_web(self) -> bool:
        return wants_the_web(self._gateway, self._question, self._scanned)

    def mask(self, tx: Transaction) -> Draft:
        upstream, history = self._upstream or NO_UPSTREAM, self._history
        if self.is_sent:
            self._caller.limits.check_model(upstream.model)
        self.prompt, vault = compose(self._gateway, tx, self._caller.scope, self._scanned)
        system = [ASK_INSTRUCTION, todays_facts(self._caller.owner.today(), CATEGORIES)]
        if own := [c for c in self._scanned.own_categories if c in self.prompt.question.casefold()]:
            system.append(own_categories(own))
        if any(map(holds_blocks, self.texts_sent)):
            system.append(DOCUMENTS_INSTRUCTION)
        dialect = ASK_DIALECTS[upstream.protocol]
        body = dialect.request(upstream.model, system, [*history.texts, self.prompt.text])
        outgoing = Outgoing(upstream, dialect.path, body, self.prompt.kinds)
        warnings = [*self.prompt.warnings, *_period_warnings(self._question)]
        return Draft(outgoing, vault, self.prompt.values, warnings)

    def keep(self, tx: Transaction, audit_id: str) -> None:
        owner_id = self._caller.owner.id
        audit_bodies.add_citations(tx, owner_id, audit_id, [hit.row_id for hit in self.prompt.hits])
        self.prompt.blocks.record(tx, owner_id, audit_id)

    def keep_reply(self, tx: Transaction, outcome: str) -> None:
        if outcome == "ok":
            prompt, reply = self.prompt, self.exchange.masked_reply.decode()
            rows = [hit.row_id for hit in prompt.hits]
            self._conversation.add(tx, prompt.text, reply, rows, prompt.blocks.source_rows)

    @property
    def texts_sent(self) -> list[str]:
        return [*self._history.prompts, self.prompt.text]

    def unanswered(self) -> Answer:
        prompt = self.prompt
        chunks = (excerpt.match for excerpt in prompt.blocks.excerpts)
        return Answer(
            str(prompt.text),
            [*map(Match.of, prompt.hits), *chunks],
            self._conversation.id,
            self.exchange.warnings,
            audit_id=self.exchange.clearance.audit_id if self.is_sent else None,
        )


def prepare(gateway: Gateway, caller: Caller, question: Question) -> QuestionRequest | Answer:
    """An `Answer` if nothing is to be sent. It blocks, so it runs off the event loop."""
    request = QuestionRequest(gateway, caller, question)
    gateway.ledgers.bring_up_to_date(caller.owner)
    request.exchange.prepare(dry_run=not request.is_sent)
    if request.is_sent:
        return request
    unsent = request.unanswered()
    if question.dry_run:
        web = [_WOULD_SEARCH] if request.wants_the_web else []
        return replace(unsent, warnings=[_DRY_RUN, *web, *unsent.warnings])
    if question.is_about_documents:
        return replace(unsent, warnings=[_NO_PROVIDER, *unsent.warnings])
    return _without_model(gateway.store, caller, question, unsent)


def _check_documents(question: Question) -> None:
    if question.files and (question.scoping.is_narrowed or question.since or question.until):
        raise InvalidInput("Ask either about files, or about a project, a type or a period.")
    if question.top_k is not None and not 1 <= question.top_k <= _MOST_CHUNKS:
        raise InvalidInput(f"`top_k` must be from 1 to {_MOST_CHUNKS}.")


def _period_warnings(question: Question) -> list[str]:
    return [_PERIOD_IS_RETRIEVAL_ONLY] if question.since or question.until else []


def _without_model(store: Store, caller: Caller, question: Question, unsent: Answer) -> Answer:
    local = answer_locally(question.text, store, caller.owner)
    if local is None:
        return replace(unsent, warnings=[_NO_PROVIDER, _NOT_UNDERSTOOD, *unsent.warnings])
    return replace(
        unsent,
        answer=local.text,
        answered_by="ledger",
        calculations=local.calculations,
        # What retrieval found or left out has no bearing on this answer.
        warnings=[_NO_PROVIDER, *local.warnings, *_period_warnings(question)],
    )


_OWN_FIGURE = (
    "The model wrote an amount of its own. It saw none of yours, so do not trust a figure "
    "that is not among the calculations or the sources."
)


async def ask_streaming(
    gateway: Gateway, caller: Caller, question: Question
) -> AsyncGenerator[AskEvent]:
    """`Started` once the provider has accepted, then `Delta`s, then the whole `Answer`."""
    prepared = await run_sync(prepare, gateway, caller, question)
    if isinstance(prepared, Answer):
        yield _started(prepared)
        if prepared.answer:
            yield Delta(prepared.answer)
        yield prepared
        return
    try:
        async with aclosing(_answered(prepared)) as events:
            async for event in events:
                yield event
    except ProviderError as error:
        error.sent = SentPrompt(str(prepared.prompt.text), prepared.exchange.clearance.audit_id)
        raise


async def ask(gateway: Gateway, caller: Caller, question: Question) -> Answer:
    events = [event async for event in ask_streaming(gateway, caller, question)]
    return next(event for event in events if isinstance(event, Answer))


def _started(answer: Answer) -> Started:
    return Started(answer.prompt, answer.sources, answer.conversation_id, answer.audit_id)


async def _answered(request: QuestionRequest) -> AsyncGenerator[AskEvent]:
    exchange, prompt = request.exchange, request.prompt
    owner, upstream = exchange.caller.owner, exchange.clearance.upstream
    lookups = ledger_functions(exchange.gateway.store, owner)
    lookups |= message_functions([hit.message for hit in prompt.hits], owner)
    lookups |= column_functions(prompt.blocks.documents, owner.currencies)
    writer = exchange.restorer(request.texts_sent, lookups)
    written = []
    async with exchange.send() as reply:
        if reply.status != 200:
            raise await refusal_of(reply, upstream)
        yield _started(request.unanswered())
        async for piece in ASK_DIALECTS[upstream.protocol].pieces(reply, exchange.note_usage):
            exchange.masked_reply += piece.text.encode()
            if piece.warning:
                exchange.warn(piece.warning)
            # Only a closing brace can set off a formula, which may query the store.
            is_slow = "}" in piece.text
            if (
                text := await run_sync(writer.feed, piece.text)
                if is_slow
                else writer.feed(piece.text)
            ):
                written.append(text)
                yield Delta(text)
        if not writer.masked.strip():
            raise ProviderError("The provider's answer is empty.")
        if text := await run_sync(writer.flush):
            written.append(text)
            yield Delta(text)
    is_own = await run_sync(_states_own_figure, exchange.gateway.scanner, writer.masked)
    yield replace(
        request.unanswered(),
        answer="".join(written),
        answered_by="model",
        masked_answer=writer.masked,
        calculations=writer.calculations,
        warnings=[*[_OWN_FIGURE] * is_own, *exchange.warnings],
    )


def _states_own_figure(scanner: Scanner, masked_reply: str) -> bool:
    splitter = FormulaSplitter()
    parts = [*splitter.feed(masked_reply), *splitter.flush()]
    prose = " … ".join(part for part in parts if isinstance(part, str))
    findings = scanner.detector.detect(prose, Context(Profile.BALANCED))
    return any(finding.money and finding.money.value for finding in findings)
