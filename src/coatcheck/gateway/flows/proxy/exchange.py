"""Relaying a model's reply, whole or streamed, with its values restored."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError, ProviderError
from coatcheck.gateway.dialects.dialect import Streaming
from coatcheck.gateway.dialects.failures import error_body, expecting_protocol
from coatcheck.gateway.egress.outbound import write_json
from coatcheck.gateway.egress.replies import Reply
from coatcheck.gateway.egress.sse import Event
from coatcheck.gateway.flows.proxy.memory import Memory
from coatcheck.gateway.flows.proxy.preparing import Ready
from coatcheck.gateway.flows.proxy.relaying import LONG_TEXT, Client, Relay
from coatcheck.gateway.flows.proxy.restoring import Place, restore
from coatcheck.gateway.flows.proxy.streaming import StreamRestorer
from coatcheck.gateway.flows.proxy.transcript import Transcript
from coatcheck.gateway.flows.proxy.wire import read_json
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.storage.store import Transaction

_STREAM = {"content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no"}
_LONGEST_WARNINGS = 1000
# A connection can be used again only if its reply was read to the end.
_DRAIN_SECONDS = 0.2


class Exchange(Relay):
    def __init__(self, runtime: Runtime, ready: Ready) -> None:
        super().__init__(runtime, ready.clearance)
        self._dialect = ready.dialect
        self._transcript = Transcript(ready.sent)
        self._restorer: StreamRestorer | None = None
        self._ending = b""

    def translate(self, content: bytes, parsed: Any) -> bytes:
        if self._dialect.reply is None:
            return content
        self.masked_reply = content
        return write_json(restore(parsed, self._dialect.reply, self._transcript, Place())).encode()

    def headers(self, reply: Reply) -> dict[str, str]:
        warnings = " ".join(self._transcript.warnings).encode("ascii", "replace").decode()
        printable = "".join(filter(str.isprintable, warnings))[:_LONGEST_WARNINGS].strip()
        return super().headers(reply) | ({"x-coatcheck-warnings": printable} if printable else {})

    def save(self, tx: Transaction) -> None:
        if self._restorer:
            self.masked_reply = self._restorer.masked_reply.encode("utf-8", "replace")
        self.details["warnings"] = len(self._transcript.warnings)
        self._transcript.save(Memory(tx, self._transcript.sent.scope))

    def note(self, outcome: str) -> None:
        super().note(outcome)
        if self._transcript.warnings:
            sent = self._transcript.sent
            mentioned = placeholders_in(self._transcript.masked_text, sent.policy.kinds)
            current_tally().note_unknown(mentioned, sent.values)

    async def relay(self, reply: Reply, client: Client) -> None:
        streaming = self._dialect.streaming
        if not (streaming and reply.is_stream):
            await super().relay(reply, client)
            return
        restorer = self._restorer = StreamRestorer(streaming, self._transcript)
        await client.start(reply.status, self.headers(reply) | _STREAM)
        events = reply.events()
        try:
            await self._stream(events, streaming, restorer, client)
            await self.record(ProviderError.code if restorer.has_failed else "ok")
        except CoatcheckError as error:
            with suppress(CoatcheckError):
                await self.record(error.code)
            current_tally().error_code = error.code
            body = error_body(self._dialect.protocol, 502, error.code, str(error))
            await client.write(restorer.frame(streaming.error_event(body)))
            return
        await client.write(self._ending)
        with anyio.move_on_after(_DRAIN_SECONDS), suppress(ProviderError):
            async for _ in events:
                pass

    async def _stream(
        self,
        events: AsyncIterator[Event],
        streaming: Streaming,
        restorer: StreamRestorer,
        client: Client,
    ) -> None:
        """Writes all but the frames that end the answer, which wait for the outcome's record."""
        is_first = True
        async for event in events:
            if event.data == streaming.terminator:
                self._ending += restorer.terminate()
                return
            if len(event.data) > LONG_TEXT:
                self._ending += await run_sync(self._frames, event, restorer)
            else:
                self._ending += self._frames(event, restorer)
            if restorer.is_over:
                return
            if is_first and self._transcript.handles:  # A client may chain on the id at once.
                await run_sync(self.runtime.store.write_together, self._save_handles)
            is_first = False
            if not restorer.is_answered:
                await client.write(self._ending)
                self._ending = b""
        if not (streaming.terminator and restorer.is_answered) or restorer.has_open_text:
            raise ProviderError("The provider's stream ended before its answer did.")

    def _frames(self, event: Event, restorer: StreamRestorer) -> bytes:
        with expecting_protocol():
            content = read_json(event.data)
            self.count_tokens(content)
            return restorer.feed(content)

    def _save_handles(self, tx: Transaction) -> None:
        self._transcript.save_handles(Memory(tx, self._transcript.sent.scope))
