"""Finding phrases, written as data, in a row of tokens.

Phrases are separated by commas or line ends, and never reach beyond a sentence. In a phrase:

    paid|sent    either word              been?     a word that may be missing
    списан*      any ending               ..        up to six other words
    <amount>     a value of that kind     <name>    a word of a name
    $account     any word of that group   ~         up to two other words
    ^            the start of a sentence
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Final, Generic, NamedTuple, TypeVar

from coatcheck.retrieval.ledger.reading.tokens import NAME, Token, tokenise

Label = TypeVar("Label")

_GAPS: Final = {"~": 2, "..": 6}
_SHORTEST_STEM: Final = 3
# Arabic joins "and", "by", "for" and "the" to the next word.
_ARABIC_PREFIXES: Final = ("ال", "و", "ب", "ل", "وال", "بال", "لل")


class Match(NamedTuple, Generic[Label]):
    label: Label
    places: tuple[int, ...]
    """The index of each token that the phrase spells out."""

    @property
    def first(self) -> int:
        return self.places[0]

    @property
    def last(self) -> int:
        return self.places[-1]


class _Step(NamedTuple):
    words: frozenset[str]
    gap: int
    """How many other tokens may come first."""


class _Phrase(NamedTuple, Generic[Label]):
    label: Label
    rest: tuple[_Step, ...]
    opens_sentence: bool


class PhraseBook(Generic[Label]):
    def __init__(self) -> None:
        self._by_first_word: dict[str, list[_Phrase[Label]]] = defaultdict(list)
        self._stems: dict[str, set[str]] = defaultdict(set)

    def add(self, label: Label, phrases: str, groups: Mapping[str, str] | None = None) -> None:
        for phrase in phrases.replace("\n", ",").split(","):
            parts = phrase.strip().removeprefix("^").split()
            choices = [(part[:-1], "") if part.endswith("?") else (part,) for part in parts]
            for chosen in product(*choices) if parts else ():
                first, *rest = self._steps(filter(None, chosen), groups or {})
                for word in first.words:
                    self._by_first_word[word].append(_Phrase(label, tuple(rest), "^" in phrase))

    def find(self, tokens: Sequence[Token]) -> list[Match[Label]]:
        """Every match, overlapping or not, from left to right."""
        forms = [self._forms(token) for token in tokens]
        present = set().union(*forms)
        matches = []
        for index, token in enumerate(tokens):
            opens = index == 0 or tokens[index - 1].sentence != token.sentence
            for form in forms[index]:
                for label, rest, opens_sentence in self._by_first_word.get(form, ()):
                    # Most phrases are ruled out at once: their last word is nowhere.
                    if (rest and present.isdisjoint(rest[-1].words)) or (
                        opens_sentence and not opens
                    ):
                        continue
                    if places := _follow(rest, (index,), tokens, forms):
                        matches.append(Match(label, places))
        return list(dict.fromkeys(matches))

    def _steps(self, parts: Iterable[str], groups: Mapping[str, str]) -> Iterator[_Step]:
        gap = 0
        for part in parts:
            if part in _GAPS:
                gap += _GAPS[part]
                continue
            options = [
                self._spell(word)
                for option in part.split("|")
                for word in (groups[option[1:]].split() if option[0] == "$" else [option])
            ]
            # Alternatives are single tokens: `zip` refuses a list that breaks this rule.
            for words in zip(*options, strict=True):
                yield _Step(frozenset(words), gap)
                gap = 0

    def _spell(self, word: str) -> list[str]:
        if word.startswith("<"):
            return [word]
        keys = [token.key for token in tokenise(word)]
        if word.endswith("*"):
            self._stems[keys[-1][:_SHORTEST_STEM]].add(keys[-1])
            keys[-1] += "*"
        return keys

    def _forms(self, token: Token) -> list[str]:
        """Every way in which a phrase may spell this token."""
        key = token.key
        words = [key]
        if key.startswith(_ARABIC_PREFIXES):
            words += [key.removeprefix(p) for p in _ARABIC_PREFIXES if len(key) > len(p) + 2]
        forms = [*words, NAME] if token.is_name else words[:]
        for word in words:
            if stems := self._stems.get(word[:_SHORTEST_STEM]):
                forms += [f"{stem}*" for stem in stems if word.startswith(stem)]
        return forms


def longest(matches: Iterable[Match[Label]]) -> list[Match[Label]]:
    """Where matches share a word, the one that spells out most; from left to right."""
    taken: dict[int, tuple[int, ...]] = {}
    kept = []
    for match in sorted(matches, key=lambda match: -len(match.places)):
        if all(taken.get(place, match.places) == match.places for place in match.places):
            taken.update(dict.fromkeys(match.places, match.places))
            kept.append(match)
    return sorted(kept, key=lambda match: match.first)


def _follow(
    steps: Sequence[_Step],
    places: tuple[int, ...],
    tokens: Sequence[Token],
    forms: Sequence[Sequence[str]],
) -> tuple[int, ...] | None:
    if not steps:
        return places
    words, gap = steps[0]
    last = places[-1]
    for index in range(last + 1, min(last + 2 + gap, len(tokens))):
        if tokens[index].sentence != tokens[last].sentence:
            break
        if not words.isdisjoint(forms[index]) and (
            found := _follow(steps[1:], (*places, index), tokens, forms)
        ):
            return found
    return None
