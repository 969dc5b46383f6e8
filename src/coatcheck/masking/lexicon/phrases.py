"""Finding phrases, written as data, in a row of tokens.

Phrases are separated by commas or line ends, and never reach beyond a sentence. In a phrase:

    paid|sent    either word              been?     a word that may be missing
    списан*      any ending               ..        up to six other words
    <amount>     a value of that kind     <name>    a word of a name
    $account     any word of that group   ~         up to two other words
    ^            the start of a sentence

A phrase that is added with `folds` also matches its transliterations, by `spelling.fold`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import Final, Generic, NamedTuple, TypeVar

from coatcheck.masking.lexicon.tokens import NAME, Token, fold, tokenise
from coatcheck.masking.lexicon.vocabulary import Memo, is_english

Label = TypeVar("Label")

_GAPS: Final = {"~": 2, "..": 6}
_SHORTEST_STEM: Final = 3
# A shorter word folds like too many others, so it does so only within a longer phrase.
_SHORTEST_FOLDED: Final = 5
# Arabic and Hebrew join "and", "by", "for" and "the" to the next word.
_PREFIXES: Final = ("ال", "و", "ب", "ل", "وال", "بال", "لل", "ה", "ו", "ב", "ל")


class PhraseMatch(NamedTuple, Generic[Label]):
    label: Label
    places: tuple[int, ...]
    """The index of each token that the phrase spells out."""

    @property
    def first(self) -> int:
        return self.places[0]

    @property
    def last(self) -> int:
        return self.places[-1]


class _PhraseWord(NamedTuple):
    words: frozenset[str]
    gap: int
    """How many other tokens may come first."""


class _Phrase(NamedTuple, Generic[Label]):
    number: int
    """Of two matches that begin with one word, that of the earlier phrase comes first."""
    label: Label
    opens_sentence: bool


class _Node(Generic[Label]):
    """Phrases that begin alike share their first nodes, and are followed together."""

    __slots__ = ("by_step", "by_word", "ending", "gap", "reach")

    def __init__(self, gap: int = 0) -> None:
        self.gap = gap
        self.ending: list[_Phrase[Label]] = []
        self.by_step: dict[_PhraseWord, _Node[Label]] = {}
        self.by_word: dict[str, list[_Node[Label]]] = {}
        self.reach = 0
        """How many tokens on, at most, the next word stands."""

    def after(self, step: _PhraseWord) -> "_Node[Label]":
        if step not in self.by_step:
            node = self.by_step[step] = _Node(step.gap)
            self.reach = max(self.reach, step.gap + 1)
            for word in step.words:
                self.by_word.setdefault(word, []).append(node)
        return self.by_step[step]


class PhraseBook(Generic[Label]):
    def __init__(self) -> None:
        self._root: _Node[Label] = _Node()
        self._numbers = count()
        self._words: set[str] = set()
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._known_forms: Memo[tuple[str, ...]] = Memo()

    def add(
        self,
        label: Label,
        phrases: str,
        groups: Mapping[str, str] | None = None,
        *,
        folds: bool = False,
    ) -> None:
        self._known_forms.clear()
        for phrase in phrases.replace("\n", ",").split(","):
            parts = phrase.strip().removeprefix("^").split()
            choices = [(part[:-1], "") if part.endswith("?") else (part,) for part in parts]
            for chosen in product(*choices) if parts else ():
                node = self._root
                steps = list(self._steps(filter(None, chosen), groups or {}))
                for words, gap in steps:
                    if folds:
                        words |= _folded(words, 1 if len(steps) > 1 else _SHORTEST_FOLDED)
                    node = node.after(_PhraseWord(words, gap))
                    self._note(words)
                node.ending.append(_Phrase(next(self._numbers), label, "^" in phrase))

    def find(self, tokens: Sequence[Token]) -> list[PhraseMatch[Label]]:
        """Every match, overlapping or not, from left to right."""
        openings = self._root.by_word
        forms = self.forms_of(tokens)
        for index, token in enumerate(tokens):
            if token.is_name:
                forms[index] += (NAME,)
        matches = []
        for index, its_forms in enumerate(forms):
            for form in its_forms:
                if form not in openings:
                    continue
                reached: dict[_Node[Label], tuple[int, ...]] = {}
                for node in openings[form]:
                    _follow(node, (index,), tokens, forms, reached)
                ended = [(end, places) for node, places in reached.items() for end in node.ending]
                for (_, label, opens), places in sorted(ended):
                    if not (
                        opens and index and tokens[index - 1].sentence == tokens[index].sentence
                    ):
                        matches.append(PhraseMatch(label, places))
        return list(dict.fromkeys(matches))

    def forms_of(self, tokens: Sequence[Token]) -> list[tuple[str, ...]]:
        """For each, every way in which a phrase spells it."""
        known = self._known_forms
        return [known[t.key] if t.key in known else self._forms(t.key) for t in tokens]

    def spells(self, key: str) -> bool:
        """Whether any phrase has this word."""
        return bool(self._forms(key))

    def _steps(self, parts: Iterable[str], groups: Mapping[str, str]) -> Iterator[_PhraseWord]:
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
                yield _PhraseWord(frozenset(words), gap)
                gap = 0

    def _spell(self, word: str) -> list[str]:
        if word.startswith("<"):
            return [word]
        keys = [token.key for token in tokenise(word)]
        if word.endswith("*"):
            keys[-1] += "*"
        return keys

    def _note(self, words: frozenset[str]) -> None:
        self._words |= words
        for stem in (word[:-1] for word in words if word.endswith("*")):
            self._stems[stem[:_SHORTEST_STEM]].add(stem)

    def _forms(self, key: str) -> tuple[str, ...]:
        words = [key]
        if key.startswith(_PREFIXES):
            words += [key.removeprefix(p) for p in _PREFIXES if len(key) > len(p) + 2]
        forms, is_public = self._spellings(words), key[0] == "<" or is_english(key)
        # Polish "wypłata" is a withdrawal, though it folds like the Russian for a payout.
        is_spelt = is_public or key in self._words
        if (len(key) < _SHORTEST_FOLDED or not is_spelt) and (folded := fold(key)):
            forms += self._spellings([f"={folded}"])
        if is_spelt:
            self._known_forms.remember(key, forms)
        return forms

    def _spellings(self, words: Sequence[str]) -> tuple[str, ...]:
        forms = [word for word in words if word in self._words]
        for word in words:
            if stems := self._stems.get(word[:_SHORTEST_STEM]):
                forms += [f"{stem}*" for stem in stems if word.startswith(stem)]
        return tuple(forms)


def _folded(words: Iterable[str], shortest: int) -> set[str]:
    """Marked with "=", so that no word matches one by its own spelling."""
    folds = ((fold(word.removesuffix("*")), "*" * word.endswith("*")) for word in words)
    return {f"={folded}{star}" for folded, star in folds if folded and len(folded) >= shortest}


def longest(matches: Iterable[PhraseMatch[Label]]) -> list[PhraseMatch[Label]]:
    """Where matches share a word, the one that spells out most; from left to right."""
    if len(found := list(matches)) < 2:
        return found
    taken: set[int] = set()
    spans, kept = set(), []
    for match in sorted(found, key=lambda match: -len(match.places)):
        if match.places in spans or taken.isdisjoint(match.places):
            taken.update(match.places)
            spans.add(match.places)
            kept.append(match)
    return sorted(kept, key=lambda match: match.places[0])


def _follow(
    node: _Node[Label],
    places: tuple[int, ...],
    tokens: Sequence[Token],
    forms: Sequence[Sequence[str]],
    reached: dict[_Node[Label], tuple[int, ...]],
) -> None:
    """Note the earliest way to each node at which a phrase ends."""
    if node.ending:
        reached.setdefault(node, places)
    if not (by_word := node.by_word):
        return
    index = places[-1]
    sentence = tokens[index].sentence
    for gap, its_forms in enumerate(forms[index + 1 : index + 1 + node.reach]):
        for form in its_forms:
            if form in by_word and tokens[index + 1 + gap].sentence == sentence:
                for following in by_word[form]:
                    if gap <= following.gap:
                        _follow(following, (*places, index + 1 + gap), tokens, forms, reached)
