"""The names of banks, wallets and card schemes, which stay readable unless they are the party."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from coatcheck.masking.lexicon.spelling import word_key


def banks_beginning_with(key: str) -> Sequence[list[str]]:
    """Each name as the keys of its words, the longest last."""
    return _names_by_first_word().get(key, ())


@cache
def _names_by_first_word() -> dict[str, list[list[str]]]:
    source = files("coatcheck.masking.lexicon") / "words" / "banks.txt"
    lines = source.read_text(encoding="utf-8").splitlines()
    listed = ",".join(line for line in lines if not line.startswith("#")).split(",")
    names = defaultdict(list)
    for name in sorted(filter(None, (word_key(name).split() for name in listed)), key=len):
        names[name[0]].append(name)
    return dict(names)
