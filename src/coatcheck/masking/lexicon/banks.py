"""The names of banks, wallets and card schemes, which stay readable unless they are the party."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from coatcheck.masking.lexicon.spelling import word_key


def bank_name_positions(keys: Sequence[str]) -> Iterator[int]:
    """The index of each word that is part of a bank's name."""
    names = _names_by_first_word()
    for start, key in enumerate(keys):
        for name in names.get(key, ()):
            if tuple(keys[start : start + len(name)]) == name:
                yield from range(start, start + len(name))


@cache
def _names_by_first_word() -> dict[str, list[tuple[str, ...]]]:
    source = files("coatcheck.masking.lexicon") / "words" / "banks.txt"
    lines = source.read_text(encoding="utf-8").splitlines()
    listed = ",".join(line for line in lines if not line.startswith("#")).split(",")
    names = defaultdict(list)
    for name in filter(None, (tuple(word_key(name).split()) for name in listed)):
        names[name[0]].append(name)
    return dict(names)
