"""Words that say a name is next, or has just gone by."""

import re
from collections.abc import Sequence
from typing import ClassVar, Self

from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.entries import FastEnum
from coatcheck.masking.lexicon.spelling import word_set
from coatcheck.masking.recognizers.base import stands_after


class NameCue(FastEnum):
    NONE: ClassVar[Self]
    HINT: ClassVar[Self]
    """A name often stands here."""
    CERTAIN: ClassVar[Self]
    """What stands here is a name, even if it is an ordinary word as well."""


TITLES = word_set(
    """
    mr mrs ms miss mx dr prof professor sir dame madam rev sgt capt shri sri smt shrimati sheikh
    herr frau monsieur madame mme mlle señor señora señorita sra srta senhor senhora signor signora
    bwana господин госпожа श्री श्रीमती डॉ السيد السيدة الدكتور الأستاذ
    """
)
_RELATIONS = """
    wife husband partner spouse son daughter kid child baby brother sister mother father mom mum dad
    uncle aunt auntie cousin niece nephew grandma grandpa friend girlfriend boyfriend buddy roommate
    neighbour neighbor boss colleague coworker manager assistant landlord tenant doctor nurse
    teacher patient client customer employee candidate applicant student officer president senator
    judge coach
"""
PERSONAL_HINTS = word_set(
    _RELATIONS
    + """
    dear hi hello hey thanks thx regards sincerely cheers congrats attn cc ask asked tell told meet
    met call called named email emailed text texted ping invite thank remind i'm im hola olá bonjour
    salut hallo ciao liebe lieber cher chère привет
    """
)
# A month may follow these too.
_HINTS = PERSONAL_HINTS | word_set("by pay paid owe owes says said")
_ROLES = (
    "first|last|given|family|middle|full|maiden|legal|nick|display|customer|patient|client|employee"
    "|contact|holder|cardholder|owner|sender|recipient|payee|beneficiary|guest|father's|mother's"
)
_INTRODUCTION = re.compile(
    rf"""
    (?: (?:(?:{_ROLES})[ _-]?name | surname | [fl]name | apellidos? | sobrenome | (?:vor|nach)name
           | pr[eé]nom | фамилия | фио) (?:\ is\ | \\?["']?\ ?[:=?]\s{{0,8}}\\?["']?)
      | \b(?:my|his|her|whose|\w+'s)\ name(?:\ is|\ was|'s)?:?\ "?
      | \b(?:me\ llamo|mi\ nombre\ es|m'appelle|meu\ nome\ é|me\ chamo|ich\ hei(?:ß|ss)e|mi\ chiamo
            |mein\ name\ ist|mera\ naam|jina\ langu\ ni|зовут|मेरा\ नाम|اسمي)\s
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORDS_OF_INTRODUCTIONS = word_set(
    """
    name's is was apellido apellidos sobrenome prénom фамилия фио llamo es m'appelle é chamo heiße
    chiamo ist naam ni зовут नाम اسمي
    """
)
_LONGER_HINT = re.compile(
    r"""
    (?: \b(?:this\ is|i\ am|calls?\ me|thank\ you,?
            |(?:spoke|speak|talk\w*|meeting|chat\w*)\ (?:to|with))\s
      | \b(?:name|author|from|to|assignee|owner|user)\\?["']?:\s{0,8}\\?["']?
      | (?:/home/|/Users/|\\Users\\{1,2})
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORDS_OF_HINTS = word_set(
    "is am me to with you name author from assignee owner user home users"
)
# The patterns run only after one of these, so most words cost one look-up.
_LAST_WORDS = TITLES | _HINTS | _LAST_WORDS_OF_INTRODUCTIONS | _LAST_WORDS_OF_HINTS
_REACH = 64
_VERB_AFTER = re.compile(
    r" ?' ?s\b|,| (?:is|was|has|had|will|would|can|does|did|should|and|[a-z]{3,}(?:ed|ing))\b"
)
_AFTER_TITLE = re.compile(r"\.? ?")
_AFTER_HINT = re.compile(r"[,:]?\s{1,8}")
_HINT_AFTER = re.compile(
    r"""
    (?:\ (?:just|also|already|never))?
    \ (?:said|says|wrote|writes|told|asked|asks|replied|thinks|wants|lives|lived|owes
        |phoned|called|emailed|joined|left|died|married|met|ji|bhai|sahab|was\ born
        |and\ (?:i|me|his|her))\b
    | -(?:san|sama|kun|chan)\b | :\ (?=[A-Z][a-z]*[ ,'])
    """,
    re.VERBOSE | re.IGNORECASE,
)


def may_end_cue(key: str) -> bool:
    return key in _LAST_WORDS or key.endswith("name")


def cue_before(text: str, words: Sequence[Word], index: int) -> NameCue:
    key = words[index - 1].key if index else ""
    if not may_end_cue(key):
        return NameCue.NONE
    gap = words[index - 1].end, words[index].start
    if key in TITLES and _AFTER_TITLE.fullmatch(text, *gap):
        return NameCue.CERTAIN
    if key in _HINTS and _AFTER_HINT.fullmatch(text, *gap):
        return NameCue.HINT
    is_label = key.endswith("name")
    if (is_label or key in _LAST_WORDS_OF_INTRODUCTIONS) and _ends_at(_INTRODUCTION, text, *gap):
        return NameCue.CERTAIN
    if (is_label or key in _LAST_WORDS_OF_HINTS) and _ends_at(_LONGER_HINT, text, *gap):
        return NameCue.HINT
    return NameCue.NONE


def _ends_at(cue: re.Pattern[str], text: str, last_word_end: int, end: int) -> bool:
    """No cue has more than two spaces before its last word, so it is sought no further back."""
    start = max(end - _REACH, 0)
    further_back, *last_three = text[start:last_word_end].rsplit(" ", 3)
    if len(last_three) == 3:
        start += len(further_back)
    return cue.search(text, start, end) is not None


def has_verb_after(text: str, position: int) -> bool:
    return stands_after(_VERB_AFTER, text, position)


def has_hint_after(text: str, position: int) -> bool:
    return stands_after(_HINT_AFTER, text, position)
