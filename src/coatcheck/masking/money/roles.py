"""What an amount is: the money that moved, a fee, a balance or a limit."""

import re
from collections.abc import Sequence
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.findings import Role
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag

_WORDS_IN_REACH: Final = 12
# "Bal. Rs 5" and "A/c no. XX12" do not end a sentence.
_SENTENCE_END = re.compile(r"[^\W\d]{5}[.!?;]\s|\d[.!?;]\s?\D|[!?;|।]")
_LABELS_THE_NEXT_AMOUNT = re.compile(r"[^\n.,;(]{0,18}\d|\.\ ?\S{0,4}\ ?\d")
_SIGNED_AFTER_AN_ACCOUNT = re.compile(r"\d{3} [-+]\Z")
# "A charge of $5" is a purchase and "you have $5" is anything, unless an amount came before.
_FEES_IF_LATER: Final = frozenset({"charge", "cost"})
_BALANCES_IF_LATER: Final = frozenset({"has", "have", "hold", "holds", "leaving"})
_TELLING: Final = MONEY_VERBS | {Tag.LIMIT, Tag.BALANCE, Tag.FEE}
_OWED: Final = frozenset({"due", "payable"})
_SUMS_OWED: Final = frozenset({"amt", "amount", "total", "tot", "min", "minimum"})


def role_of(scan: Scan, start: int, end: int, previous_end: int | None) -> Role:
    """`start` and `end` include the currency; `previous_end` is where the last amount ended."""
    before = _clause_before(scan, start, previous_end or 0)
    keys = [word.key for word in before[:4]]
    if previous_end is not None and not _FEES_IF_LATER.isdisjoint(keys[:2]):
        return "fee"
    if not _OWED.isdisjoint(keys) and _is_owed(scan, keys, end):
        return "limit"
    for index, word in enumerate(before):
        if _TELLING.isdisjoint(word.tags):
            continue
        earlier = before[index + 1 : index + 4]
        if role := _role_named(word, earlier):
            if role == "balance" and previous_end is None and _is_a_change(scan, start, end):
                return "moved"
            return "limit" if role == "balance" and before[0].key == "credit" else role
        if word.tags & MONEY_VERBS and not _describes_a_card(word, before[:index]):
            return _role_by_verb(scan, word, earlier, end, is_later=previous_end is not None)
    if role := _role_after(scan, end):
        return role
    return "moved" if previous_end is None else _role_of_later_amount(scan, before, end)


def _is_owed(scan: Scan, keys_before: Sequence[str], end: int) -> bool:
    """As in "Total amt due Rs 5", unless that "has been paid"."""
    keys = [key for key in keys_before if key not in ("is", "of")]
    if len(keys) < 2 or keys[0] not in _OWED or keys[1] not in _SUMS_OWED:
        return False
    for word in scan.words_after(end, 4):
        if scan.text[end : word.start] != " " or word.key in ("be", "to"):
            break
        if word.tags & MONEY_VERBS and word.key.endswith(("ed", "paid")):
            return False
        end = word.end
    return True


def _is_a_change(scan: Scan, start: int, end: int) -> bool:
    """As in "Bal of A/c 1234 -450 at 18:03. Bal 9,550": the balance itself comes later."""
    return _SIGNED_AFTER_AN_ACCOUNT.search(scan.text, max(start - 6, 0), start) is not None and any(
        Tag.BALANCE in word.tags for word in scan.words_after(end, 4)
    )


def _role_by_verb(
    scan: Scan, verb: Word, earlier: Sequence[Word], end: int, *, is_later: bool
) -> Role:
    if any(word.key in ("can", "may") for word in earlier) and verb.key in ("spend", "transact"):
        return "limit"
    if verb.key == "charged" and earlier and Tag.FEE in earlier[0].tags:
        return "fee"
    if is_later and verb.key == "paid" and earlier and Tag.FEE in earlier[0].tags:
        return "fee"
    is_neutral = is_later or not verb.key.endswith(("ed", "spent"))
    return (is_neutral and _role_after(scan, end)) or "moved"


def _clause_before(scan: Scan, start: int, floor: int) -> list[Word]:
    """The nearest word first. A label may end its line, so the first gap ends nothing."""
    words: list[Word] = []
    for word in scan.words_before(start, _WORDS_IN_REACH):
        if word.start < floor or (words and _ends_clause(scan.text, word, words[-1])):
            break
        words.append(word)
    return words


def _ends_clause(text: str, word: Word, following: Word) -> bool:
    gap = text[word.end : following.start]
    if gap == " ":
        return False
    opens_sentence = gap == ". " and following.is_loud and Tag.GRAMMAR in following.tags
    return (
        opens_sentence
        or "\n" in gap
        or _SENTENCE_END.search(text, word.start, following.start + 1) is not None
    )


def _role_named(word: Word, earlier: Sequence[Word]) -> Role | None:
    if Tag.LIMIT in word.tags:
        return "limit"
    if Tag.BALANCE in word.tags:
        is_credit = bool(earlier) and earlier[0].key == "credit" and word.key.startswith("av")
        is_limit = is_credit or any(Tag.LIMIT in other.tags for other in earlier)
        return "limit" if is_limit else "balance"
    return "fee" if Tag.FEE in word.tags else None


def _describes_a_card(word: Word, later: Sequence[Word]) -> bool:
    """As in "available credit", or "limit on your credit card"."""
    return word.key in ("credit", "debit") and (not later or Tag.CARD in later[-1].tags)


def _role_after(scan: Scan, end: int) -> Role | None:
    """As in "Rs 40 left" and "a $3 fee", unless the word is the next amount's label."""
    for word in scan.words_after(end, 3):
        if scan.text[end : word.start].strip(" "):
            break
        role = _role_named(word, ())
        if role and not _LABELS_THE_NEXT_AMOUNT.match(scan.text, word.end):
            return role
        if word.key not in ("is", "as", "of", "cr", "dr"):
            break
        end = word.end
    return None


def _role_of_later_amount(scan: Scan, before: Sequence[Word], end: int) -> Role:
    """With no verb of its own, an amount that is said of an account is its balance."""
    if any(word.tags & MONEY_VERBS for word in scan.words_after(end, 2) if word.start < end + 12):
        return "moved"
    if any(word.key in _BALANCES_IF_LATER for word in before[:3]):
        return "balance"
    is_of_an_account = any(word.tags & INSTRUMENTS for word in before[:3])
    is_new_sentence = len(before) <= 4 and not any(
        word.key in ("for", "with", "by") for word in before
    )
    return "balance" if is_of_an_account and is_new_sentence else "moved"
