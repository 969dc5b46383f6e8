"""Growing suspect words into whole names, so that one party is one span."""

import re
from typing import Final

from coatcheck.masking.lexicon.vocabulary import (
    INSTRUMENTS,
    MONEY_VERBS,
    PARTY_LABELS,
    PREPOSITIONS,
    Tag,
    Tier,
)
from coatcheck.masking.parties.cued_names import cued_words
from coatcheck.masking.parties.reading import FreeWords, is_initial, leaves_capitals, shape
from coatcheck.masking.parties.suspects import find_suspects

# A frame word with none of these tags, such as ARE or STOP, can end a name that is in capitals.
_STRUCTURAL: Final = (
    PREPOSITIONS
    | PARTY_LABELS
    | INSTRUMENTS
    | MONEY_VERBS
    | {Tag.RAIL, Tag.REFERENCE, Tag.BALANCE, Tag.LIMIT, Tag.AMOUNT, Tag.PHONE, Tag.GREETING}
)
_NEVER_FIRST: Final = PARTY_LABELS | {Tag.GREETING, Tag.NARRATION}
_OPENS_A_NAME: Final = frozenset({"the", "my", "some"})
_BETWEEN_TWO_NAMES: Final = frozenset({"for", "via", "by", "with"})
_CONJUNCTIONS: Final = frozenset({"and", "y", "e", "и", "et"})
# A chain's name may end in its country, and these countries are frame words too.
_COUNTRIES: Final = frozenset({"UK", "US", "USA", "EU", "UAE", "KSA", "MY", "IN", "IT", "BE", "PH"})
_GLUED_BEFORE = re.compile(r"\d{1,5}-?\Z")
_GLUED_AFTER = re.compile(r"\d{1,16}|\*{2,24}")


def find_runs(reading: FreeWords, narrated: set[int]) -> list[range]:
    """The words of each possible name, in order and without overlap."""
    suspects = find_suspects(reading, narrated).union(cued_words(reading))
    grower = _Grower(reading, suspects, narrated)
    runs, floor = [], 0
    for index in sorted(suspects):
        if index >= floor:
            start = grower.grow(index, -1, range(floor, index))
            floor = grower.grow(index, +1, range(index, len(reading.words))) + 1
            runs.append(range(start, floor))
    return runs


def span_of(reading: FreeWords, run: range) -> tuple[int, int]:
    """With what is glued on, as in 7-ELEVEN, STORE24 and Ra***."""
    start, end = reading.words[run.start].start, reading.words[run.stop - 1].end
    before, after = reading.gaps[run.start], reading.gaps[run.stop]
    if before != " " and (glued := _GLUED_BEFORE.search(before[-6:])):
        start -= len(glued[0])
    is_markdown = before.endswith("**") and after.startswith("**")
    if not is_markdown and (glued := _GLUED_AFTER.match(after)):
        end += glued.end()
    closes_quote = after.startswith("»") and "«" in reading.text[start:end]
    return start, end + closes_quote


def _leads_to_balance(reading: FreeWords, index: int) -> bool:
    """As in "Current Balance" and "New M-PESA balance"."""
    following = index + 1
    while following < index + 3 and reading.has(following, Tag.BANK):
        following += 1
    return reading.has(following, Tag.BALANCE)


class _Grower:
    """In each method, `edge` is the outermost word of the name so far."""

    def __init__(self, reading: FreeWords, suspects: set[int], narrated: set[int]) -> None:
        self._reading = reading
        self._words = reading.words
        self._suspects = suspects
        self._narrated = narrated

    def grow(self, edge: int, step: int, room: range) -> int:
        """The last word that the name reaches, going left (-1) or right (+1)."""
        joined, index = self._reading.joined, edge + step
        # Up to two small words may be crossed, as in "of the" and "van der".
        while index in room and joined[index if step > 0 else index + 1] and abs(index - edge) <= 3:
            if self._belongs(index, edge):
                edge = index
            elif not self._can_be_crossed(index, edge):
                break
            index += step
        return edge

    def _belongs(self, index: int, edge: int) -> bool:
        word, name = self._words[index], self._words[edge]
        if index in self._suspects:
            return word.is_loud == name.is_loud or self._may_change_case(index, edge)
        if self._reading.gaps[max(index, edge)].endswith("**"):
            return word.tier < Tier.FRAME or len(word.key) <= 2
        if is_initial(word):
            return name.is_loud and not self._is_one_letter_word(index)
        if word.text in _COUNTRIES and index == edge + 1 and not name.text.isupper():
            return not self._reading.precedes_value(index)
        if word.tier is Tier.FRAME:
            return self._frame_word_belongs(index, edge)
        if word.is_loud:
            return name.is_loud and self._loud_word_belongs(index, edge)
        return self._quiet_word_belongs(index, edge)

    def _may_change_case(self, index: int, edge: int) -> bool:
        """In a language that is not known, a small word beside a name is no part of it."""
        if abs(index - edge) > 1:
            return index > edge and self._reading.key(index - 1) == "и"  # Хлеб и соль
        is_glued = self._reading.gaps[max(index, edge)] != " "
        is_latin = self._words[index].key.isascii() and self._words[edge].key.isascii()
        is_particle = Tag.JOINER in self._words[index].tags | self._words[edge].tags
        return is_glued or is_particle or (is_latin and self._reading.is_understood)

    def _is_one_letter_word(self, index: int) -> bool:
        word = self._words[index]
        if Tag.GRAMMAR not in word.tags or self._reading.gaps[index + 1] != " ":
            return False
        if self._reading.is_bank_message:
            return not word.key.isascii() and self._reading.starts_sentence(index)
        return word.key == "i" or self._reading.starts_sentence(index)

    def _frame_word_belongs(self, index: int, edge: int) -> bool:
        reading, word, name = self._reading, self._words[index], self._words[edge]
        if not (word.is_loud and name.is_loud):
            return False
        if index < edge and word.tags & PARTY_LABELS:
            return self._is_label_in_name(index)
        if not word.tags.isdisjoint(_STRUCTURAL) and (
            Tag.VAGUE not in word.tags or reading.precedes_value(index)
        ):
            return False
        if index < edge and word.key in _OPENS_A_NAME:
            return not reading.starts_sentence(index) or (
                reading.is_bank_message and word.key != "the"
            )
        leads_on = reading.joined[index + 1] or reading.precedes_value(index)
        if shape(word) == "title":
            is_last = index > edge and not leads_on and not reading.gaps[index + 1].startswith(":")
            return is_last and (shape(name) == "title" or is_initial(name))
        is_set_apart = index in self._narrated or not reading.is_shouted
        is_connective = word.key in _CONJUNCTIONS or (leads_on and Tag.NEAR in word.tags)
        return is_set_apart and shape(name) == "upper" and not is_connective

    def _is_label_in_name(self, index: int) -> bool:
        """As in "at MERCHANT SERVICES", where the word is no label."""
        reading = self._reading
        is_set_apart = self._words[index].text.isupper() and not reading.is_shouted
        is_placed = reading.has_any(index - 1, PREPOSITIONS) or reading.key(index + 1) == "name"
        return reading.gaps[index + 1] == " " and (is_set_apart or is_placed)

    def _loud_word_belongs(self, index: int, edge: int) -> bool:
        reading, word, name = self._reading, self._words[index], self._words[edge]
        if word.tier < Tier.CORE:
            return True
        if index < edge:
            # The capital of "Ask Ravi" is the sentence's.
            is_opening = reading.starts_sentence(index) and not reading.is_bank_message
            return not is_opening and word.tags.isdisjoint(_NEVER_FIRST)
        is_label = reading.gaps[index + 1].startswith(":") or (
            reading.joined[index + 1]
            and (_leads_to_balance(reading, index) or reading.labels_a_date(index))
        )
        return not (is_label or leaves_capitals(name, word))

    def _quiet_word_belongs(self, index: int, edge: int) -> bool:
        """Without capitals, nothing shows that the plain word beside a name is not in it."""
        reading, word, name = self._reading, self._words[index], self._words[edge]
        if abs(index - edge) > 1 or not reading.is_bank_message:
            return False
        if reading.gaps[max(index, edge)] in ("*", " *", "_"):
            return True
        if index > edge and shape(name) == "title" and not name.key.isascii():
            # Russian gives a capital to a name's first word only: Добрый вечер.
            return word.tier is Tier.EVERYDAY and word.tags.isdisjoint(_STRUCTURAL)
        if name.is_loud or word.tags & _STRUCTURAL or word.text.islower() != name.text.islower():
            return False
        return word.tier is not Tier.CORE or (name.key.isascii() and reading.is_understood)

    def _can_be_crossed(self, index: int, edge: int) -> bool:
        word, name = self._words[index], self._words[edge]
        if not name.is_loud or (word.key in _CONJUNCTIONS and not self._reading.is_bank_message):
            return False
        if Tag.JOINER in word.tags:
            return word.is_loud or word.tags.isdisjoint(PREPOSITIONS) or index > edge
        if word.tier is Tier.FRAME and not word.tags:  # Raju Pan Shop
            return shape(word) == shape(name) == "title"
        is_small = Tag.GRAMMAR in word.tags and word.tags.isdisjoint(_STRUCTURAL)
        return is_small and shape(word) == shape(name) and word.key not in _BETWEEN_TWO_NAMES
