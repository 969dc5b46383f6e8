"""One file of `languages/`: sections named for a tier or a tag, each with its words.

`[prefixes]` and `[suffixes]` give the other forms of a word, and `[names]` the people whom those
would let through.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tag, Tier
from coatcheck.masking.lexicon.spelling import word_set

_TIER_SECTIONS: Final = {"everyday": Tier.EVERYDAY, "core": Tier.CORE, "frame": Tier.FRAME}
# A tagged word is a frame word, unless its tag is here or a tier's section lists it.
_TIER_OF_TAG: Final = {
    Tag.JOINER: Tier.UNKNOWN,
    Tag.TITLE: Tier.UNKNOWN,
    Tag.VAGUE: Tier.UNKNOWN,
    **dict.fromkeys((Tag.CATEGORY, Tag.RANK, Tag.COMPARE), Tier.EVERYDAY),
    **dict.fromkeys((Tag.MONTH, Tag.ID, Tag.PHONE, Tag.LINK, Tag.PERIOD, Tag.QUESTION), Tier.CORE),
}
_SHORTEST_STEM: Final = 3


class Language:
    def __init__(self, source: str) -> None:
        sections = read_sections(source)
        self._prefixes = ("", *sorted(sections.pop("prefixes", ())))
        self._suffixes = ("", *sorted(sections.pop("suffixes", ())))
        names = sections.pop("names", ())
        self.entries = _entries(sections) | dict.fromkeys(names, UNKNOWN)
        self._by_stem: dict[str, Entry] = {}
        if len(self._suffixes) > 1:
            self._index_stems()

    def look_up(self, key: str) -> Entry:
        """Another form of a listed word is only an everyday word: it could be a surname."""
        if key in self.entries:
            return self.entries[key]
        if not self._by_stem:
            return UNKNOWN
        known = (self._by_stem[stem] for stem in self._stems(key) if stem in self._by_stem)
        return next(known, UNKNOWN)

    def _index_stems(self) -> None:
        """Where words share a stem, the first tagged one by spelling gives it its tags."""
        for key in sorted(self.entries, key=lambda key: (not self.entries[key].tags, key)):
            entry = self.entries[key]
            if entry.tier > Tier.UNKNOWN and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
                for stem in self._stems(key):
                    self._by_stem.setdefault(stem, Entry(Tier.EVERYDAY, entry.tags))

    def _stems(self, key: str) -> Iterator[str]:
        for prefix in filter(key.startswith, self._prefixes):
            for suffix in filter(key.endswith, self._suffixes):
                stem = key[len(prefix) : len(key) - len(suffix)]
                if len(stem) >= _SHORTEST_STEM:
                    yield stem


def read_sections(source: str) -> dict[str, frozenset[str]]:
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", re.sub(r"(?m)^#.*", "", source))
    return {name: word_set(words) for name, words in zip(parts[::2], parts[1::2], strict=True)}


def _entries(sections: dict[str, frozenset[str]]) -> dict[str, Entry]:
    tags: defaultdict[str, set[Tag]] = defaultdict(set)
    for name in sections.keys() - _TIER_SECTIONS.keys():
        for key in sections[name]:
            tags[key].add(Tag(name))
    tiers = {key: max(_TIER_OF_TAG.get(tag, Tier.FRAME) for tag in tags[key]) for key in tags}
    for name, tier in _TIER_SECTIONS.items():
        tiers |= dict.fromkeys(sections.get(name, ()), tier)
    tiers |= dict.fromkeys(sections["grammar"], Tier.FRAME)
    return {key: Entry(tier, frozenset(tags[key])) for key, tier in tiers.items()}
