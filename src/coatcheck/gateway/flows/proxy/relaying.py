"""Sending a cleared request, answering the client, and recording how it ended."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any, Protocol

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError, ProviderError
from coatcheck.gateway.audit import log
from coatcheck.gateway.dialects.failures import error_body, expecting_protocol
from coatcheck.gateway.egress.clearing import Clearance
from coatcheck.gateway.egress.outbound import write_json
from coatcheck.gateway.egress.replies import Reply, refusal_of
from coatcheck.gateway.flows.proxy.wire import read_json
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.tally import current_tally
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

    def __init__(self, runtime: Runtime, clearance: Clearance) -> None:
        self.runtime = runtime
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
            async with self.runtime.egress.send(self.clearance) as reply:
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
                await run_sync(self.runtime.store.write_together, partial(self._record, outcome))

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
