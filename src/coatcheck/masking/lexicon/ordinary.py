"""Whether a word or a phrase, taken alone, is an ordinary one."""

import re

import regex

from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.forms import entries_of, forms_of
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.lexicon.vocabulary import look_up

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_ASCII_WORD = re.compile("[A-Za-z]{2,}")


def is_ordinary(word: str) -> bool:
    """Whether `word`, in any case, is English, or a listed word of a script other than Latin.

    Other languages in Latin letters need a text to show them: see `Scan.words`.
    """
    return look_up(word_key(word)).tier > Tier.UNKNOWN


def is_distinctive(phrase: str) -> bool:
    """Whether a phrase that was once taken for a name is unlikely to stand anywhere by chance."""
    forms = forms_of((_ASCII_WORD if phrase.isascii() else _WORD).findall(phrase))
    entries = entries_of(forms)
    telling, has_frame = set(), False
    for form, (tier, _) in zip(forms, entries, strict=True):
        name_class = class_of(form.key)
        if tier < Tier.CORE:
            if name_class is NameClass.NAME:
                return True
            if tier is Tier.UNKNOWN and not _is_common(form.key, name_class):
                return True
            telling.add(form.key)
        has_frame |= tier is Tier.FRAME and name_class is not NameClass.POSSIBLE
    # Ordinary words name a shop or a person only together, and with capitals: `Green Table`.
    return not phrase.islower() and len(telling) >= (2 if has_frame or len(forms) < 2 else 1)


def _is_common(key: str, name_class: NameClass | None) -> bool:
    """What the dictionary lacks: slang, abbreviations, and words that are names too (`mark`)."""
    is_short_word = name_class is NameClass.WORD and len(key) < 6
    return is_short_word or name_class in (NameClass.CAPITALISED, NameClass.POSSIBLE)
