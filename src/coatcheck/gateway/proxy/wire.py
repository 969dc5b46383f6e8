"""JSON as clients and providers wrote it, with the order of keys and the spelling of numbers."""

import json
from decimal import Decimal
from typing import Any, NoReturn

from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.shapes import Json
from coatcheck.gateway.egress.outbound import Structure, Verbatim

MOST_DEPTH = 100


def read_json(text: str | bytes) -> Any:
    """Raises `ValueError`."""
    try:
        return json.loads(text, parse_float=_float, parse_constant=_refuse)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def read_request(body: bytes) -> Json:
    try:
        request = read_json(body)
    except ValueError:
        request = None
    if not isinstance(request, dict):
        raise InvalidInput("The body must be a JSON object, in UTF-8.")
    if _is_too_deep(request):
        raise InvalidInput(f"The body is nested more than {MOST_DEPTH} deep.")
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


def _is_too_deep(tree: Json) -> bool:
    level: list[Any] = [tree]
    for _ in range(MOST_DEPTH):
        inner = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for nodes in inner for child in nodes if isinstance(child, dict | list)]
    return bool(level)
