"""JSON Schemas: making room in one for placeholders, and holding what is restored to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import regex

NUMBER_TYPES = frozenset({"number", "integer"})
LONGEST_SETTING = 5
"""The digits of a number among a schema's own values. A longer one may be somebody's."""

_BRANCHES = ("anyOf", "oneOf", "allOf")
_HOLD_SCHEMAS = (*_BRANCHES, "items", "prefixItems", "additionalProperties")
_NAME_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_FORMATS_OF_PRIVATE_VALUES = ("email", "idn-email", "uri", "url", "iri", "ipv4", "ipv6", "uuid")
_OF_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_PLACEHOLDER = "#[a-z]+_[0-9]+"
_SHORTEST_PLACEHOLDER = len("#id_1")
_LONG_PLACEHOLDER = len("#receiver_100000")
_PATTERN_SECONDS = 0.1


@dataclass
class Unions:
    """How many more a provider allows in one request's strict schemas."""

    left: int


def unions_in(schema: Any) -> int:
    if isinstance(schema, dict):
        is_union = isinstance(schema.get("type"), list) or isinstance(schema.get("anyOf"), list)
        return is_union + unions_in(list(schema.values()))
    return sum(map(unions_in, schema)) if isinstance(schema, list) else 0


def widened(schema: Any, unions: Unions | None = None) -> Any:
    """Held to a number or a pattern, a model could only make up the value that it cannot see."""
    if isinstance(schema, list):
        return [widened(branch, unions) for branch in schema]
    if not isinstance(schema, dict) or _is_a_choice(schema):
        return schema
    wide = {key: value for key, value in schema.items() if not _bars_placeholders(key, value)}
    for key, value in wide.items():
        if key in _HOLD_SCHEMAS:
            wide[key] = widened(value, unions)
        elif key in _NAME_SCHEMAS and isinstance(value, dict):
            wide[key] = {name: widened(inner, unions) for name, inner in value.items()}
    if isinstance(pattern := schema.get("pattern"), str):
        wide["pattern"] = f"{pattern}|^.*{_PLACEHOLDER}.*$"
    types = _types_of(schema)
    if NUMBER_TYPES.isdisjoint(types) or "string" in types:
        return wide
    if unions and isinstance(schema["type"], str):
        unions.left -= 1
        if unions.left < 0:  # A number in a string becomes a number again, too.
            numeral = {"type": "string", "pattern": rf"^-?[0-9]+(\.[0-9]+)?$|^.*{_PLACEHOLDER}.*$"}
            return {k: v for k, v in wide.items() if k not in (*_OF_NUMBERS, "default")} | numeral
    return wide | {"type": [*types, "string"]}


def _is_a_choice(schema: dict[str, Any]) -> bool:
    """A number that is long enough to be masked needs room even there."""
    values = [schema["const"]] if "const" in schema else schema.get("enum")
    return isinstance(values, list) and not any(
        type(value) in (int, float) and len(str(abs(value))) > LONGEST_SETTING for value in values
    )


class Expected:
    """What the client's own schema allows at one place. All, if it does not say."""

    def __init__(self, schema: Any = None, path: Sequence[str | int] = ()) -> None:
        self._schemas = _alternatives([schema], schema)
        for step in path:
            inner = [child for one in self._schemas for child in _children(one, step)]
            self._schemas = _alternatives(inner, schema)
        self.types = {name for one in self._schemas for name in _types_of(one)}
        self._strings = [one for one in self._schemas if "string" in _types_of(one)]

    @property
    def limits_strings(self) -> bool:
        """In a way that the provider was not held to."""
        return any(one != widened(one) for one in self._strings)

    def takes_string(self, text: str) -> bool:
        return not self.types or any(_fits(text, one) for one in self._strings)


def _fits(text: str, schema: dict[str, Any]) -> bool:
    try:
        is_sized: bool = (
            schema.get("minLength", 0) <= len(text) <= schema.get("maxLength", len(text))
        )
        return is_sized and bool(
            regex.search(schema.get("pattern", ""), text, timeout=_PATTERN_SECONDS)
        )
    except (TypeError, TimeoutError, regex.error, RecursionError):
        return True  # What cannot be checked here is for the client to judge.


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
