"""Whether a number is an amount: by its currency, its shape, or the words beside it."""

import re
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.entries import INSTRUMENTS, MONEY_VERBS, Tag
from coatcheck.masking.money.figures import Figure
from coatcheck.masking.money.signs import Sign

_CODE_BEFORE = re.compile(r"(?:[A-Za-zА-я*•#_]|\d[-/.,]|\.\.|[A-Z]-)\Z")
_CODE_BEFORE_A_SIGN = re.compile(r"(?:\d|\w-)\Z")
_CODE_AFTER = re.compile(r"[A-Za-z]{1,9}\d|[-/.,*]\d|[Xx*]{2}|[@%_]| %")
_LETTER_AFTER = re.compile(r"(?!(?i:cr|dr)\b)[A-Za-z]")
_SIGNED = re.compile(r"(?:^|[\s:])[-+]\Z")
_AFTER_A_CUE = re.compile(r"[ :=.+-]{0,4}")
# Here $1 is an argument of a script or a query.
_SCRIPT = re.compile(
    r"""[{}=`|\\]|["'(/]\$\d|\$\d["')/;]|\b(?:echo|awk|sed|shift|WHERE|VALUES)\b"""
)
# In prose, these are a language, a licence or a chip, unless the number looks like a price.
_OTHER_MEANINGS: Final = frozenset(
    {"PHP", "BSD", "AMD", "TRY", "CDF", "SVC", "SSP", "SDG", "GEL", "PEN", "MAD", "RON", "COP"}
    | {"STD", "LE", "RO", "SR", "BD", "QR", "RM", "MT", "TL", "KD", "JD", "FC", "CFA", "Re", "Br"}
)
_PRICE = re.compile(r"[\d,]{3,}(?:\.\d\d)?|\d+[.,]\d\d")
_AMOUNT_LABELS: Final = frozenset({Tag.AMOUNT, Tag.BALANCE, Tag.LIMIT, Tag.FEE})
_OTHER_LABELS: Final = INSTRUMENTS | {Tag.REFERENCE, Tag.OTP, Tag.ID, Tag.PHONE}
_LONGEST_UNGROUPED: Final = 9
_DAY_AND_MONTH = re.compile(r"(?:0[1-9]|[12]\d|3[01])\.(?:0[1-9]|1[0-2])")
_VERB_OF_THE_NEXT = re.compile(r" \w+:? (?:[A-Z]{3} ?)?\d")  # 21.06 purchase 45.00 EUR
# What someone earns is money even in prose, with no currency.
_EARNINGS = re.compile(r"""(?i)(?:salary|income|wages?)(?:["']?[:=] ?["']?| = | is | of )\Z""")


def evidence_for(scan: Scan, free: str, figure: Figure) -> str | None:
    """What shows the figure to be an amount. A sign that turns out not to be one is removed."""
    if figure.before and not _sign_before_holds(scan, free, figure, figure.before):
        figure.before = None
    if figure.after and not _sign_after_holds(scan, free, figure, figure.after):
        figure.after = None
    if figure.before or figure.after:
        return "currency"
    if not (scan.is_strict or scan.in_bank_message(figure.start)):
        return "label" if _is_earnings(free, figure) else None
    if _LETTER_AFTER.match(free, figure.end) or not _stands_alone(free, figure):
        return None
    if _ends_with(_CODE_BEFORE, free, figure.start):
        # As in "Bal1,200.50".
        return "shape" if figure.is_punctuated and free[figure.start - 1].islower() else None
    return "shape" if figure.looks_like_money else _evidence_of_words(scan, free, figure)


def may_be_a_day(scan: Scan, free: str, figure: Figure) -> bool:
    """Whether only its shape, as of 21.06, says that the figure is money."""
    if figure.sign or figure.factor != 1 or not _DAY_AND_MONTH.fullmatch(figure.digits):
        return False
    evidence = _evidence_of_words(scan, free, figure)
    if evidence == "verb" and _cue_before(scan, free, figure) is None:
        return _VERB_OF_THE_NEXT.match(free, figure.end) is not None
    return evidence is None


def _is_earnings(free: str, figure: Figure) -> bool:
    is_large = len(figure.digits) >= 4 or (figure.factor or 0) >= 1000
    label = is_large and _EARNINGS.search(free, max(figure.start - 12, 0), figure.start)
    return bool(label) and _stands_alone(free, figure)


def _sign_before_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if sign.written == "$" and figure.end - figure.start == 1:
        return scan.is_strict or not _SCRIPT.search(free, max(sign.start - 30, 0), sign.end + 30)
    if _means_something_else(scan, free, figure, sign):
        return False
    if figure.is_punctuated or not sign.written[0].isalpha():
        return True
    if sign.written.isupper() and free[sign.end] == "-":
        # CAD-1234 is a ticket, and N-12 a flat.
        return scan.in_bank_message(sign.start) and not sign.is_one_letter
    is_in_a_code = sign.is_glued and _ends_with(_CODE_BEFORE_A_SIGN, free, sign.start)
    return not (is_in_a_code and sign.written.isupper()) and _stands_alone(free, figure)


def _sign_after_holds(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if _means_something_else(scan, free, figure, sign):
        return False
    if figure.is_punctuated:
        return True
    if sign.is_glued and sign.written.isalpha() and free[sign.end : sign.end + 1].isdigit():
        return False
    # In "Paid*500 RWF" the star parts fields; in "card *500 RWF" it hides digits.
    is_after_a_field = figure.start > 1 and re.match(
        r"[A-Za-z]\*", free[figure.start - 2 : figure.start]
    )
    is_in_a_code = _ends_with(_CODE_BEFORE, free, figure.start) and not is_after_a_field
    return not is_in_a_code and _stands_alone(free, figure)


def _means_something_else(scan: Scan, free: str, figure: Figure, sign: Sign) -> bool:
    if sign.written in _OTHER_MEANINGS:
        is_unclear = not (_PRICE.fullmatch(figure.digits) and _stands_alone(free, figure))
    else:
        is_unclear = sign.is_one_letter
    return is_unclear and not scan.in_bank_message(figure.start)


def _ends_with(pattern: re.Pattern[str], free: str, position: int) -> bool:
    return pattern.search(free[max(position - 2, 0) : position]) is not None


def _stands_alone(free: str, figure: Figure) -> bool:
    """Whether it is neither the start of a code nor shaped like one."""
    if _CODE_AFTER.match(free, figure.end):
        return False
    if not figure.digits.isdigit():
        return True
    is_padded = len(figure.digits) > 1 and figure.digits.startswith("0")
    return len(figure.digits) <= _LONGEST_UNGROUPED and not is_padded


def _evidence_of_words(scan: Scan, free: str, figure: Figure) -> str | None:
    if not figure.digits and (figure.factor or 0) <= 10:
        return None
    following = [word for word in scan.words_after(figure.end, 1) if word.start == figure.end + 1]
    if any(Tag.PERIOD in word.tags for word in following):
        return None
    if cue := _cue_before(scan, free, figure):
        return None if cue == "other" else cue
    if any(word.tags & MONEY_VERBS and not word.key.endswith("s") for word in following):
        return "verb"
    is_signed = _ends_with(_SIGNED, free, figure.start) and scan.in_bank_message(figure.start)
    return "sign" if is_signed else None


def _cue_before(scan: Scan, free: str, figure: Figure) -> str | None:
    """A "label" or a "verb" that announces an amount, or the label of some "other" number."""
    position = figure.start
    for word in scan.words_before(position, 3):
        # It reaches over the first half of "between 100 and 200".
        if scan.is_question and Tag.COMPARE in word.tags:
            return "label"
        if not _AFTER_A_CUE.fullmatch(free, word.end, position):
            return None
        if word.tags & _AMOUNT_LABELS:
            return "label"
        is_number_label = Tag.LINK in word.tags and Tag.GRAMMAR not in word.tags
        if word.tags & _OTHER_LABELS or is_number_label or word.key == "no":
            return "other"
        if word.tags & MONEY_VERBS:
            # "The code for your purchase is 1234".
            return None if " is " in free[word.end : figure.start] else "verb"
        # "Sent to 5678" names a short code, a till or a house.
        if Tag.GRAMMAR not in word.tags or word.tags & {Tag.TO, Tag.AT} or word.key == "from":
            break
        position = word.start
    return None
