"""Listing the models that a key may use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from coatcheck.errors import InvalidInput
from coatcheck.gateway.egress.outbound import Outgoing, write_json
from coatcheck.gateway.egress.upstreams import named_upstreams, upstream_for, upstream_for_listing
from coatcheck.gateway.exchange import Draft, Exchange, Gateway, Request
from coatcheck.gateway.proxy.relay import Relay
from coatcheck.gateway.proxy.request import checked_model, forwarded_headers
from coatcheck.masking.vault import Scope, Vault
from coatcheck.owners.owner import Caller
from coatcheck.settings import Protocol
from coatcheck.storage.store import Transaction

_PATHS = {"openai": "/models", "anthropic": "/v1/models"}
_MODEL_ID = re.compile(r"[a-z][a-z0-9.-]{0,100}")
_PAGING = {"limit": re.compile(r"[0-9]{1,4}"), "after_id": _MODEL_ID, "before_id": _MODEL_ID}
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class _ListingRequest(Request):
    outgoing: Outgoing
    scope: Scope

    def mask(self, tx: Transaction) -> Draft:
        return Draft(self.outgoing, Vault(tx, self.scope))


class _Listing(Relay):
    """The general provider's list, with the models that named upstreams spell out."""

    def translate(self, content: bytes, parsed: Any) -> bytes:
        models = {model["id"]: model for model in parsed["data"]}
        protocol, limits = self.exchange.clearance.upstream.protocol, self.exchange.caller.limits
        named = named_upstreams(self.exchange.gateway.settings, protocol)
        for upstream in [] if parsed.get("has_more") else named:
            for name in upstream.models:
                if not _WILDCARD.search(name):
                    models.setdefault(name, _described(protocol, name))
        allowed = [model for name, model in models.items() if limits.allows(name)]
        return write_json(parsed | {"data": allowed}).encode()


def prepare_listing(
    gateway: Gateway,
    caller: Caller,
    protocol: Protocol,
    model: str | None,
    headers: Mapping[str, str],
    query: Mapping[str, str],
) -> Relay:
    """Of one model, or of all."""
    if model is None:
        upstream, path = upstream_for_listing(gateway.settings, protocol), _paging(query)
    else:
        upstream = upstream_for(gateway.settings, protocol, checked_model(caller, model))
        path = f"/{model}"
    forwarded = forwarded_headers(protocol, headers)
    outgoing = Outgoing(upstream, _PATHS[protocol] + path, None, headers=forwarded)
    exchange = Exchange(gateway, caller, "models", _ListingRequest(outgoing, caller.scope))
    exchange.prepare()
    return _Listing(exchange) if model is None else Relay(exchange)


def _paging(query: Mapping[str, str]) -> str:
    given = {name: query[name] for name in _PAGING if name in query}
    if not all(_PAGING[name].fullmatch(value) for name, value in given.items()):
        raise InvalidInput("`limit` must be a number, and `after_id` or `before_id` a model's id.")
    return f"?{urlencode(given)}" if given else ""


def _described(protocol: Protocol, name: str) -> dict[str, object]:
    if protocol == "openai":
        return {"id": name, "object": "model", "created": 0, "owned_by": "coatcheck"}
    return {"id": name, "type": "model", "display_name": name, "created_at": "1970-01-01T00:00:00Z"}
