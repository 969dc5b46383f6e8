"""The `#kind_N` form, and the type of text that is safe to send."""

import re
from functools import cache
from typing import Final

from coatcheck.masking.kinds import KIND_PATTERN

# Greedy, so `#amount_12` is never read as `#amount_1`.
PLACEHOLDER: Final = re.compile(rf"#(?P<kind>{KIND_PATTERN})_(?P<number>[0-9]+)")


class Masked(str):
    """Text that holds no private value. Egress refuses a plain `str`.

    Any operation on it gives a plain `str` again, so each place that vouches for text must say so.
    """

    __slots__ = ()


@cache
def exact_pattern(kinds: frozenset[str]) -> re.Pattern[str]:
    """The placeholders of these kinds alone."""
    return re.compile(f"#(?:{'|'.join(sorted(kinds))})_[0-9]+")


def placeholder_for(kind: str, number: int) -> str:
    return f"#{kind}_{number}"


def kind_of(placeholder: str) -> str:
    return placeholder[1:].rpartition("_")[0]
