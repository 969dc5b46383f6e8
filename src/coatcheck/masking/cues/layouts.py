"""The cues of a row of words. Messages from one template have one row, so it is searched once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

import regex

from coatcheck.masking.lexicon.cues import (
    ABOUT_THE_AUTHOR,
    ABOUT_THE_PAYMENT,
    DIRECTED,
    MOVEMENTS,
    NOUNS,
    STATUSES,
    VERBS,
    Cue,
    Hit,
    cue_book,
)
from coatcheck.masking.lexicon.phrases import longest
from coatcheck.masking.lexicon.tokens import AMOUNT, Token

_VALUES: Final = frozenset({AMOUNT, "<account>", "<card>", "<refid>", "<upi>"})
_IN_NARRATION = regex.compile(r"(?<=\w\w/[^/\n]{1,30}/)")
_LABEL_END = regex.compile(r" ?[:-]")
# A shorter sentence without a value is a field, such as "Remarks: card bill".
_SHORTEST_PROSE: Final = 6


def asides(tokens: Sequence[Token], hits: Sequence[Hit]) -> set[int]:
    """The tokens from each "if" or "never share" to the end of its sentence."""
    places: set[int] = set()
    for opener in _labelled(hits, Cue.ASIDE):
        place, sentence = opener.first, tokens[opener.first].sentence
        while place < len(tokens) and tokens[place].sentence == sentence and place not in places:
            places.add(place)
            place += 1
    return places


def remarks(text: str, tokens: Sequence[Token], hits: Sequence[Hit]) -> set[int]:
    """The parts of a narration such as "UPI/123/rent", and what follows each "Remarks:"."""
    places = {
        place
        for place, token in enumerate(tokens if text.count("/") > 1 else ())
        if text[token.start - 1] == "/" and _IN_NARRATION.match(text, token.start)
    }
    for hit in _labelled(hits, Cue.REMARK):
        label = tokens[hit.last]
        if hit.first and _LABEL_END.match(text, label.end):
            for place in range(hit.last + 1, len(tokens)):
                if tokens[place].key == AMOUNT or tokens[place].sentence != label.sentence:
                    break
                places.add(place)
    return places


def footer_sentences(tokens: Sequence[Token], hits: Sequence[Hit]) -> set[int]:
    """The sentences after the first amount's that appeal to the reader, or speak in general."""

    def sentences_with(*cues: Cue) -> set[int]:
        return {tokens[hit.first].sentence for hit in _labelled(hits, *cues)}

    headline = next((token.sentence for token in tokens if token.key == AMOUNT), None)
    if headline is None or headline == tokens[-1].sentence:
        return set()
    valued = {token.sentence for token in tokens if token.key in _VALUES}
    footers = sentences_with(Cue.OFFER, Cue.DUE, Cue.REQUEST) - (valued & sentences_with(*VERBS))
    if min(sentences_with(*VERBS, *NOUNS, Cue.CARD, Cue.AT_SHOP), default=headline + 1) <= headline:
        if min(rewards := sentences_with(Cue.REWARD, Cue.POINTS), default=0) > headline:
            footers |= rewards
        lengths = Counter([token.sentence for token in tokens])
        prose = {sentence for sentence, length in lengths.items() if length >= _SHORTEST_PROSE}
        footers |= prose - valued - sentences_with(Cue.SAME_SUM, Cue.FUTURE)
    return {sentence for sentence in footers if sentence > headline}


def _labelled(hits: Sequence[Hit], *cues: Cue) -> list[Hit]:
    return [hit for hit in hits if hit.label in cues]


_UNLIKE_A_NAME: Final = 7  # Letters.
# Stands for each word that no phrase spells.
_ANY_WORD: Final = "<word>"

_Outline = tuple[tuple[str, int, bool], ...]
"""Each token's key and sentence, and whether it is in a name."""


class Cues(NamedTuple):
    """Those within a warning, a footer or a party's name are left out: they tell of no payment."""

    hits: Mapping[Cue, Sequence[Hit]]
    aside: frozenset[int]


def cues_of(text: str, tokens: Sequence[Token]) -> Cues:
    spelt = zip(tokens, cue_book().forms_of(tokens), strict=True)
    keys = [t.key if forms or t.key[0] == "<" else _ANY_WORD for t, forms in spelt]
    layout = layout_of(
        tuple([(k, t.sentence, t.is_name) for k, t in zip(keys, tokens, strict=True)])
    )
    return layout.cues(frozenset(remarks(text, tokens, layout.hits)))


@lru_cache(maxsize=1024)
def layout_of(outline: _Outline) -> "_Layout":
    """It holds no value, and no word that the cue lists lack. Erasure empties it."""
    return _Layout(outline)


class _Layout:
    """It sees nothing but the outline, so it is true of each message that has it."""

    def __init__(self, outline: _Outline) -> None:
        self._tokens = [Token(key, 0, 0, sentence, None, named) for key, sentence, named in outline]
        self.hits = _settle(cue_book().find(self._tokens), self._tokens)
        self._by_remarks: dict[frozenset[int], Cues] = {}

    def cues(self, remarked: frozenset[int]) -> Cues:
        if remarked not in self._by_remarks:
            self._by_remarks[remarked] = self._telling(_without_remarks(self.hits, remarked))
        return self._by_remarks[remarked]

    def _telling(self, hits: Sequence[Hit]) -> Cues:
        aside, footers = asides(self._tokens, hits), footer_sentences(self._tokens, hits)
        by_cue: dict[Cue, list[Hit]] = {}
        for hit in hits:
            in_aside = hit.first in aside and hit.label not in ABOUT_THE_AUTHOR
            in_footer = self._tokens[hit.first].sentence in footers
            if not in_aside and not (in_footer and hit.label in ABOUT_THE_PAYMENT):
                by_cue.setdefault(hit.label, []).append(hit)
        return Cues(by_cue, frozenset(aside))


def _settle(found: Sequence[Hit], tokens: Sequence[Token]) -> list[Hit]:
    """Without the cues that a longer phrase overrules, or that are only words of a name."""
    in_names = {place for place, token in enumerate(tokens) if token.is_name}
    named = {hit for hit in found if in_names.issuperset(hit.places)}
    # A name may have swallowed the next word. So some statuses always count, and a movement does
    # if there is no other.
    named = {hit for hit in named if not _is_no_name(hit, tokens[hit.first].key)}
    statuses = longest(hit for hit in found if hit.label in STATUSES and hit not in named)
    movements = longest(hit for hit in found if hit.label in MOVEMENTS)
    movements = [hit for hit in movements if hit.label is not Cue.NOT_MOVEMENT]
    others = [
        hit
        for hit in found
        if hit.label not in MOVEMENTS
        and hit.label not in STATUSES
        and not (hit in named and hit.label is Cue.PERSONAL)
    ]
    return statuses + ([hit for hit in movements if hit not in named] or movements) + others


def _is_no_name(hit: Hit, word: str) -> bool:
    """True of "declined" and "is due", not of "Will". Without capitals, a name is a guess."""
    if hit.label is Cue.FUTURE and len(word) >= _UNLIKE_A_NAME:
        return True
    is_phrase = len(hit.places) > 1
    return hit.label is Cue.FAILED or (hit.label in STATUSES and (is_phrase or not word.islower()))


def _without_remarks(hits: list[Hit], remarked: frozenset[int]) -> list[Hit]:
    """A payer's "rent due" is no reminder. Their words give a direction only if no others do."""
    if not remarked:
        return hits
    muted = {*STATUSES, Cue.PERSONAL, Cue.COPULA} - {Cue.ASIDE}
    if any(hit.label in DIRECTED and hit.first not in remarked for hit in hits):
        muted |= MOVEMENTS
    return [hit for hit in hits if hit.first not in remarked or hit.label not in muted]
