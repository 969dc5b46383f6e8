"""From a question to its answer: by a model, by the ledger alone, or as a dry run."""

import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import lru_cache

import anyio
from anyio.to_thread import run_sync

from coatcheck.audit import log
from coatcheck.audit.log import recording_refusals
from coatcheck.audit.queries import citations
from coatcheck.checks import check_identifier
from coatcheck.errors import CoatcheckError, InvalidInput, ProviderError
from coatcheck.gateway.ask.history import Conversation, History
from coatcheck.gateway.ask.prompt import Prompt, PromptDraft, compose, draft
from coatcheck.gateway.ask.question import Answer, AskEvent, Delta, Question, Started
from coatcheck.gateway.ask.web_search import search_the_web, wants_the_web
from coatcheck.gateway.dialects.asking import ASK_DIALECTS, Piece
from coatcheck.gateway.egress.outbound import Clearance, Outgoing, clear
from coatcheck.gateway.egress.replies import refusal_of
from coatcheck.gateway.egress.upstreams import Upstream, upstream_for_asking
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.search import Match, check_period, check_query
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.formulas.functions import ledger_functions, message_functions
from coatcheck.ledger.questions.understanding import answer_locally
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.owners.caller import Caller
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.formulas.syntax import FormulaSplitter
from coatcheck.prompts.instructions import (
    ASK_INSTRUCTION,
    DOCUMENTS_INSTRUCTION,
    Constant,
    todays_facts,
)
from coatcheck.prompts.layout import holds_blocks
from coatcheck.prompts.tokens import CountTokens
from coatcheck.retrieval.documents.columns import column_functions
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

# All that happens before anything is sent. It blocks, so it runs off the event loop.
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


@dataclass(frozen=True, slots=True)
class ReadyQuestion:
    """A request whose placeholders and audit record are committed."""

    unanswered: Answer
    prompt: Prompt
    history: History
    conversation: Conversation
    clearance: Clearance
    system: list[Constant]


def prepare(gateway: Gateway, caller: Caller, question: Question) -> ReadyQuestion | Answer:
    """An `Answer` if nothing is to be sent."""
    if question.dry_run:
        return _prepare(gateway, caller, question)
    with recording_refusals(gateway.store, caller.attribution("ask")):
        return _prepare(gateway, caller, question)


def _prepare(gateway: Gateway, caller: Caller, question: Question) -> ReadyQuestion | Answer:
    check_query("question", question.text)
    check_period(question.since, question.until, question.scoping)
    _check_documents(question)
    conversation_id = question.conversation_id or f"conv_{secrets.token_hex(10)}"
    check_identifier("A conversation's id", conversation_id)
    conversation = Conversation(caller, conversation_id, gateway.scanner.policy)
    upstream = upstream_for_asking(gateway.settings)
    gateway.ledgers.bring_up_to_date(caller.owner)
    while upstream and not question.dry_run:
        drafted = draft(gateway, caller, question, conversation)
        if wants_the_web(gateway, question, drafted):
            drafted = _with_the_web(gateway, caller, question, conversation, drafted)
        if ready := _commit(gateway, caller, question, conversation, drafted, upstream):
            return ready
    drafted = draft(gateway, caller, question, conversation)
    with gateway.store.reading() as tx:
        prompt, _ = compose(gateway, tx, caller.scope, drafted)
    unsent = _unanswered(question, prompt, conversation)
    if question.dry_run:
        web = [_WOULD_SEARCH] if wants_the_web(gateway, question, drafted) else []
        return replace(unsent, warnings=[_DRY_RUN, *web, *unsent.warnings])
    if question.is_about_documents:
        return replace(unsent, warnings=[_NO_PROVIDER, *unsent.warnings])
    return _without_model(gateway.store, caller, question, unsent)


def _check_documents(question: Question) -> None:
    if question.files and (question.scoping.is_narrowed or question.since or question.until):
        raise InvalidInput("Ask either about files, or about a project, a type or a period.")
    if question.top_k is not None and not 1 <= question.top_k <= _MOST_CHUNKS:
        raise InvalidInput(f"`top_k` must be from 1 to {_MOST_CHUNKS}.")


def _with_the_web(
    gateway: Gateway,
    caller: Caller,
    question: Question,
    conversation: Conversation,
    local: PromptDraft,
) -> PromptDraft:
    pages, notice = search_the_web(gateway, caller, local)
    drafted = draft(gateway, caller, question, conversation, pages) if pages else local
    drafted.grounds.warnings.insert(0, notice)
    return drafted


def _commit(
    gateway: Gateway,
    caller: Caller,
    question: Question,
    conversation: Conversation,
    drafted: PromptDraft,
    upstream: Upstream,
) -> ReadyQuestion | None:
    """None if something was erased since the draft, which may then hold it."""
    dialect = ASK_DIALECTS[upstream.protocol]
    system = [ASK_INSTRUCTION, todays_facts(caller.owner.today(), CATEGORIES)]
    with gateway.store.writing() as tx:
        if owners.revision(tx, caller.owner.id) != drafted.revision:
            return None
        caller.limits.check_model(upstream.model)
        caller.limits.count_request(tx, caller.actor)
        prompt, vault = compose(gateway, tx, caller.scope, drafted)
        vault.save()
        if any(map(holds_blocks, [*drafted.history.prompts, prompt.text])):
            system.append(DOCUMENTS_INSTRUCTION)
        body = dialect.request(upstream.model, system, [*drafted.history.texts, prompt.text])
        outgoing = Outgoing(
            upstream, dialect.path, body, gateway.scanner.policy.version, prompt.kinds
        )
        clearance = clear(tx, caller.attribution("ask"), outgoing)
        citations.add(tx, caller.owner.id, clearance.audit_id, [hit.row_id for hit in prompt.hits])
        prompt.blocks.record(tx, caller.owner.id, clearance.audit_id)
    unanswered = replace(_unanswered(question, prompt, conversation), audit_id=clearance.audit_id)
    return ReadyQuestion(unanswered, prompt, drafted.history, conversation, clearance, system)


def _unanswered(question: Question, prompt: Prompt, conversation: Conversation) -> Answer:
    warnings = [*prompt.warnings, *_period_warnings(question)]
    chunks = (excerpt.match for excerpt in prompt.blocks.excerpts)
    return Answer(
        str(prompt.text), [*map(Match.of, prompt.hits), *chunks], conversation.id, warnings
    )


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
        calculations=[local.calculation],
        # What retrieval found or left out has no bearing on this answer.
        warnings=[_NO_PROVIDER, *local.warnings, *_period_warnings(question)],
    )


_CUT_SHORT = "The provider cut its answer short."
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
    async with aclosing(_Exchange(gateway, caller, prepared).run()) as events:
        async for event in events:
            yield event


async def ask(gateway: Gateway, caller: Caller, question: Question) -> Answer:
    events = [event async for event in ask_streaming(gateway, caller, question)]
    return next(event for event in events if isinstance(event, Answer))


def _started(answer: Answer) -> Started:
    return Started(answer.prompt, answer.sources, answer.conversation_id, answer.audit_id)


@lru_cache(maxsize=8)
def _tokens_of_ours(text: Constant, count: CountTokens) -> int:
    return count(text)


class _Exchange:
    def __init__(self, gateway: Gateway, caller: Caller, ready: ReadyQuestion) -> None:
        self._gateway = gateway
        self._ready = ready
        prompt, owner = ready.prompt, caller.owner
        messages = [hit.message for hit in prompt.hits]
        lookups = ledger_functions(gateway.store, owner) | message_functions(messages, owner)
        lookups |= column_functions(prompt.blocks.documents, owner.currencies)
        sent = [*ready.history.prompts, prompt.text]
        self._writer = AnswerWriter(prompt.values, sent, gateway.scanner.policy, lookups)
        self._pieces: list[Piece] = []
        self._written: list[str] = []

    async def run(self) -> AsyncGenerator[AskEvent]:
        began, outcome = time.monotonic(), "cancelled"
        try:
            async with aclosing(self._stream()) as events:
                async for event in events:
                    yield event
            outcome = "ok"
        except Exception as error:
            outcome = error.code if isinstance(error, CoatcheckError) else CoatcheckError.code
            raise
        finally:
            with anyio.CancelScope(shield=True):
                await run_sync(self._record, outcome, time.monotonic() - began)
        yield await run_sync(self._answer)

    async def _stream(self) -> AsyncGenerator[AskEvent]:
        clearance = self._ready.clearance
        async with self._gateway.egress.send(clearance) as reply:
            if reply.status != 200:
                raise await refusal_of(reply, clearance.upstream)
            yield _started(self._ready.unanswered)
            async for piece in ASK_DIALECTS[clearance.upstream.protocol].pieces(reply):
                self._pieces.append(piece)
                if text := await self._restore(piece.text):
                    yield self._delta(text)
        if not self._masked_reply.strip():
            raise ProviderError("The provider's answer is empty.")
        if text := await run_sync(self._writer.flush):
            yield self._delta(text)

    async def _restore(self, masked: str) -> str:
        # Only a closing brace can set off a formula, which may query the store.
        return (
            await run_sync(self._writer.feed, masked)
            if "}" in masked
            else self._writer.feed(masked)
        )

    def _delta(self, text: str) -> Delta:
        self._written.append(text)
        return Delta(text)

    @property
    def _masked_reply(self) -> str:
        return "".join(piece.text for piece in self._pieces)

    def _record(self, outcome: str, seconds: float) -> None:
        ready, reply = self._ready, self._masked_reply
        count = self._gateway.tokens.count
        sent = ready.prompt.tokens + sum(map(count, ready.history.texts))
        sent += sum(_tokens_of_ours(text, count) for text in ready.system)
        # Streams report no usage unless asked, and not every server takes that option.
        counts = {"input": sent, "output": count(reply)}
        tokens = counts | {"counted_locally": True}
        tally = current_tally()
        tally.note_outcome(outcome, counts)
        tally.note_unknown(
            placeholders_in(reply, self._gateway.scanner.policy.kinds), ready.prompt.values
        )
        details = {"outcome": outcome, "milliseconds": round(seconds * 1000), "tokens": tokens}

        def write(tx: Transaction) -> None:
            who, request_id = ready.clearance.who, ready.clearance.audit_id
            log.append(tx, "outcome", who, details, [reply.encode()], request_id=request_id)
            if outcome == "ok":
                rows = [hit.row_id for hit in ready.prompt.hits]
                quoted = ready.prompt.blocks.source_rows
                ready.conversation.add(tx, ready.prompt.text, reply, rows, quoted)

        self._gateway.store.write_together(write)

    def _answer(self) -> Answer:
        warnings = [*self._writer.warnings, *self._ready.unanswered.warnings]
        if self._states_own_figure():
            warnings.insert(0, _OWN_FIGURE)
        if any(piece.is_cut_short for piece in self._pieces):
            warnings.insert(0, _CUT_SHORT)
        return replace(
            self._ready.unanswered,
            answer="".join(self._written),
            answered_by="model",
            masked_answer=self._masked_reply,
            calculations=self._writer.calculations,
            warnings=warnings,
        )

    def _states_own_figure(self) -> bool:
        splitter = FormulaSplitter()
        parts = [*splitter.feed(self._masked_reply), *splitter.flush()]
        prose = " … ".join(part for part in parts if isinstance(part, str))
        findings = self._gateway.scanner.detector.detect(prose, Context(Profile.BALANCED))
        return any(finding.money and finding.money.value for finding in findings)
