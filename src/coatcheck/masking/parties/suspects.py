"""Which words may be part of a name, by their tier, their case and where they stand."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.entries import MONEY_VERBS, Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, Reading

_FIELD_BREAK = re.compile(r"""[\n|•·>*/;"«»“”()\[\]]|, | [-–—] """)
_ARTICLES = frozenset({"a", "an", "the", "up", "now", "more"})


def find_suspects(reading: Reading) -> set[int]:
    is_shouted = not reading.is_bank_message and all(w.text.isupper() for w in reading.words)
    suspects = set()
    for index, word in enumerate(reading.words):
        if reading.is_domain_ending(index):
            suspects |= {index - 1, index}
        elif word.tier is Tier.FRAME or (len(word.key) == 1 and word.key.isascii()):
            continue
        elif (
            word.tier is Tier.UNKNOWN
            or (index in reading.narrated and not _is_month(word))
            or (word.is_loud and not is_shouted and _stands_out(reading, index))
        ):
            suspects.add(index)
    if reading.is_bank_message:
        for field in _fields(reading):
            if _is_name_alone(reading, field):
                suspects.update(field)
    return suspects


def _is_month(word: Word) -> bool:
    return Tag.MONTH in word.tags


def _stands_out(reading: Reading, index: int) -> bool:
    """Whether a known word's capital says that it is a name."""
    word = reading.words[index]
    if _pays_the_reader(reading, index):
        return Tag.BANK not in word.tags
    if word.tier is Tier.CORE or (Tag.CATEGORY in word.tags and reading.scan.is_question):
        return False
    if not reading.starts_sentence(index) or word.text.isupper():
        return True
    following = reading.words[index + 1] if reading.is_joined(index + 1) else None
    if following is None or following.is_loud:
        return reading.is_bank_message
    if reading.is_bank_message:
        is_verb = word.key.endswith(("ed", "ly")) and len(word.key) > 5
        return not (is_verb or Tag.OWN in following.tags or following.key in _ARTICLES)
    return bool(following.tags & MONEY_VERBS) and following.key.endswith(("ed", "sent", "paid"))


def _pays_the_reader(reading: Reading, index: int) -> bool:
    """As in "Will sent you" and "May has paid you"."""
    keys = [word.key for word in reading.words[index + 1 : index + 4] if word.key != "has"]
    return keys[:2] in (["sent", "you"], ["paid", "you"]) and reading.gaps[index + 1] == " "


def _fields(reading: Reading) -> Iterator[range]:
    """The stretches of words between punctuation and values."""
    start = 0
    for index in range(1, len(reading.words) + 1):
        if not reading.is_joined(index) and start < len(reading.words):
            yield range(start, index)
            start = index


def _is_name_alone(reading: Reading, field: range) -> bool:
    """A line or a field of its own that says nothing about the payment names its party."""
    before, after = reading.gaps[field.start], reading.gaps[field.stop]
    opens = _FIELD_BREAK.search(before.rpartition(CLAIMED)[2])
    closes = _FIELD_BREAK.search(after.partition(CLAIMED)[0])
    if not (opens or closes) or len(field) > 6:
        return False
    words = reading.words[field.start : field.stop]
    telling = [word for word in words if word.tier < Tier.FRAME and len(word.key) > 1]
    if not telling or any(
        w.tier is Tier.FRAME and w.key not in ("the", "and", "of") for w in words
    ):
        return False
    if any(word.tier is Tier.EVERYDAY for word in words):
        is_last = field.stop == len(reading.words)
        return bool(opens or CLAIMED in before) and bool(closes or CLAIMED in after or is_last)
    is_inner = field.start > 0 and field.stop < len(reading.words)
    is_label = after.startswith(":") or any(word.key == "bank" for word in words)
    return bool(opens and closes) and is_inner and words[0].is_loud and not is_label
