"""Drafting a proxied request, to be sent through the exchange."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.shapes import MODEL, Dialect, Json
from coatcheck.gateway.egress.outbound import Opaque, Outgoing, Structure, read_request
from coatcheck.gateway.egress.upstreams import NO_UPSTREAM, upstream_for
from coatcheck.gateway.exchange import Draft, Exchange, Gateway, Request
from coatcheck.gateway.proxy.grounding import (
    Grounding,
    afresh,
    grounding_scope,
    lineage,
    newest_question,
)
from coatcheck.gateway.proxy.history import Memory, recall
from coatcheck.gateway.proxy.masking import ENCODED_MEDIA, MaskedRequest, ScannedRequest
from coatcheck.gateway.proxy.outline import RequestWalk
from coatcheck.gateway.proxy.reply import Sent, Transcript
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.values import Value, kinds_of
from coatcheck.masking.vault import Scope, Vault
from coatcheck.owners.owner import Caller
from coatcheck.prompts.layout import PROXY_INSTRUCTION
from coatcheck.settings import Protocol
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

_FORWARDED: dict[Protocol, tuple[str, ...]] = {
    "openai": ("openai-beta",),
    "anthropic": ("anthropic-version", "anthropic-beta"),
}
_FEATURES = re.compile(r"[a-z0-9_.=-]{1,80}(?:, ?[a-z0-9_.=-]{1,80}){0,40}")
_NAMES_A_MODEL = re.compile(r"(?:\w+_)?(?:models?|fallbacks)")
# Schemas and data, in which a `model` may be a car's.
_CLIENTS_OWN = frozenset(
    "parameters input_schema output_schema schema input_examples metadata variables".split()
)
_DROPPED_THINKING = "Earlier thinking was left out: the policy changed, or a value was erased."
MOST_VALUES_AT_ONCE = 1000


def checked_model(caller: Caller, model: object) -> str:
    if not isinstance(model, str) or not MODEL.fullmatch(model) or ".." in model:
        raise InvalidInput("`model` must be the name of a model.")
    caller.limits.check_model(model)
    return model


def _models_in(node: object, name: str = "") -> Iterator[object]:
    """A fallback's or an advisor's too, wherever a server may have such a setting."""
    if isinstance(node, dict):
        settings = (pair for pair in node.items() if pair[0] not in _CLIENTS_OWN)
        yield from (model for key, inner in settings for model in _models_in(inner, key))
    elif isinstance(node, list):
        yield from (model for inner in node for model in _models_in(inner, name))
    elif isinstance(node, str) and _NAMES_A_MODEL.fullmatch(name):
        yield node


def _tools_in(request: Json, dialect: Dialect) -> list[object]:
    """A turn may bring tools of its own. The rest of it is the conversation."""
    turns = request.get(dialect.turns or "")
    return [t.get("tools") for t in turns if isinstance(t, dict)] if isinstance(turns, list) else []


def forwarded_headers(protocol: Protocol, headers: Mapping[str, str]) -> dict[str, Structure]:
    given = {name: headers[name] for name in _FORWARDED[protocol] if headers.get(name)}
    for name, value in given.items():
        if not _FEATURES.fullmatch(value):
            raise InvalidInput(f"The {name} header must be a version, or a list of features.")
    return {name: Structure(value) for name, value in given.items()}


def mask_ahead(
    store: Store, caller: Caller, mask: Callable[[Vault], MaskedRequest]
) -> MaskedRequest:
    """Masks without the lock, after saving the new placeholders in short transactions.

    The trial comes first, so that a request which the policy blocks stores nothing.
    """
    while True:
        with store.reading() as tx:
            vault = Vault(tx, caller.scope)
            masked = mask(vault)
        if not vault.unsaved:
            return masked
        for batch in batched(vault.unsaved, MOST_VALUES_AT_ONCE):
            store.write_together(partial(_save, caller.scope, batch), caller.reach())


def _save(scope: Scope, unsaved: Sequence[tuple[str, Value]], tx: Transaction) -> None:
    vault = Vault(tx, scope)
    vault.adopt(unsaved)
    vault.save()


@dataclass(frozen=True, slots=True, repr=False)
class ClientRequest:
    """As the client sent it."""

    dialect: Dialect
    body: bytes
    headers: Mapping[str, str]
    is_beta: bool = False
    is_dry_run: bool = False


class ProxiedRequest(Request):
    transcript: Transcript

    def __init__(self, gateway: Gateway, caller: Caller, incoming: ClientRequest) -> None:
        self._gateway = gateway
        self._caller = caller
        self._policy = gateway.scanner.policy
        self._incoming = incoming
        self.dialect = dialect = incoming.dialect
        self._json: Json = read_request(incoming.body)
        self._model = checked_model(caller, self._json.get("model"))
        if caller.limits.models:
            for model in _models_in(
                self._json | {dialect.turns or "input": _tools_in(self._json, dialect)}
            ):
                caller.limits.check_model(str(model))
        self._headers = forwarded_headers(dialect.protocol, incoming.headers)
        self._scoping = grounding_scope(gateway.scanner, caller, dialect, incoming.headers)
        self._upstream = (
            NO_UPSTREAM
            if incoming.is_dry_run
            else upstream_for(gateway.settings, dialect.protocol, self._model)
        )
        self.exchange = Exchange(gateway, caller, dialect.name, self)

    def recall(self, tx: Transaction) -> None:
        memory, pseudonym = Memory(tx, self._caller.scope), partial(self._pseudonym, tx)
        walk = RequestWalk(self._policy.proxy, pseudonym, self._decode, memory.holds)
        self._outline = walk.outline(self._json, self.dialect)
        within = lineage(tx, self._caller.owner.id, self._scoping)
        self._recalled = recall(tx, self._caller.scope, self._policy.version, self._outline, within)

    def scan(self, context: Context) -> None:
        context = replace(context, profile=self._policy.proxy.profile)
        if grounding := self._ground(context):
            self._recalled = afresh(self._recalled, grounding.slot)
        self._grounding, also = grounding, grounding.values if grounding else ()
        scanned = ScannedRequest.of(self._recalled, self._gateway.scanner.detector, context, also)
        self._mask = partial(MaskedRequest, self._recalled, scanned, policy=self._policy)
        is_large = sum(map(len, scanned.findings.values())) > MOST_VALUES_AT_ONCE
        self._ahead = None
        if is_large and not self._incoming.is_dry_run:
            self._ahead = mask_ahead(self._gateway.store, self._caller, self._mask)

    def mask(self, tx: Transaction) -> Draft:
        scope, dialect, recalled = self._caller.scope, self.dialect, self._recalled
        vault = Vault(tx, scope)
        masked = self._masked = self._ahead or self._mask(vault)
        vault.met |= masked.vault.met
        self._blocks = self._grounding and self._grounding.add_to(masked, vault, tx, scope)
        body = masked.body(self._outline)
        if dialect.instruct and self._policy.proxy.instruction:
            dialect.instruct(body, PROXY_INSTRUCTION)
        sent = Sent(
            request=self._json,
            outline=self._outline,
            position=recalled.position,
            own_words=recalled.own_words.union(*(e.own_words for e in masked.new.values())),
            results=recalled.results,
            aliases=masked.aliases,
            documents=dialect.documents(body),
            is_chained="previous_response_id" in dialect.request
            and self._json.get("store") is not False,
        )
        self.transcript = Transcript(self.exchange, sent)
        copies = masked.copies(self._outline, recalled.chained)
        path = dialect.path + ("?beta=true" if self._incoming.is_beta else "")
        media = [ENCODED_MEDIA for entry in masked.entries.values() if entry.holds_media]
        unmasked = sorted({*self._outline.unmasked, *media})
        resent = sorted(kinds_of(chain(*(e.placeholders for e in recalled.replayed.values()))))
        outgoing = Outgoing(
            self._upstream, path, body, masked.kinds, self._headers, unmasked, resent
        )
        warnings = [_DROPPED_THINKING] if masked.has_dropped_thinking else []
        return Draft(outgoing, vault, recalled.values | masked.values, warnings, copies)

    def keep(self, tx: Transaction, audit_id: str) -> None:
        masked = self._masked
        if self.dialect.turns:
            kept = (slot for slot in masked.new if not masked.is_dropped(slot.block))
            entries = {self._recalled.new[slot]: masked.new[slot] for slot in kept}
            Memory(tx, self._caller.scope).remember(entries)
        if self._blocks:
            self._blocks.record(tx, self._caller.owner.id, audit_id)

    def keep_reply(self, tx: Transaction, outcome: str) -> None:
        self.transcript.save(tx)

    def _ground(self, context: Context) -> Grounding | None:
        slot = self._scoping and newest_question(self._json, self.dialect, self._outline)
        if not (self._scoping and slot):
            return None
        earlier = [sought.value for sought in self._recalled.earlier]
        given = (self._gateway, self._caller, slot, self._scoping, context, earlier)
        return Grounding.find(*given, may_write=not self._incoming.is_dry_run)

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
