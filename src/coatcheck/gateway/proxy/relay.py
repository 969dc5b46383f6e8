"""Answering the client with the provider's reply."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any, Protocol

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError, ProviderError
from coatcheck.gateway.dialects.shapes import Streaming, error_body, expecting_protocol
from coatcheck.gateway.egress.client import COMMENT, Event, Reply, message_in, refusal_of
from coatcheck.gateway.egress.outbound import read_json, write_json
from coatcheck.gateway.exchange import Exchange
from coatcheck.gateway.proxy.reply import WARNINGS_FIELD, Place, StreamRestorer, restore
from coatcheck.gateway.proxy.request import ProxiedRequest
from coatcheck.gateway.tally import current_tally

AUDIT_HEADER = "x-coatcheck-audit-id"
JSON = {"content-type": "application/json"}
# A reply or an event this long is restored in a thread, so that other requests go on.
LONG_TEXT = 8000

_STREAM = {"content-type": "text/event-stream; charset=utf-8", "x-accel-buffering": "no"}
_LONGEST_WARNINGS = 1000
# A connection can be used again only if its reply was read to the end.
_DRAIN_SECONDS = 0.2


class Client(Protocol):
    async def start(self, status: int, headers: Mapping[str, str]) -> None: ...

    async def write(self, data: bytes) -> None: ...


class Relay:
    """Passes on a reply that holds no placeholders."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange

    async def run(self, client: Client) -> None:
        """A failure is raised only if the client has been sent nothing yet."""
        async with self.exchange.send() as reply:
            await (self.relay if 200 <= reply.status < 300 else self._refusal)(reply, client)

    async def relay(self, reply: Reply, client: Client) -> None:
        said = await reply.read()
        is_long = len(said) > LONG_TEXT
        content = await run_sync(self._translated, said) if is_long else self._translated(said)
        await self.exchange.log("ok")
        await client.start(reply.status, self.headers(reply) | JSON)
        await client.write(content)

    def translate(self, content: bytes, parsed: Any) -> bytes:
        return content

    def headers(self, reply: Reply) -> dict[str, str]:
        headers = reply.relayed_headers | {AUDIT_HEADER: self.exchange.clearance.audit_id}
        warnings = " ".join(self.exchange.warnings).encode("ascii", "replace").decode()
        printable = "".join(filter(str.isprintable, warnings))[:_LONGEST_WARNINGS].strip()
        return headers | ({"x-coatcheck-warnings": printable} if printable else {})

    def _translated(self, content: bytes) -> bytes:
        with expecting_protocol():
            parsed = read_json(content)
            self.exchange.note_usage(parsed)
            return self.translate(content, parsed)

    async def _refusal(self, reply: Reply, client: Client) -> None:
        upstream, status, headers = (
            self.exchange.clearance.upstream,
            reply.status,
            self.headers(reply),
        )
        if status < 400:  # A client would post its unmasked body to the new address.
            status, headers["x-should-retry"] = 502, "false"
            said, message = "", str(await refusal_of(reply, upstream))
        else:
            said = upstream.without_key((await reply.read()).decode("utf-8", "replace"))
            message = message_in(said) or f"The provider answered {status}."
        if not _is_error_body(said):
            said = write_json(error_body(upstream.protocol, status, ProviderError.code, message))
        self.exchange.masked_reply = said.encode()
        await self.exchange.log(ProviderError.code)
        await client.start(status, headers | JSON)
        await client.write(said.encode())


def _is_error_body(text: str) -> bool:
    try:
        return isinstance(read_json(text)["error"], dict)
    except (ValueError, LookupError, TypeError):
        return False


class RestoringRelay(Relay):
    def __init__(self, request: ProxiedRequest) -> None:
        super().__init__(request.exchange)
        self._dialect = request.dialect
        self._transcript = request.transcript
        self._ending = b""

    def translate(self, content: bytes, parsed: Any) -> bytes:
        if self._dialect.reply is None:
            return content
        self.exchange.masked_reply = content
        restored = restore(parsed, self._dialect.reply, self._transcript, Place())
        if warnings := self.exchange.warnings:
            restored[WARNINGS_FIELD] = warnings
        return write_json(restored).encode()

    async def relay(self, reply: Reply, client: Client) -> None:
        streaming, exchange = self._dialect.streaming, self.exchange
        if not (streaming and reply.is_stream):
            await super().relay(reply, client)
            return
        restorer = StreamRestorer(streaming, self._transcript)
        await client.start(reply.status, self.headers(reply) | _STREAM)
        events = reply.events()
        try:
            try:
                await self._stream(events, streaming, restorer, client)
            finally:
                exchange.masked_reply = restorer.masked_reply.encode("utf-8", "replace")
            await exchange.log(ProviderError.code if restorer.has_failed else "ok")
        except CoatcheckError as error:
            with suppress(CoatcheckError):
                await exchange.log(error.code)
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
            if event.name == COMMENT:  # It keeps idle timers from firing.
                await client.write(f":{''.join(filter(str.isprintable, event.data))}\n\n".encode())
                continue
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
                store, reach = self.exchange.gateway.store, self.exchange.caller.reach()
                await run_sync(store.write_together, self._transcript.save_handles, reach)
            is_first = False
            if not restorer.is_answered:
                await client.write(self._ending)
                self._ending = b""
        if not (streaming.terminator and restorer.is_answered) or restorer.has_open_text:
            raise ProviderError("The provider's stream ended before its answer did.")

    def _frames(self, event: Event, restorer: StreamRestorer) -> bytes:
        with expecting_protocol():
            content = read_json(event.data)
            self.exchange.note_usage(content)
            return restorer.feed(content)
