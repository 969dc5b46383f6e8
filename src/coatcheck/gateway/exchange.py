"""The one way out: recall, scan, commit, send, restore, log.

Asking, proxying and the web search each draft a request and present its reply. All that lies
between is here, so they share one memory of values, one count of tokens and one set of warnings.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import anyio
from anyio.to_thread import run_sync

from coatcheck.audit import log
from coatcheck.errors import CoatcheckError, StoreError
from coatcheck.gateway.egress.client import Egress, Reply
from coatcheck.gateway.egress.outbound import Clearance, Outgoing, clear
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.masking.detection.known_names import KnownNames
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.restoring.copies import Copies
from coatcheck.masking.scanner import Scanner, remember_names
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Vault
from coatcheck.owners.owner import Caller
from coatcheck.owners.queries import api_keys
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.formulas.quantities import LookupFunction
from coatcheck.prompts.tokens import Tokens
from coatcheck.recent import Revision
from coatcheck.retrieval.finder import Finder
from coatcheck.settings import Settings
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

_BYTES_A_TOKEN = 4
_ERASURE_SECONDS = 120
_TOKEN_COUNTS = {
    "prompt_tokens": "input",
    "input_tokens": "input",
    "completion_tokens": "output",
    "output_tokens": "output",
    "cache_read_input_tokens": "cache_read",
    "cache_creation_input_tokens": "cache_written",
}


@dataclass(frozen=True, slots=True)
class Gateway:
    """What a request needs on its way out. It is made for that request, under its key's policy."""

    settings: Settings
    store: Store
    scanner: Scanner
    finder: Finder
    ledgers: Ledgers
    tokens: Tokens
    egress: Egress


@dataclass(frozen=True, slots=True, repr=False)
class Draft:
    """A masked request."""

    outgoing: Outgoing
    vault: Vault
    """Holds its new placeholders, unsaved."""
    values: Mapping[str, Value] = field(default_factory=dict)
    """All that the reply may restore."""
    warnings: Sequence[str] = ()
    copies: Copies | None = None
    """The client's own texts, if a program reads the reply."""


class Request(ABC):
    """What one route does at each step. The first three begin again if anything is erased."""

    def recall(self, tx: Transaction) -> None:  # noqa: B027 - not every request has a history
        """Read what its conversation has sent before."""

    def scan(self, context: Context) -> None:  # noqa: B027 - nor any text
        """Find the private values of its new text. This is slow, so it holds no lock."""

    @abstractmethod
    def mask(self, tx: Transaction) -> Draft:
        """Give out placeholders, and write nothing."""

    def keep(self, tx: Transaction, audit_id: str) -> None:  # noqa: B027
        """Write what belongs with its audit record."""

    def keep_reply(self, tx: Transaction, outcome: str) -> None:  # noqa: B027
        """Write what the next turn needs of the reply."""


class Exchange:
    """One request and its reply. `prepare` blocks, so it runs off the event loop."""

    draft: Draft
    clearance: Clearance

    def __init__(self, gateway: Gateway, caller: Caller, route: str, request: Request) -> None:
        self.gateway = gateway
        self.caller = caller
        self.masked_reply = b""
        """What the log keeps of the reply."""
        self._who = caller.attribution(route)
        self._request = request
        self._writers: list[AnswerWriter] = []
        self._warnings: list[str] = []
        self._details: dict[str, object] = {}
        self._usage: dict[str, int] = {}
        self._set_aside = 0
        self._began = 0.0
        self._is_logged = False

    def prepare(self, *, dry_run: bool = False) -> None:
        """Recall, scan and commit. A dry run drafts the same bytes, and stores nothing."""
        store, caller, owner = self.gateway.store, self.caller, self.caller.owner
        deadline = time.monotonic() + _ERASURE_SECONDS
        while True:
            with store.reading() as tx:
                if not dry_run:
                    caller.limits.check_use(tx, caller.actor)
                revision = owners.steady_revision(tx, owner.id)
                if revision is not None:
                    known = self.gateway.scanner.name_book.names_of(tx, owner.id)
                    self._request.recall(tx)
            if revision is None:
                _wait_for_the_erasure(deadline)
                continue
            seen = Revision(owner.id, revision)
            self._request.scan(Context(currencies=owner.currencies, names=known, revision=seen))
            if dry_run:
                with store.reading() as tx:
                    self.draft = self._request.mask(tx)
                return
            if store.write_together(partial(self._commit, revision, known), caller.reach()):
                return

    def _commit(self, revision: int, known: KnownNames, tx: Transaction) -> bool:
        """False if something was erased meanwhile, which the request may then hold."""
        caller = self.caller
        if owners.revision(tx, caller.owner.id) != revision:
            return False
        self.draft = self._request.mask(tx)
        self.draft.vault.save()
        remember_names(tx, caller.owner.id, self.draft.vault.met, known)
        policy = self.gateway.scanner.policy
        self.clearance = clear(tx, self._who, self.draft.outgoing, policy.version)
        likely = sum(map(len, self.clearance.segments)) // _BYTES_A_TOKEN
        self._set_aside = caller.limits.count_request(tx, caller.actor, likely)
        self._request.keep(tx, self.clearance.audit_id)
        return True

    @asynccontextmanager
    async def send(self) -> AsyncIterator[Reply]:
        """However the block ends, its outcome is logged."""
        self._began, outcome = time.monotonic(), "cancelled"
        try:
            async with self.gateway.egress.send(self.clearance) as reply:
                self._details = {"status": reply.status, "first_byte_milliseconds": self._elapsed()}
                yield reply
            outcome = "ok"
        except Exception as error:
            outcome = error.code if isinstance(error, CoatcheckError) else CoatcheckError.code
            raise
        finally:
            await self.log(outcome)

    def restorer(
        self,
        own_words: Iterable[str] = (),
        lookups: Mapping[str, LookupFunction] | None = None,
        *,
        argument: str | None = None,
    ) -> AnswerWriter:
        """For one text of the reply. A program reads an `argument`, which has this name."""
        writer = AnswerWriter(
            self.draft.values,
            own_words,
            self.gateway.scanner.policy,
            lookups or {},
            self.draft.copies,
            is_code=argument is not None,
            hint=argument or "",
        )
        self._writers.append(writer)
        return writer

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    @property
    def warnings(self) -> list[str]:
        of_reply = (warning for writer in self._writers for warning in writer.warnings)
        return list(dict.fromkeys([*self._warnings, *of_reply, *self.draft.warnings]))

    @property
    def results(self) -> set[tuple[str, ...]]:
        """The decimal and the currency of each figure that was worked out, and the text, no
        currency and the kind of each part of a value that was shown."""
        parts = ((text, "", kind) for writer in self._writers for text, kind in writer.parts)
        figures = (
            (figure.value.removeprefix("-"), figure.currency or "")
            for writer in self._writers
            for calculation in writer.calculations
            for figure in calculation.figures
        )
        return {*figures, *parts}

    def note_usage(self, content: Any) -> None:
        """From a reply, or one of its events."""
        for holder in (content, content.get("message"), content.get("response")):
            if isinstance(holder, dict) and isinstance(usage := holder.get("usage"), dict):
                given = (name for name in _TOKEN_COUNTS if _is_count(usage.get(name)))
                self._usage |= {_TOKEN_COUNTS[name]: usage[name] for name in given}

    async def log(self, outcome: str) -> None:
        """Once. A route calls it before its client has the end of the reply, so that the client's
        next turn finds all that this one left."""
        if not self._is_logged:
            self._is_logged = True
            with anyio.CancelScope(shield=True):
                await run_sync(self._log, outcome, self._elapsed())

    def _log(self, outcome: str, milliseconds: int) -> None:
        written = "\n".join(writer.masked for writer in self._writers)
        tokens, tally, warnings = (
            self._usage or self._counted(written),
            current_tally(),
            self.warnings,
        )
        tally.note_outcome(outcome, tokens)
        if warnings:
            kinds = self.gateway.scanner.policy.kinds
            tally.note_unknown(placeholders_in(written, kinds), self.draft.values)
        details = self._details | {
            "outcome": outcome,
            "milliseconds": milliseconds,
            "tokens": tokens | ({"counted_locally": True} if tokens and not self._usage else {}),
            "warnings": len(warnings),
        }

        def write(tx: Transaction) -> None:
            self._request.keep_reply(tx, outcome)
            more = sum(tokens.values()) - self._set_aside
            tx.in_turn(lambda tx: api_keys.add_tokens(tx, self.caller.actor, more))
            body, request_id = [self.masked_reply], self.clearance.audit_id
            log.append(tx, "outcome", self._who, details, body, request_id=request_id)

        # A loss of power may take an outcome, but not results, which must stay masked if resent.
        self.gateway.store.write_together(write, self.caller.reach(is_durable=bool(self.results)))

    def _counted(self, written: str) -> dict[str, int]:
        """Streams report no usage unless asked, and not every server takes that option."""
        if not written:
            return {}
        tokens = self.gateway.tokens
        return {
            "input": tokens.count_pieces(self.clearance.segments),
            "output": tokens.count(written),
        }

    def _elapsed(self) -> int:
        return round((time.monotonic() - self._began) * 1000)


def _wait_for_the_erasure(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise StoreError("Some of this owner's data is being erased. Try again shortly.")
    time.sleep(0.05)


def _is_count(reported: object) -> bool:
    """A provider may report anything."""
    return type(reported) is int and 0 <= reported < 1 << 32
