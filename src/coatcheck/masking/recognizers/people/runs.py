"""How far a name reaches: over initials, particles, hyphens and ordinary words."""

from coatcheck.masking.lexicon.entries import Tier
from coatcheck.masking.lexicon.names import NameClass, is_grammar, is_software
from coatcheck.masking.lexicon.spelling import word_set
from coatcheck.masking.recognizers.people.cues import TITLES, Cue
from coatcheck.masking.recognizers.people.evidence import Evidence
from coatcheck.masking.recognizers.people.spelling import Shape

_PARTICLES = word_set(
    "van von der den de del della di da dos das du la le bin bint ibn al el ter ten بن عبد ابو"
)
_LETTERS_THAT_ARE_WORDS = ("a", "i", "u")
_AROUND_NAMES = TITLES | {"jr", "sr"}
_MOST_WORDS = 7
_MOST_SKIPPED = 3


def is_leading_initial(evidence: Evidence, index: int) -> bool:
    look = evidence.looks[index]
    if look.shape is not Shape.INITIAL or evidence.gap_before(index).endswith(("/", "-", "'")):
        return False
    has_dot = evidence.text.startswith(".", evidence.words[index].end)
    return has_dot or look.key not in _LETTERS_THAT_ARE_WORDS


def first_word_of_run(evidence: Evidence, first: int, cue: Cue) -> int:
    """Initials without dots, or a given name that is an ordinary word: `MK Rao`, `Sunny Rao`."""
    if not first or cue is not Cue.NONE or evidence.gap_before(first) != " ":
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


def last_word_of_run(evidence: Evidence, first: int, cue: Cue) -> int:
    last = first
    # An ordinary word is a surname only right after a given name: `Amos Quill`.
    takes_any_word = cue is Cue.CERTAIN or evidence.looks[first].points > 1
    while last - first < _MOST_WORDS and (following := _next_part(evidence, last, takes_any_word)):
        last, takes_any_word = following, False
    return last + 1 if _is_trailing_initial(evidence, last + 1) else last


def _next_part(evidence: Evidence, last: int, takes_any_word: bool) -> int | None:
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


def _adjoins(evidence: Evidence, index: int) -> bool:
    gaps = (" ", ".", ". ") if evidence.looks[index - 1].length == 1 else (" ", "-", "  ")
    return evidence.gap_before(index) in gaps


def _is_last_word(evidence: Evidence, index: int) -> bool:
    """`Das` and `Le` are surnames too."""
    following = evidence.look_after(index)
    is_followed = following and following.shape is Shape.TITLE and _adjoins(evidence, index + 1)
    return evidence.looks[index].shape is not Shape.LOWER and not is_followed


def _continues(evidence: Evidence, last: int, index: int, takes_any_word: bool) -> bool:
    look, previous = evidence.looks[index], evidence.looks[last]
    if look.key in _AROUND_NAMES or (is_grammar(look.key) and look.shape is not Shape.TITLE):
        return False
    if look.shape is Shape.LOWER:
        skipped = (evidence.looks[between].key for between in range(last + 1, index))
        if any(key in _LETTERS_THAT_ARE_WORDS for key in skipped):
            return look.name_class is NameClass.NAME and previous.shape is Shape.LOWER
        return evidence.points(index) > 0 and evidence.words[index].tier < Tier.CORE
    if look.points:
        return True
    if is_grammar(look.key) or is_software(look.key) or look.shape is not previous.shape:
        return False
    is_unlisted_script = look.shape is Shape.CASELESS and evidence.words[index].tier is Tier.UNKNOWN
    if is_unlisted_script:
        return takes_any_word and look.name_class is None and not previous.points
    return takes_any_word and look.shape is Shape.TITLE and evidence.words[index].tier < Tier.FRAME


def _is_trailing_initial(evidence: Evidence, index: int) -> bool:
    """`Priya K`, but not `Priya I think` or `Priya A/c`."""
    return (
        index < len(evidence.words)
        and evidence.gap_before(index) == " "
        and evidence.looks[index].shape is Shape.INITIAL
        and evidence.looks[index].key not in _LETTERS_THAT_ARE_WORDS
        and not evidence.text.startswith(("/", "-", "*"), evidence.span(index)[1])
        and evidence.stands_alone(index)
    )
