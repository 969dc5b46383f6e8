"""A message with its cues picked out."""

from collections import defaultdict
from collections.abc import Sequence

from coatcheck.masking.findings import Finding
from coatcheck.retrieval.ledger.reading.cues import MOVEMENTS, STATUSES, Cue, cue_book
from coatcheck.retrieval.ledger.reading.phrases import Match, longest
from coatcheck.retrieval.ledger.reading.tokens import tokenise

Hit = Match[Cue]


class Message:
    """Cues within a warning, a footer or a party's name are left out: they tell of no payment."""

    def __init__(self, text: str, findings: Sequence[Finding]) -> None:
        self.text = text
        self.tokens = tokenise(text, findings)
        self.aside: set[int] = set()
        self._hits: dict[Cue, list[Hit]] = defaultdict(list)
        self._places: dict[str, list[int]] = defaultdict(list)

        found = cue_book().find(self.tokens)
        statuses = longest(h for h in found if h.label in STATUSES and not self._in_name(h))
        self._set_aside([hit for hit in statuses if hit.label is Cue.ASIDE])
        movements = longest(hit for hit in found if hit.label in MOVEMENTS)
        unnamed = [hit for hit in movements if not self._in_name(hit)]
        if any(hit.label is not Cue.NOT_MOVEMENT for hit in unnamed):
            movements = unnamed
        others = [hit for hit in found if hit.label not in MOVEMENTS and hit.label not in STATUSES]
        for hit in (*statuses, *movements, *others):
            if hit.first not in self.aside or hit.label in (Cue.ASIDE, Cue.BUSINESS):
                self._hits[hit.label].append(hit)
        for index, token in enumerate(self.tokens):
            is_new = index == 0 or self.tokens[index - 1].finding is not token.finding
            if token.finding and is_new:
                self._places[token.finding.kind].append(index)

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
        return all(self.tokens[place].is_name for place in hit.places)

    def _set_aside(self, openers: Sequence[Hit]) -> None:
        for opener in openers:
            place, sentence = opener.first, self.sentence_of(opener.first)
            while place < len(self.tokens) and place not in self.aside:
                if self.sentence_of(place) != sentence:
                    break
                self.aside.add(place)
                place += 1
