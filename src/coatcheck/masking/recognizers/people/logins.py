"""People as computers spell them: a home folder, `CORP\\jdoe`, `s.okafor` and `sokafor`."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.names import NameClass, class_of, is_software, name_odds
from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import Tier
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.structure.labels import words_of
from coatcheck.masking.values import Finding

_LOGIN = r"[^\W\d][\w.-]{1,40}(?<![.-])"
_HOME = CUES.compile(
    rf"(?:/home/|/Users/|\\Users\\\\?)(?P<login>{_LOGIN}(?:\ [A-Z]\w{{1,24}}(?=[/\\]))?)"
)
_IN_DOMAIN = SHAPES.compile(r"(?<=[A-Z]{3})\\\\?(?P<login>[a-z][a-z.]{3,40}\d{0,3})(?![\w\\])")
_AFTER_INITIAL = SHAPES.compile(r"(?<![\w./\\-])[a-z]\.(?P<surname>[a-z]{4,24})(?![\w(=]|\.\w)")
_SHORTEST_JOINED = 6
_NOBODY = word_set("ec adm sys svc dev usr www vscode jovyan linuxbrew appuser azureuser vsts")


class LoginRecognizer(Recognizer):
    kinds = ("person",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for pattern in (_HOME, _IN_DOMAIN):
            for match in scan.matches(pattern):
                is_escape = pattern is _IN_DOMAIN and _is_nobody(match["login"][1:])
                if not (is_escape or all(map(_is_nobody, words_of(match["login"])))):
                    yield from _unclaimed(scan, match, "login")
        for match in scan.matches(_AFTER_INITIAL):
            if class_of(match["surname"]) in (NameClass.NAME, NameClass.RARE):
                yield from () if is_software(match["surname"]) else _unclaimed(scan, match, 0)
        for word in scan.words:
            if word.tier is Tier.UNKNOWN and _is_initial_and_surname(word.text):
                is_free = scan.is_free(word.start, word.end) and not scan.in_bank_message(
                    word.start
                )
                yield from [Finding(word.start, word.end, "term", "login")] if is_free else ()


def _is_initial_and_surname(word: str) -> bool:
    if len(word) < _SHORTEST_JOINED or not word.islower() or is_software(word):
        return False
    surname = class_of(word[1:])
    is_surname = surname is NameClass.NAME or (
        surname is NameClass.RARE and name_odds(word[1:]) > 0.5
    )
    return is_surname and class_of(word) is None


def _is_nobody(word: str) -> bool:
    return (
        word in _NOBODY or is_software(word) or class_of(word) in (NameClass.WORD, NameClass.THING)
    )


def _unclaimed(scan: Scan, match: re.Match[str], group: str | int) -> Iterator[Finding]:
    if scan.is_free(*match.span(group)):
        yield Finding(*match.span(group), "person", "login")
