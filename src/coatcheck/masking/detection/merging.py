"""From what the recognisers reported to spans that can be spliced."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter

from coatcheck.masking.findings import Finding
from coatcheck.masking.policy.rules import Action, Policy

Span = tuple[int, int]

_DIGITS = re.compile(r"\d+")
# Where findings overlap, the one that the policy treats most severely gives the kind.
_SEVERITY = {Action.BLOCK: 2, Action.REDACT: 1}


def merge(text: str, findings: Iterable[Finding], policy: Policy) -> list[Finding]:
    """Sorted findings that never overlap, and that no digit adjoins."""
    grown = _grown_over_digits(text, findings)
    return [group[0] if len(group) == 1 else _union(group, policy) for group in _overlapping(grown)]


def spare_placeholders(findings: Iterable[Finding], spans: Sequence[Span]) -> Iterator[Finding]:
    """Drop what lies within a placeholder; a value that cuts into one takes all of it."""
    for found in findings:
        first, last = _span_at(spans, found.start), _span_at(spans, found.end - 1)
        if first is None or first != last:
            yield _resized(
                found, first[0] if first else found.start, last[1] if last else found.end
            )


def _grown_over_digits(text: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    runs: list[Span] = []
    for found in findings:
        start, end = found.start, found.end
        if text[start - 1 : start].isdecimal() or text[end : end + 1].isdecimal():
            runs = runs or [run.span() for run in _DIGITS.finditer(text)]
            before, after = _span_at(runs, start - 1), _span_at(runs, end)
            yield _resized(found, before[0] if before else start, after[1] if after else end)
        else:
            yield found


def _span_at(spans: Sequence[Span], position: int) -> Span | None:
    index = bisect_right(spans, position, key=itemgetter(0)) - 1
    return spans[index] if index >= 0 and position < spans[index][1] else None


def _overlapping(findings: Iterable[Finding]) -> Iterator[list[Finding]]:
    group: list[Finding] = []
    end = 0
    for found in sorted(findings, key=attrgetter("start")):
        if group and found.start >= end:
            yield group
            group = []
        group.append(found)
        if found.end > end:
            end = found.end
    if group:
        yield group


def _union(group: list[Finding], policy: Policy) -> Finding:
    def rank(found: Finding) -> tuple[int, int, bool, bool]:
        severity = _SEVERITY.get(policy.action_for(found.kind), 0)
        is_users_own = found.rule.startswith("policy.")
        return severity, found.end - found.start, is_users_own, found.money is not None

    return _resized(max(group, key=rank), group[0].start, max(found.end for found in group))


def _resized(found: Finding, start: int, end: int) -> Finding:
    """An amount that takes in more text may no longer mean the value that was read."""
    if (start, end) == (found.start, found.end):
        return found
    return Finding(start, end, found.kind, found.rule)
