"""Drafting a proxied request, to be sent through the exchange."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from coatcheck.audit.log import recording_refusals
from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.shapes import Dialect, Json
from coatcheck.gateway.egress.outbound import (
    Clearance,
    Opaque,
    Outgoing,
    Structure,
    clear,
    serialise,
)
from coatcheck.gateway.egress.upstreams import Upstream, upstream_for
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.proxy.grounding import (
    Grounding,
    afresh,
    grounding_scope,
    lineage,
    newest_question,
)
from coatcheck.gateway.proxy.history import Memory, Recalled, recall
from coatcheck.gateway.proxy.masking import ENCODED_MEDIA, MaskedRequest, ScannedRequest
from coatcheck.gateway.proxy.outline import Outline, RequestWalk
from coatcheck.gateway.proxy.reply import Sent
from coatcheck.gateway.proxy.wire import read_request
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.name_book import remember_names
from coatcheck.masking.placeholders import Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.owners.caller import Caller
from coatcheck.prompts.instructions import PROXY_INSTRUCTION
from coatcheck.settings import Protocol
from coatcheck.storage import owners
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

_MODEL = re.compile(r"@?[A-Za-z0-9_.:/+-]{1,200}(?:@[A-Za-z0-9-]{1,40})?")
_FORWARDED: dict[Protocol, tuple[str, ...]] = {
    "openai": ("openai-beta",),
    "anthropic": ("anthropic-version", "anthropic-beta"),
}
_FEATURES = re.compile(r"[a-z0-9_.=-]{1,80}(?:, ?[a-z0-9_.=-]{1,80}){0,40}")


def checked_model(caller: Caller, model: object) -> str:
    if not isinstance(model, str) or not _MODEL.fullmatch(model) or ".." in model:
        raise InvalidInput("`model` must be the name of a model.")
    caller.limits.check_model(model)
    return model


def forwarded_headers(protocol: Protocol, headers: Mapping[str, str]) -> dict[str, Structure]:
    given = {name: headers[name] for name in _FORWARDED[protocol] if headers.get(name)}
    for name, value in given.items():
        if not _FEATURES.fullmatch(value):
            raise InvalidInput(f"The {name} header must be a version, or a list of features.")
    return {name: Structure(value) for name, value in given.items()}


MOST_VALUES_AT_ONCE = 1000


def mask_ahead(store: Store, scope: Scope, mask: Callable[[Vault], MaskedRequest]) -> MaskedRequest:
    """Masks without the lock, after saving the new placeholders in short transactions.

    The trial comes first, so that a request which the policy blocks stores nothing.
    """
    while True:
        with store.reading() as tx:
            vault = Vault(tx, scope)
            masked = mask(vault)
        if not vault.unsaved:
            return masked
        for batch in batched(vault.unsaved, MOST_VALUES_AT_ONCE):
            store.write_together(partial(_save, scope, batch))


def _save(scope: Scope, unsaved: Sequence[tuple[str, Value]], tx: Transaction) -> None:
    vault = Vault(tx, scope)
    vault.adopt(unsaved)
    vault.save()


# All that happens before anything is sent. It blocks, so it runs off the event loop.
_DROPPED_THINKING = "Earlier thinking was left out: the policy changed, or a value was erased."


@dataclass(frozen=True, slots=True, repr=False)
class ProxyRequest:
    dialect: Dialect
    body: bytes
    headers: Mapping[str, str]
    is_beta: bool = False
    is_dry_run: bool = False


@dataclass(frozen=True, slots=True, repr=False)
class ReadyRequest:
    """A request whose placeholders, replay entries and audit record are committed."""

    dialect: Dialect
    clearance: Clearance
    sent: Sent


def prepare(gateway: Gateway, caller: Caller, request: ProxyRequest) -> ReadyRequest | bytes:
    """For a dry run, the bytes that would have been sent."""
    preparation = _Preparation(gateway, caller, request)
    who = caller.attribution(request.dialect.name)
    with nullcontext() if request.is_dry_run else recording_refusals(gateway.store, who):
        while (prepared := preparation.attempt()) is None:
            pass
    return prepared


class _Preparation:
    def __init__(self, gateway: Gateway, caller: Caller, request: ProxyRequest) -> None:
        self._gateway = gateway
        self._caller = caller
        self._request = request
        self._json: Json = read_request(request.body)
        self._model = checked_model(caller, self._json.get("model"))
        self._headers = forwarded_headers(request.dialect.protocol, request.headers)
        self._scoping = grounding_scope(gateway.scanner, caller, request.dialect, request.headers)

    def attempt(self) -> ReadyRequest | bytes | None:
        """None if something was erased meanwhile, so that what was recalled may not be used."""
        gateway, caller, owner = self._gateway, self._caller, self._caller.owner
        upstream = None if self._request.is_dry_run else self._upstream()
        with gateway.store.reading() as tx:
            caller.limits.check_rate(tx, caller.actor)
            revision = owners.revision(tx, owner.id)
            walk = RequestWalk(
                gateway.scanner.policy.proxy, partial(self._pseudonym, tx), self._decode
            )
            outline = walk.outline(self._json, self._request.dialect)
            recalled = recall(
                tx,
                caller.scope,
                gateway.scanner.policy.version,
                outline,
                lineage(self._scoping, revision),
            )
            names = gateway.scanner.name_book.names_of(tx, owner.id)
        context = Context(
            gateway.scanner.policy.proxy.profile, currencies=owner.currencies, names=names
        )
        if grounding := self._ground(outline, recalled, context):
            recalled = afresh(recalled, grounding.slot)
        draft = ScannedRequest.of(
            recalled, gateway.scanner.detector, context, grounding.values if grounding else ()
        )
        mask = partial(MaskedRequest, recalled, draft, policy=gateway.scanner.policy)
        is_large = upstream and sum(map(len, draft.findings.values())) > MOST_VALUES_AT_ONCE
        ahead = mask_ahead(gateway.store, caller.scope, mask) if is_large else None

        def finish(tx: Transaction) -> ReadyRequest | bytes | None:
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
            return gateway.store.write_together(finish)
        with gateway.store.reading() as tx:
            return finish(tx)

    def _ground(self, outline: Outline, recalled: Recalled, context: Context) -> Grounding | None:
        slot = (
            newest_question(self._json, self._request.dialect, outline) if self._scoping else None
        )
        if not (self._scoping and slot):
            return None
        given = (self._gateway, self._caller, slot, self._scoping, context, recalled.earlier)
        return Grounding.find(*given, may_write=not self._request.is_dry_run)

    def _body(self, masked: MaskedRequest, outline: Outline) -> dict[Any, Any]:
        body, instruct = masked.body(outline), self._request.dialect.instruct
        if instruct and self._gateway.scanner.policy.proxy.instruction:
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
    ) -> ReadyRequest:
        caller, policy, dialect = self._caller, self._gateway.scanner.policy, self._request.dialect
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
        return ReadyRequest(dialect, clear(tx, caller.attribution(dialect.name), outgoing), sent)

    def _upstream(self) -> Upstream:
        return upstream_for(self._gateway.settings, self._request.dialect.protocol, self._model)

    def _pseudonym(self, tx: Transaction, identity: str) -> Opaque:
        caller = self._caller
        digest = tx.cipher.lookup("identity", caller.owner.id, caller.session or "", identity)
        return Opaque(f"id_{digest.hex()[:32]}")

    def _decode(self, token_ids: list[int]) -> str:
        """OpenAI's embedding models share one vocabulary. Others' ids would decode to rubbish."""
        encoding = (
            self._gateway.tokens.encoding if self._model.startswith("text-embedding-") else None
        )
        if encoding and all(0 <= token < encoding.n_vocab for token in token_ids):
            return encoding.decode(token_ids)
        raise InvalidInput(
            "These token ids cannot be read, so they cannot be masked. Send text: in LangChain, "
            "use OpenAIEmbeddings(check_embedding_ctx_length=False)."
        )
