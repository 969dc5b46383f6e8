"""Who was paid, who paid, and whom a bank greets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Final

from coatcheck.masking.cues.direction import Way, way_in
from coatcheck.masking.detection.scan import LONGEST_MESSAGE, Scan, Stretch
from coatcheck.masking.lexicon.vocabulary import Tag, Tier
from coatcheck.masking.parties.reading import FreeWords
from coatcheck.masking.parties.roles import name_runs
from coatcheck.masking.parties.runs import find_runs, span_of
from coatcheck.masking.parties.suspects import find_narrations
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.values import Finding

# In prose, how far after an amount its party may begin.
_REACH: Final = 32
_START = attrgetter("start")


class PartyRecognizer(Recognizer):
    """In a bank message, every possible name. Elsewhere, only those that a payment points to."""

    kinds = ("receiver", "sender", "person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        earlier = sorted(scan.findings, key=_START)
        amount_ends = sorted(found.end for found in scan.findings if found.kind == "amount")
        handle_ends = sorted(found.end for found in scan.findings if found.kind == "upi")
        for passage in scan.passages:
            start, end, is_bank_message = passage
            has_amount = _any_between(amount_ends, start, end)
            if not (is_bank_message or has_amount or scan.is_strict):
                continue
            reading = FreeWords(scan, free, passage)
            narrated = find_narrations(reading) if is_bank_message else set()
            runs = find_runs(reading, narrated)
            # A UPI id is the party, unless a name stands beside it or in a narration.
            has_handle = _any_between(handle_ends, start, end) and not (
                narrated or any(reading.precedes_value(run[-1]) for run in runs)
            )
            needs_party = is_bank_message and has_amount and not has_handle
            way = cache(partial(_way, scan, earlier, passage, reading, runs))
            for run, kind, rule in name_runs(reading, runs, narrated, way, needs_party=needs_party):
                span = span_of(reading, run)
                if is_bank_message or (
                    kind != "term"
                    and (scan.is_strict or _any_between(amount_ends, span[0] - _REACH, span[0]))
                ):
                    yield Finding(*span, kind, rule)
            if is_bank_message:
                _keep_template(scan, reading)


def _way(
    scan: Scan, earlier: list[Finding], passage: Stretch, reading: FreeWords, runs: Sequence[range]
) -> Way | None:
    start, end = passage.start, min(passage.end, passage.start + LONGEST_MESSAGE)
    names = [Finding(*span_of(reading, run), "person", "party.cue") for run in runs]
    within = earlier[
        bisect_left(earlier, start, key=_START) : bisect_left(earlier, end, key=_START)
    ]
    return way_in(scan.text, start, end, [*within, *names])


def _keep_template(scan: Scan, reading: FreeWords) -> None:
    """Bal is a surname too, but not in a bank's message."""
    for word in reading.words:
        if word.tier is Tier.FRAME and Tag.GRAMMAR not in word.tags:
            scan.keep(word.start, word.end)


def _any_between(positions: list[int], start: int, end: int) -> bool:
    return bisect_right(positions, start) < bisect_right(positions, end)
