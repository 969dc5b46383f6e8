"""Accounts, cards, references and codes: by the label beside them, or by their shape alone."""

import re
from collections.abc import Iterator
from typing import Final

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.vocabulary import Tag
from coatcheck.masking.recognizers.base import Recognizer, stands_before
from coatcheck.masking.recognizers.codes import count_digits, find_bank_codes, find_codes, is_tail
from coatcheck.masking.values import Finding

# The first that fits a word gives the kind.
_KIND_OF_LABEL: Final = {
    Tag.CARD: "card",
    Tag.ACCOUNT: "account",
    Tag.REFERENCE: "refid",
    Tag.OTP: "otp",
    Tag.ID: "id",
}
_LABELS: Final = frozenset(_KIND_OF_LABEL)
_BETWEEN_LABEL_AND_VALUE = re.compile(r"""[ \t.:#=(\[/_'"-]{0,5}|:\s{1,3}""")
_MORE_GROUPS = re.compile(r"(?: \d{3,4}(?![\d*]|[-/.,:]\d)){1,4}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DECIMAL = re.compile(r"\d+\.\d\d?")
_ONE_TIME_CODE = re.compile(r"\d{4,8}|\d{3}[ -]\d{3}|[A-Z]-\d{4,8}")
_SAYS_IT_IS = re.compile(r"(?:\bis|:)\s{0,2}\Z")
_MAKES_A_CODE_SECRET = re.compile(
    r"(?i)(?:verification|security|login|access|confirmation|one.time|sms|2fa) \Z"
)
_OF_AN_ERROR = re.compile(r"(?i)\b(?:error|fault|exit|status) \Z")
_FEWEST_DIGITS: Final = 3
_FEWEST_DIGITS_IN_PROSE: Final = 4


class LabelledValueRecognizer(Recognizer):
    kinds = tuple(_KIND_OF_LABEL.values())

    def find(self, scan: Scan) -> Iterator[Finding]:
        yield from find_bank_codes(scan)
        free = scan.free_text()
        mentions_otp = _mentions_otp(scan)
        for start, end in find_codes(free):
            code = free[start:end]
            if (
                not scan.is_free(start, end)
                or free.startswith("#", end)
                or _DECIMAL.fullmatch(code)
            ):
                continue
            start = _with_letters_before(scan, free, start)
            if kind := _kind_by_label(scan, free, start, code):
                groups = _MORE_GROUPS.match(free, end) if len(code) <= 4 else None
                start = _with_alias_before(scan, free, start, code)
                yield Finding(start, groups.end() if groups else end, kind, f"{kind}.label")
            elif mentions_otp and _is_announced_code(scan, free, start, end):
                yield Finding(start, end, "otp", "otp.sentence")


def _mentions_otp(scan: Scan) -> bool:
    return any(
        _is_otp_label(scan, word) and (word.key not in ("pin", "password") or scan.is_strict)
        for word in scan.words
        if Tag.OTP in word.tags
    )


def _with_letters_before(scan: Scan, free: str, start: int) -> int:
    """The start of LN-480213, though not of Ref-480213."""
    if free[start - 1 : start] not in ("-", "/"):
        return start
    for word in scan.words_before(start, 1):
        is_label = Tag.LINK in word.tags or not _LABELS.isdisjoint(word.tags)
        # In "card RuPay-1234", the label has come already.
        is_second_label = Tag.CARD in word.tags and any(
            other.key == "card" for other in scan.words_before(word.start, 1)
        )
        is_prefix = is_second_label or (
            word.text.isupper() and len(word.text) <= 4 and not is_label
        )
        joints = ("-",) if Tag.RAIL in word.tags else ("-", "/")
        if is_prefix and free[word.start] != "\0" and free[word.end : start] in joints:
            return word.start
    return start


def _with_alias_before(scan: Scan, free: str, start: int, code: str) -> int:
    """VISA1234 and MIR-1234 are what a bank calls a card, so they are masked whole."""
    if len(code) != 4 or not code.isdigit():
        return start
    for word in scan.words_before(start, 1):
        is_alias = word.text.isupper() and not word.tags.isdisjoint((Tag.CARD, Tag.ACCOUNT))
        is_joined = free[word.end : start] in ("", "-") and free[word.start] != "\0"
        if is_alias and is_joined and len(word.key) > 2:
            return word.start
    return start


def _kind_by_label(scan: Scan, free: str, start: int, code: str) -> str | None:
    label = _label_before(scan, free, start)
    if label is None or code.startswith("0x"):
        return None
    if not scan.is_strict and stands_before(_OF_AN_ERROR, free, label.start):
        return None
    kind = _kind_named_by(label)
    if kind == "otp" and len(code) > 8:
        kind = "refid"
    if is_tail(code):
        return kind if kind in ("card", "id") else "account"
    if scan.is_strict or scan.in_bank_message(start):
        return kind if count_digits(code) >= _FEWEST_DIGITS or len(code) >= 6 else None
    is_clear = Tag.VAGUE not in label.tags or _is_otp_label(scan, label)
    is_spoken_of = free[label.end : start].strip(' .:#"') == "" or " " in free[label.end : start]
    is_year = _YEAR.fullmatch(code) and kind not in ("card", "otp")
    is_long = count_digits(code) >= _FEWEST_DIGITS_IN_PROSE
    return kind if is_clear and is_spoken_of and is_long and not is_year else None


def _kind_named_by(label: Word) -> str:
    for tag, kind in _KIND_OF_LABEL.items():
        if tag in label.tags:
            return kind
    return "account"


def _label_before(scan: Scan, free: str, position: int) -> Word | None:
    """In "Customer ID" the label is the first word; "ID" or "ending" alone will also do."""
    fallback = None
    for word in scan.words_before(position, 5):
        if not _BETWEEN_LABEL_AND_VALUE.fullmatch(free, min(word.end, position), position):
            break
        is_label = not _LABELS.isdisjoint(word.tags)
        if Tag.LINK not in word.tags:
            return word if is_label else fallback
        if is_label or word.key == "ending":
            fallback = word
        position = word.start
    return fallback


def _is_otp_label(scan: Scan, word: Word) -> bool:
    if Tag.OTP not in word.tags:
        return False
    if Tag.VAGUE not in word.tags or scan.is_strict:
        return True
    return _MAKES_A_CODE_SECRET.search(scan.text, max(word.start - 14, 0), word.start) is not None


def _is_announced_code(scan: Scan, free: str, start: int, end: int) -> bool:
    """As in "482913 is your OTP" and "The OTP for your purchase is 482913"."""
    if not _ONE_TIME_CODE.fullmatch(free, start, end):
        return False
    if free.startswith(" is ", end):
        return any(Tag.OTP in word.tags for word in scan.words_after(end, 8))
    return _SAYS_IT_IS.search(free, max(start - 5, 0), start) is not None and any(
        Tag.OTP in word.tags for word in scan.words_before(start, 24)
    )


# Outside a bank message, x1000 is a factor and **2024** is Markdown.
_PLAIN_TAIL = re.compile(r"[\d -]*(?:XX|xxx|\*{4}|•{2})[Xx*• -]*\d{3,}")
_INDIAN_PLATE = re.compile(r"[A-Z]{2}-?\d\d?-?[A-Z]{1,3}-?\d{4}")
_INDIAN_BRANCH = re.compile(r"[A-Z]{4}0[A-Z\d]{6}")
# Mobile money names a party by a number, which may be partly hidden.
_MOBILE = re.compile(r"(?:2[3-6]\d[2-9]|0[137]\d|08\d)[\dX*]{6,9}|[6-9]\d[X*]{4,5}\d{3,4}")
_NAME_AND_NUMBER = re.compile(r"[A-Za-z]{5,}\d{1,5}[A-Za-z]*|[A-Za-z]*\d{1,3}[A-Za-z]{4,}")
_SHOP_AND_NUMBER = re.compile(r"[A-Za-z]{4,}\d{1,16}")


class UnlabelledValueRecognizer(Recognizer):
    kinds = ("account", "card", "id", "refid", "phone")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        codes = list(find_codes(free))
        if not codes:
            return
        # As in "SMS BLOCK 1234", a message may repeat a tail without its label.
        tails = {
            scan.text[found.start : found.end][-4:].lstrip("Xx*"): found.kind
            for found in scan.findings
            if found.kind in ("account", "card")
        }
        for start, end in codes:
            code = free[start:end]
            is_dialled = code.startswith("*") and free.startswith("#", end)
            if not is_dialled and (kind := _kind_of(scan, start, code, tails)):
                yield Finding(start, end, kind, f"{kind}.shape")


def _kind_of(scan: Scan, start: int, code: str, tails: dict[str, str]) -> str | None:
    if scan.in_bank_message(start):
        return tails.get(code) or _kind_in_message(scan, start, code)
    if is_tail(code) and _PLAIN_TAIL.fullmatch(code):
        return "account"
    return "id" if scan.is_strict and _INDIAN_PLATE.fullmatch(code) else None


def _kind_in_message(scan: Scan, start: int, code: str) -> str | None:
    digits = count_digits(code)
    if _MOBILE.fullmatch(code) or (digits >= 8 and _follows(scan, start, Tag.PHONE, 2)):
        return "phone"
    if is_tail(code) and digits >= 2:
        return "card" if _follows(scan, start, Tag.CARD, 3) else "account"
    if _INDIAN_PLATE.fullmatch(code) or _INDIAN_BRANCH.fullmatch(code):
        return "id"
    is_shop = _SHOP_AND_NUMBER.fullmatch(code) and _follows(scan, start, Tag.AT, 1)
    if is_shop or _NAME_AND_NUMBER.fullmatch(code):
        return None
    return "refid" if len(code) >= 8 or digits >= 6 else None


def _follows(scan: Scan, start: int, tag: Tag, reach: int) -> bool:
    return any(tag in word.tags for word in scan.words_before(start, reach))
