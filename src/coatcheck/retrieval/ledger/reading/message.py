"""A message with its cues picked out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from coatcheck.masking.findings import Finding
from coatcheck.retrieval.ledger.reading.cues import KINDS, MOVEMENTS, STATUSES, Cue, cue_book
from coatcheck.retrieval.ledger.reading.phrases import Match, longest
from coatcheck.retrieval.ledger.reading.tokens import AMOUNT, Token, tokenise

Hit = Match[Cue]


class Message:
    """Cues within a warning, a footer or a party's name are left out: they tell of no payment."""

    def __init__(self, text: str, findings: Sequence[Finding]) -> None:
        self.text = text
        self.tokens = tokenise(text, findings)
        self._places = _first_places(self.tokens)

        found = cue_book().find(self.tokens)
        statuses = longest(h for h in found if h.label in STATUSES and not self._in_name(h))
        self.aside = self._asides(statuses)
        self._hits: dict[Cue, list[Hit]] = defaultdict(list)
        for hit in (*statuses, *self._movements(found), *self._marks(found, statuses)):
            if hit.first not in self.aside or hit.label in (Cue.FORMAL, Cue.BUSINESS, Cue.PERSONAL):
                self._hits[hit.label].append(hit)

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

    def hits(self, *cues: Cue) -> list[Hit]:
        """From left to right."""
        found = [hit for cue in cues for hit in self._hits.get(cue, ())]
        return sorted(found, key=lambda hit: hit.first) if len(cues) > 1 else found

    def has(self, *cues: Cue) -> bool:
        return any(cue in self._hits for cue in cues)

    def places(self, *kinds: str) -> list[int]:
        """The first token of each finding of these kinds, from left to right, asides apart."""
        found = (place for kind in kinds for place in self._places.get(kind, ()))
        return sorted(place for place in found if place not in self.aside)

    def introduced(self, kind: str) -> list[int]:
        """The parties whose role a word such as "to" gives, as against the masker's guesses."""
        findings = ((place, self.tokens[place].finding) for place in self.places(kind))
        return [place for place, finding in findings if finding and finding.rule == "party.cue"]

    def holds(self, *kinds: str) -> bool:
        """Whether there is a finding of one of these kinds, in an aside or not."""
        return any(kind in self._places for kind in kinds)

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

    def _in_name(self, hit: Hit) -> bool:
        """A name may have swallowed the word that follows it, and a failure must not be missed."""
        return hit.label is not Cue.FAILED and all(self.tokens[p].is_name for p in hit.places)

    def _asides(self, statuses: Sequence[Hit]) -> set[int]:
        """The tokens from each opener of an aside to the end of its sentence."""
        openers = {hit.first for hit in statuses if hit.label is Cue.ASIDE}
        aside, sentence = set(), None
        for place, token in enumerate(self.tokens):
            if place in openers or token.sentence == sentence:
                aside.add(place)
                sentence = token.sentence
        return aside

    def _movements(self, found: Sequence[Hit]) -> list[Hit]:
        """Those within a name count only if there is no other: the name may be a misreading."""
        movements = longest(hit for hit in found if hit.label in MOVEMENTS)
        movements = [hit for hit in movements if hit.label is not Cue.NOT_MOVEMENT]
        return [hit for hit in movements if not self._in_name(hit)] or movements

    def _marks(self, found: Sequence[Hit], statuses: Sequence[Hit]) -> Iterator[Hit]:
        headline = next((token.sentence for token in self.tokens if token.key == AMOUNT), 0)
        appeals = (hit for hit in statuses if hit.label in (Cue.OFFER, Cue.DUE, Cue.REQUEST))
        footers = {sentence for h in appeals if (sentence := self.sentence_of(h.first)) > headline}
        for hit in found:
            is_mark = hit.label not in MOVEMENTS and hit.label not in STATUSES
            is_footer = hit.label in KINDS and self.sentence_of(hit.first) in footers
            is_name = hit.label is Cue.PERSONAL and self._in_name(hit)
            if is_mark and not is_footer and not is_name:
                yield hit


def _first_places(tokens: Sequence[Token]) -> dict[str, list[int]]:
    """Where the findings of each kind begin."""
    places = defaultdict(list)
    for place, token in enumerate(tokens):
        if token.finding and (place == 0 or tokens[place - 1].finding is not token.finding):
            places[token.finding.kind].append(place)
    return places
