"""Cutting a text into what detection reads. In JSON, that is each key, string and number."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coatcheck.gateway.egress.outbound import write_json
from coatcheck.gateway.flows.proxy.wire import canonical

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]++|\\.)*+") (?P<colon>\s*+:)?
      | (?P<minus>-?) (?P<number>[0-9][0-9.eE+-]*)
      | [{}\[\]]""",
    re.VERBOSE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_LONGEST_CUE = 60
# These say little without the key above them, as in {"account": {"number": 1}}.
_VAGUE_KEYS = frozenset("number no id value enum const default examples".split())
_SCHEMA_VALUES = frozenset("enum const default examples".split())
_SCHEMA_WORDS = re.compile(
    r"""type | object | array | string | number | integer | boolean | null | properties | required
      | items | prefixItems | additionalProperties | (?:any|one|all)Of | enum | const | default
      | examples | title | description | format | pattern | (?:exclusiveM|m)(?:in|ax)imum
      | (?:min|max)(?:Length|Items) | multipleOf | definitions | \$(?:defs|ref|schema)
      | https?://json-schema\.org/draft[-/][0-9-]+/schema\#?""",
    re.VERBOSE,
)


class Passage(NamedTuple):
    text: str
    cue: str = ""
    """The words of its key, which detection reads as a label in front of it."""
    is_number: bool = False
    currency: str = ""
    """The value of a `currency` key in the same object."""


Change = Callable[[Passage], str]


@dataclass(slots=True)
class _Container:
    keys: tuple[str, ...]
    """The last two keys that lead to its current value."""
    above: tuple[str, ...]
    strings: dict[str, str] = field(default_factory=dict)


def rewrite(text: str, key: str, change: Change) -> str:
    """The text with each passage changed. JSON stays JSON, in its own layout."""
    if canonical(text) is None:
        return change(Passage(text, _cue((key,))))
    return rewrite_json(text, key, change)


def rewrite_json(text: str, key: str, change: Change, *, is_schema: bool = False) -> str:
    pieces, cursor = [], 0
    for token, keys, container in list(_scalars(text, key)):
        group = "string" if token["string"] else 0
        is_data = not is_schema or not _SCHEMA_VALUES.isdisjoint(keys[-1:])
        currency = container.strings.get("currency", "")
        passage = Passage("", _cue(keys) if is_data else "", currency=currency)
        if token["string"]:
            changed = _changed_string(token["string"], passage, change, is_schema=is_schema)
        else:
            changed = _changed_number(token, passage, change) if is_data else None
        if changed is not None:
            pieces += [text[cursor : token.start(group)], write_json(changed)]
            cursor = token.end(group)
    return "".join([*pieces, text[cursor:]])


def _changed_string(written: str, blank: Passage, change: Change, *, is_schema: bool) -> str | None:
    text: str = json.loads(written)
    if not text or (is_schema and _SCHEMA_WORDS.fullmatch(text)):
        return None
    is_json = canonical(text) is not None
    changed = rewrite_json(text, "", change) if is_json else change(blank._replace(text=text))
    return None if changed == text else changed


def _changed_number(token: re.Match[str], blank: Passage, change: Change) -> str | None:
    changed = change(blank._replace(text=token["number"], is_number=True))
    return None if changed == token["number"] else token["minus"] + changed


def _scalars(text: str, key: str) -> Iterator[tuple[re.Match[str], tuple[str, ...], _Container]]:
    containers = [_Container((key,), ())]
    for token in _TOKEN.finditer(text):
        current = containers[-1]
        if token[0] in ("{", "["):
            containers.append(_Container(current.keys, current.keys[-1:]))
        elif token[0] in ("}", "]"):
            containers.pop()
        elif token["colon"]:
            current.keys = (*current.above, json.loads(token["string"]))
            yield token, (), current
        else:
            if token["string"] and _cue(current.keys[-1:]) in ("currency", "currency code"):
                current.strings["currency"] = json.loads(token["string"])
            yield token, current.keys, current


def _cue(keys: tuple[str, ...]) -> str:
    if keys and keys[-1] in _SCHEMA_VALUES:
        keys = keys[:-1]
    elif keys and keys[-1].lower() not in _VAGUE_KEYS:
        keys = keys[-1:]
    return " ".join(_WORD.findall(" ".join(key[-_LONGEST_CUE:] for key in keys))).lower()
