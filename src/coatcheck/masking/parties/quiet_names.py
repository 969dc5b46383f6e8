"""How far a name without capitals reaches from its cue."""

from typing import Final

from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, PREPOSITIONS, Tag, Tier
from coatcheck.masking.parties.reading import ARTICLES, CLAIMED, LONGEST_NAME, NO_WORDS, Reading

# A phrase with one of these words speaks of the bank's own business.
OF_A_SERVICE: Final = INSTRUMENTS | MONEY_VERBS | {Tag.BANK, Tag.RAIL, Tag.FEE}


def quiet_name(reading: Reading, cue: int, first: int) -> range:
    """It has to follow a payment or a label, and to end before the template resumes."""
    is_paid = reading.is_anchored(cue) and reading.has_any(cue, PREPOSITIONS)
    start = first + (reading.key(first) in ARTICLES and is_paid and reading.is_bank_message)
    stop = _end_of_quiet_words(reading, first, start)
    if stop == start or _describes_an_account(reading, cue, range(start, stop)):
        return NO_WORDS
    if ":" in reading.gaps[first] and reading.key(cue) != "paid":
        return range(first, stop)
    if reading.words[start].tier is Tier.UNKNOWN:
        is_whole = reading.is_bank_message and reading.is_understood
        return range(first, stop if is_whole else start + 1)
    is_placed = is_paid or reading.key(cue) in ("at", "paid")
    is_name = is_placed and _reads_as_name(reading, cue, range(start, stop))
    return range(first, stop) if is_name else NO_WORDS


def name_before(reading: Reading, cue: int) -> range:
    """Hindi puts "to" and "from" after the name, which an amount or a word for paying is near."""
    words, start = reading.words, cue
    while cue - start < LONGEST_NAME and reading.joined[start]:
        if words[start - 1].tier is Tier.FRAME:
            break
        start -= 1
    is_near_a_value = CLAIMED in reading.gaps[start] or CLAIMED in reading.gaps[cue + 1]
    is_paid = is_near_a_value or any(reading.has_any(cue + step, MONEY_VERBS) for step in (1, 2))
    is_name = any(word.tier is Tier.EVERYDAY for word in words[start:cue])
    return range(start, cue) if is_paid and is_name else NO_WORDS


def _describes_an_account(reading: Reading, cue: int, name: range) -> bool:
    """As in "to joint account". After "at" comes a shop, whatever the sentence goes on to say."""
    is_shop = reading.has(cue, Tag.AT) and reading.words[name.start].tier < Tier.CORE
    is_before_account = reading.joined[name.stop] and reading.has_any(name.stop, INSTRUMENTS)
    return is_before_account and not (is_shop and reading.is_bank_message)


def _end_of_quiet_words(reading: Reading, first: int, start: int) -> int:
    words, stop = reading.words, start
    for index in range(start, min(len(words), start + LONGEST_NAME)):
        if words[index].is_loud or (index > first and not reading.joined[index]):
            break
        if words[index].tier < Tier.FRAME:
            stop = index + 1
        elif not (index == stop > start and words[index].key == "and" and reading.is_bank_message):
            break
    return stop


def _reads_as_name(reading: Reading, cue: int, name: range) -> bool:
    """Whether known words are a shop's name, unlike "to avoid a fee" or "at restaurants"."""
    words = reading.words[name.start : name.stop]
    if not reading.is_bank_message:
        is_shop = words[0].tier is Tier.EVERYDAY and Tag.CATEGORY not in words[0].tags
        return is_shop and reading.key(cue) in ("at", "chez")
    has_object = reading.has(name.stop, Tag.OWN) or reading.key(name.stop) in ("a", "an", "the")
    if reading.joined[name.stop] and has_object:
        return False
    if any(word.tier < Tier.CORE or Tag.BANK in word.tags for word in words):
        return True
    return not any(word.tags & OF_A_SERVICE for word in words) and _fills_slot(reading, cue, name)


def _fills_slot(reading: Reading, cue: int, name: range) -> bool:
    """As in "paid to save more on", but not in "call us to apply for"."""
    follows_payment = reading.has_any(cue - 1, MONEY_VERBS)
    is_infinitive = reading.has(cue, Tag.TO) and len(name) == 1 and not follows_payment
    is_closed = reading.joined[name.stop] and reading.has_any(name.stop, PREPOSITIONS | {Tag.NEAR})
    return is_closed and not is_infinitive
