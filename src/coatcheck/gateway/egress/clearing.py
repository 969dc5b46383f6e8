"""Logging the exact bytes of a request, which alone clears them to leave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coatcheck.gateway.audit import log
from coatcheck.gateway.egress.outbound import Structure, Text, Tree, serialise
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Outgoing:
    upstream: Upstream
    path: str
    body: Mapping[Text, Tree] | None
    """Without one, the request is a GET."""
    policy_version: str
    kinds: Counter[str]
    """How many values of each kind were masked in its new text."""
    headers: Mapping[str, Structure] = field(default_factory=dict)
    unmasked: Sequence[str] = ()
    """What the policy let through unread, such as an image."""


@dataclass(frozen=True, slots=True)
class Clearance:
    """The bytes that were logged. `Egress` sends nothing else."""

    audit_id: str
    who: log.Attribution
    upstream: Upstream
    url: str
    headers: Mapping[str, str]
    content: bytes
    logged_in: Transaction
    kinds: Counter[str]


def clear(tx: Transaction, who: log.Attribution, outgoing: Outgoing) -> Clearance:
    upstream, url = outgoing.upstream, outgoing.upstream.url(outgoing.path)
    segments = [] if outgoing.body is None else serialise(outgoing.body)
    details = {
        "provider": upstream.vendor or upstream.protocol,
        "url": url,
        "model": upstream.model,
        "policy": outgoing.policy_version,
        "kinds": dict(outgoing.kinds),
    }
    extras = {"headers": dict(outgoing.headers), "unmasked": list(outgoing.unmasked)}
    given = {name: extra for name, extra in extras.items() if extra}
    audit_id = log.append(tx, "request", who, details | given, segments)
    content = b"".join(segments)
    return Clearance(audit_id, who, upstream, url, outgoing.headers, content, tx, outgoing.kinds)
