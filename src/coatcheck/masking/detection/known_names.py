"""The owner's known names, found in any case at a cost that does not grow with their number."""

from collections.abc import Callable, Iterator

import regex

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.lexicon.names import is_distinctive
from coatcheck.masking.lexicon.spelling import word_key

# Scripts without spaces are read a letter at a time, so that a name is found inside a sentence.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"{_LETTER}+|\p{{N}}+|{_UNSPACED}", regex.V1)
_HUMP = regex.compile(r"\p{Ll}\p{Lu}|\\[nrt]")
# `IlseVarga` is two words, and the `n` of an escaped line break belongs to none.
_WORD_OF_CODE = regex.compile(
    rf"(?!(?<=\\)[nrt]){_LETTER}(?:(?!(?<=\p{{Ll}})\p{{Lu}}){_LETTER})*+|\p{{N}}+", regex.V1
)
# Only so many words of a name are looked at, which keeps a scan linear.
_MOST_WORDS = 24
_WIDEST_GAP = 4


def name_key(name: str) -> str:
    """One key for the spellings of a name that differ only in case, accents and punctuation."""
    return " ".join(map(word_key, _WORD.findall(normalise(name).text)))


def is_worth_knowing(name: str) -> bool:
    """Whether masking `name` wherever it stands would hide more names than ordinary words."""
    return len(name_key(name)) >= 3 and is_distinctive(normalise(name).text)


def beginnings_of(name: str) -> list[str]:
    """The key of the name's first word, of its first two, and so on to the whole."""
    words = name_key(name).split()[:_MOST_WORDS]
    return [" ".join(words[: count + 1]) for count in range(len(words))]


class KnownNames:
    """Grows only, so one thread may add while others read.

    With `disguise`, it knows each key only by a hash: so a forgotten value can still be found.
    """

    def __init__(
        self, disguise: Callable[[str], str] = str, forgotten: "KnownNames | None" = None
    ) -> None:
        self.forgotten = forgotten
        self._disguise = disguise
        self._kinds: dict[str, str] = {}
        self._beginnings: set[str] = set()

    def add(self, name: str, kind: str) -> None:
        beginnings = beginnings_of(name)
        for key in beginnings:
            self.add_disguised(self._disguise(key), kind if key == beginnings[-1] else None)

    def add_disguised(self, key: str, kind: str | None) -> None:
        """A whole name has a kind, and a mere beginning has none."""
        if kind:
            self._kinds.setdefault(key, kind)
        self._beginnings.add(key)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and kind of the longest name at each word of a normalised text."""
        if self.forgotten:
            yield from self.forgotten.find(text)
        if not self._beginnings:
            return
        yield from self._find_among(list(_WORD.finditer(text)))
        if _HUMP.search(text):
            yield from self._find_among(list(_WORD_OF_CODE.finditer(text)))

    def _find_among(self, words: list[regex.Match[str]]) -> Iterator[tuple[int, int, str]]:
        keys = [word_key(word[0]) for word in words]
        for first, key in enumerate(keys):
            last, longest = first, None
            while (disguised := self._disguise(key)) in self._beginnings:
                if kind := self._kinds.get(disguised):
                    longest = words[first].start(), words[last].end(), kind
                last += 1
                if last == len(words) or words[last].start() - words[last - 1].end() > _WIDEST_GAP:
                    break
                key += " " + keys[last]
            if longest:
                yield longest
