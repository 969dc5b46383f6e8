"""Which words may be part of a name, by their tier, their case and where they stand."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, POSTPOSITIONS, Tag, Tier
from coatcheck.masking.parties.reading import CLAIMED, LONGEST_NAME, NO_WORDS, FreeWords

_FIELD_BREAK = re.compile(r"""[\n|•·>*/;"«»“”()\[\]]|, | [-–—] """)
_AFTER_A_SUBJECT: Final = MONEY_VERBS | POSTPOSITIONS


def name_fields(reading: FreeWords) -> Iterator[range]:
    """A field is a stretch of words between punctuation and values."""
    start, is_all_frame = 0, True
    for stop, word in enumerate(reading.words, start=1):
        is_all_frame = is_all_frame and word.tier is Tier.FRAME
        if not reading.joined[stop]:
            if not is_all_frame:
                field = range(start, stop)
                yield field if _is_name_alone(reading, field) else _subject_of(reading, field)
            start, is_all_frame = stop, True


def _is_name_alone(reading: FreeWords, field: range) -> bool:
    """A field that says nothing about the payment names its party."""
    if len(field) > LONGEST_NAME or not _says_nothing(reading, field):
        return False
    words = reading.words[field.start : field.stop]
    before, after = reading.gaps[field.start], reading.gaps[field.stop]
    opens = bool(_FIELD_BREAK.search(before.rpartition(CLAIMED)[2]))
    closes = bool(_FIELD_BREAK.search(after.partition(CLAIMED)[0]))
    if any(word.tier is Tier.EVERYDAY for word in words):
        is_first = field.start == 0 and closes
        return (opens or closes or len(words) > 1) and (opens or CLAIMED in before or is_first)
    is_inner = field.start > 0 and field.stop < len(reading.words)
    is_label = after.startswith(":") or any(word.key == "bank" for word in words)
    return opens and closes and is_inner and words[0].is_loud and not is_label


def _says_nothing(reading: FreeWords, field: range) -> bool:
    words = []
    for word in reading.words[field.start : field.stop]:
        if len(word.key) > 1:
            if word.tier is Tier.FRAME and word.key not in ("the", "and", "of"):
                return False
            words.append(word)
    return bool(words) and words[-1].tier is not Tier.FRAME and words[0].key not in ("and", "of")


def _subject_of(reading: FreeWords, field: range) -> range:
    """As in "; green table credited". With capitals, other rules have found it already."""
    words = reading.words
    stop = field.start
    while stop < field.stop and not words[stop].is_loud and words[stop].tier < Tier.FRAME:
        stop += 1
    if stop == field.start:
        return NO_WORDS
    verb = stop + (reading.key(stop) in ("has", "te", "vous"))
    is_subject = (
        verb < field.stop
        and CLAIMED not in reading.gaps[field.start][-2:]
        and reading.has_any(verb, _AFTER_A_SUBJECT)
        and any(word.tier is Tier.EVERYDAY for word in words[field.start : stop])
    )
    return range(field.start, stop) if is_subject else NO_WORDS


_AFTER_AN_IMPERATIVE: Final = frozenset({"a", "an", "the", "up", "now", "more", "to", "for"})
_BEFORE_A_KEYWORD: Final = frozenset(
    {"sms", "reply", "text", "txt", "send", "type", "envia", "envie", "never", "not"}
)
_ENDS_A_COMPANY: Final = frozenset({"ltd", "inc", "pvt"})
_OF_THE_BANK: Final = frozenset({"bank", "banking", "app"})
_OF_A_LABEL: Final = INSTRUMENTS | MONEY_VERBS | {Tag.LINK, Tag.NARRATION, Tag.FEE, Tag.RAIL}


def find_suspects(reading: FreeWords, narrated: set[int]) -> set[int]:
    suspects: set[int] = set()
    gaps = reading.gaps
    has_stars = "**" in "".join(gaps)
    for index, word in enumerate(reading.words):
        if gaps[index] == "." and reading.is_domain_ending(index):
            suspects |= {index - 1, index}
        elif word.tier is not Tier.FRAME and _is_doubtful(reading, index, index in narrated):
            suspects.add(index)
        elif has_stars and gaps[index + 1].startswith("**"):
            if len(word.key) <= 4 and _is_partly_hidden(reading, index):
                suspects.add(index)
        elif (
            len(word.key) <= 2
            and word.text.isupper()
            and _is_fragment(reading, index, index - 1 in suspects)
        ):
            suspects.add(index)
    if reading.is_bank_message:
        suspects.update(*name_fields(reading))
    return suspects


def _is_doubtful(reading: FreeWords, index: int, is_narrated: bool) -> bool:
    word = reading.words[index]
    if word.tier is Tier.UNKNOWN:
        return len(word.key) > 1 or not word.key.isascii()
    if is_narrated and word.tags.isdisjoint(MONEY_VERBS):
        return True
    return word.is_loud and _stands_out(reading, index)


def _is_fragment(reading: FreeWords, index: int, follows_name: bool) -> bool:
    """Whether a capital or two only happen to spell a word."""
    word, before, after = reading.words[index], reading.gaps[index], reading.gaps[index + 1]
    if reading.is_shouted:
        return False
    if before == ", " and follows_name:  # A state or a country: Salem, OR.
        return len(word.key) == 2 and not reading.joins_loudly(index + 1)
    if not word.key.isascii():  # 12-В/34
        return before.endswith("-") or after.startswith(("-", "/"))
    # Ref IB-1234
    return before == " " and after[:2] == f"-{CLAIMED}" and reading.has(index - 1, Tag.REFERENCE)


def _is_partly_hidden(reading: FreeWords, index: int) -> bool:
    """As in "Be***", but not in Markdown's "**Total**"."""
    is_emphasis = not reading.gaps[index + 1].startswith("***") and any(
        gap.endswith(("**", "**\0")) and gap[:1] != "*"
        for gap in reading.gaps[max(index - 6, 0) : index + 1]
    )
    return reading.is_bank_message and not is_emphasis


def _stands_out(reading: FreeWords, index: int) -> bool:
    """Whether a known word's capital says that it is a name."""
    word = reading.words[index]
    if _pays_the_reader(reading, index):
        return Tag.BANK not in word.tags
    if word.key in _ENDS_A_COMPANY:
        return reading.key(index - 1) != "bank"
    if word.tier is Tier.CORE:
        return reading.is_bank_message and _core_word_stands_out(reading, index)
    if Tag.CATEGORY in word.tags and reading.is_question:
        return False
    if word.text.isupper():
        return reading.is_bank_message or not reading.is_shouted
    return not reading.starts_sentence(index) or _opening_word_stands_out(reading, index)


def _core_word_stands_out(reading: FreeWords, index: int) -> bool:
    """A template keeps its capitals for acronyms, keywords to text back, warnings and labels."""
    word = reading.words[index]
    if Tag.BANK in word.tags:
        return word.text == "PAY" and not reading.is_shouted
    if word.key in _OF_THE_BANK or len(word.key) < 3 or not word.tags.isdisjoint(_OF_A_LABEL):
        return False
    if word.text.isupper():
        is_keyword = any(reading.key(index - back) in _BEFORE_A_KEYWORD for back in (1, 2, 3))
        return not (reading.is_shouted or is_keyword)
    # Two in a row, with no word of the template beside them: "Save More".
    pair = reading.words[index : index + 2]
    return (
        reading.joins_loudly(index + 1)
        and all(w.tier is Tier.CORE and w.key not in _OF_THE_BANK for w in pair)
        and not (reading.joined[index] and reading.words[index - 1].is_loud)
        and not reading.joins_loudly(index + 2)
        and not reading.gaps[index + 2].lstrip().startswith(":")
        and not pair[1].tags & {Tag.BANK, *_OF_A_LABEL}
    )


def _opening_word_stands_out(reading: FreeWords, index: int) -> bool:
    """A sentence's first word has a capital anyway, so it is what follows that tells."""
    if index > 0 and reading.gaps[index + 1].startswith((":", "?")):
        return False
    if not reading.joined[index + 1] or reading.words[index + 1].is_loud:
        return reading.is_bank_message
    word, following = reading.words[index : index + 2]
    if reading.is_bank_message:
        is_verb = word.key.endswith(("ed", "ly")) and len(word.key) > 5
        return not (is_verb or Tag.OWN in following.tags or following.key in _AFTER_AN_IMPERATIVE)
    return bool(following.tags & MONEY_VERBS) and following.key.endswith(("ed", "sent", "paid"))


def _pays_the_reader(reading: FreeWords, index: int) -> bool:
    """As in "Will sent you" and "May has paid you"."""
    if not reading.joined[index + 1]:
        return False
    verb = index + 1 + (reading.words[index + 1].key == "has")
    return reading.key(verb) in ("sent", "paid") and reading.key(verb + 1) == "you"


_AFTER_LABEL = re.compile(r"\.? ?[:=-]")
_FIELD_SEPARATORS: Final = ("-", "/", "*", "_", ">")
_END = re.compile(r"\n|[.;!?] |\.$|\||[,)] ")
_OPENERS: Final = frozenset({Tag.RAIL, Tag.NARRATION})
_NEXT_FIELD: Final = frozenset({Tag.BALANCE, Tag.LIMIT, Tag.PHONE})


def find_narrations(reading: FreeWords) -> set[int]:
    """The words inside narrations. There a hyphen parts fields, so it no longer joins words."""
    narrated: set[int] = set()
    is_inside = False
    for index, word in enumerate(reading.words):
        if is_inside and not _ends_before(reading, index):
            narrated.add(index)
            reading.joined[index] &= reading.gaps[index] not in _FIELD_SEPARATORS
        else:
            may_open = word.key == "for" or not _OPENERS.isdisjoint(word.tags)
            is_inside = may_open and _opens(reading, index)
    return narrated


def _opens(reading: FreeWords, index: int) -> bool:
    word, gap = reading.words[index], reading.gaps[index + 1]
    if gap == " " or (not word.is_loud and word.key.isascii() and ":" not in gap):
        return False
    if Tag.RAIL in word.tags and gap.startswith(_FIELD_SEPARATORS):
        return True
    is_label = Tag.NARRATION in word.tags or (word.key == "for" and word.is_loud)
    if is_label and _AFTER_LABEL.match(gap):
        # "Ref: 1234" has had its value.
        return not (Tag.REFERENCE in word.tags and CLAIMED in gap)
    return False


def _ends_before(reading: FreeWords, index: int) -> bool:
    word, gap = reading.words[index], reading.gaps[index]
    if _END.search(gap) and not reading.joined[index]:
        return True
    if Tag.BANK in word.tags and gap.endswith((" -", ".-", " - ")):
        return True
    if word.tier is not Tier.FRAME or not gap.endswith((" ", ".")):
        return False
    # The template resumes with its next label, or with a small word after capitals.
    follows_capitals = CLAIMED in gap or reading.words[index - 1].is_loud
    return not word.tags.isdisjoint(_NEXT_FIELD) or (
        not word.is_loud and follows_capitals and ":" not in gap
    )
