"""Who was paid, who paid, and whom a bank greets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from operator import attrgetter
from typing import Final, NamedTuple

from coatcheck.masking.cues.direction import Way, way_in
from coatcheck.masking.detection.messages import LONGEST_MESSAGE
from coatcheck.masking.detection.scan import Scan, Stretch
from coatcheck.masking.lexicon.vocabulary import Tag, Tier
from coatcheck.masking.parties.reading import FreeWords
from coatcheck.masking.parties.roles import name_runs
from coatcheck.masking.parties.runs import find_runs, span_of
from coatcheck.masking.parties.suspects import find_narrations
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.people.evidence import WeighedWords
from coatcheck.masking.recognizers.people.recognizer import names_by_rule
from coatcheck.masking.values import Finding, Money, Role
from coatcheck.recent import Recent

# In prose, how far after an amount its party may begin.
_REACH: Final = 32
_START = attrgetter("start")
_CLAIM = re.compile(b"\x01+")


class PartyRecognizer(Recognizer):
    """In a bank message, every possible name. Elsewhere, only those that a payment points to."""

    kinds = ("receiver", "sender", "person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        earlier = sorted(scan.findings, key=_START)
        yield from _in_messages(scan, earlier)
        yield from _in_prose(scan, earlier)


def _in_prose(scan: Scan, earlier: list[Finding]) -> Iterator[Finding]:
    free = scan.free_text()
    amount_ends = sorted(found.end for found in earlier if found.kind == "amount")
    for passage in scan.passages:
        start, end, message = passage
        if message or not (scan.is_strict or _any_between(amount_ends, start, end)):
            continue
        reading = FreeWords(scan, free, passage)
        runs = find_runs(reading, narrated=set())
        way = cache(partial(_way, scan, earlier, passage, reading, runs))
        for run, kind, rule in name_runs(reading, runs, set(), way, needs_party=False):
            first, last = span_of(reading, run)
            is_paid = scan.is_strict or _any_between(amount_ends, first - _REACH, first)
            if is_paid and kind != "term":
                yield Finding(first, last, kind, rule)


class _Values(NamedTuple):
    """What the earlier recognisers made of a message, without the values of its digits."""

    findings: tuple[tuple[int, int, str, tuple[str, Role] | None], ...]
    """The span, the kind, and an amount's sign and role."""
    claims: bytes


class _Names(NamedTuple):
    findings: list[Finding]
    template: list[tuple[int, int]]


RECENT_NAMES: Final = Recent[_Names](room=4000)


def _in_messages(scan: Scan, earlier: list[Finding]) -> Iterator[Finding]:
    """Numbers are read anew in each message, since a digit can change what they are. Names are
    read with a zero for each digit, so what is remembered is what a second reading would give."""
    revision = scan.context.revision
    for start, end, message in scan.passages:
        if not message:
            continue
        findings = [
            (first - start, min(last, end) - start, kind, money and (money.sign, money.role))
            for first, last, kind, _, money in _between(earlier, start, end)
        ]
        values = _Values(tuple(findings), scan.claims_in(start, end))
        if not (names := revision and RECENT_NAMES.get(revision, (message, values))):
            names = _names_in(Scan.of_message(message, scan), values)
            if revision and len(message.text) <= LONGEST_MESSAGE:
                RECENT_NAMES.keep(revision, (message, values), names, 1)
        for first, last, kind, rule, _ in names.findings:
            yield Finding(start + first, start + last, kind, rule)
        for first, last in names.template:
            scan.keep(start + first, start + last)


def _names_in(scan: Scan, values: _Values) -> _Names:
    for claim in _CLAIM.finditer(values.claims):
        scan.keep(*claim.span())
    earlier = [
        Finding(start, end, kind, "", money and Money(Decimal(0), None, *money))
        for start, end, kind, money in values.findings
    ]
    [passage], kinds = scan.passages, {found.kind for found in earlier}
    reading = FreeWords(scan, scan.free_text(), passage)
    narrated = find_narrations(reading)
    runs = find_runs(reading, narrated)
    # A UPI id is the party, unless a name stands beside it or in a narration.
    has_handle = "upi" in kinds and not (
        narrated or any(reading.precedes_value(run[-1]) for run in runs)
    )
    needs_party = "amount" in kinds and not has_handle
    way = cache(partial(_way, scan, earlier, passage, reading, runs))
    for run, kind, rule in name_runs(reading, runs, narrated, way, needs_party=needs_party):
        scan.add(Finding(*span_of(reading, run), kind, rule))
    # Bal is a surname too, but not in a bank's message.
    frame = (word for word in reading.words if word.tier is Tier.FRAME)
    template = [(word.start, word.end) for word in frame if Tag.GRAMMAR not in word.tags]
    for span in template:
        scan.keep(*span)
    evidence = WeighedWords(scan)
    for found in names_by_rule(evidence, evidence.candidates(scan.passages)):
        scan.add(found)
    return _Names(scan.findings, template)


def _way(
    scan: Scan, earlier: list[Finding], passage: Stretch, reading: FreeWords, runs: Sequence[range]
) -> Way | None:
    start, end = passage.start, min(passage.end, passage.start + LONGEST_MESSAGE)
    names = [Finding(*span_of(reading, run), "person", "party.cue") for run in runs]
    return way_in(scan.text, start, end, [*_between(earlier, start, end), *names])


def _between(findings: list[Finding], start: int, end: int) -> list[Finding]:
    first, last = bisect_left(findings, start, key=_START), bisect_left(findings, end, key=_START)
    return findings[first:last]


def _any_between(positions: list[int], start: int, end: int) -> bool:
    return bisect_right(positions, start) < bisect_right(positions, end)
