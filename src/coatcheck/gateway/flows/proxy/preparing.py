"""All that happens before anything is sent. It blocks, so it runs off the event loop."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.dialect import Dialect
from coatcheck.gateway.dialects.shapes import Json
from coatcheck.gateway.egress.clearing import Clearance, Outgoing, clear
from coatcheck.gateway.egress.outbound import Opaque, serialise
from coatcheck.gateway.egress.upstreams import Upstream, upstream_for
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.events import recording_refusals
from coatcheck.gateway.flows.proxy.admitting import checked_model, forwarded_headers
from coatcheck.gateway.flows.proxy.grounding import (
    Grounding,
    afresh,
    grounding_scope,
    lineage,
    newest_question,
)
from coatcheck.gateway.flows.proxy.large import MOST_VALUES_AT_ONCE, mask_ahead
from coatcheck.gateway.flows.proxy.masking import ENCODED_MEDIA, Draft, MaskedRequest
from coatcheck.gateway.flows.proxy.memory import Memory
from coatcheck.gateway.flows.proxy.outline import Outline
from coatcheck.gateway.flows.proxy.recalling import Recalled, recall
from coatcheck.gateway.flows.proxy.sent import Sent
from coatcheck.gateway.flows.proxy.walking import RequestWalk
from coatcheck.gateway.flows.proxy.wire import read_request
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Context
from coatcheck.masking.name_book import remember_names
from coatcheck.masking.vault import Vault
from coatcheck.prompts.instructions import PROXY_INSTRUCTION
from coatcheck.storage.queries import owners
from coatcheck.storage.store import Transaction

_DROPPED_THINKING = "Earlier thinking was left out: the policy changed, or a value was erased."


@dataclass(frozen=True, slots=True, repr=False)
class ProxyRequest:
    dialect: Dialect
    body: bytes
    headers: Mapping[str, str]
    is_beta: bool = False
    is_dry_run: bool = False


@dataclass(frozen=True, slots=True, repr=False)
class Ready:
    """A request whose placeholders, replay entries and audit record are committed."""

    dialect: Dialect
    clearance: Clearance
    sent: Sent


def prepare(runtime: Runtime, caller: Caller, request: ProxyRequest) -> Ready | bytes:
    """For a dry run, the bytes that would have been sent."""
    preparation = _Preparation(runtime, caller, request)
    who = caller.attribution(request.dialect.name)
    with nullcontext() if request.is_dry_run else recording_refusals(runtime.store, who):
        while (prepared := preparation.attempt()) is None:
            pass
    return prepared


class _Preparation:
    def __init__(self, runtime: Runtime, caller: Caller, request: ProxyRequest) -> None:
        self._runtime = runtime
        self._caller = caller
        self._request = request
        self._json: Json = read_request(request.body)
        self._model = checked_model(caller, self._json.get("model"))
        self._headers = forwarded_headers(request.dialect.protocol, request.headers)
        self._scoping = grounding_scope(runtime, caller, request.dialect, request.headers)

    def attempt(self) -> Ready | bytes | None:
        """None if something was erased meanwhile, so that what was recalled may not be used."""
        runtime, caller, owner = self._runtime, self._caller, self._caller.owner
        upstream = None if self._request.is_dry_run else self._upstream()
        with runtime.store.reading() as tx:
            caller.limits.check_rate(tx, caller.actor)
            revision = owners.revision(tx, owner.id)
            walk = RequestWalk(runtime.policy.proxy, partial(self._pseudonym, tx), self._decode)
            outline = walk.outline(self._json, self._request.dialect)
            recalled = recall(
                tx, caller.scope, runtime.policy.version, outline, lineage(self._scoping, revision)
            )
            names = runtime.name_book.names_of(tx, owner.id)
        context = Context(runtime.policy.proxy.profile, currencies=owner.currencies, names=names)
        if grounding := self._ground(outline, recalled, context):
            recalled = afresh(recalled, grounding.slot)
        draft = Draft.of(recalled, runtime.detector, context, grounding.values if grounding else ())
        mask = partial(MaskedRequest, recalled, draft, policy=runtime.policy)
        is_large = upstream and sum(map(len, draft.findings.values())) > MOST_VALUES_AT_ONCE
        ahead = mask_ahead(runtime.store, caller.scope, mask) if is_large else None

        def finish(tx: Transaction) -> Ready | bytes | None:
            if owners.revision(tx, owner.id) != revision:
                return None
            vault = Vault(tx, caller.scope)
            masked = ahead or mask(vault)
            blocks = grounding.add_to(masked, vault, tx, caller.scope) if grounding else None
            body = self._body(masked, outline)
            if upstream is None:
                return b"".join(serialise(body))
            caller.limits.count_request(tx, caller.actor)
            vault.save()
            remember_names(tx, owner.id, draft.names, names)
            ready = self._clear(tx, upstream, body, outline, recalled, masked)
            if blocks:
                blocks.record(tx, owner.id, ready.clearance.audit_id)
            return ready

        if upstream:
            return runtime.store.write_together(finish)
        with runtime.store.reading() as tx:
            return finish(tx)

    def _ground(self, outline: Outline, recalled: Recalled, context: Context) -> Grounding | None:
        slot = (
            newest_question(self._json, self._request.dialect, outline) if self._scoping else None
        )
        if not (self._scoping and slot):
            return None
        given = (self._runtime, self._caller, slot, self._scoping, context, recalled.earlier)
        return Grounding.find(*given, may_write=not self._request.is_dry_run)

    def _body(self, masked: MaskedRequest, outline: Outline) -> dict[Any, Any]:
        body, instruct = masked.body(outline), self._request.dialect.instruct
        if instruct and self._runtime.policy.proxy.instruction:
            instruct(body, PROXY_INSTRUCTION)
        return body

    def _clear(
        self,
        tx: Transaction,
        upstream: Upstream,
        body: dict[Any, Any],
        outline: Outline,
        recalled: Recalled,
        masked: MaskedRequest,
    ) -> Ready:
        caller, policy, dialect = self._caller, self._runtime.policy, self._request.dialect
        if dialect.turns:
            kept = (slot for slot in masked.new if not masked.is_dropped(slot.block))
            Memory(tx, caller.scope).remember({recalled.new[s]: masked.new[s] for s in kept})
        path = dialect.path + ("?beta=true" if self._request.is_beta else "")
        media = [ENCODED_MEDIA for entry in masked.entries.values() if entry.holds_media]
        outgoing = Outgoing(upstream, path, body, policy.version, masked.kinds, self._headers)
        outgoing = replace(outgoing, unmasked=sorted({*outline.unmasked, *media}))
        sent = Sent(
            scope=caller.scope,
            policy=policy,
            request=self._json,
            outline=outline,
            position=recalled.position,
            values=recalled.values | masked.values,
            own_words=recalled.own_words.union(*(e.own_words for e in masked.new.values())),
            results=recalled.results,
            aliases=masked.aliases,
            documents=dialect.documents(body),
            warnings=[_DROPPED_THINKING] if masked.has_dropped_thinking else [],
        )
        return Ready(dialect, clear(tx, caller.attribution(dialect.name), outgoing), sent)

    def _upstream(self) -> Upstream:
        return upstream_for(self._runtime.settings, self._request.dialect.protocol, self._model)

    def _pseudonym(self, tx: Transaction, identity: str) -> Opaque:
        caller = self._caller
        digest = tx.cipher.lookup("identity", caller.owner.id, caller.session or "", identity)
        return Opaque(f"id_{digest.hex()[:32]}")

    def _decode(self, token_ids: list[int]) -> str:
        """OpenAI's embedding models share one vocabulary. Others' ids would decode to rubbish."""
        encoding = self._runtime.encoding if self._model.startswith("text-embedding-") else None
        if encoding and all(0 <= token < encoding.n_vocab for token in token_ids):
            return encoding.decode(token_ids)
        raise InvalidInput(
            "These token ids cannot be read, so they cannot be masked. Send text: in LangChain, "
            "use OpenAIEmbeddings(check_embedding_ctx_length=False)."
        )
