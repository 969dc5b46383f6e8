"""Account tails, number plates and references that only their shape gives away."""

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
_NAME_AND_NUMBER = re.compile(r"[A-Za-z]{5,}\d{1,5}|\d{1,3}[A-Za-z]{4,}")


class UnlabelledValueRecognizer(Recognizer):
    kinds = ("account", "card", "id", "refid", "phone")

    def find(self, scan: Scan) -> Iterator[Finding]:
        free = scan.free_text()
        for start, end in find_codes(free):
            if end - start >= 3 and (kind := _kind_of(scan, start, free[start:end])):
                yield Finding(start, end, kind, f"{kind}.shape")


def _kind_of(scan: Scan, start: int, code: str) -> str | None:
    in_message = scan.in_bank_message(start)
    digits = count_digits(code)
    if is_tail(code) and (_PLAIN_TAIL.fullmatch(code) or (in_message and digits >= 2)):
        return "card" if _follows(scan, start, Tag.CARD, 3) else "account"
    if not (in_message or scan.is_strict):
        return None
    if _INDIAN_PLATE.fullmatch(code):
        return "id"
    if not in_message or _NAME_AND_NUMBER.fullmatch(code):
        return None
    if digits >= 8 and _follows(scan, start, Tag.PHONE, 2):
        return "phone"
    return "refid" if len(code) >= 8 or digits >= 6 else None


def _follows(scan: Scan, start: int, tag: Tag, reach: int) -> bool:
    return any(tag in word.tags for word in scan.words_before(start, reach) if word.end <= start)
