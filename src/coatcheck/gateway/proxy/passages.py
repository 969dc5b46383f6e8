"""Cutting a request's text into passages, and finding their private values all together."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import is_currency

from coatcheck.gateway.egress.outbound import canonical, write_json
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.echo import Sieve
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.policy import Action
from coatcheck.masking.recognizers.amounts import money_kind_of
from coatcheck.masking.values import LITERAL, MONEY_KINDS, Finding, Money, Value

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


_SMALL_UNITS = frozenset("cents paise pence minor".split())
_FIGURE = re.compile(r"-?(?P<digits>[0-9](?:[0-9.,]{0,40}[0-9])?)")
_JSON_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# In a string, `1.250` may be over a thousand.
_CLEAR_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]{1,2})?")


def detect(
    detector: Detector, context: Context, passages: Collection[Passage], earlier: Sequence[Value]
) -> dict[Passage, list[Finding]]:
    """`earlier` holds what the conversation has masked, restored or calculated so far."""
    if not passages:
        return {}
    keeps_amounts = detector.policy.action_for("amount") is Action.KEEP
    by_key = {p: amount for p in passages if not keeps_amounts and (amount := _amount_by_key(p))}
    amounts = [Value(f.kind, p.text[f.start : f.end], f.money) for p, f in by_key.items()]
    texts = [_label(passage) + passage.text for passage in passages]
    may_hold = Sieve(texts).may_hold
    values = [*(v for v in earlier if may_hold(v.kind, v.text, v.money)), *amounts]
    known = [(text, value) for value in values for text in _spellings(value)]
    found = detector.detect_together(
        [(text, context) for text in texts],
        [(text, value.kind) for text, value in known if value.kind != LITERAL],
    )
    moneys = _unambiguous(known)
    return {
        passage: [by_key[passage]] if passage in by_key else _within(passage, findings, moneys)
        for passage, findings in zip(passages, found, strict=True)
    }


def _label(passage: Passage) -> str:
    return f"{passage.cue}: " if passage.cue else ""


def _amount_by_key(passage: Passage) -> Finding | None:
    words, figure = passage.cue.split(), _FIGURE.fullmatch(passage.text)
    kind = money_kind_of(words, passage.text)
    if not (kind and figure):
        return None
    is_clear = (_JSON_NUMBER if passage.is_number else _CLEAR_FIGURE).fullmatch(figure["digits"])
    codes = (
        code.upper() for code in (words[-1], passage.currency) if _SMALL_UNITS.isdisjoint(words)
    )
    currency = next(filter(is_currency, codes), None)
    money = Money(Decimal(figure["digits"]), currency) if is_clear else None
    return Finding(*figure.span("digits"), kind, "key", money)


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


def _within(
    passage: Passage, findings: Sequence[Finding], moneys: dict[str, Money | None]
) -> list[Finding]:
    """The findings without the label, and with the worth of an amount that was seen before."""
    shift, kept = len(_label(passage)), []
    for found in findings:
        start, end = max(found.start - shift, 0), found.end - shift
        if end <= 0:
            continue
        money = found.money
        if found.kind in MONEY_KINDS and not money:
            money = moneys.get(passage.text[start:end])
        is_same = not shift and money is found.money
        kept.append(found if is_same else Finding(start, end, found.kind, found.rule, money))
    if kept and passage.is_number and (kept[0].start, kept[0].end) != (0, len(passage.text)):
        return [Finding(0, len(passage.text), kept[0].kind, kept[0].rule)]
    return kept
