"""Cutting a request's text into passages, and finding their private values all together."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from babel.numbers import is_currency

from coatcheck.gateway.dialects.protocol import is_field, is_setting
from coatcheck.gateway.egress.outbound import canonical, write_json
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.echo import Sieve, Sought
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.lexicon.forms import is_distinctive
from coatcheck.masking.policy import Policy
from coatcheck.masking.structure.pairs import Pair, PairReader, Written
from coatcheck.masking.structure.private import Judge
from coatcheck.masking.structure.tables import in_brackets
from coatcheck.masking.values import LITERAL, MONEY_KINDS, Finding, Money, Value
from coatcheck.prompts.json_schema import LONGEST_SETTING

# Cutting a text into what detection reads. In JSON, that is each key, string and number.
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
_NAMING = frozenset("required $ref $id $anchor $dynamicRef $dynamicAnchor".split())
_STEP = re.compile(r"[^#/]+")
_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL | re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r"[^\w-]")
_LONGEST_NAME = 64
_SCHEMA_WORDS = re.compile(
    r"""type | object | array | string | number | integer | boolean | null | properties | required
      | items | prefixItems | additionalProperties | (?:any|one|all)Of | enum | const | default
      | examples | title | description | format | pattern | (?:exclusiveM|m)(?:in|ax)imum
      | (?:min|max)(?:Length|Items) | multipleOf | definitions | \$(?:defs|ref|schema|id|anchor)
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
    is_name: bool = False
    """Of a tool or a schema's property, which tells the model what it is for."""
    path: tuple[str, ...] = ()
    """The keys or the heading that label it."""


class Edit(NamedTuple):
    start: int
    end: int
    written: str
    opening: int | None = None
    """Where its string of JSON begins, if what it replaces is not the value's own text."""


Change = Callable[[Passage], list[Edit]]
"""Gives the edits that mask a passage, in order."""


@dataclass(slots=True)
class _Container:
    keys: tuple[str, ...]
    """The last two keys that lead to its current value."""
    above: tuple[str, ...]
    strings: dict[str, str] = field(default_factory=dict)


class JsonKind(Enum):
    """What the words of some JSON are."""

    DATA = auto()
    SCHEMA = auto()
    SETTINGS = auto()
    """In a field that no dialect names. Those of the protocol stay."""


def edits_in(text: str, key: str, change: Change) -> list[Edit]:
    """JSON stays JSON, in its own layout and with its own escapes."""
    if canonical(text) is None:
        return change(Passage(text, _cue((key,)), path=(key,) if key else ()))
    return edits_in_json(text, ("", key), change)


def edits_in_json(
    text: str, above: tuple[str, ...], change: Change, kind: JsonKind = JsonKind.DATA
) -> list[Edit]:
    edits, paths = [], _paths(text) if kind is JsonKind.DATA else {}
    for token, keys, container in list(_scalars(text, above)):
        value = json.loads(token["string"]) if token["string"] else None
        is_key, is_schema = bool(token["colon"]), kind is JsonKind.SCHEMA
        if kind is JsonKind.SETTINGS and (
            is_field(keys[-2], keys[-1]) if is_key else is_setting(keys[-2], keys[-1], value)
        ):
            continue
        is_data = not is_key and (not is_schema or keys[-1] in _SCHEMA_VALUES)
        path = paths.get(token.start() + (value is not None), tuple(filter(None, keys))) * is_data
        currency = container.strings.get("currency", "")
        blank = Passage("", _cue(path), currency=currency, path=path)
        if value is None:
            is_own = is_data and not (is_schema and len(token["number"]) <= LONGEST_SETTING)
            found = change(blank._replace(text=token["number"], is_number=True)) if is_own else []
            edits += [
                Edit(*token.span(), f'"{token["minus"]}{e.written}"', token.start()) for e in found
            ]
        elif value and not (is_schema and _SCHEMA_WORDS.fullmatch(value)):
            if is_schema and (is_key or keys[-1] in _NAMING):
                found = _in_names(value, change, is_reference=not is_key and keys[-1] != "required")
            elif canonical(value) is None:
                found = change(blank._replace(text=value))
            else:
                found = edits_in_json(value, ("", ""), change)
            edits += _in_string(token, found)
    return edits


def _paths(text: str) -> dict[int, tuple[str, ...]]:
    """By where the value begins."""
    paths = {pair.start: pair.path for pair in PairReader(text).pairs}
    for grid in in_brackets(text):
        for column, heading in enumerate(grid.headings):
            paths |= {start: (heading,) for start, _ in grid.column(column)}
    return paths


def alias_edits(name: str, change: Change) -> list[Edit]:
    """A name may hold no `#`, so a private one is sent under an alias."""
    if edits := change(Passage(name, is_name=True)):
        alias = _NOT_IN_A_NAME.sub("", edited(name, edits))[:_LONGEST_NAME]
        return [Edit(0, len(name), alias, 0)]
    return []


def edited(text: str, edits: Sequence[Edit]) -> str:
    starts, ends = [0, *(edit.end for edit in edits)], [*(edit.start for edit in edits), len(text)]
    written = (*(edit.written for edit in edits), "")
    return "".join(text[a:b] + new for a, b, new in zip(starts, ends, written, strict=True))


def _in_names(value: str, change: Change, *, is_reference: bool) -> list[Edit]:
    """A reference keeps its address, and follows the aliases of the names that it points to."""
    if not is_reference:
        return alias_edits(value, change)
    if not {"?", "@"}.isdisjoint(value.partition("#")[0]):
        return change(Passage(value))
    names = _STEP.finditer(value, value.index("#")) if "#" in value else ()
    return [
        Edit(*name.span(), edit.written, 0)
        for name in names
        if not _SCHEMA_WORDS.fullmatch(name[0])
        for edit in alias_edits(name[0], change)
    ]


def _in_string(token: re.Match[str], edits: Sequence[Edit]) -> Iterator[Edit]:
    """From places in what a string spells to places in the JSON."""
    written, first = token["string"], token.start() + 1
    places: Sequence[int] = range(first, token.end())
    if edits and "\\" in written:
        units = _CHARACTER.finditer(token.string, first, token.end("string"))
        places = [unit.start() for unit in units]
    for edit in edits:
        start, end = places[edit.start], places[edit.end]
        is_respelt = edit.opening is not None or end - start != edit.end - edit.start
        yield Edit(
            start, end, write_json(edit.written)[1:-1], token.start() if is_respelt else None
        )


def _scalars(
    text: str, above: tuple[str, ...]
) -> Iterator[tuple[re.Match[str], tuple[str, ...], _Container]]:
    containers = [_Container(above, ())]
    for token in _TOKEN.finditer(text):
        current = containers[-1]
        if token[0] in ("{", "["):
            containers.append(_Container(current.keys, current.keys[-1:]))
        elif token[0] in ("}", "]"):
            containers.pop()
        elif token["colon"]:
            current.keys = (*current.above, json.loads(token["string"]))
            yield token, current.keys, current
        else:
            if token["string"] and _cue(current.keys[-1:]) in ("currency", "currency code"):
                current.strings["currency"] = json.loads(token["string"])
            yield token, current.keys, current


def _cue(keys: tuple[str, ...]) -> str:
    keys = tuple(filter(None, keys))[-2:]
    if keys and keys[-1] in _SCHEMA_VALUES:
        keys = keys[:-1]
    elif keys and keys[-1].lower() not in _VAGUE_KEYS:
        keys = keys[-1:]
    return " ".join(_WORD.findall(" ".join(key[-_LONGEST_CUE:] for key in keys))).lower()


_SMALL_UNITS = frozenset("cents paise pence minor".split())
_FIGURE = re.compile(r"-?[0-9](?:[0-9.,]{0,40}[0-9])?")
_JSON_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def detect(
    detector: Detector, context: Context, passages: Collection[Passage], earlier: Sequence[Sought]
) -> dict[Passage, list[Finding]]:
    """`earlier` holds what the conversation has masked, restored or calculated so far."""
    if not passages:
        return {}
    by_key = {p: own for p in passages if p.path and (own := _by_key(p, detector.policy))}
    texts = [_label(passage) + passage.text for passage in passages]
    values = [sought.value for sought in filter(Sieve(texts).may_hold, earlier)] if earlier else []
    values += (
        Value(f.kind, p.text[f.start : f.end], f.money) for p, f in by_key.items() if f.money
    )
    known = [(text, value) for value in values for text in _spellings(value)]
    recognised = [detector.recognise(text, context) for text in texts]
    for passage, (_, findings) in zip(passages, recognised, strict=True):
        if own := by_key.get(passage):
            shift = len(_label(passage))
            # The key's own reading of a figure knows the currency beside it.
            findings[:] = [f for f in findings if not (own.money and f.kind in MONEY_KINDS)]
            findings.insert(0, own._replace(start=own.start + shift, end=own.end + shift))
    found = detector.conclude(
        recognised, [(text, value.kind) for text, value in known if value.kind != LITERAL]
    )
    moneys = _unambiguous(known)
    return {p: _within(p, findings, moneys) for p, findings in zip(passages, found, strict=True)}


def _label(passage: Passage) -> str:
    return f"{passage.cue}: " if passage.cue else ""


def _by_key(passage: Passage, policy: Policy) -> Finding | None:
    text, words = passage.text, passage.cue.split()
    found = Judge(text, policy).pair(Pair(passage.path, 0, len(text), Written.QUOTED))
    if not found or found.kind not in MONEY_KINDS:
        return found
    if not _FIGURE.fullmatch(text):
        return None  # It may name its own currency.
    digits = text[found.start : found.end]
    codes = (c.upper() for c in (*words[-1:], passage.currency) if _SMALL_UNITS.isdisjoint(words))
    is_clear = found.money or (passage.is_number and _JSON_NUMBER.fullmatch(digits))
    money = Money(Decimal(digits), next(filter(is_currency, codes), None)) if is_clear else None
    return found._replace(money=money)


def _spellings(value: Value) -> Iterator[str]:
    """A tool that was given 1,250.50 may hand back 1250.5."""
    yield value.text
    if value.money:
        number = value.money.value
        yield from (f"{number:f}", f"{number.normalize():f}", f"{number:,f}")
        if number == number.to_integral_value():
            yield from (f"{number:.1f}", f"{number:.2f}")


def _unambiguous(known: Sequence[tuple[str, Value]]) -> dict[str, Money | None]:
    moneys: dict[str, Money | None] = {}
    for text, value in known:
        if money := value.money:
            first = moneys.setdefault(text, money)
            if first and (first.value, first.currency) != (money.value, money.currency):
                moneys[text] = None
    return moneys


def _is_a_guess(text: str, found: Finding) -> bool:
    """An odd word in a name is a programmer's, and an ordinary one only echoes a weak password."""
    if found.rule.startswith("policy."):
        return False
    is_rare = found.kind in ("term", "number") and found.rule != "echo"
    return is_rare or (found.rule == "echo" and text.isalpha() and not is_distinctive(text))


def _within(
    passage: Passage, findings: Sequence[Finding], moneys: dict[str, Money | None]
) -> list[Finding]:
    """The findings without the label, and with the worth of an amount that was seen before."""
    shift, kept = len(_label(passage)), []
    for found in findings:
        start, end = max(found.start - shift, 0), found.end - shift
        if end <= 0 or (passage.is_name and _is_a_guess(passage.text[start:end], found)):
            continue
        money = found.money
        if found.kind in MONEY_KINDS and not money:
            money = moneys.get(passage.text[start:end])
        is_same = not shift and money is found.money
        kept.append(found if is_same else Finding(start, end, found.kind, found.rule, money))
    if kept and passage.is_number and (kept[0].start, kept[0].end) != (0, len(passage.text)):
        return [Finding(0, len(passage.text), kept[0].kind, kept[0].rule)]
    return kept
