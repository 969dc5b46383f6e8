"""Whether a number is an amount: by its currency, its shape, or the words beside it."""

import re
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.figures import Figure
from coatcheck.masking.money.signs import Sign

_CODE_BEFORE = re.compile(r"(?:[^\W\d]|[*•#]|\d[-/.,]|\.\.|[A-Z]-)\Z")
_CODE_AFTER = re.compile(r"[A-Za-z]{1,9}\d|[-/.,*]\d|[Xx*]{2}|[@%_]| %")
_LETTER_AFTER = re.compile(r"(?!(?i:cr|dr)\b)[A-Za-z]")
_SIGNED = re.compile(r"(?:^|[\s:])[-+]\Z")
_AFTER_A_CUE = re.compile(r"[ :=.+-]{0,4}")
# Here $1 is an argument of a script or a query.
_SCRIPT = re.compile(
    r"""[{}=`|\\]|["'(/]\$\d|\$\d["')/;]|\b(?:echo|awk|sed|shift|WHERE|VALUES)\b"""
)
_AMOUNT_LABELS: Final = frozenset({Tag.AMOUNT, Tag.BALANCE, Tag.LIMIT, Tag.FEE})
_OTHER_LABELS: Final = INSTRUMENTS | {Tag.REFERENCE, Tag.OTP, Tag.ID, Tag.PHONE}
_LONGEST_UNGROUPED: Final = 9


def evidence_for(scan: Scan, free: str, figure: Figure) -> str | None:
    """What shows the figure to be an amount. A sign that turns out not to be one is removed."""
    if figure.before and not _sign_before_holds(scan, free, figure, figure.before):
        figure.before = None
    if figure.after and not _sign_after_holds(scan, free, figure, figure.after):
        figure.after = None
    if figure.sign:
        return "currency"
    if scan.is_strict or scan.in_bank_message(figure.start):
        return _evidence_without_currency(scan, free, figure)
    return None


def _sign_before_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if sign.written == "$" and figure.end - figure.start == 1:
        return scan.is_strict or not _SCRIPT.search(free, max(sign.start - 30, 0), sign.end + 30)
    if sign.is_one_letter and not scan.in_bank_message(figure.start):
        return False
    if not sign.written[0].isalpha() or figure.is_punctuated:
        return True
    is_in_a_code = sign.is_glued and re.search(
        r"(?:\d|\w-)\Z", free[max(sign.start - 2, 0) : sign.start]
    )
    return not (is_in_a_code and sign.written.isupper()) and _stands_alone(free, figure)


def _sign_after_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if sign.is_one_letter and not scan.in_bank_message(figure.start):
        return False
    if figure.is_punctuated:
        return True
    is_in_a_code = (
        sign.is_glued and sign.written.isalpha() and free[sign.end : sign.end + 1].isdigit()
    )
    is_starred = (
        free.endswith("*", 0, figure.start)
        and len(sign.written) == 3
        and scan.text[max(figure.start - 2, 0)].isupper()
    )
    return (
        not is_in_a_code
        and (is_starred or not _follows_a_code(free, figure))
        and _stands_alone(free, figure)
    )


def _follows_a_code(free: str, figure: Figure) -> bool:
    return _CODE_BEFORE.search(free, max(figure.start - 2, 0), figure.start) is not None


def _stands_alone(free: str, figure: Figure) -> bool:
    """Whether it is neither the start of a code nor shaped like one."""
    if _CODE_AFTER.match(free, figure.end):
        return False
    if not figure.digits.isdigit():
        return True
    is_padded = len(figure.digits) > 1 and figure.digits.startswith("0")
    return len(figure.digits) <= _LONGEST_UNGROUPED and not is_padded


def _evidence_without_currency(scan: Scan, free: str, figure: Figure) -> str | None:
    if _LETTER_AFTER.match(free, figure.end) or not _stands_alone(free, figure):
        return None
    if _follows_a_code(free, figure):
        # As in "Bal1,200.50", and in scripts without spaces.
        return (
            "shape"
            if figure.is_punctuated
            and free[figure.start - 1].isalpha()
            and figure.looks_like_money
            and not free[figure.start - 1].isupper()
            else None
        )
    if figure.looks_like_money:
        return "shape"
    if not figure.digits and (figure.factor or 0) <= 10:
        return None
    following = [word for word in scan.words_after(figure.end, 1) if word.start == figure.end + 1]
    if any(Tag.PERIOD in word.tags for word in following):
        return None
    if cue := _cue_before(scan, free, figure):
        return None if cue == "other" else cue
    if any(word.tags & MONEY_VERBS and not word.key.endswith("s") for word in following):
        return "verb"
    is_signed = _SIGNED.search(free[max(figure.start - 2, 0) : figure.start])
    return "signed" if is_signed and scan.in_bank_message(figure.start) else None


def _cue_before(scan: Scan, free: str, figure: Figure) -> str | None:
    """Either "label" or "verb" for a word that announces an amount, or "other" for another label."""
    position = figure.start
    for word in scan.words_before(position, 3):
        if not _AFTER_A_CUE.fullmatch(free, word.end, position):
            # The second half of "between 100 and 200".
            return "label" if Tag.COMPARE in word.tags and scan.is_question else None
        if word.tags & _AMOUNT_LABELS or (scan.is_question and Tag.COMPARE in word.tags):
            return "label"
        is_number_label = Tag.LINK in word.tags and Tag.GRAMMAR not in word.tags
        if word.tags & _OTHER_LABELS or is_number_label or word.key == "no":
            return "other"
        if word.tags & MONEY_VERBS:
            return "verb"
        if Tag.GRAMMAR not in word.tags:
            break
        position = word.start
    return None
