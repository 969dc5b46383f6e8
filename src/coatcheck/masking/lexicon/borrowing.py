"""What is known of a word that no list of `languages/` spells.

It may be a listed Russian word in Latin letters, or a word of `cue_words/`, which cover more
languages. Either counts in any text, so it must be long enough, and no name.
"""

import re
from functools import cache
from typing import Final

from coatcheck.masking.lexicon.cues import NOUNS, VERBS, Cue, foreign_cue_words
from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tag, Tier, entry_of, merged
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.spelling import fold
from coatcheck.masking.lexicon.vocabulary import language

_TAGS: Final = {
    **{cue: {Tag.MOVE} for cue in VERBS | NOUNS},
    Cue.DONE: set(),
    Cue.AMOUNT: {Tag.AMOUNT},
    Cue.BALANCE: {Tag.BALANCE},
    Cue.FEE: {Tag.FEE},
    Cue.ACCOUNT: {Tag.ACCOUNT},
    Cue.CARD: {Tag.CARD},
}
_SHORTEST: Final = 3
_SHORTEST_IN_LATIN: Final = 5
# An inflection, and not the -ov, -in or -ko of a surname.
_ENDING = re.compile(r"[aeiou]{0,3}(?:mi?|h)?$")


def borrowed_entry(key: str) -> Entry:
    if len(key) < (_SHORTEST_IN_LATIN if key.isascii() else _SHORTEST):
        return UNKNOWN
    exact, by_fold, by_stem = _entries()
    entry = exact.get(key)
    if entry is None and (folded := fold(key)):
        stem = _ENDING.sub("", folded, count=1)
        stems = (folded[:end] for end in range(len(folded), len(stem) - 1, -1))
        entry = by_fold.get(folded) or next(filter(None, map(by_stem.get, stems)), None)
    return entry if entry and class_of(key) in (None, NameClass.WORD) else UNKNOWN


@cache
def _entries() -> tuple[dict[str, Entry], dict[str, Entry], dict[str, Entry]]:
    """By key, by folded key, and by folded stem."""
    listed = [pair for pair in language("russian").entries.items() if pair[1].tier >= Tier.CORE]
    listed += [
        (word, entry_of(Tier.FRAME, frozenset(_TAGS[cue])))
        for cue, word in foreign_cue_words()
        if cue in _TAGS
    ]
    exact: dict[str, Entry] = {}
    by_fold: dict[str, Entry] = {}
    by_stem: dict[str, Entry] = {}
    for word, entry in listed:
        key = word.removesuffix("*")
        exact[key] = merged(entry, exact.get(key, entry))
        if len(folded := fold(key) or "") >= _SHORTEST_IN_LATIN:
            index = by_fold if key == word else by_stem
            index[folded] = merged(entry, index.get(folded, entry))
    return exact, by_fold, by_stem
