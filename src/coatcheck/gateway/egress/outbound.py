"""A request as a tree in which every text says why it may leave, and JSON as it was written."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NoReturn, TypeAlias

from coatcheck.audit import log
from coatcheck.errors import InvalidInput, MaskingFailed
from coatcheck.gateway.egress.upstreams import Upstream
from coatcheck.masking.values import Masked
from coatcheck.prompts.layout import Constant
from coatcheck.storage.store import Transaction


class Structure(str):
    """Part of a protocol, such as a field's name, a role or a model."""

    __slots__ = ()


class Opaque(str):
    """An id, a keyed hash, a provider's encrypted data, or media that the policy lets through."""

    __slots__ = ()


Text: TypeAlias = Masked | Constant | Structure | Opaque


@dataclass(frozen=True, slots=True)
class Verbatim:
    """JSON that is already written, such as a number whose spelling must survive."""

    json: Text


Scalar: TypeAlias = Text | Verbatim | int | float | bool | None
Tree: TypeAlias = "Scalar | Sequence[Tree] | Mapping[Text, Tree]"

_MAY_LEAVE = Text | int | float | None
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def fields(**named: Tree) -> dict[Text, Tree]:
    return {Structure(name): value for name, value in named.items()}


def followed_by(own: str, instruction: Constant) -> Text:
    _check(own or None)
    return Masked(f"{own}\n\n{instruction}") if own else instruction


def serialise(body: Mapping[Text, Tree]) -> list[bytes]:
    """Compact JSON, cut at each item of a top-level list: the log stores a resent item once."""
    _check(body)
    return list(map(_encodable, _pieces(body)))


def write_json(tree: object) -> str:
    """Compact JSON of any tree. Only `serialise` vouches for what may leave."""
    return _encodable(_json(tree)).decode()


def _encodable(written: str) -> bytes:
    """JSON may hold half a character, but UTF-8 can only carry its escape."""
    return written.encode(errors="backslashreplace")


def _check(tree: object) -> None:
    if isinstance(tree, _MAY_LEAVE):
        return
    if isinstance(tree, list | tuple):
        inner: Iterable[object] = tree
    elif isinstance(tree, Verbatim):
        inner = [tree.json]
    elif isinstance(tree, Mapping):
        inner = [*tree, *tree.values()]
    else:
        raise MaskingFailed("Nothing was sent: the request holds text that was never masked.")
    for item in inner:
        _check(item)


def _pieces(body: Mapping[Text, Tree]) -> Iterator[str]:
    piece = "{"
    for position, (name, value) in enumerate(body.items()):
        piece += f"{',' if position else ''}{_json(name)}:"
        if isinstance(value, list) and value:
            yield piece
            yield from (f"{',' if i else '['}{_json(item)}" for i, item in enumerate(value))
            piece = "]"
        else:
            piece += _json(value)
    yield piece + "}"


def _json(tree: object) -> str:
    if isinstance(tree, Verbatim):
        return tree.json
    try:
        return _COMPACT.encode(tree)
    except TypeError:  # There is a `Verbatim` further down.
        if isinstance(tree, Mapping):
            return "{" + ",".join(f"{_json(k)}:{_json(v)}" for k, v in tree.items()) + "}"
        if isinstance(tree, list | tuple):
            return "[" + ",".join(map(_json, tree)) + "]"
        raise


@dataclass(frozen=True, slots=True)
class Outgoing:
    upstream: Upstream
    path: str
    body: Mapping[Text, Tree] | None
    """Without one, the request is a GET."""
    kinds: Counter[str] = field(default_factory=Counter)
    """How many values of each kind were masked in its new text."""
    headers: Mapping[str, Structure] = field(default_factory=dict)
    unmasked: Sequence[str] = ()
    """What the policy let through unread, such as an image."""
    resent: Sequence[str] = ()
    """The kinds that were masked in text that had left before."""


@dataclass(frozen=True, slots=True)
class Clearance:
    """The bytes that were logged. `Egress` sends nothing else."""

    audit_id: str
    upstream: Upstream
    url: str
    headers: Mapping[str, str]
    segments: Sequence[bytes]
    logged_in: Transaction
    kinds: Counter[str]

    @property
    def content(self) -> bytes:
        return b"".join(self.segments)


def clear(
    tx: Transaction, who: log.Attribution, outgoing: Outgoing, policy_version: str
) -> Clearance:
    upstream, url = outgoing.upstream, outgoing.upstream.url(outgoing.path)
    segments = [] if outgoing.body is None else serialise(outgoing.body)
    details = {
        "provider": upstream.vendor or upstream.protocol,
        "url": url,
        "model": upstream.model,
        "policy": policy_version,
        "kinds": dict(outgoing.kinds),
    }
    extras = {
        "headers": dict(outgoing.headers),
        "unmasked": list(outgoing.unmasked),
        "resent": list(outgoing.resent),
    }
    given = {name: extra for name, extra in extras.items() if extra}
    audit_id = log.append(tx, "request", who, details | given, segments)
    return Clearance(audit_id, upstream, url, outgoing.headers, segments, tx, outgoing.kinds)


MOST_DEPTH = 100


class _TooDeep(ValueError):
    pass


def read_json(text: str | bytes) -> Any:
    """Raises `ValueError`."""
    try:
        return json.loads(text, parse_float=_float, parse_constant=_refuse)
    except RecursionError:
        raise _TooDeep from None


def read_request(body: bytes) -> dict[str, Any]:
    try:
        if _is_too_deep(request := read_json(body)):
            raise _TooDeep
    except _TooDeep:
        raise InvalidInput(f"The body is nested more than {MOST_DEPTH} deep.") from None
    except ValueError:
        request = None
    if not isinstance(request, dict):
        raise InvalidInput("The body must be a JSON object, in UTF-8.")
    return request


def canonical(text: str) -> str | None:
    """The same for any spelling of one JSON object or list. None for other text."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        tree = json.loads(text, parse_float=Decimal, parse_int=Decimal, parse_constant=_refuse)
        return json.dumps(tree, sort_keys=True, default=lambda number: [str(number.normalize())])
    except (ValueError, ArithmeticError, RecursionError):
        return None


def _float(written: str) -> float | Verbatim:
    number = float(written)
    return number if repr(number) == written else Verbatim(Structure(written))


def _refuse(_: str) -> NoReturn:
    raise ValueError("not a JSON number")


def _is_too_deep(tree: object) -> bool:
    level: list[Any] = [tree] if isinstance(tree, dict | list) else []
    for _ in range(MOST_DEPTH):
        inner = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for nodes in inner for child in nodes if isinstance(child, dict | list)]
    return bool(level)
