"""The unclaimed words of one passage, and what stands between them."""

import re
from functools import cached_property
from typing import Final

from coatcheck.masking.detection.passages import Passage
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.entries import Tag, Tier

# Stands in the gaps for a value that an earlier recogniser claimed.
CLAIMED: Final = "\0"

_WITHIN_A_NAME = re.compile(
    r"""
      \ {1,6} | \ ?[&+*_]\ ?  | [-'] | '\         # Salt & Stone, SQ *MAPLE, Coca-Cola
    | \ ?\#?\d{1,5}\ ?                            # Studio 54 Cafe, B2B
    """,
    re.VERBOSE,
)
_SENTENCE_BREAK = re.compile(r"[.!?\n।:]")
_DOMAIN_ENDINGS: Final = frozenset(
    {"com", "net", "org", "co", "in", "io", "ai", "app", "me", "ly", "tv", "info", "biz", "us"}
    | {"shop", "store", "online", "site", "cloud", "live", "money", "bank", "club", "fit", "dev"}
)


class Reading:
    """`gaps[i]` stands before `words[i]`, and the last gap after the last word."""

    def __init__(self, scan: Scan, free: str, passage: Passage) -> None:
        self.scan = scan
        self.is_bank_message = passage.is_bank_message
        self.words = scan.reader.read(free, passage.start, passage.end)
        ends = [passage.start, *(word.end for word in self.words)]
        starts = [*(word.start for word in self.words), passage.end]
        self.gaps = [free[end:start] for end, start in zip(ends, starts, strict=True)]
        self.narrated: set[int] = set()
        """The words of a narration, where a hyphen or a star parts fields."""

    def has(self, index: int, tags: frozenset[Tag] | Tag) -> bool:
        """Whether there is a word at `index`, with that tag or one of those."""
        if not 0 <= index < len(self.words):
            return False
        own = self.words[index].tags
        return tags in own if isinstance(tags, Tag) else not own.isdisjoint(tags)

    def is_joined(self, index: int) -> bool:
        """Whether the word at `index` could be in one name with the word before it."""
        if not 0 < index < len(self.words):
            return False
        gap = self.gaps[index]
        if gap == " ":
            return True
        if gap in (".", ". "):
            return self._is_joined_by_stop(index)
        if index in self.narrated and gap in ("-", "*", "_"):
            return False
        return _WITHIN_A_NAME.fullmatch(gap) is not None

    def _is_joined_by_stop(self, index: int) -> bool:
        previous, word = self.words[index - 1], self.words[index]
        if is_initial(previous) or Tag.TITLE in previous.tags:
            return word.tier < Tier.FRAME or is_initial(word)
        return self.is_domain_ending(index) or (
            self.gaps[index] == "." and word.tier < Tier.CORE and shape(word) == shape(previous)
        )

    def is_domain_ending(self, index: int) -> bool:
        """As in shop.com and SHOP.COM, but not in "was debited.Info"."""
        if not 0 < index < len(self.words) or self.gaps[index] != ".":
            return False
        previous, word = self.words[index - 1], self.words[index]
        if word.key not in _DOMAIN_ENDINGS:
            return False
        if word.key == "com":
            return True
        is_one_case = not word.is_loud or (word.text.isupper() and previous.text.isupper())
        return is_one_case and (previous.tier < Tier.FRAME or previous.key == "co")

    def starts_sentence(self, index: int) -> bool:
        gap = self.gaps[index].rpartition(CLAIMED)[2]
        return (index == 0 and gap == self.gaps[0]) or _SENTENCE_BREAK.search(gap) is not None

    @cached_property
    def is_understood(self) -> bool:
        """Whether the language is known, so that an unknown small word is likely a name."""
        quiet = [word.tier for word in self.words if not word.is_loud]
        return quiet.count(Tier.UNKNOWN) <= max(len(quiet) / 2, 2)


def is_initial(word: Word) -> bool:
    return len(word.text) == 1 and word.is_loud


def shape(word: Word) -> str:
    if not word.is_loud:
        return "lower"
    return "upper" if word.text.isupper() else "title"
