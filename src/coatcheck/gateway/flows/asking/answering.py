"""Sending a prepared question, and restoring the reply as it arrives."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import lru_cache

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError, ProviderError
from coatcheck.gateway.audit import log
from coatcheck.gateway.dialects.asking import ASK_DIALECTS, Piece
from coatcheck.gateway.egress.replies import refusal_of
from coatcheck.gateway.flows.asking.preparing import Ready, prepare
from coatcheck.gateway.flows.asking.results import Answer, AskEvent, Delta, Question, Started
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.ledger.formulas.functions import ledger_functions, message_functions
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.formulas.splitting import FormulaSplitter
from coatcheck.prompts.instructions import Constant
from coatcheck.prompts.tokens import CountTokens
from coatcheck.retrieval.documents.column_formulas import column_functions
from coatcheck.storage.store import Transaction

_CUT_SHORT = "The provider cut its answer short."
_OWN_FIGURE = (
    "The model wrote an amount of its own. It saw none of yours, so do not trust a figure "
    "that is not among the calculations or the sources."
)


async def ask_streaming(
    runtime: Runtime, caller: Caller, question: Question
) -> AsyncGenerator[AskEvent]:
    """`Started` once the provider has accepted, then `Delta`s, then the whole `Answer`."""
    prepared = await run_sync(prepare, runtime, caller, question)
    if isinstance(prepared, Answer):
        yield _started(prepared)
        if prepared.answer:
            yield Delta(prepared.answer)
        yield prepared
        return
    async with aclosing(_Exchange(runtime, caller, prepared).run()) as events:
        async for event in events:
            yield event


async def ask(runtime: Runtime, caller: Caller, question: Question) -> Answer:
    events = [event async for event in ask_streaming(runtime, caller, question)]
    return next(event for event in events if isinstance(event, Answer))


def _started(answer: Answer) -> Started:
    return Started(answer.prompt, answer.sources, answer.conversation_id, answer.audit_id)


@lru_cache(maxsize=8)
def _tokens_of_ours(text: Constant, count: CountTokens) -> int:
    return count(text)


class _Exchange:
    def __init__(self, runtime: Runtime, caller: Caller, ready: Ready) -> None:
        self._runtime = runtime
        self._ready = ready
        prompt, owner = ready.prompt, caller.owner
        messages = [hit.message for hit in prompt.hits]
        lookups = ledger_functions(runtime.store, owner) | message_functions(messages, owner)
        lookups |= column_functions(prompt.blocks.documents, owner.currencies)
        sent = [*ready.history.prompts, prompt.text]
        self._writer = AnswerWriter(prompt.values, sent, runtime.policy, lookups)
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
        async with self._runtime.egress.send(clearance) as reply:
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
        count = self._runtime.count_tokens
        sent = ready.prompt.tokens + sum(map(count, ready.history.texts))
        sent += sum(_tokens_of_ours(text, count) for text in ready.system)
        # Streams report no usage unless asked, and not every server takes that option.
        counts = {"input": sent, "output": count(reply)}
        tokens = counts | {"counted_locally": True}
        tally = current_tally()
        tally.note_outcome(outcome, counts)
        tally.note_unknown(placeholders_in(reply, self._runtime.policy.kinds), ready.prompt.values)
        details = {"outcome": outcome, "milliseconds": round(seconds * 1000), "tokens": tokens}

        def write(tx: Transaction) -> None:
            who, request_id = ready.clearance.who, ready.clearance.audit_id
            log.append(tx, "outcome", who, details, [reply.encode()], request_id=request_id)
            if outcome == "ok":
                rows = [hit.row_id for hit in ready.prompt.hits]
                quoted = ready.prompt.blocks.source_rows
                ready.conversation.add(tx, ready.prompt.text, reply, rows, quoted)

        self._runtime.store.write_together(write)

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
        findings = self._runtime.detector.detect(prose, Context(Profile.BALANCED))
        return any(finding.money and finding.money.value for finding in findings)
