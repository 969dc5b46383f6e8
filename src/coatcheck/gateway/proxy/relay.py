"""Answering the client with the provider's reply."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

import anyio
from anyio.to_thread import run_sync

from coatcheck.audit import log
from coatcheck.errors import CoatcheckError, ProviderError
from coatcheck.gateway.dialects.shapes import Streaming, error_body, expecting_protocol
from coatcheck.gateway.egress.outbound import Clearance, write_json
from coatcheck.gateway.egress.replies import Event, Reply, refusal_of
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.proxy.history import Memory
from coatcheck.gateway.proxy.reply import Place, StreamRestorer, Transcript, restore
from coatcheck.gateway.proxy.request import ReadyRequest
from coatcheck.gateway.proxy.wire import read_json
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.storage.store import Transaction

AUDIT_HEADER = "x-coatcheck-audit-id"
JSON = {"content-type": "application/json"}
# A reply or an event this long is restored in a thread, so that other requests go on.
LONG_TEXT = 8000

_TOKEN_COUNTS = {
    "prompt_tokens": "input",
    "input_tokens": "input",
    "completion_tokens": "output",
    "output_tokens": "output",
    "cache_read_input_tokens": "cache_read",
    "cache_creation_input_tokens": "cache_written",
}


class Client(Protocol):
    async def start(self, status: int, headers: Mapping[str, str]) -> None: ...

    async def write(self, data: bytes) -> None: ...


class Relay:
    """Passes on a reply that holds no placeholders. The outcome is on disk before the client has
    the end of the reply, so that its next turn finds all that this one left."""

    def __init__(self, gateway: Gateway, clearance: Clearance) -> None:
        self.gateway = gateway
        self.clearance = clearance
        self.details: dict[str, object] = {}
        self.masked_reply = b""
        self._tokens: dict[str, int] = {}
        self._began = time.monotonic()
        self._is_recorded = False

    async def run(self, client: Client) -> None:
        """A failure is raised only if the client has been sent nothing yet."""
        outcome = "cancelled"
        try:
            async with self.gateway.egress.send(self.clearance) as reply:
                self.details |= {"status": reply.status, "first_byte_milliseconds": self._elapsed()}
                await (self.relay if 200 <= reply.status < 300 else self._refusal)(reply, client)
        except Exception as error:
            outcome = error.code if isinstance(error, CoatcheckError) else CoatcheckError.code
            raise
        finally:
            await self.record(outcome)

    async def relay(self, reply: Reply, client: Client) -> None:
        said = await reply.read()
        is_long = len(said) > LONG_TEXT
        content = await run_sync(self._translated, said) if is_long else self._translated(said)
        await self.record("ok")
        await client.start(reply.status, self.headers(reply) | JSON)
        await client.write(content)

    def translate(self, content: bytes, parsed: Any) -> bytes:
        return content

    def save(self, tx: Transaction) -> None:
        """Whatever else belongs in the outcome's transaction."""

    def note(self, outcome: str) -> None:
        """For the request's log line and the metrics."""
        current_tally().note_outcome(outcome, self._tokens)

    def headers(self, reply: Reply) -> dict[str, str]:
        return reply.relayed_headers | {AUDIT_HEADER: self.clearance.audit_id}

    def count_tokens(self, content: Any) -> None:
        for holder in (content, content.get("message"), content.get("response")):
            if isinstance(holder, dict) and isinstance(usage := holder.get("usage"), dict):
                counts = {
                    name: usage[name] for name in _TOKEN_COUNTS if type(usage.get(name)) is int
                }
                self._tokens |= {_TOKEN_COUNTS[name]: number for name, number in counts.items()}

    async def record(self, outcome: str) -> None:
        if not self._is_recorded:
            self._is_recorded = True
            self.note(outcome)
            with anyio.CancelScope(shield=True):
                await run_sync(self.gateway.store.write_together, partial(self._record, outcome))

    def _translated(self, content: bytes) -> bytes:
        with expecting_protocol():
            parsed = read_json(content)
            self.count_tokens(parsed)
            return self.translate(content, parsed)

    async def _refusal(self, reply: Reply, client: Client) -> None:
        upstream, status, headers = self.clearance.upstream, reply.status, self.headers(reply)
        if status < 400:  # A client would post its unmasked body to the new address.
            status, headers["x-should-retry"] = 502, "false"
            said, message = "", str(await refusal_of(reply, upstream))
        else:
            said = upstream.without_key((await reply.read()).decode("utf-8", "replace"))
            message = f"The provider answered {status}."
        if not _is_error_body(said):
            said = write_json(error_body(upstream.protocol, status, ProviderError.code, message))
        self.masked_reply = said.encode()
        await self.record(ProviderError.code)
        await client.start(status, headers | JSON)
        await client.write(self.masked_reply)

    def _record(self, outcome: str, tx: Transaction) -> None:
        who, request_id = self.clearance.who, self.clearance.audit_id
        self.save(tx)
        timed = {"outcome": outcome, "milliseconds": self._elapsed(), "tokens": self._tokens}
        body = [self.masked_reply]
        log.append(tx, "outcome", who, self.details | timed, body, request_id=request_id)

    def _elapsed(self) -> int:
        return round((time.monotonic() - self._began) * 1000)


def _is_error_body(text: str) -> bool:
    try:
        return bool(read_json(text)["error"])
    except (ValueError, LookupError, TypeError):
        return False


_STREAM = {"content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no"}
_LONGEST_WARNINGS = 1000
# A connection can be used again only if its reply was read to the end.
_DRAIN_SECONDS = 0.2


class Exchange(Relay):
    def __init__(self, gateway: Gateway, ready: ReadyRequest) -> None:
        super().__init__(gateway, ready.clearance)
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
                await run_sync(self.gateway.store.write_together, self._save_handles)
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
