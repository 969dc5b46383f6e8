"""The unclaimed words of one passage, and what stands between them."""

import re
from typing import Final

from coatcheck.masking.detection.scan import Scan, Stretch
from coatcheck.masking.detection.words import OnFirstUse, Word, indexes_between, moved, split_words
from coatcheck.masking.lexicon.vocabulary import MONEY_VERBS, Tag, Tier

# Stands in the gaps for a value that an earlier recogniser claimed.
CLAIMED: Final = "\0"
NO_WORDS: Final = range(0)
LONGEST_NAME: Final = 8
ARTICLES: Final = frozenset({"the", "my", "la", "le", "el", "los", "las", "les"})

_WITHIN_A_NAME = re.compile(
    r"""
      \ {1,6} | \ ?[&+*_]\ ? | [-'] | '\    # Oak & Ash, PAY *SHOP, Coca-Cola
    | \ ?\#?\d{1,5}\ ?                      # Studio 54 Cafe, B2B
    | \*{2,24}\ ?                           # Ra** Ku***
    """,
    re.VERBOSE,
)
_SENTENCE_BREAK = re.compile(r"[.!?\n।:]")
_DOMAIN_ENDINGS: Final = frozenset(
    {"com", "net", "org", "co", "in", "io", "ai", "app", "me", "ly", "tv", "info", "biz", "us"}
    | {"shop", "store", "online", "site", "cloud", "live", "money", "bank", "club", "fit", "dev"}
    | {"eu", "uk", "de", "fr", "es", "nl", "pl", "se", "ch", "ru", "br", "mx", "ca", "au", "nz"}
    | {"za", "ke", "ng", "ae", "sa", "pk", "sg", "my", "ph", "jp", "cn"}
)


class FreeWords:
    """`gaps[i]` stands before `words[i]`, and the last gap after the last word."""

    def __init__(self, scan: Scan, free: str, passage: Stretch) -> None:
        self.is_bank_message = passage.is_bank_message
        self.is_question = not passage.is_bank_message and scan.is_question
        self.text = scan.text
        self.words, self.gaps = _free_words_and_gaps(scan.words, free, passage)
        inner = [
            gap == " " or (CLAIMED not in gap and self._is_joined(index))
            for index, gap in enumerate(self.gaps[1:-1], start=1)
        ]
        self.joined = [False, *inner, False]
        """Whether each word could be in one name with the word before it."""

    def has(self, index: int, tag: Tag) -> bool:
        """Whether there is a word at `index`, with that tag."""
        return 0 <= index < len(self.words) and tag in self.words[index].tags

    def has_any(self, index: int, tags: frozenset[Tag]) -> bool:
        return 0 <= index < len(self.words) and not tags.isdisjoint(self.words[index].tags)

    def key(self, index: int) -> str:
        return self.words[index].key if 0 <= index < len(self.words) else ""

    def names_a_bank(self, index: int) -> bool:
        return self.has(index, Tag.BANK) or self.key(index) == "bank"

    def joins_loudly(self, index: int) -> bool:
        return self.joined[index] and self.words[index].is_loud

    def is_anchored(self, cue: int) -> bool:
        """Whether the cue follows a value or a word for paying, and so speaks of a payment."""
        if self.has_any(cue - 1, MONEY_VERBS) or self.has_any(cue - 2, MONEY_VERBS):
            return True
        first = max(cue - 2, 0) if self.is_bank_message else cue
        return CLAIMED in "".join(self.gaps[first : cue + 1])

    def starts_sentence(self, index: int) -> bool:
        gap = self.gaps[index].rpartition(CLAIMED)[2]
        return (index == 0 and gap == self.gaps[0]) or _SENTENCE_BREAK.search(gap) is not None

    def precedes_value(self, index: int) -> bool:
        return self.gaps[index + 1].lstrip(" .:#(/-").startswith(CLAIMED)

    def labels_a_date(self, index: int) -> bool:
        return self.key(index) in ("value", "expiry") and self.key(index + 1) in ("date", "dt")

    def is_domain_ending(self, index: int) -> bool:
        """As in shop.com and SHOP.COM, but not in "was debited.Info"."""
        if self.gaps[index] != "." or index == 0 or self.key(index) not in _DOMAIN_ENDINGS:
            return False
        previous, word = self.words[index - 1], self.words[index]
        is_one_case = not word.is_loud or (word.text.isupper() and previous.text.isupper())
        is_name = previous.tier < Tier.FRAME or len(previous.key) == 1 or previous.key == "co"
        return word.key == "com" or (is_one_case and is_name)

    @OnFirstUse
    def is_understood(self) -> bool:
        """Whether the language is known, so that an unknown small word is likely a name."""
        quiet = [word.tier for word in self.words if not word.is_loud]
        return quiet.count(Tier.UNKNOWN) <= max(len(quiet) / 2, 2)

    @OnFirstUse
    def is_shouted(self) -> bool:
        """Whether everything is in capitals, so that capitals say nothing."""
        return all(word.text.isupper() for word in self.words)

    def _is_joined(self, index: int) -> bool:
        """Across a gap that is more than a space."""
        previous, gap, word = self.words[index - 1], self.gaps[index], self.words[index]
        if gap == " «":  # ООО «Ромашка»
            return previous.text.isupper() and previous.tier is Tier.UNKNOWN
        if gap in (",", ">"):  # SHOP,DUBAI
            return previous.text.isupper() and word.text.isupper()
        if gap not in (".", ". "):
            return _WITHIN_A_NAME.fullmatch(gap) is not None
        if is_initial(previous) or Tag.TITLE in previous.tags:
            return word.tier < Tier.FRAME or is_initial(word)
        is_dotted_name = gap == "." and word.tier < Tier.CORE and shape(word) == shape(previous)
        return is_dotted_name or self.is_domain_ending(index)


def _free_words_and_gaps(
    all_words: list[Word], free: str, passage: Stretch
) -> tuple[list[Word], list[str]]:
    """The unclaimed words, with the unclaimed parts of the others."""
    position, end, _ = passage
    words, gaps = [], []
    for word in map(all_words.__getitem__, indexes_between(all_words, position, end)):
        rest = free[word.start : word.end]
        if CLAIMED not in rest:
            words.append(word)
            gaps.append(free[position : word.start])
            position = word.end
        elif rest.strip(CLAIMED):
            for part in moved(split_words(rest), word.start):
                words.append(part)
                gaps.append(free[position : part.start])
                position = part.end
    gaps.append(free[position:end])
    return words, gaps


def is_initial(word: Word) -> bool:
    return len(word.text) == 1 and word.is_loud


def leaves_capitals(name: Word, word: Word) -> bool:
    """As in "RAVI KUMAR Current balance", where the template resumes. An acronym is too short."""
    is_name_in_capitals = name.text.isupper() and name.tier < Tier.CORE and len(name.key) > 4
    return is_name_in_capitals and shape(word) == "title" and word.tier >= Tier.CORE


def shape(word: Word) -> str:
    if not word.is_loud:
        return "lower"
    return "upper" if word.text.isupper() else "title"
