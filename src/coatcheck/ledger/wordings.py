"""A sender's wordings: its messages with the numbers, dates and names blanked.

Nothing here knows a language. What varies from one message to the next is a name, and what does
not is the wording.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Final, NamedTuple

import regex

from coatcheck.ledger.reading.facts import fits
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.tokens import ASCII_WORD, WORD, WORDY_KINDS
from coatcheck.masking.money.numbers import NUMBER, read_number
from coatcheck.masking.values import Finding

_FIGURE: Final = "#"
_STAMP: Final = "@"
_BLANK: Final = "*"
# These begin a name that one message alone gives away: by a word such as "to", or by capitals.
_CUED: Final = "<"
_LOUD: Final = "?"

_PIECES = r"""
      (?P<stamp> \d{{1,4}} (?P<mark>[-/.]) \d\d? (?P=mark) \d{{2,4}}
               | \d\d? (?P<joint>[-/]?) [^\W\d_]{{3,9}} (?P=joint) \d\d (?:\d\d)? (?![.,]?\d)
               | \d\d? [ ] [^\W\d_]{{3,9}} ,? [ ] 20\d\d (?![.,]?\d) | \d\d / \d\d (?!\d)
               | \d\d? : \d\d (?: :\d\d )? | \d{{10,}} | \*[\d*]+\# )
    | (?P<figure> {number} )
    | (?P<word> {word} )
    | (?P<stop> [.,;:()\n] )
"""
_PIECE = regex.compile(_PIECES.format(number=NUMBER, word=WORD), regex.VERBOSE)
_ASCII_PIECE = re.compile(_PIECES.format(number=NUMBER, word=ASCII_WORD), re.VERBOSE)
_BARE_NUMBER = re.compile(r"[\d .,']+")
_SECONDS = re.compile(r"\d:\d\d:(?!00)\d\d(?![\d:])")
_SIGN = re.compile(r"(?<![\w)*-])[-+−]$")

_Piece = tuple[str, Decimal | None]
"""A word or a mark, and for a figure its value."""

# A word that so many different messages have is no name.
_FRAME_FREQUENCY: Final = 3
_LEAST_VARIANTS: Final = 3
# A verb often opens a message or stands before its amount, so it takes more to blank those.
_LEAST_VARIANTS_OF_A_VERB: Final = 5


@dataclass(frozen=True, slots=True)
class Skeleton:
    """One message, ready to be compared with its sender's others."""

    words: tuple[str, ...]
    figures: tuple[Decimal, ...]
    """Each number that could be money, with its minus."""
    checksum: int
    is_timed: bool = False
    """It gives its time to the second, which two payments do not share."""

    @property
    def is_foreign(self) -> bool:
        words = [word for word in self.words if word[0].isalpha()]
        return 2 * sum(map(is_ordinary, words)) < len(words)

    @property
    def text(self) -> str:
        return " ".join(word.lstrip(_CUED + _LOUD) for word in self.words)

    def is_cued(self, name: str) -> bool:
        return any(word[0] == _CUED and name.startswith(word[1:]) for word in self.words)


class Wording(NamedTuple):
    exact: str
    """With only those names blanked that the message alone gives away."""
    shared: str
    """With the words blanked, too, that vary among the sender's messages."""
    names: tuple[str, ...]
    """What stands in the blanks of `shared`."""


def skeleton_of(text: str, findings: Sequence[Finding]) -> Skeleton:
    words: list[str] = []
    figures: list[Decimal] = []
    for word, figure in _pieces(text, findings):
        previous = words[-1] if words else " "
        if figure is not None:
            figures.append(figure)
        if word[0] == previous[0] == _LOUD:
            words[-1] += f" {word[1:]}"
        elif not word == previous == _STAMP:
            words.append(word)
    # One word in capitals may as well be a verb.
    for place in _places_of_verbs(words):
        if " " not in words[place]:
            words[place] = words[place].removeprefix(_LOUD)
    checksum = zlib.crc32(text.encode(errors="replace"))
    return Skeleton(tuple(words), tuple(figures), checksum, _SECONDS.search(text) is not None)


def wordings_of(outlines: Sequence[Skeleton]) -> list[Wording]:
    """For all the messages of one sender. Their order makes no difference."""
    variants = {outline.words for outline in outlines}
    # One party is met in several wordings, so each shape of message is counted apart.
    shapes = {words: tuple(word for word in words if word.endswith(_FIGURE)) for words in variants}
    frequencies: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for words, shape in shapes.items():
        frequencies[shape].update(set(words))
    exact = {words: _blanked(words, set()) for words in variants}
    varying = {words: _varying_places(words, frequencies[shapes[words]]) for words in variants}
    shared = {words: _blanked(words, varying[words]) for words in variants}
    variants_of = Counter(text for text, _ in shared.values())
    wordings = {}
    for words in variants:
        may_hide_a_verb = not varying[words].isdisjoint(_places_of_verbs(words))
        needed = _LEAST_VARIANTS_OF_A_VERB if may_hide_a_verb else _LEAST_VARIANTS
        text, names = shared[words] if variants_of[shared[words][0]] >= needed else exact[words]
        wordings[words] = Wording(exact[words][0], text, names)
    return [wordings[outline.words] for outline in outlines]


def varying_names(wordings: Sequence[Wording]) -> dict[str, int]:
    """For each shared wording, the first blank that does not always hold the same."""
    seen: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for wording in wordings:
        seen[wording.shared].add(wording.names)
    blanks = {
        shared: [at for at, names in enumerate(zip(*rows, strict=True)) if len(set(names)) > 1]
        for shared, rows in seen.items()
    }
    return {shared: varying[0] for shared, varying in blanks.items() if varying}


def _pieces(text: str, findings: Sequence[Finding]) -> list[_Piece]:
    """The masker may take a bare amount, or a part of one, for a code: that counts for nothing."""
    pieces: list[_Piece] = []
    position, is_shouted = 0, text.isupper()
    names = [] if is_shouted else [range(f.start, f.end) for f in findings if f.kind in WORDY_KINDS]
    for finding in findings:
        if finding.money:
            piece = _figure(text, finding.start, finding.money.value)
        elif finding.rule == "party.cue":
            piece = _CUED + text[finding.start : finding.end], None
        elif finding.kind in WORDY_KINDS or _BARE_NUMBER.fullmatch(
            text, finding.start, finding.end
        ):
            continue
        else:
            piece = _STAMP, None
        pieces += _plain_pieces(text, position, finding.start, names)
        pieces.append(piece)
        position = finding.end
    return pieces + _plain_pieces(text, position, len(text), names)


def _plain_pieces(text: str, start: int, end: int, names: Sequence[range]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for match in (_ASCII_PIECE if text.isascii() else _PIECE).finditer(text, start, end):
        kind, written = match.lastgroup, match[0]
        if kind == "figure":
            pieces.append(_figure(text, match.start(), read_number(normalise(written).text, None)))
        elif kind == "stamp":
            pieces.append((_STAMP, None))
        else:
            is_loud = written.isupper() and any(match.start() in name for name in names)
            pieces.append((_LOUD + written if is_loud else written, None))
    return pieces


def _figure(text: str, start: int, value: Decimal) -> _Piece:
    if not fits(value):
        return _STAMP, None
    sign = _SIGN.search(text, max(start - 1, 0), start)
    return (sign[0] if sign else "") + _FIGURE, -value if sign and sign[0] != "+" else value


def _places_of_verbs(words: Sequence[str]) -> list[int]:
    """The first word, and the last before the first figure."""
    end = next((at for at, word in enumerate(words) if word.endswith(_FIGURE)), 0)
    before = [at for at in range(end) if words[at][-1].isalpha()]
    return before[:1] + before[-1:]


def _varying_places(words: Sequence[str], frequency: Counter[str]) -> set[int]:
    if any(word[0] in (_CUED, _LOUD) for word in words):
        return set()
    may_be_names = {
        at for at, word in enumerate(words) if word[0].isalpha() and word[0] == word[0].title()
    }
    places = {at for at in may_be_names if frequency[words[at]] < _FRAME_FREQUENCY}
    # "Store" is in several names, though in far fewer messages than the wording's own words.
    usual = max(frequency[word] for word in words) if words else 0
    uncommon = {at for at in may_be_names if 3 * frequency[words[at]] <= 2 * usual}
    uncommon -= set(_places_of_verbs(words))
    return places | {at for at in uncommon if at - 1 in places or at + 1 in places}


def _blanked(words: Sequence[str], places: set[int]) -> tuple[str, tuple[str, ...]]:
    kept: list[str] = []
    names = []
    marked = ((at in places or word[0] in _CUED + _LOUD, word) for at, word in enumerate(words))
    for is_name, pairs in groupby(marked, key=lambda pair: pair[0]):
        run = [word.lstrip(_CUED + _LOUD) for _, word in pairs]
        names += [" ".join(run)] if is_name else []
        kept += [_BLANK] if is_name else map(str.casefold, run)
    return " ".join(kept), tuple(names)
