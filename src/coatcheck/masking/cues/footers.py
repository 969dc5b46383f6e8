"""The parts of a message that say nothing of its payment: warnings, advice and advertisements."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

import regex

from coatcheck.masking.lexicon.cues import NOUNS, VERBS, Cue, Hit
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
