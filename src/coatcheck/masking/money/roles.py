"""What an amount is: the money that moved, a fee, a balance or a limit."""

import re
from collections.abc import Sequence
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.findings import Role
from coatcheck.masking.lexicon.entries import MONEY_VERBS, Tag

_WORDS_IN_REACH: Final = 12
# "Bal. Rs 5" and "A/c no. XX12" do not end a sentence.
_SENTENCE_END = re.compile(r"[^\W\d]{5}[.!?;]\s|\d[.!?;]\s?\D|[!?;|।]")
# "Bal: Rs 500 Cr" is a balance in credit, not a credit.
_SIDES: Final = frozenset({"cr", "dr"})


def role_of(scan: Scan, start: int, end: int, previous_end: int | None) -> Role:
    """`start` and `end` include the currency; `previous_end` is where the last amount ended."""
    before = _clause_before(scan, start, previous_end or 0)
    for index, word in enumerate(before):
        if role := _role_named(word, before[index + 1 : index + 3]):
            return role
        # "A charge of $5" is a purchase, but a charge that follows another amount is a fee.
        if word.key == "charge" and previous_end is not None and index < 2:
            return "fee"
        if word.tags & MONEY_VERBS and not _describes_an_account(word, before[:index]):
            return _role_after(scan, end) if Tag.MOVE in word.tags else "moved"
    return _role_after(scan, end)


def _clause_before(scan: Scan, start: int, floor: int) -> list[Word]:
    words = []
    for word in scan.words_before(start, _WORDS_IN_REACH):
        # A label may end its line or take a full stop; further back, either ends the clause.
        stop = words[-1].start + 1 if words else word.start
        has_ended = _SENTENCE_END.search(scan.text, word.start, stop) or (
            scan.text.find("\n", word.end, stop) >= 0
        )
        if word.start < floor or has_ended:
            break
        words.append(word)
    return words


def _role_named(word: Word, earlier: Sequence[Word]) -> Role | None:
    if Tag.LIMIT in word.tags:
        return "limit"
    if Tag.BALANCE in word.tags:
        return "limit" if any(Tag.LIMIT in other.tags for other in earlier) else "balance"
    return "fee" if Tag.FEE in word.tags else None


def _describes_an_account(word: Word, later: Sequence[Word]) -> bool:
    """As in "available credit", or "limit on your credit card"."""
    return word.key in ("credit", "debit") and (not later or Tag.CARD in later[-1].tags)


def _role_after(scan: Scan, end: int) -> Role:
    """As in "Rs 40 left" and "a $3 fee", unless the word is the next amount's label."""
    for word in scan.words_after(end, 3):
        if scan.text[end : word.start].strip(" "):
            break
        role = _role_named(word, ())
        if role and not re.match(r"[^\n.,;]{0,18}\d", scan.text[word.end : word.end + 20]):
            return role
        if word.key not in _SIDES and word.key not in ("is", "as"):
            break
        end = word.end
    return "moved"
