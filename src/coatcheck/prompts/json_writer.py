"""JSON and its schemas: making room for placeholders, and restoring it as it streams."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from coatcheck.masking.money.currencies import is_currency
from coatcheck.masking.values import PLACEHOLDER, Value
from coatcheck.prompts.answer_writer import AnswerWriter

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


_PLAIN = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,40})?")
_STAND_IN = re.compile(
    rf"""(?P<minus>-?) (?P<before>[^\s\d#{{-]{{0,5}}) \ ?
         (?: (?P<placeholder>{PLACEHOLDER.pattern.replace("#", "[#]")})
           | (?P<formula>\{{\{{.*\}}\}})
           | (?P<plain>{_PLAIN.pattern}) )
         \ ? (?P<after>[^\s\d]{{0,5}})""",
    re.VERBOSE | re.DOTALL,
)
# Between the groups of a card's or a phone's digits.
_GROUPING = re.compile(r"[ ()+-]")


def number_for(
    masked: str,
    types: Collection[str],
    values: Mapping[str, Value],
    new_writer: Callable[[], AnswerWriter],
) -> str | None:
    """None unless the text stands for exactly one number. Where a string would do as well, only
    money becomes a number: an account's leading zeros matter."""
    match = _STAND_IN.fullmatch(masked.strip())
    if not match or not all(map(_is_sign, match.group("before", "after"))):
        return None
    value = values.get(match["placeholder"])
    if match["formula"]:
        number = _result_of(match["formula"], new_writer())
    elif value and value.money:
        number = value.money.value
    else:
        digits = _GROUPING.sub("", value.text) if value else match["plain"] or ""
        is_unclear = value and value.kind in ("amount", "balance") and not digits.isdigit()
        is_number = _PLAIN.fullmatch(digits) and not is_unclear and "string" not in types
        number = Decimal(digits) if is_number else None
    if number is None:
        return None
    if "number" not in types and number == number.to_integral_value():
        number = number.to_integral_value()
    return f"{number.copy_negate() if match['minus'] else number:f}"


def _is_sign(text: str) -> bool:
    return not text or is_currency(text.rstrip("."))


def _result_of(formula: str, writer: AnswerWriter) -> Decimal | None:
    writer.feed(formula)
    figures = [figure for calculation in writer.calculations for figure in calculation.figures]
    is_one_number = len(writer.calculations) == len(figures) == 1
    return Decimal(figures[0].value) if is_one_number else None


_BETWEEN_STRINGS = re.compile(r'#\w{0,40}|[^"{}\[\],:#]+|.')
_IN_STRING = re.compile(r'[^"\\]+|"|(?P<escape>\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])|\\')
_UNFINISHED_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{0,3})?")


@dataclass(slots=True)
class _OpenBracket:
    step: str | int
    """The current key of an object, or position in a list."""
    expects_key: bool


@dataclass(slots=True)
class _String:
    writer: AnswerWriter
    types: set[str]
    pieces: list[str] = field(default_factory=list)
    """A key as restored so far, or a possible number as the model wrote it."""

    @property
    def may_be_number(self) -> bool:
        return not NUMBER_TYPES.isdisjoint(self.types)


class JsonWriter:
    """Each string is unescaped, restored alone, and escaped again, however the stream is cut.

    A string is held back whole only where the schema expects a number. Text that does not begin
    as JSON is restored as plain text.
    """

    def __init__(
        self, new_writer: Callable[[], AnswerWriter], values: Mapping[str, Value], schema: Any
    ) -> None:
        self._new_writer = new_writer
        self._values = values
        self._schema = schema
        self._has_begun = False
        self._plain: AnswerWriter | None = None
        self._containers: list[_OpenBracket] = []
        self._string: _String | None = None
        self._held = ""

    def feed(self, piece: str) -> str:
        if not self._has_begun and (start := piece.lstrip()):
            self._has_begun = True
            self._plain = None if start[0] in '{["' else self._new_writer()
        return self._plain.feed(piece) if self._plain else self._read(piece, is_last=False)

    def flush(self) -> str:
        if self._plain:
            return self._plain.flush()
        written, string = self._read("", is_last=True), self._string
        if string and string.may_be_number:  # Cut short, so it may be any number.
            return f'{written}"{_escaped("".join(string.pieces))}'
        return written + (_escaped(string.writer.flush()) if string else "")

    def _read(self, piece: str, *, is_last: bool) -> str:
        text, cursor, output = self._held + piece, 0, []
        while token := (_IN_STRING if self._string else _BETWEEN_STRINGS).match(text, cursor):
            if not is_last and self._is_undecided(token):
                break
            string = self._string
            output.append(self._inside(string, token) if string else self._outside(token[0]))
            cursor = token.end()
        self._held = text[cursor:]
        return "".join(output)

    def _is_undecided(self, token: re.Match[str]) -> bool:
        if self._string:
            return _UNFINISHED_ESCAPE.fullmatch(token.string, token.start()) is not None
        return token[0].startswith("#") and token.end() == len(token.string)

    def _outside(self, token: str) -> str:
        if token == '"':  # noqa: S105 - a token of JSON
            self._string = _String(self._new_writer(), self._expected_types())
            return "" if self._string.may_be_number else token
        if token in self._values:  # The model left out the quotes.
            return self._whole(token, self._expected_types() or {"number", "string"})
        self._follow(token)
        return token

    def _follow(self, mark: str) -> None:
        if mark in ("{", "["):
            self._containers.append(_OpenBracket("" if mark == "{" else 0, mark == "{"))
        elif not self._containers:
            return
        elif mark in ("}", "]"):
            self._containers.pop()
        elif mark in (",", ":"):
            container = self._containers[-1]
            if isinstance(container.step, int):
                container.step += 1
            else:
                container.expects_key = mark == ","

    @property
    def _at_key(self) -> bool:
        return bool(self._containers) and self._containers[-1].expects_key

    def _expected_types(self) -> set[str]:
        if self._at_key or self._schema is None:
            return set()
        return types_at(self._schema, [container.step for container in self._containers])

    def _inside(self, string: _String, token: re.Match[str]) -> str:
        if token[0] == '"':
            self._string = None
            return self._close(string)
        text = json.loads(f'"{token[0]}"') if token["escape"] else token[0]
        if string.may_be_number:
            string.pieces.append(text)
            return ""
        restored = string.writer.feed(text)
        if self._at_key:
            string.pieces.append(restored)
        return _escaped(restored)

    def _close(self, string: _String) -> str:
        if string.may_be_number:
            return self._whole("".join(string.pieces), string.types)
        rest = string.writer.flush()
        if self._at_key:
            self._containers[-1].step = "".join(string.pieces) + rest
        return _escaped(rest) + '"'

    def _whole(self, masked: str, types: set[str]) -> str:
        if NUMBER_TYPES & types and (
            number := number_for(masked, types, self._values, self._new_writer)
        ):
            return number
        writer = self._new_writer()
        return f'"{_escaped(writer.feed(masked) + writer.flush())}"'


def _escaped(text: str) -> str:
    """Each half of a character that came as two escapes goes on as an escape."""
    return json.dumps(text, ensure_ascii=False)[1:-1].encode("utf-8", "backslashreplace").decode()
