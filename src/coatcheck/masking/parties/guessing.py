"""Choosing the party of a message that has no cue for it. The others are masked all the same."""

from collections.abc import Sequence
from typing import Final

from coatcheck.masking.lexicon.entries import (
    INSTRUMENTS,
    MONEY_VERBS,
    PARTY_LABELS,
    Tag,
    Tier,
)
from coatcheck.masking.parties.reading import CLAIMED, Reading

_CONVINCING: Final = 2
_OPENS_A_FIELD: Final = ("\n", "• ", "| ", ". ", "; ", ", ")
_BEFORE_A_PARTY: Final = PARTY_LABELS | {Tag.AT}
_HINTS: Final = MONEY_VERBS | {Tag.NEAR}


def likeliest_party(reading: Reading, runs: Sequence[range], narrated: set[int]) -> range | None:
    if not runs:
        return None
    # After "call" or "SMS" comes the small print.
    calls = (i for i, word in enumerate(reading.words) if word.key in ("call", "sms") and i > 5)
    small_print = next(calls, len(reading.words))
    scores = {
        run: _likelihood(reading, run, is_narrated=run.start in narrated)
        for run in runs
        if run.start < small_print
        and not names_an_account(reading, run)
        and not _is_letterhead(reading, run)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= _CONVINCING else None


def acts(reading: Reading, run: range) -> bool:
    """Whether the name is the subject of a verb: "NAME has sent"."""
    verbs = (i for i in range(run.stop, run.stop + 3) if reading.has_any(i, MONEY_VERBS))
    verb = next(verbs, None)
    if verb is None or reading.words[verb].is_loud or "\n" in reading.gaps[run.stop]:
        return False
    return all(reading.has(i, Tag.GRAMMAR) and reading.joined[i + 1] for i in range(run.stop, verb))


def names_an_account(reading: Reading, run: range) -> bool:
    """As in "your Platinum card" and "Northern Bank a/c", though not "RAVI KUMAR a/c"."""
    if not reading.joined[run.stop] or reading.has_any(run.start - 1, _BEFORE_A_PARTY):
        return False
    if reading.has(run.stop, Tag.CARD):
        return True
    if reading.key(run.stop) == "balance":
        return len(run) < 3 and not reading.has(run.start - 1, Tag.TO)
    is_card = reading.has(run.stop + 1, Tag.CARD) and reading.joined[run.stop + 1]
    return (is_card or reading.has_any(run.stop, INSTRUMENTS)) and (
        reading.key(run.start - 1) == "your" or any(map(reading.names_a_bank, run))
    )


def _is_letterhead(reading: Reading, run: range) -> bool:
    """The sender's own name opens or signs a message."""
    is_first = run.start == 0 and CLAIMED not in reading.gaps[0]
    is_last = run.stop == len(reading.words) and CLAIMED not in reading.gaps[run.stop]
    return (
        reading.key(run.stop - 1) == "bank"
        or (is_first and reading.gaps[run.stop].startswith((":", "]")))
        or (is_last and len(run) == 1 and reading.gaps[run.start].rstrip().endswith("-"))
    )


def _likelihood(reading: Reading, run: range, *, is_narrated: bool) -> int:
    words = reading.words[run.start : run.stop]
    before, after = reading.gaps[run.start], reading.gaps[run.stop]
    if is_narrated and len(words) == 1 and words[0].tier >= Tier.CORE:
        return 0
    if not words[0].is_loud and not reading.is_understood:
        return 0
    is_code = len(words) == 1 and len(words[0].key) <= 4 and words[0].text.isupper()
    is_own_field = before.endswith(_OPENS_A_FIELD) and not after.startswith((" ", ":", "!", "?"))
    signs = (
        (2, acts(reading, run)),
        (2, is_narrated),
        (1, words[0].is_loud),
        (1, len(words) > 1),
        (1, words[0].text.isupper() and not is_code),
        (1, CLAIMED in before and not reading.starts_sentence(run.start)),
        (1, before == " " and reading.has_any(run.start - 1, _HINTS)),
        (1, is_own_field),
        (-1, is_code),
    )
    return sum(weight for weight, holds in signs if holds)
