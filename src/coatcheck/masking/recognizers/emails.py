"""Email addresses, in any script and on any domain, private ones such as `.corp` included."""

from collections.abc import Iterator

import regex

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

_AT = CUES.compile(r"@|%40|\\u0040|&#64;| ?[\[({](?:at|AT)[\])}] ?")
_DOT = r"(?:\.(?!\.)|\ ?[\[({]dot[\])}]\ ?)"
# Scripts without spaces run straight into an address, so they end it.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
# Matched backwards from the `@`. The `n` of an escaped line break is not its first letter.
_MAILBOX = regex.compile(
    rf"(?r)(?!(?<=\\)[nrt]){_LETTER}(?:{_LETTER}|[+'*-]|%2B|{_DOT}){{0,127}}",
    regex.V1,
)
_DOMAIN = regex.compile(
    rf"""
    (?:(?:{_LETTER}|-){{1,63}}+ {_DOT}){{1,8}}
    (?!(?<=[a-z]\.[a-z]{{2,3}}\.)[A-Z][a-z])  # the next sentence, typed without a space
    (?P<top>xn--[a-z0-9-]{{1,59}} | [{_LETTER}--[\d_]]{{2,63}}+)
    """,
    regex.VERBOSE | regex.V1,
)
# `logo@2x.png` is a file.
_IMAGE_TYPES = frozenset({"png", "jpg", "jpeg", "gif", "svg", "webp"})


class EmailRecognizer(Recognizer):
    kinds = ("email",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for at in scan.matches(_AT):
            domain = _DOMAIN.match(scan.text, at.end(), concurrent=False)
            if not domain or domain["top"] in _IMAGE_TYPES:
                continue
            mailbox = _MAILBOX.match(scan.text, 0, at.start(), concurrent=False)
            # In `user:password@host`, the secret's recogniser has claimed what precedes the `@`.
            if mailbox and mailbox[0] != "git" and scan.is_free(at.start() - 1, at.start()):
                yield Finding(mailbox.start(), domain.end(), "email", "email")
