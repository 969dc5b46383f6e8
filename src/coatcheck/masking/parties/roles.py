"""Which of a passage's possible names are its parties, by the words beside them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coatcheck.masking.cues.direction import Way
from coatcheck.masking.lexicon.entries import Tag
from coatcheck.masking.parties.cues import AFTER_CUE
from coatcheck.masking.parties.guessing import acts, likeliest_party, names_an_account
from coatcheck.masking.parties.reading import CLAIMED, Reading

# As in "from 254700000000 - NAME".
_PAST_A_NUMBER = re.compile(rf" {CLAIMED}{{9,16}} ?[- (] ?")


class Named(NamedTuple):
    run: range
    kind: str
    rule: str


def name_runs(
    reading: Reading,
    runs: Sequence[range],
    narrated: set[int],
    direction: Callable[[], Way | None],
    *,
    needs_party: bool,
) -> Iterator[Named]:
    """A run with no role is a `term`. If no cue names a party that is needed, one is guessed."""
    if not runs:
        return
    kinds = [_kind_by_cue(reading, run, direction) for run in runs]
    guessed = None
    if needs_party and not {"receiver", "sender"}.intersection(kinds):
        unnamed = [run for run, kind in zip(runs, kinds, strict=True) if kind is None]
        guessed = likeliest_party(reading, unnamed, narrated)
    for run, kind in zip(runs, kinds, strict=True):
        if kind:
            yield Named(run, kind, "party.greeting" if kind == "person" else "party.cue")
        elif run == guessed:
            is_payer = direction() is None and acts(reading, run)
            yield Named(run, "sender" if is_payer else _other_side(direction), "party.position")
        else:
            yield Named(run, "term", "party.possible")


def _other_side(direction: Callable[[], Way | None]) -> str:
    return "sender" if direction() == "in" else "receiver"


def _kind_by_cue(reading: Reading, run: range, direction: Callable[[], Way | None]) -> str | None:
    is_foreign_word = reading.words[run.start].text.islower() and not reading.is_understood
    if is_foreign_word or names_an_account(reading, run):
        return None
    if reading.gaps[run.stop] == " " and reading.has(run.stop, Tag.TO_AFTER):
        return "receiver"
    if reading.gaps[run.stop] == " " and reading.has(run.stop, Tag.FROM_AFTER):
        return "sender"
    if reading.gaps[run.start].endswith(("@", "@ ")):
        return _other_side(direction) if reading.is_bank_message else None
    cue = _cue_before(reading, run.start)
    if cue is None or not (reading.is_bank_message or reading.is_anchored(cue)):
        return None
    return _kind_after(reading.words[cue].tags, direction)


def _kind_after(cue: frozenset[Tag], direction: Callable[[], Way | None]) -> str | None:
    if Tag.GREETING in cue:
        return "person"
    if Tag.PAYER in cue or (Tag.FROM in cue and direction() != "out"):
        return "sender"
    if Tag.PAYEE in cue or Tag.TO in cue:
        return "receiver"
    # One buys at a shop or from it, and a refund comes back from there.
    return _other_side(direction) if Tag.AT in cue or Tag.FROM in cue else None


def _cue_before(reading: Reading, first: int) -> int | None:
    """Looks past the filler in "to VPA name" and "Payee name: name"."""
    for index in range(first - 1, max(first - 4, -1), -1):
        gap, word = reading.gaps[index + 1], reading.words[index]
        if Tag.GREETING in word.tags:
            return index if gap.strip(" ,[") == "" and word.key != "thanks" else None
        if not (gap in (" ", "/") or AFTER_CUE.fullmatch(gap) or _PAST_A_NUMBER.fullmatch(gap)):
            return None
        if Tag.RAIL not in word.tags and word.key not in ("name", "the"):
            return index
    return None
