"""A message as tokens, with its cues picked out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

import regex

from coatcheck.masking.cues.layouts import cues_of
from coatcheck.masking.detection.words import OnFirstUse
from coatcheck.masking.lexicon.banks import banks_beginning_with
from coatcheck.masking.lexicon.cues import NOT_YET, VERBS, Cue, Hit, cue_book
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.tokens import Token, tokenise
from coatcheck.masking.values import Finding, Money

_CLOCK_TIME = regex.compile(r"\d:\d\d")
_MASKED_DIGITS = regex.compile(r"[xX*•#.]\d|\d[xX*•]|^\d{3,4}$")
# A dash that touches a word or stands between spaces only divides: "Amt-500", "Card - Rs 500".
_SIGN_BEFORE = regex.compile(
    r"(?:(?<![\w)*-])(?P<sign>[-−+])|(?:^|[:\n] ?)(?P<sign>[+−]) |\((?P<sign>[-+])\) ?)$"
)
_SIGN_WITHIN = regex.compile(r"[^\d]*?(?:(?<=[\s\p{Sc}])(?P<sign>[-−])|(?P<sign>\+))\d")
_SIGN_AFTER = regex.compile(r"(?P<sign>[-−+])[ \r\u200e\u200f\u202c]*(?:\n|$)")
_LEDGER_SIDES: Final = {"dr": -1, "db": -1, "overdrawn": -1, "cr": 1}
# How many words after "will" or "get" a verb is still under its sway.
_REACH_OF_A_HEDGE: Final = 5
_SHORTEST_VERB: Final = 4


class CuedText:
    def __init__(self, text: str, findings: Sequence[Finding]) -> None:
        self.text = text
        self.tokens = tokenise(text, findings)
        self._places = _first_places(self.tokens)
        self._hits, self.aside = cues_of(text, self.tokens)
        self._signs: dict[int, int] = {}

    @OnFirstUse
    def is_priced(self) -> bool:
        """Whether it holds an amount with a currency or a fraction, or a placeholder for one."""
        sums = (token.finding.money for token in self.tokens if token.finding)
        is_exact = (money and (money.sign or money.value.as_tuple().exponent) for money in sums)
        return any(is_exact) or self.hides_amount

    @OnFirstUse
    def hides_amount(self) -> bool:
        """Whether it was masked before it was imported."""
        return "#amount_" in self.text

    @OnFirstUse
    def is_foreign(self) -> bool:
        """Whether most of its words are in no list."""
        words = [token for token in self.tokens if not token.key.startswith("<")]
        strange = sum(self._is_strange(word, is_later=False) for word in words)
        return 2 * strange > len(words)

    @OnFirstUse
    def has_clock_time(self) -> bool:
        return _CLOCK_TIME.search(self.text) is not None

    @OnFirstUse
    def has_masked_account(self) -> bool:
        """Whether it shows only a part of an account's or a card's number, as banks do."""
        numbers = (self.value_at(place) for place in self.places("account", "card"))
        return any(_MASKED_DIGITS.search(number) for number in numbers)

    def accomplished_verbs(self) -> list[Hit]:
        """The verbs of movement, but for those of "will be debited" or "get Rs 50 credited"."""
        hedges = self.hits(*NOT_YET)
        return [v for v in self.hits(*VERBS) if not any(self.governs(h, v) for h in hedges)]

    def governs(self, hedge: Hit, verb: Hit) -> bool:
        if self.sentence_of(hedge.first) != self.sentence_of(verb.first):
            return False
        return hedge.first <= verb.last and verb.first - hedge.last <= _REACH_OF_A_HEDGE

    def money_at(self, place: int) -> Money | None:
        finding = self.tokens[place].finding
        return finding.money if finding else None

    def sign_at(self, place: int) -> int:
        """-1 or 1 if the amount has a minus or a plus, or Dr or Cr; otherwise 0."""
        if place not in self._signs:
            self._signs[place] = self._written_sign(place)
        return self._signs[place]

    def _written_sign(self, place: int) -> int:
        text, token = self.text, self.tokens[place]
        if text.endswith(":-", 0, token.start) and not text[token.start].isdigit():
            return 0  # "Bal:-Rs 900" is punctuation.
        written = (
            _SIGN_BEFORE.search(text, max(token.start - 4, 0), token.start)
            or _SIGN_WITHIN.match(text, token.start, token.end)
            or _SIGN_AFTER.match(text, token.end)
        )
        if written:
            return 1 if written["sign"] == "+" else -1
        # "500 Dr", or "Dr 500" and "Dr Amt: 500".
        before = [t for t in self.tokens[max(place - 2, 0) : place] if t.key != "amt"][-1:]
        for word in (*self.tokens[place + 1 : place + 2], *before):
            if word.key in _LEDGER_SIDES and word.sentence == token.sentence and not word.is_name:
                return _LEDGER_SIDES[word.key]
        return 0

    def has_strange_word(self, place: int) -> bool:
        """Whether a word that no list knows stands where this amount's verb could."""
        nearby = enumerate(self.tokens[: place + 2])
        return any(self._is_strange(token, is_later=at > place) for at, token in nearby)

    def _is_strange(self, token: Token, *, is_later: bool) -> bool:
        """After "at" or "to" it is a name, and so are capitals amid small letters."""
        if token.finding is None or token.finding.rule not in ("party.position", "party.possible"):
            return False
        word = self.text[token.start : token.end]
        is_name = word[0].isupper() if is_later else word.isupper() and not self.text.isupper()
        if is_name or len(word) < _SHORTEST_VERB or token.key.startswith("<"):
            return False
        is_known = is_ordinary(word) or class_of(token.key) is NameClass.NAME
        return not (is_known or banks_beginning_with(token.key) or cue_book().spells(token.key))

    def hits(self, *cues: Cue) -> list[Hit]:
        """From left to right."""
        found: list[Hit] = []
        for cue in cues:
            found += self._hits.get(cue, ())
        if len(cues) > 1 and len(found) > 1:
            found.sort(key=lambda hit: hit.first)
        return found

    def has(self, *cues: Cue) -> bool:
        return not self._hits.keys().isdisjoint(cues)

    def places(self, *kinds: str, in_asides: bool = False) -> list[int]:
        """The first token of each finding of these kinds, from left to right."""
        found: list[int] = []
        for kind in kinds:
            found += self._places.get(kind, ())
        if self.aside and not in_asides:
            found = [place for place in found if place not in self.aside]
        return sorted(found) if len(kinds) > 1 else found

    def introduced(self, kind: str) -> list[int]:
        """The parties whose role a word such as "to" gives, as against the masker's guesses."""
        findings = ((place, self.tokens[place].finding) for place in self.places(kind))
        return [place for place, finding in findings if finding and finding.rule == "party.cue"]

    def holds(self, *kinds: str) -> bool:
        """Whether there is a finding of one of these kinds, in an aside or not."""
        return not self._places.keys().isdisjoint(kinds)

    def value_at(self, place: int) -> str:
        """The whole of the finding that this token belongs to."""
        span = self.tokens[place].finding or self.tokens[place]
        return self.text[span.start : span.end]

    def sentence_of(self, place: int) -> int:
        return self.tokens[place].sentence

    def follows(self, place: int, cue: Cue, within: int) -> bool:
        """Whether the cue ends at most `within` tokens before this one, with no amount between."""
        for hit in self._hits.get(cue, ()):
            if 0 <= place - hit.last <= within:
                between = self.tokens[hit.last : place]
                if not any(token.finding and token.finding.money for token in between):
                    return self.sentence_of(hit.last) == self.sentence_of(place)
        return False

    def follows_name(self, place: int) -> bool:
        """Whether a name stands right before this token as its subject, not as a heading."""
        if place == 0 or not self.tokens[place - 1].is_name:
            return False
        between = self.text[self.tokens[place - 1].end : self.tokens[place].start]
        return between == " " and not self.follows(place, Cue.GREETING, 4)


def _first_places(tokens: Sequence[Token]) -> dict[str, list[int]]:
    """Where the findings of each kind begin."""
    places = defaultdict(list)
    for place, token in enumerate(tokens):
        if token.finding and (place == 0 or tokens[place - 1].finding is not token.finding):
            places[token.finding.kind].append(place)
    return places
