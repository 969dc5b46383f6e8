"""What a heading or a key says of its value. One table serves every syntax and language."""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Final, NamedTuple

import regex
import yaml

from coatcheck.masking.lexicon.tokens import word_key
from coatcheck.masking.lexicon.vocabulary import Memo, Tier, look_up

PASSWORD: Final = "password"  # noqa: S105 - the name of a list
SETTING: Final = "setting"
PLAIN: Final = "plain"
PLACE: Final = "place"
FILE: Final = "file"
NOT_KINDS: Final = (SETTING, PLAIN, PLACE, FILE)
SECRETS: Final = (PASSWORD, "secret")

# `netPay`, `net_pay` and `NET PAY` have the same words.
_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|[\p{L}\p{M}]+")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hangul}\p{Katakana}\p{Thai}]")
_ONLY_WORDS = re.compile("[A-Za-z _-]+")
_MOST_WORDS = 8
# A word this long also ends compounds, such as PGPASSWORD and Bruttogehalt.
_SHORTEST_ENDING = 6
NUMBER_WORDS = frozenset("id no nr num number".split())
# Alone or last, these are secrets. Elsewhere they are "pass rate" and "auth service".
_LAST_WORDS = {"pass": PASSWORD, "auth": "secret"}


class Label(NamedTuple):
    kind: str
    is_sure: bool = True


UNKNOWN: Final = Label("", is_sure=False)


def words_of(name: str) -> list[str]:
    return [word_key(word) for word in _WORD.findall(name[:200], concurrent=False)]


_LABELS: Final = Memo[Label]()


def label_of(name: str) -> Label:
    if (label := _LABELS.get(name)) is None:
        label = _label_of(words := words_of(name))
        if _ONLY_WORDS.fullmatch(name) and len(words) <= 2 and all(map(_is_public, words)):
            _LABELS.remember(name, label)
    return label


def _is_public(word: str) -> bool:
    return is_label(word) or look_up(word).tier >= Tier.CORE


def _label_of(words: list[str]) -> Label:
    if not 0 < len(words) <= _MOST_WORDS:
        return UNKNOWN
    if words[-1] in _LAST_WORDS:
        return Label(_LAST_WORDS[words[-1]], is_sure=False)
    if (last := _first_among({words[-1]})).kind in SECRETS:
        return last
    label = _first_among({*words, *map("".join, pairwise(words)), "".join(words)})
    if words[-1] not in NUMBER_WORDS or (label.is_sure and label.kind in ("id", "phone", "card")):
        return label
    whose = _first_among(set(words[:-1]))
    if whose.kind in ("person", "account"):
        return Label("id" if whose.kind == "person" else "account")
    return Label("id", is_sure=False) if label.kind in ("amount", "balance", *SECRETS) else label


def is_label(key: str) -> bool:
    return key in _known()


def listed_words(kind: str) -> list[str]:
    """As they are spelt."""
    return [word for label, words in _lists() if label == Label(kind) for word in words]


def _first_among(words: set[str]) -> Label:
    known = _known()
    spellings = words | {word[:-1] for word in words if word[-1] == "s" and word != "tokens"}
    for word in words:
        if not word.isascii() and _UNSPACED.match(word):
            spellings.update(
                word[start:end]
                for end in range(len(word) + 1)
                for start in range(max(end - 12, 0), end)
            )
        elif word not in known:
            spellings.update(word[start:] for start in range(2, len(word) - _SHORTEST_ENDING + 1))
    return min((known[word] for word in spellings if word in known), default=(0, UNKNOWN))[1]


@cache
def _lists() -> list[tuple[Label, list[str]]]:
    entries = yaml.safe_load(files(__package__).joinpath("labels.yaml").read_bytes())
    return [
        (Label(kind.rstrip("?"), not kind.endswith("?")), words.split())
        for entry in entries
        for kind, words in entry.items()
    ]


@cache
def _known() -> dict[str, tuple[int, Label]]:
    ranked = reversed(list(enumerate(_lists())))
    return {word_key(word): (rank, label) for rank, (label, words) in ranked for word in words}
