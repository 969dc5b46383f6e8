"""The names of banks, wallets and card schemes, which stay readable unless they are the party."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import compress, count

from coatcheck.masking.lexicon.spelling import word_key


def bank_name_positions(keys: list[str]) -> Iterator[int]:
    """The index of each word that is part of a bank's name."""
    names = _names_by_first_word()
    for start in compress(count(), map(names.__contains__, keys)):
        for name in names[keys[start]]:
            if keys[start : start + len(name)] == name:
                yield from range(start, start + len(name))


@cache
def _names_by_first_word() -> dict[str, list[list[str]]]:
    source = files("coatcheck.masking.lexicon") / "words" / "banks.txt"
    lines = source.read_text(encoding="utf-8").splitlines()
    listed = ",".join(line for line in lines if not line.startswith("#")).split(",")
    names = defaultdict(list)
    for name in filter(None, (word_key(name).split() for name in listed)):
        names[name[0]].append(name)
    return dict(names)
