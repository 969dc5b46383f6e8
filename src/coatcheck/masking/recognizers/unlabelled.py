"""Account tails, number plates, phones and references that only their shape gives away."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import Tag
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.codes import count_digits, find_codes, is_tail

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
