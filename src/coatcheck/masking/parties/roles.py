"""Which of a passage's possible names are its parties, by the words beside them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, NamedTuple

from coatcheck.masking.cues.direction import Way
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, PARTY_LABELS, Tag, Tier
from coatcheck.masking.parties.cued_names import AFTER_CUE
from coatcheck.masking.parties.reading import CLAIMED, FreeWords

# Choosing the party of a message that has no cue for it. The others are masked all the same.
_CONVINCING: Final = 2
_OPENS_A_FIELD: Final = ("\n", "• ", "| ", ". ", "; ", ", ")
_BEFORE_A_PARTY: Final = PARTY_LABELS | {Tag.AT}
_HINTS: Final = MONEY_VERBS | {Tag.NEAR}


def likeliest_party(reading: FreeWords, runs: Sequence[range], narrated: set[int]) -> range | None:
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


def acts(reading: FreeWords, run: range) -> bool:
    """Whether the name is the subject of a verb: "NAME has sent"."""
    verbs = (i for i in range(run.stop, run.stop + 3) if reading.has_any(i, MONEY_VERBS))
    verb = next(verbs, None)
    if verb is None or reading.words[verb].is_loud or "\n" in reading.gaps[run.stop]:
        return False
    return all(reading.has(i, Tag.GRAMMAR) and reading.joined[i + 1] for i in range(run.stop, verb))


def names_an_account(reading: FreeWords, run: range) -> bool:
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


def _is_letterhead(reading: FreeWords, run: range) -> bool:
    """The sender's own name opens or signs a message."""
    is_first = run.start == 0 and CLAIMED not in reading.gaps[0]
    is_last = run.stop == len(reading.words) and CLAIMED not in reading.gaps[run.stop]
    return (
        reading.key(run.stop - 1) == "bank"
        or (is_first and reading.gaps[run.stop].startswith((":", "]")))
        or (is_last and len(run) == 1 and reading.gaps[run.start].rstrip().endswith("-"))
    )


def _likelihood(reading: FreeWords, run: range, *, is_narrated: bool) -> int:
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


# As in "from 254700000000 - NAME".
_PAST_A_NUMBER = re.compile(rf" {CLAIMED}{{9,16}} ?[- (] ?")


class Named(NamedTuple):
    run: range
    kind: str
    rule: str


def name_runs(
    reading: FreeWords,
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


def _kind_by_cue(reading: FreeWords, run: range, direction: Callable[[], Way | None]) -> str | None:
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


def _cue_before(reading: FreeWords, first: int) -> int | None:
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
