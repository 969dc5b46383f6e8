"""Amounts, each with its exact value, currency and role."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding, Money
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.figures import Figure, find_figures
from coatcheck.masking.money.numbers import DECIMAL_POINT_CURRENCIES
from coatcheck.masking.money.roles import role_of
from coatcheck.masking.money.signs import Sign
from coatcheck.masking.recognizers.base import Recognizer

_DIGITS = re.compile(r"\d*")
_PART_OF_A_CODE_BEFORE = re.compile(r"(?:[A-Za-z*•#_]|\d[-/.,]|\.\.)\Z")
_PART_OF_A_CODE_AFTER = re.compile(r"[A-Za-z]+\d|[-/.,*]\d|[Xx*]{2}|[@%_]| %")
_LETTER_AFTER = re.compile(r"(?!(?i:cr|dr)\b)[A-Za-z]")
# $1 is an argument of a script or a query.
_SCRIPT = re.compile(
    r"""[{}=`|\\]|["'(/]\$\d|\$\d["')/;]|\b(?:echo|awk|sed|shift|WHERE|VALUES)\b"""
)
_AMOUNT_LABELS: Final = frozenset({Tag.AMOUNT, Tag.BALANCE, Tag.LIMIT, Tag.FEE})
_OTHER_LABELS: Final = INSTRUMENTS | {Tag.REFERENCE, Tag.OTP, Tag.ID, Tag.PHONE}
_LONGEST_UNGROUPED: Final = 9


class AmountRecognizer(Recognizer):
    """A number beside a currency is an amount anywhere. Without one, it needs a cue or a shape."""

    kinds = ("amount", "balance")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        ruled = [(figure, _rule_for(scan, free, figure)) for figure in find_figures(scan, free)]
        amounts = [(figure, rule) for figure, rule in ruled if rule]
        named = {_currency(scan, figure.sign) for figure, _ in amounts if figure.sign}
        only_currency = named.pop() if len(named) == 1 else None
        previous_end = None
        for figure, rule in amounts:
            currency = _currency(scan, figure.sign) if figure.sign else only_currency
            _cut_at_space(figure, currency)
            start = figure.before.start if figure.before else figure.start
            end = figure.after.end if figure.after and not figure.before else figure.end
            role = role_of(scan, start, end, previous_end)
            previous_end = end
            scan.keep(start, end)
            value = figure.value(currency)
            sign = figure.sign.written if figure.sign else ""
            money = None if value is None else Money(value, currency, sign, role)
            kind = "balance" if role in ("balance", "limit") else "amount"
            yield Finding(
                figure.start, _past_glued_date(scan, figure), kind, f"amount.{rule}", money
            )


def _currency(scan: Scan, sign: Sign) -> str | None:
    return resolve_currency(sign.written, scan.context.currencies)


def _cut_at_space(figure: Figure, currency: str | None) -> None:
    """In "Rs 500 100 points", the space ends the amount."""
    if figure.before and " " in figure.digits and currency in DECIMAL_POINT_CURRENCIES:
        figure.digits = figure.digits.partition(" ")[0]
        figure.end = figure.start + len(figure.digits)


def _past_glued_date(scan: Scan, figure: Figure) -> int:
    """No digit may follow a placeholder. Taking the date's in here keeps the value that was read."""
    digits = _DIGITS.match(scan.text, figure.end)
    return digits.end() if digits else figure.end


def _rule_for(scan: Scan, free: str, figure: Figure) -> str | None:
    if figure.before and not _sign_before_holds(scan, free, figure, figure.before):
        figure.before = None
    if figure.after and not _sign_after_holds(scan, free, figure, figure.after):
        figure.after = None
    if figure.sign:
        return "currency"
    if scan.is_strict or scan.in_bank_message(figure.start):
        return _rule_without_currency(scan, free, figure)
    return None


def _sign_before_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if sign.start and free[sign.start - 1].isdigit() and sign.written[0].isalpha():
        return figure.looks_like_money
    if sign.is_one_letter:
        return _is_plain_amount(free, figure) and scan.in_bank_message(figure.start)
    if sign.written == "$" and len(figure.digits) == figure.end - figure.start == 1:
        return scan.is_strict or not _SCRIPT.search(free, max(sign.start - 30, 0), sign.end + 30)
    if sign.written[0].isalpha() and not figure.looks_like_money:
        return not _PART_OF_A_CODE_AFTER.match(free, figure.end, figure.end + 12) and (
            len(figure.digits) <= _LONGEST_UNGROUPED or " " in figure.digits
        )
    return True


def _sign_after_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if _is_glued_to_a_code(free, figure) and not figure.looks_like_money:
        return False
    if sign.is_glued and sign.written.isalpha() and free[sign.end : sign.end + 1].isdigit():
        return figure.looks_like_money
    if sign.is_one_letter and not scan.in_bank_message(figure.start):
        return False
    return figure.looks_like_money or _is_plain_amount(free, figure)


def _is_glued_to_a_code(free: str, figure: Figure) -> bool:
    return bool(_PART_OF_A_CODE_BEFORE.search(free, max(figure.start - 2, 0), figure.start))


def _is_plain_amount(free: str, figure: Figure) -> bool:
    if _PART_OF_A_CODE_AFTER.match(free, figure.end, figure.end + 12):
        return False
    if not figure.digits.isdigit():
        return True
    return len(figure.digits) <= _LONGEST_UNGROUPED and not re.match(r"0\d", figure.digits)


def _rule_without_currency(scan: Scan, free: str, figure: Figure) -> str | None:
    if not _is_plain_amount(free, figure) or _LETTER_AFTER.match(free, figure.end):
        return None
    cue = _cue_before(scan, free, figure)
    if figure.looks_like_money:
        is_code = _is_glued_to_a_code(free, figure) and cue != "label"
        return None if is_code else "shape"
    if _is_glued_to_a_code(free, figure) or (not figure.digits and (figure.factor or 0) <= 10):
        return None
    if cue is None and re.search(
        r"(?:^|[\s:])[-+]\Z", free[max(figure.start - 2, 0) : figure.start]
    ):
        return "signed" if scan.in_bank_message(figure.start) else None
    following = scan.words_after(figure.end, 1)
    if following and following[0].start == figure.end + 1:
        if Tag.PERIOD in following[0].tags:
            return None
        if (
            cue is None
            and following[0].tags & MONEY_VERBS
            and following[0].key.endswith(("ed", "t"))
        ):
            return "verb"
    return None if cue == "other" else cue


def _cue_before(scan: Scan, free: str, figure: Figure) -> str | None:
    """ "label" or "verb" for a word that announces an amount, "other" for any other label."""
    position = figure.start
    for word in scan.words_before(position, 3):
        if not re.fullmatch(r"[ :=.+-]{0,4}", free[word.end : position]):
            break
        if word.tags & _AMOUNT_LABELS or (scan.is_question and Tag.COMPARE in word.tags):
            return "label"
        if word.tags & _OTHER_LABELS or (Tag.LINK in word.tags and Tag.GRAMMAR not in word.tags):
            return "other"
        if word.tags & MONEY_VERBS:
            return "verb"
        if Tag.GRAMMAR not in word.tags or word.key == "no":
            break
        position = word.start
    return None
