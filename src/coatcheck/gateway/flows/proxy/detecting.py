"""Finding the private values in a request's new passages, all together."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from babel.numbers import is_currency

from coatcheck.gateway.flows.proxy.passages import Passage
from coatcheck.masking.detection.context import Context
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.sieve import Sieve
from coatcheck.masking.findings import Finding, Money
from coatcheck.masking.kinds import LITERAL, MONEY_KINDS
from coatcheck.masking.money.field_names import money_kind_of
from coatcheck.masking.policy.rules import Action
from coatcheck.masking.values import Value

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
