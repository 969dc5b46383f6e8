"""Whether a word, taken alone, is an ordinary one."""

from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.lexicon.vocabulary import look_up


def is_ordinary(word: str) -> bool:
    """Whether `word`, in any case, is English, or a listed word of a script other than Latin.

    Other languages in Latin letters need a text to show them: see `Scan.words`.
    """
    return look_up(word_key(word)).tier > Tier.UNKNOWN
