"""A value that was found once is masked wherever it stands again, with or without its cue."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

import regex

from coatcheck.masking.detection.index import Beginnings
from coatcheck.masking.detection.known_names import KnownNames, is_weak, is_worth_knowing, name_key
from coatcheck.masking.detection.normalise import INVISIBLE, normalise
from coatcheck.masking.detection.words import OnFirstUse
from coatcheck.masking.lexicon.tokens import word_key
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.values import DATE, KEPT, LITERAL, NAME_KINDS, Finding, Money, Value

# Each word that is sought costs a pass over the text. Beyond this, all are looked for at once.
_LONGEST_TEXT = 64_000
# A long value is found by its beginning.
_BEGINNING = 24
_DIGITS = re.compile("[0-9]+")
# Beside one of these, a value's own digits may be no whole run.
_JOINS_DIGITS = regex.compile(rf"\d|{INVISIBLE.pattern}")


class Sought:
    """What every spelling of a value keeps: its runs of letters and digits, or its whole part."""

    def __init__(self, value: Value) -> None:
        kind, text, money = self.value = value
        plain = text if text.isascii() else normalise(text).text
        is_whole = kind not in ("person", "secret") and len(plain) <= _BEGINNING
        runs = _DIGITS.findall(plain) if is_whole else []
        self.own_number = max(runs, key=len) if runs else ""
        self.numbers = {self.own_number} if runs else set()
        """Each spelling has one of these between other characters, if there are any."""
        if money and runs:
            self.numbers.update((whole := str(int(money.value)), whole[-3:]))
        elif len(runs) > 1:
            self.numbers.add("".join(runs))

    @OnFirstUse
    def parts(self) -> list[list[str]]:
        """The runs of each part that is echoed alone."""
        kind, text, _ = self.value
        parts = text.split() if kind == "person" else [text]
        return [name_key(part[:_BEGINNING]).split() for part in parts]


class Sieve:
    """Says no only if no spelling of the value could match in any of the texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._plain = normalise("\n".join(texts)).text
        self._numbers = Counter(_DIGITS.findall(self._plain))

    def may_hold(self, sought: Sought, found: int = 0) -> bool:
        """`found`: in so many places of these texts it was found, and those do not count."""
        for number in sought.numbers:
            if self._numbers.get(number, 0) > (found if number == sought.own_number else 0):
                break
        else:
            if sought.numbers:
                return False
        kind, text, money = sought.value
        if len(self._plain) > _LONGEST_TEXT or kind == "secret":
            return True
        if money:
            whole = str(int(money.value))
            if self._ungrouped.count(whole) > (found if whole in text.replace(",", "") else 0):
                return True
        count = self._folded.count
        return any(all(count(run) > found for run in runs) for runs in sought.parts)

    @OnFirstUse
    def _folded(self) -> str:
        return word_key(self._plain)

    @OnFirstUse
    def _ungrouped(self) -> str:
        return self._folded.replace(",", "")


# Shorter values turn up everywhere by chance. A distinctive name needs only three letters.
SHORTEST = 4
# Longer values are looked up by their beginning, which bounds the work at each position.
_LONGEST_KEY = 64
_LONGEST_COMPARED = 8192
# A secret this long is no accident, even at the start of a longer word.
_SHORTEST_GLUED_SECRET = 8

# A word begins after an escape, and at a hump.
_WITHIN_A_WORD = re.compile(
    r"(?<!\\[nrt])(?<!%[2-5][0-9A-F])(?:(?<=[A-Za-z])(?<![A-Z]{2})[a-z]|(?<=[A-Z])[A-Z]|(?<=\d)\d)"
)
_INSIDE_A_TOKEN = re.compile(r"(?<=[A-Za-z])[a-z]|(?<=[A-Z])[A-Z]|(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_REST_OF_TOKEN = re.compile(r"[^\s\"']*")
_SPACED_DIGITS = re.compile(r"[\d ()+.-]{9,}")
_YEAR = re.compile(r"(?:19|20)\d\d")


class _Seen(NamedTuple):
    spelling: str
    kind: str
    money: Money | None


def echoes(
    recognised: Sequence[tuple[str, list[Finding]]],
    earlier: Iterable[tuple[str, str]],
    policy: Policy,
) -> list[list[Finding]]:
    """For each text, the further places where a value of any text, or an earlier one, stands."""
    echo, sieve = _Echo(policy), Sieve([text for text, _ in recognised])
    places: defaultdict[Value, set[tuple[int, int]]] = defaultdict(set)
    for number, (text, findings) in enumerate(recognised):
        for start, end, kind, _, money in findings:
            if kind != DATE:
                its_places = places[Value(kind, text[start:end], money)]
                if not _JOINS_DIGITS.search(text[start - 1 : start] + text[end : end + 1]):
                    its_places.add((number, start))
    for found, its_places in places.items():
        if sieve.may_hold(Sought(found), len(its_places)):
            echo.add(found.text, found.kind, found.money)
    for value, kind in earlier:
        echo.add(value, kind)
    return [list(echo.find(text, findings)) for text, findings in recognised]


class _Echo:
    """The values of one conversation. All are added before the first text is searched."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._names = KnownNames()
        self._added: set[_Seen] = set()
        self._values: dict[str, _Seen] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._never_mask = policy.never_mask_keys

    def add(self, value: str, kind: str, money: Money | None = None) -> None:
        seen = _Seen(normalise(value).text, kind, money)
        if seen in self._added or not self._is_echoed(seen):
            return
        self._added.add(seen)
        if kind in NAME_KINDS:
            self._add_name(seen)
        elif len(seen.spelling) >= SHORTEST:
            for spelling in _spellings(seen):
                self._add_spelling(_Seen(spelling, kind, money))

    def find(self, text: str, findings: Sequence[Finding]) -> Iterator[Finding]:
        """What `findings` have missed, in code points of `text`."""
        if not self._added:
            return
        plain = normalise(text)
        found_at = {(found.start, found.end) for found in findings if found.kind != DATE}
        date_at: dict[int, Finding] = {}
        for found in findings:
            if found.kind == DATE:
                date_at |= dict.fromkeys(range(found.start, found.end), found)
        for plain_start, plain_end, kind, money in self._matches(plain.text):
            start, end = plain.original_span(plain_start, plain_end)
            date = date_at.get(start)
            # The year of a date is not a card's tail, but a whole date may be a date of birth.
            is_part_of_date = date and end <= date.end and (start, end) != (date.start, date.end)
            if (start, end) not in found_at and not is_part_of_date:
                yield Finding(start, end, kind, "echo", money)

    def _is_echoed(self, seen: _Seen) -> bool:
        if seen.kind in (DATE, LITERAL, KEPT) or self._policy.action_for(seen.kind) is Action.KEEP:
            return False
        if seen.kind == "number" and _YEAR.fullmatch(seen.spelling):
            return False
        if seen.kind == "secret" and is_weak(seen.spelling):
            return False  # Masking every `test` would also give the password away.
        return seen.kind == "secret" or not self._is_never_masked(seen.spelling)

    def _is_never_masked(self, spelling: str) -> bool:
        return bool(self._never_mask) and name_key(spelling) in self._never_mask

    def _add_name(self, seen: _Seen) -> None:
        name = seen.spelling
        if is_worth_knowing(name):
            self._names.add(name, seen.kind)
        elif len(name) >= SHORTEST and seen.kind != "term" and not name.islower():
            self._add_spelling(seen)  # `Rose` again, but not `rose`.
        if seen.kind == "person" and " " in name:
            for part in name.split():
                if is_worth_knowing(part) and not self._is_never_masked(part):
                    self._names.add(part, seen.kind)

    def _add_spelling(self, seen: _Seen) -> None:
        key = seen.spelling[:_LONGEST_KEY]
        first = self._values.setdefault(key, seen)
        if _meaning(first.money) != _meaning(seen.money):
            # `Rs 1500` and `USD 1500` were both seen, so a bare 1500 may be either.
            self._values[key] = first._replace(money=None)
        self._lengths[key[:SHORTEST]].add(len(key))

    @OnFirstUse
    def _beginnings(self) -> Beginnings:
        return Beginnings(self._lengths)

    def _matches(self, text: str) -> Iterator[tuple[int, int, str, Money | None]]:
        for start, end, kind in self._names.find(text):
            yield start, end, kind, None
        reached = 0
        for start in self._beginnings.places_in(text):
            if _WITHIN_A_WORD.match(text, start):
                continue
            for length in self._lengths.get(text[start : start + SHORTEST], ()):
                seen = self._values.get(text[start : start + length])
                if seen and start + length > reached and (stop := _end_of(seen, text, start)):
                    reached = stop
                    yield start, stop, seen.kind, seen.money


def _spellings(seen: _Seen) -> set[str]:
    """The ways in which a program may write the value back."""
    value = seen.spelling
    spellings = {value}
    if seen.money:
        exact = f"{seen.money.value:f}"
        spellings |= {exact, exact.rstrip("0").rstrip(".") if "." in exact else f"{exact}.00"}
    elif seen.kind == "secret":
        spellings |= {json.dumps(value)[1:-1], quote(value, safe="", errors="replace")}
    else:
        spellings |= {value.lower(), value.upper()}
        if _SPACED_DIGITS.fullmatch(value):
            spellings.add(re.sub(r"\D", "", value))
    return {spelling for spelling in spellings if len(spelling) >= SHORTEST}


def _meaning(money: Money | None) -> object:
    return money and (money.value, money.currency)


def _end_of(seen: _Seen, text: str, start: int) -> int | None:
    """None if what stands there is part of a longer word or number."""
    end = start + len(seen.spelling)
    if len(seen.spelling) > _LONGEST_COMPARED or not text.startswith(seen.spelling, start):
        # Only the beginning is the same. Another long value may stand there, and goes whole.
        rest = _REST_OF_TOKEN.match(text, start + _LONGEST_KEY)
        return rest.end() if rest else None
    if seen.kind == "secret" and len(seen.spelling) >= _SHORTEST_GLUED_SECRET:
        return end
    is_cut = _INSIDE_A_TOKEN.match(text, end) or (
        text[start].isdigit() and _INSIDE_A_TOKEN.match(text, start)
    )
    return None if is_cut else end
