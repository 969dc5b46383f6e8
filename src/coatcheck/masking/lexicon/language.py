"""One file of `languages/`: sections named for a tier or a tag, each with its words.

`[prefixes]` and `[suffixes]` give the other forms of a word, and `[names]` the people whom those
would let through.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tag, Tier, entry_of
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
_NO_AFFIX: Final = ("",)


class Language:
    def __init__(self, source: str) -> None:
        sections = read_sections(source)
        self._prefixes = _by_letter(sections.pop("prefixes", frozenset()), 0)
        self._suffixes = _by_letter(sections.pop("suffixes", frozenset()), -1)
        names = sections.pop("names", ())
        self.entries = _entries(sections) | dict.fromkeys(names, UNKNOWN)

    def look_up(self, key: str) -> Entry:
        """Another form of a listed word is only an everyday word: it could be a surname."""
        if key in self.entries:
            return self.entries[key]
        if self._suffixes and (self._prefixes or key[:_SHORTEST_STEM] in self._stem_openings):
            for stem in self._stems(key):
                if stem in self._by_stem:
                    return self._by_stem[stem]
        return UNKNOWN

    def letters(self) -> set[str]:
        """All with which a word that it knows could begin."""
        return {*"".join(self.entries), *self._prefixes}

    @cached_property
    def _by_stem(self) -> dict[str, Entry]:
        """Where words share a stem, the first tagged one by spelling gives it its tags."""
        by_stem: dict[str, Entry] = {}
        for key in sorted(self.entries, key=lambda key: (not self.entries[key].tags, key)):
            entry = self.entries[key]
            if entry.tier > Tier.UNKNOWN and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
                for stem in self._stems(key):
                    by_stem.setdefault(stem, entry_of(Tier.EVERYDAY, entry.tags))
        return by_stem

    @cached_property
    def _stem_openings(self) -> set[str]:
        return {stem[:_SHORTEST_STEM] for stem in self._by_stem}

    def _stems(self, key: str) -> Iterator[str]:
        for prefix in filter(key.startswith, self._prefixes.get(key[:1], _NO_AFFIX)):
            for suffix in filter(key.endswith, self._suffixes.get(key[-1:], _NO_AFFIX)):
                stem = key[len(prefix) : len(key) - len(suffix)]
                if len(stem) >= _SHORTEST_STEM:
                    yield stem


def _by_letter(affixes: frozenset[str], position: int) -> dict[str, tuple[str, ...]]:
    """The affixes that a word may have, by its letter at that end."""
    grouped: dict[str, tuple[str, ...]] = {}
    for affix in sorted(affixes):
        grouped[affix[position]] = (*grouped.get(affix[position], _NO_AFFIX), affix)
    return grouped


def read_sections(source: str) -> dict[str, frozenset[str]]:
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", re.sub(r"(?m)^#.*", "", source))
    return {name: word_set(words) for name, words in zip(parts[::2], parts[1::2], strict=True)}


def _entries(sections: dict[str, frozenset[str]]) -> dict[str, Entry]:
    tags: defaultdict[str, set[Tag]] = defaultdict(set)
    for name in sections.keys() - _TIER_SECTIONS.keys():
        for key in sections[name]:
            tags[key].add(Tag.named(name))
    tiers = {key: max(_TIER_OF_TAG.get(tag, Tier.FRAME) for tag in tags[key]) for key in tags}
    for name, tier in _TIER_SECTIONS.items():
        tiers |= dict.fromkeys(sections.get(name, ()), tier)
    tiers |= dict.fromkeys(sections["grammar"], Tier.FRAME)
    return {key: entry_of(tier, frozenset(tags[key])) for key, tier in tiers.items()}
