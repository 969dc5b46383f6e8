"""A message with its cues picked out."""

from collections import defaultdict
from collections.abc import Sequence

import regex

from coatcheck.masking.cues.layouts import Layouts
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.cues import Cue, Hit
from coatcheck.masking.lexicon.tokens import Token, tokenise

_CLOCK_TIME = regex.compile(r"\d:\d\d")
_MASKED_DIGITS = regex.compile(r"[xX*•#.]\d|\d[xX*•]|^\d{3,4}$")


class CuedText:
    def __init__(self, text: str, findings: Sequence[Finding], layouts: Layouts) -> None:
        self.text = text
        self.tokens = tokenise(text, findings)
        self._places = _first_places(self.tokens)
        self._hits, self.aside = layouts.cues_of(text, self.tokens)

    @property
    def is_priced(self) -> bool:
        """Whether it holds an amount with a currency or a fraction, or a placeholder for one."""
        sums = (token.finding.money for token in self.tokens if token.finding)
        is_exact = (money and (money.sign or money.value.as_tuple().exponent) for money in sums)
        return any(is_exact) or self.hides_amount

    @property
    def hides_amount(self) -> bool:
        """Whether it was masked before it was imported."""
        return "#amount_" in self.text

    @property
    def has_clock_time(self) -> bool:
        return _CLOCK_TIME.search(self.text) is not None

    @property
    def has_masked_account(self) -> bool:
        """Whether it shows only a part of an account's or a card's number, as banks do."""
        numbers = (self.value_at(place) for place in self.places("account", "card"))
        return any(_MASKED_DIGITS.search(number) for number in numbers)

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

    def places(self, *kinds: str) -> list[int]:
        """The first token of each finding of these kinds, from left to right, asides apart."""
        found: list[int] = []
        for kind in kinds:
            found += self._places.get(kind, ())
        return sorted(set(found) - self.aside) if found else found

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
