"""Deciding which runs of words are names."""

import re
from collections.abc import Iterable, Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar, is_software
from coatcheck.masking.lexicon.tokens import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import Tier
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.people.evidence import (
    ENOUGH,
    LISTING,
    PERSONAL_HINTS,
    TITLES,
    NameCue,
    Shape,
    WeighedWords,
    cue_before,
    has_hint_after,
    has_verb_after,
)
from coatcheck.masking.recognizers.people.tagger import tagged_names
from coatcheck.masking.values import Finding

_PARTICLES = word_set(
    "van von der den de del della di da dos das du la le bin bint ibn al el ter ten بن عبد ابو"
)
_LETTERS_THAT_ARE_WORDS = ("a", "i", "u")
_AROUND_NAMES = TITLES | {"jr", "sr"}
_AFTER_A_NAME = word_set("and or about from re")
_MOST_WORDS = 7
_MOST_SKIPPED = 3


def is_leading_initial(evidence: WeighedWords, index: int) -> bool:
    look = evidence.looks[index]
    if look.shape is not Shape.INITIAL or evidence.gap_before(index).endswith(("/", "-", "'")):
        return False
    has_dot = evidence.text.startswith(".", evidence.words[index].end)
    return has_dot or look.key not in _LETTERS_THAT_ARE_WORDS


def first_word_of_run(evidence: WeighedWords, first: int, cue: NameCue) -> int:
    """Initials without dots, or a given name that is an ordinary word: `MK Rao`, `Sunny Rao`."""
    if not first or cue is not NameCue.NONE or evidence.gap_before(first) != " ":
        return first
    look, word = evidence.looks[first - 1], evidence.words[first - 1]
    if (
        word.tier >= Tier.CORE
        or look.key in TITLES
        or is_grammar(look.key)
        or is_software(look.key)
    ):
        return first
    is_initials = look.length == 2 and word.is_loud
    is_given_name = look.shape is Shape.TITLE and (
        word.tier is Tier.UNKNOWN or not evidence.starts_sentence(first - 1)
    )
    has_capital = evidence.looks[first].shape is Shape.TITLE
    fits = has_capital and (is_initials or is_given_name) and evidence.stands_alone(first - 1)
    return first - 1 if fits else first


def last_word_of_run(evidence: WeighedWords, first: int, cue: NameCue) -> int:
    last = first
    # An ordinary word is a surname only right after a given name: `Amos Quill`.
    takes_any_word = cue is NameCue.CERTAIN or evidence.looks[first].points > 1
    while last - first < _MOST_WORDS and (following := _next_part(evidence, last, takes_any_word)):
        last, takes_any_word = following, False
    if last == first and cue is not NameCue.NONE and _is_plain_surname(evidence, first + 1):
        return first + 1
    return last + 1 if _is_trailing_initial(evidence, last + 1) else last


def _is_plain_surname(evidence: WeighedWords, index: int) -> bool:
    """`spoke with dawn fields about it`: a word between a cued name and the end of its phrase."""
    if index >= len(evidence.words) or evidence.gap_before(index) != " ":
        return False
    given, look, following = (
        evidence.looks[index - 1],
        evidence.looks[index],
        evidence.look_after(index),
    )
    ends_phrase = (
        not following or evidence.gap_before(index + 1) != " " or following.key in _AFTER_A_NAME
    )
    return (
        given.shape is look.shape is Shape.LOWER
        and given.points > 0
        and (look.tier < Tier.CORE and look.may_follow_cue and look.length > 1)
        and not look.key.endswith(("ed", "ing", "ly"))
        and ends_phrase
        and evidence.stands_alone(index)
    )


def _next_part(evidence: WeighedWords, last: int, takes_any_word: bool) -> int | None:
    """The next word of the name, past any initials and particles."""
    for index in range(last + 1, min(last + 2 + _MOST_SKIPPED, len(evidence.words))):
        if not _adjoins(evidence, index) or not evidence.stands_alone(index):
            return None
        look = evidence.looks[index]
        if look.length > 1 and (look.key not in _PARTICLES or _is_last_word(evidence, index)):
            follows_particle = evidence.looks[index - 1].key in _PARTICLES and index > last + 1
            if follows_particle and look.shape is Shape.TITLE:
                return index
            return index if _continues(evidence, last, index, takes_any_word) else None
    return None


def _adjoins(evidence: WeighedWords, index: int) -> bool:
    gaps = (" ", ".", ". ") if evidence.looks[index - 1].length == 1 else (" ", "-", "  ")
    return evidence.gap_before(index) in gaps


def _is_last_word(evidence: WeighedWords, index: int) -> bool:
    """`Das` and `Le` are surnames too."""
    following = evidence.look_after(index)
    is_followed = following and following.shape is Shape.TITLE and _adjoins(evidence, index + 1)
    return evidence.looks[index].shape is not Shape.LOWER and not is_followed


def _continues(evidence: WeighedWords, last: int, index: int, takes_any_word: bool) -> bool:
    look, previous = evidence.looks[index], evidence.looks[last]
    if look.key in _AROUND_NAMES or (is_grammar(look.key) and look.shape is not Shape.TITLE):
        return False
    if look.shape is Shape.LOWER:
        skipped = (evidence.looks[between].key for between in range(last + 1, index))
        if any(key in _LETTERS_THAT_ARE_WORDS for key in skipped):
            return look.name_class is NameClass.NAME and previous.shape is Shape.LOWER
        if (
            evidence.gap_before(index) == "-"
            and previous.shape is Shape.TITLE
            and previous.length <= 5
        ):
            return look.length <= 4 and look.name_class is not NameClass.WORD  # Eun-ji
        return evidence.points(index) > 0 and evidence.words[index].tier < Tier.CORE
    if look.points:
        return True
    if is_grammar(look.key) or is_software(look.key) or look.shape is not previous.shape:
        return False
    is_unlisted_script = look.shape is Shape.CASELESS and evidence.words[index].tier is Tier.UNKNOWN
    if is_unlisted_script:
        return takes_any_word and look.name_class is None and not previous.points
    return takes_any_word and look.shape is Shape.TITLE and evidence.words[index].tier < Tier.FRAME


def _is_trailing_initial(evidence: WeighedWords, index: int) -> bool:
    """`Priya K`, but not `Priya I think` or `Priya A/c`."""
    return (
        index < len(evidence.words)
        and evidence.gap_before(index) == " "
        and evidence.looks[index].shape is Shape.INITIAL
        and evidence.looks[index].key not in _LETTERS_THAT_ARE_WORDS
        and not evidence.text.startswith(("/", "-", "*"), evidence.span(index)[1])
        and evidence.stands_alone(index)
    )


_MONTHS_THAT_NAME = ("jan", "april", "may", "jun", "june", "july", "august")
_SUFFIX = re.compile(r",? (?:[JS]r\b\.?|II\b|III\b|IV\b)")
# In lower case or in capitals these are also milliseconds, a debit, or a verb.
_DOUBTFUL_TITLES = ("ms", "dr", "miss", "sir", "sri", "rev", "sr")


class PeopleRecognizer(Recognizer):
    """Outside a bank's message."""

    kinds = ("person", "term")

    def find(self, scan: Scan) -> Iterator[Finding]:
        if prose := [passage for passage in scan.passages if not passage.is_bank_message]:
            evidence = WeighedWords(scan)
            yield from names_by_rule(evidence, evidence.candidates(prose))
            yield from tagged_names(scan, evidence)


def names_by_rule(evidence: WeighedWords, candidates: Iterable[int]) -> Iterator[Finding]:
    name_end, text = None, evidence.text
    for first in candidates:
        start = evidence.words[first].start
        is_in_list = name_end is not None and bool(LISTING.fullmatch(text, name_end, start))
        if finding := _name_at(evidence, first, is_in_list):
            name_end = finding.end if finding.kind == "person" else None
            yield finding


def _name_at(evidence: WeighedWords, first: int, is_in_list: bool) -> Finding | None:
    if _is_joined_name(evidence, first):
        return Finding(*_span(evidence, first, first + 1), "person", "person.joined")
    if evidence.looks[first].key in TITLES:
        return None
    cue = cue_before(evidence.text, evidence.words, first)
    may_start = (
        cue is NameCue.CERTAIN or is_leading_initial(evidence, first) or evidence.points(first)
    )
    if not (may_start and evidence.stands_alone(first)):
        return None
    if cue is NameCue.NONE and (is_in_list or evidence.is_among_people(first)):
        cue = NameCue.HINT
    if cue is not NameCue.CERTAIN and _is_a_month(evidence, first):
        return None
    return _judge(evidence, first, last_word_of_run(evidence, first, cue), cue)


def _is_a_month(evidence: WeighedWords, index: int) -> bool:
    """`paid in June` and `May rent`, but not `ask June`, `June said` or `June Okafor`."""
    if evidence.looks[index].key not in _MONTHS_THAT_NAME:
        return False
    look = evidence.look_after(index)
    has_surname = (
        look is not None
        and (look.points > 1 or (look.shape is Shape.TITLE and look.tier < Tier.CORE))
        and look.key not in _MONTHS_THAT_NAME
        and evidence.gap_before(index + 1) == " "
    )
    is_addressed = index > 0 and evidence.looks[index - 1].key in PERSONAL_HINTS
    return not (
        has_surname or is_addressed or has_hint_after(evidence.text, evidence.span(index)[1])
    )


def _is_joined_name(evidence: WeighedWords, first: int) -> bool:
    """`ilse_varga` and `ilse.varga` are people, although they look like identifiers."""
    look = evidence.looks[first]
    if look.points < 2 or not look.name_class:
        return False
    following = evidence.look_after(first)
    return (
        following is not None
        and evidence.gap_before(first + 1) in ("_", ".")
        and NameClass.NAME in (look.name_class, following.name_class)
        and following.points > 1
        and following.name_class is not None
        and evidence.is_free(first + 1)
    )


def _judge(evidence: WeighedWords, first: int, last: int, cue: NameCue) -> Finding | None:
    looks = [evidence.looks[index] for index in range(first, last + 1)]
    points = [evidence.points(index) for index in range(first, last + 1)]
    # An initial, or a capitalised word after one that can hardly be anything but a name.
    has_support = any(look.shape is Shape.INITIAL for look in looks) or (
        last > first
        and looks[0].name_class is not NameClass.CAPITALISED
        and looks[-1].tier < Tier.CORE
    )
    is_listed = any(look.name_class for look in looks if look.points)
    if cue is NameCue.CERTAIN and _fits_certain_cue(evidence, first, last):
        kind, rule = "person", "cue"
    elif _fits_hint(evidence, first, last, cue, max(points)):
        kind, rule = "person", "hint"
    elif sum(points) + has_support < ENOUGH or max(points) < 2:
        return None
    elif is_listed:
        kind, rule = "person", "list"
    elif looks[0].shape is Shape.TITLE or (
        max(points) == ENOUGH and _is_set_apart(evidence, first, last)
    ):
        # Only a guess, so it is not remembered as a name.
        kind, rule = "person" if last > first and all(points) else "term", "spelling"
    else:
        return None
    start, end = _span(evidence, first_word_of_run(evidence, first, cue), last)
    suffix = _SUFFIX.match(evidence.text, end)
    return Finding(start, suffix.end() if suffix else end, kind, f"person.{rule}")


def _is_set_apart(evidence: WeighedWords, first: int, last: int) -> bool:
    """Any other strange word without a capital is left to the tagger: most are slang or typos."""
    return (
        last > first
        or evidence.gap_before(first).rstrip().endswith("@")
        or not evidence.looks[first].key.isascii()
    )


def _fits_certain_cue(evidence: WeighedWords, first: int, last: int) -> bool:
    """`Mr Green` and `my name is sunny`, but not `my name is misspelled` or `miss work`."""
    look, cue_word = evidence.looks[first], evidence.words[first - 1]
    if cue_word.key in _DOUBTFUL_TITLES and not cue_word.text.istitle():
        return look.points > 0 and look.name_class is not None
    if look.shape is Shape.LOWER:
        is_quoted = evidence.gap_before(first).endswith(('"', "'"))
        return is_quoted or look.name_class is not NameClass.WORD
    return look.length > 1 or last > first


def _fits_hint(evidence: WeighedWords, first: int, last: int, cue: NameCue, points: int) -> bool:
    look, end = evidence.looks[first], evidence.span(last)[1]
    if not points or is_software(look.key):
        return False
    if look.name_class is None and (points < 2 or look.shape is Shape.UPPER):
        return False
    if (
        look.shape is Shape.LOWER
        and look.name_class is not NameClass.NAME
        and evidence.is_technical(first)
    ):
        return False
    if cue is not NameCue.NONE or has_hint_after(evidence.text, end):
        return points > 1 or look.shape is not Shape.LOWER or cue is NameCue.HINT
    # `Mark is` and `Mark's`, but not `Mark the box`.
    is_subject = points > 1 and has_verb_after(evidence.text, end)
    if look.name_class is NameClass.CAPITALISED:
        return is_subject and look.shape is Shape.TITLE
    return is_subject and evidence.starts_sentence(first) and not evidence.is_technical(first)


def _span(evidence: WeighedWords, first: int, last: int) -> tuple[int, int]:
    return evidence.span(first)[0], evidence.span(last)[1]


_BY_CUE = regex.compile(
    r"""
      (?:我叫|他叫|她叫|名字[是叫]|(?:姓名|氏名|名前|联系人|收件人)[:は]\ ?)
      (?P<name>\p{Han}{2,4}(?:\ \p{Han}{1,3})?)
    | (?P<name>(?:\p{Han}{1,4}\ )?\p{Han}{1,5}|[\p{Katakana}ー・]{2,12})
      (?<![客皆奥同仕多模]) \ ?(?:さん|様|くん|ちゃん|と申します)
    # Surnames that begin few words, and after a word that points to a person, the commonest others.
    | (?P<name> (?: [李刘陈杨赵吴徐孙郭郑宋冯邓曹彭袁潘蔡蒋魏吕姚卢崔] (?<![行子]\p{Han})
                  | (?<=[给和跟与找由向请]|客户|员工|用户|同事|经理|联系|患者)
                    [王张黄周胡朱林罗梁谢唐韩沈] )
                (?:(?![的了是在和说要已于也都就把被给与跟从述列])\p{Han}){1,2} )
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
    return word[0] != word[1] and any(
        _is_listed(word[:cut]) and _is_listed(word[cut:]) for cut in (1, 2)
    )


def _is_listed(part: str) -> bool:
    return class_of(word_key(part)) is NameClass.RARE
