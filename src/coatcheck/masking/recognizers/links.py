"""Links, masked whole: a receipt's path is as private as the receipt."""

import re
from collections.abc import Iterable, Iterator

from coatcheck.masking.detection.index import CUES, SHAPES, matches_at
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.entries import Tag
from coatcheck.masking.lexicon.links import RECORD_WORDS
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import leading_up_to
from coatcheck.masking.recognizers.public_links import is_public

_REST = r"""[^\s<>"`\0]"""
_LINK = CUES.compile(rf"(?i)(?:(?:https?|ftp|upi)://|(?<![\w.@])www\.){_REST}++")
# A host and a path, without a scheme: bit.ly/3xYz. In code, that is as often a package.
_END_OF_HOST = r"\.(?:[a-z]{2,12}|COM|IN|LY)[/?]"
_LABEL = r"[A-Za-z\d][A-Za-z\d-]{0,62}+"
_BARE_LINK = re.compile(
    rf"(?<![\w@/-])(?<!\w\.){_LABEL}(?:\.{_LABEL}){{0,5}}{_END_OF_HOST}{_REST}++"
)
_HOST_ENDING = SHAPES.compile(_END_OF_HOST)
_LONGEST_HOST = 6 * 64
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
        for match in scan.matches(_LINK):
            link = _trimmed(match[0])
            if _SHOP.fullmatch(link) and scan.in_bank_message(match.start()):
                continue
            if not _stays_readable(scan, link, match.start()):
                yield Finding(match.start(), match.start() + len(link), "url", "url.link")
        for match in _bare_links(scan):
            start = match.start()
            if (scan.is_strict or scan.in_bank_message(start)) and not _NOT_A_HOST.match(match[0]):
                yield Finding(start, start + len(_trimmed(match[0])), "url", "url.bare")


def _bare_links(scan: Scan) -> Iterable[re.Match[str]]:
    endings = [ending.start() for ending in scan.matches(_HOST_ENDING)]
    if not endings:
        return ()
    starts = leading_up_to(endings, scan.text, _LONGEST_HOST)
    return matches_at(starts, _BARE_LINK, scan.free_text())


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
