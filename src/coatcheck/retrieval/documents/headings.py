"""What a column's heading says of its cells."""

from functools import cache
from importlib.resources import files

import regex
import yaml

from coatcheck.masking.lexicon.spelling import word_key

PLAIN = "plain"
PLACE = "place"
FILE = "file"
NOT_KINDS = (PLAIN, PLACE, FILE)

# `netPay`, `net_pay` and `NET PAY` have the same words.
_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|[\p{L}\p{M}]+")
_MOST_WORDS = 8


def kind_under(heading: str) -> str | None:
    """A kind of placeholder, one of `NOT_KINDS`, or None if no word of the heading is known."""
    words = [word_key(word) for word in _WORD.findall(heading[:200])]
    if len(words) > _MOST_WORDS:
        return None
    spellings = {*words, *(word.removesuffix("s") for word in words), "".join(words)}
    return next((kind for kind, known in _lists() if spellings & known), None)


def is_known_heading(text: str) -> bool:
    return "@" not in text and kind_under(text) is not None


@cache
def _lists() -> list[tuple[str, frozenset[str]]]:
    entries = yaml.safe_load(files(__package__).joinpath("headings.yaml").read_bytes())
    return [
        (kind, frozenset(map(word_key, words.split())))
        for entry in entries
        for kind, words in entry.items()
    ]
