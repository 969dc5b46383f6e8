"""Names in Chinese, Japanese, Korean and Thai, where no space or capital marks them."""

import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.recognizers.base import Recognizer

_BY_CUE = regex.compile(
    r"""
      (?:我叫|他叫|她叫|名字[是叫]|(?:姓名|氏名|名前|联系人|收件人)[:は]\ ?)
      (?P<name>\p{Han}{2,4}(?:\ \p{Han}{1,3})?)
    | (?P<name>(?:\p{Han}{1,4}\ )?\p{Han}{1,5}|[\p{Katakana}ー・]{2,12})
      (?<![客皆奥同仕多模]) \ ?(?:さん|様|くん|ちゃん|と申します)
    | (?P<name>\p{Han}{1,3}) (?:先生|女士|小姐)
    | (?<!\w) (?P<name>\p{Hangul}{2,4}) (?<!고객|회원|선생|사장) (?:\ ?님|\ 씨)
    | (?:이름은|성명:)\ (?P<name>\p{Hangul}{2,3})
    | (?<!\p{Thai}) (?:นางสาว|นาย|นาง|น\.ส\.)\ ? (?P<name>\p{Thai}{2,24}(?:\ \p{Thai}{1,24})?)
    """,
    regex.VERBOSE,
)
_SCRIPTS = regex.compile(r"[\p{Han}\p{Hangul}\p{Katakana}\p{Thai}]")
# Every match lies in such a stretch. The ranges hold those scripts and more, and are quick to find.
_BLOCKS = r"\u0e00-\u0e7f\u1100-\u11ff\u2e80-\U0010ffff"
_STRETCH = re.compile(f"[{_BLOCKS}][{_BLOCKS} :.]*")
# Only a word that stands alone is looked up: inside a sentence, too many pairs would fit.
_ALONE = regex.compile(
    r"(?<![\p{Han}\p{Hangul}])(?:\p{Han}{2,5}|\p{Hangul}{3})(?![\p{Han}\p{Hangul}])"
)


class UnspacedPeopleRecognizer(Recognizer):
    kinds = ("person",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        if scan.text.isascii():
            return
        stretches = [stretch.span() for stretch in _STRETCH.finditer(scan.text)]
        if not any(_SCRIPTS.search(scan.text, *stretch) for stretch in stretches):
            return
        for match in _matches(_BY_CUE, scan.free_text(), stretches):
            yield Finding(*match.span("name"), "person", "person.cue")
        for match in _matches(_ALONE, scan.free_text(), stretches):
            if _is_surname_and_given_name(match[0]):
                yield Finding(*match.span(), "person", "person.list")


def _matches(
    pattern: regex.Pattern[str], text: str, stretches: list[tuple[int, int]]
) -> Iterator[regex.Match[str]]:
    for start, end in stretches:
        yield from pattern.finditer(text, start, end)


def _is_surname_and_given_name(word: str) -> bool:
    return any(_is_listed(word[:cut]) and _is_listed(word[cut:]) for cut in (1, 2))


def _is_listed(part: str) -> bool:
    return class_of(word_key(part)) is NameClass.RARE
