"""Links, masked whole: a receipt's path is as private as the receipt."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import Tag
from coatcheck.masking.lexicon.links import RECORD_WORDS
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.public_links import is_public

_REST = r"""[^\s<>"`\0]"""
_LINK = re.compile(rf"(?i)(?:(?:https?|ftp|upi)://|(?<![\w.@])www\.){_REST}++")
# A host and a path, without a scheme: bit.ly/3xYz. In code, that is as often a package.
_BARE_LINK = re.compile(
    rf"(?<![\w@/-])(?<!\w\.)(?:[A-Za-z\d][A-Za-z\d-]{{0,62}}+\.){{1,6}}(?:[a-z]{{2,12}}|COM|IN|LY)[/?]{_REST}++"
)
_NOT_A_HOST = re.compile(r"(?i)\w+\.(?:a|no|ref|upi|sms|call|imps|neft)/")
# On a card's statement this is a party, and is left to `PartyRecognizer`.
_SHOP = re.compile(r"WWW\.[A-Z]+\.(?:COM|ORG|NET|IN)")
_WORDS_BEFORE, _WORDS_AFTER = 12, 5
_OF_BANKING = frozenset({Tag.BANK, Tag.BALANCE})
_CLOSERS = {")": "(", "]": "[", "}": "{"}


class LinkRecognizer(Recognizer):
    """Under `balanced`, a plainly public link outside a bank's message stays."""

    kinds = ("url",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in _LINK.finditer(scan.text):
            link = _trimmed(match[0])
            if _SHOP.fullmatch(link) and scan.in_bank_message(match.start()):
                continue
            if not _stays_readable(scan, link, match.start()):
                yield Finding(match.start(), match.start() + len(link), "url", "url.link")
        if "/" not in scan.text and "?" not in scan.text:
            return
        for match in _BARE_LINK.finditer(scan.free_text()):
            start = match.start()
            if (scan.is_strict or scan.in_bank_message(start)) and not _NOT_A_HOST.match(match[0]):
                yield Finding(start, start + len(_trimmed(match[0])), "url", "url.bare")


def _stays_readable(scan: Scan, link: str, start: int) -> bool:
    if scan.is_strict or scan.in_bank_message(start):
        return False
    around = scan.words_before(start, _WORDS_BEFORE)
    around += scan.words_after(start + len(link), _WORDS_AFTER)
    is_about_a_record = any(
        word.key in RECORD_WORDS or not word.tags.isdisjoint(_OF_BANKING) for word in around
    )
    return is_public(link, is_about_a_record=is_about_a_record)


def _trimmed(link: str) -> str:
    """Without the punctuation of the sentence, or of the Markdown, around it."""
    link = link.partition("](")[0]
    unopened = "".join(closer for closer, opener in _CLOSERS.items() if opener not in link)
    return link.rstrip(".,;:!?'*\\" + unopened)
