"""Which of a passage's possible names are its parties."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag, Tier
from coatcheck.masking.parties.cues import AFTER_CUE, LABELS, is_anchored
from coatcheck.masking.parties.direction import Direction, direction_of
from coatcheck.masking.parties.reading import CLAIMED, Reading

_NOT_OF_A_PARTY: Final = INSTRUMENTS | {Tag.BALANCE, Tag.LIMIT}


class Named(NamedTuple):
    run: range
    kind: str
    rule: str


def name_runs(reading: Reading, runs: Sequence[range]) -> Iterator[Named]:
    """A run with no role is a `term`. In a bank message with no cued party, one is guessed."""
    direction = direction_of(reading)
    kinds = [_kind_by_cue(reading, run, direction) for run in runs]
    guessed = None
    if reading.is_bank_message and not {"receiver", "sender"}.intersection(kinds):
        candidates = [run for run, kind in zip(runs, kinds, strict=True) if kind is None]
        guessed = _likeliest_party(reading, candidates)
    for run, kind in zip(runs, kinds, strict=True):
        if kind:
            yield Named(run, kind, "party.greeting" if kind == "person" else "party.cue")
        elif run == guessed:
            yield Named(run, _other_side(direction), "party.position")
        else:
            yield Named(run, "term", "party.possible")


def _other_side(direction: Direction | None) -> str:
    return "sender" if direction == "in" else "receiver"


def _kind_by_cue(reading: Reading, run: range, direction: Direction | None) -> str | None:
    if not reading.words[run.start].is_loud and not reading.is_understood:
        return None
    if _names_an_account(reading, run):
        return None
    if reading.gaps[run.stop] == " " and reading.has(run.stop, Tag.TO_AFTER):
        return "receiver"
    if reading.gaps[run.stop] == " " and reading.has(run.stop, Tag.FROM_AFTER):
        return "sender"
    if reading.gaps[run.start].endswith(("@", "@ ")):
        return _other_side(direction) if reading.is_bank_message else None
    cue = _cue_before(reading, run.start)
    if cue is None or not (reading.is_bank_message or is_anchored(reading, cue)):
        return None
    tags = reading.words[cue].tags
    if Tag.GREETING in tags:
        return "person"
    if Tag.PAYER in tags or (Tag.FROM in tags and direction != "out"):
        return "sender"
    if Tag.PAYEE in tags or Tag.TO in tags:
        return "receiver"
    return _other_side(direction) if Tag.AT in tags or Tag.FROM in tags else None


def _cue_before(reading: Reading, first: int) -> int | None:
    """Looks past the filler in "to VPA name" and "Payee name: name"."""
    for index in range(first - 1, max(first - 4, -1), -1):
        gap, word = reading.gaps[index + 1], reading.words[index]
        if not AFTER_CUE.fullmatch(gap) and gap != "/":
            return None
        if ("." in gap or "," in gap) and Tag.GREETING not in word.tags:
            return None
        if Tag.RAIL not in word.tags and word.key not in ("name", "the"):
            return index
    return None


def _names_an_account(reading: Reading, run: range) -> bool:
    """As in "your Platinum card" and "Northern Bank a/c", though not "RAVI KUMAR a/c"."""
    if reading.has(run.start - 1, Tag.OWN) and reading.gaps[run.start] == " ":
        return reading.words[run.start - 1].key.endswith("r")
    if not reading.is_joined(run.stop) or not reading.has(run.stop, _NOT_OF_A_PARTY):
        return False
    if reading.has(run.start - 1, LABELS | {Tag.AT}):
        return False
    has_bank = any(reading.has(i, Tag.BANK) or reading.words[i].key == "bank" for i in run)
    return (has_bank and reading.has(run.stop, INSTRUMENTS)) or reading.has(run.stop, Tag.CARD)


def _likeliest_party(reading: Reading, runs: Sequence[range]) -> range | None:
    scored = [(_likelihood(reading, run), -run.start, run) for run in runs]
    score, _, run = max(scored, key=lambda entry: entry[:2], default=(0, 0, None))
    return run if score > 0 else None


def _likelihood(reading: Reading, run: range) -> int:
    words = reading.words[run.start : run.stop]
    before, after = reading.gaps[run.start], reading.gaps[run.stop]
    if _names_an_account(reading, run) or _is_letterhead(reading, run):
        return 0
    if all(word.tier >= Tier.CORE for word in words) and run.start in reading.narrated:
        return 1 if any(Tag.BANK in word.tags for word in words) else 0
    is_cased = words[0].text.lower() != words[0].text.upper()
    if is_cased and not any(word.is_loud for word in words):
        return 1 + (len(words) > 1) if reading.is_understood else 0
    acts = after == " " and any(reading.has(run.stop + step, MONEY_VERBS) for step in (0, 1))
    is_foreign_opening = len(words) == 1 and reading.starts_sentence(run.start) and not acts
    return (
        2
        - (is_foreign_opening and not reading.is_understood) * 2
        + 2 * (acts or run.start in reading.narrated)
        + (before == " " and reading.has(run.start - 1, MONEY_VERBS | {Tag.NEAR}))
        + (CLAIMED in before)
        + (len(words) > 1)
        + (words[0].text.isupper() and len(words[0].text) > 4)
    )


def _is_letterhead(reading: Reading, run: range) -> bool:
    """The sender's own name opens or signs a message."""
    is_first = run.start == 0 and CLAIMED not in reading.gaps[0]
    is_signature = run.stop == len(reading.words) and reading.gaps[run.start].rstrip().endswith("-")
    return (
        reading.words[run.stop - 1].key == "bank"
        or (is_first and reading.gaps[run.stop].startswith((":", "]")))
        or (is_signature and run.start not in reading.narrated and "." in reading.gaps[run.start])
    )
