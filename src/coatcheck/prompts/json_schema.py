"""JSON Schemas: making room in one for placeholders, and reading what it expected before."""

from collections.abc import Iterator, Sequence
from typing import Any

NUMBER_TYPES = frozenset({"number", "integer"})

_BRANCHES = ("anyOf", "oneOf", "allOf")
_HOLD_SCHEMAS = (*_BRANCHES, "items", "prefixItems", "additionalProperties")
_NAME_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_FORMATS_OF_PRIVATE_VALUES = ("email", "idn-email", "uri", "url", "iri", "ipv4", "ipv6", "uuid")
_PLACEHOLDER = "#[a-z]+_[0-9]+"
_SHORTEST_PLACEHOLDER = len("#id_1")
_LONG_PLACEHOLDER = len("#receiver_100000")


def widened(schema: Any) -> Any:
    """Held to a number or a pattern, a model could only make up the value that it cannot see."""
    if isinstance(schema, list):
        return [widened(branch) for branch in schema]
    if not isinstance(schema, dict):
        return schema
    wide = {key: value for key, value in schema.items() if not _bars_placeholders(key, value)}
    for key, value in wide.items():
        if key in _HOLD_SCHEMAS:
            wide[key] = widened(value)
        elif key in _NAME_SCHEMAS and isinstance(value, dict):
            wide[key] = {name: widened(inner) for name, inner in value.items()}
    types = _types_of(schema)
    if NUMBER_TYPES.intersection(types) and "string" not in types:
        wide["type"] = [*types, "string"]
    if isinstance(pattern := schema.get("pattern"), str):
        wide["pattern"] = f"{pattern}|^.*{_PLACEHOLDER}.*$"
    return wide


def types_at(schema: Any, path: Sequence[str | int]) -> set[str]:
    """The types that the value at `path` may have. Empty if the schema does not say."""
    candidates = _alternatives([schema], schema)
    for step in path:
        candidates = _alternatives([c for one in candidates for c in _children(one, step)], schema)
    return {name for candidate in candidates for name in _types_of(candidate)}


def _bars_placeholders(keyword: str, value: object) -> bool:
    match keyword, value:
        case "format", _:
            return value in _FORMATS_OF_PRIVATE_VALUES
        case "minLength", int(length):
            return length > _SHORTEST_PLACEHOLDER
        case "maxLength", int(length):
            return length < _LONG_PLACEHOLDER
    return False


def _types_of(schema: dict[str, Any]) -> list[str]:
    named = schema.get("type")
    return [name for name in (named if isinstance(named, list) else [named]) if type(name) is str]


def _alternatives(waiting: list[Any], root: Any) -> list[dict[str, Any]]:
    found: dict[int, dict[str, Any]] = {}
    while waiting:
        schema = waiting.pop()
        if isinstance(schema, list):
            waiting += schema
        elif isinstance(schema, dict) and id(schema) not in found:
            found[id(schema)] = schema
            waiting += [_referred(schema.get("$ref"), root), *map(schema.get, _BRANCHES)]
    return list(found.values())


def _referred(reference: object, root: Any) -> Any:
    if not isinstance(reference, str) or not reference.startswith("#"):
        return None
    for name in reference.split("/")[1:]:
        root = root.get(name) if isinstance(root, dict) else None
    return root


def _children(schema: dict[str, Any], step: str | int) -> Iterator[Any]:
    if isinstance(step, int):
        first = schema.get("prefixItems")
        yield first[step] if isinstance(first, list) and step < len(first) else schema.get("items")
    elif isinstance(named := schema.get("properties"), dict) and step in named:
        yield named[step]
    else:
        yield schema.get("additionalProperties")
