"""ORDER BY with a LIMIT, for columns in memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

NULL = -(2**62)
"""Stands for a missing number. It is below any real one, and can be negated."""


def first_in_order(keys: Sequence[NDArray[Any]], limit: int | None) -> Positions:
    """The positions with the least keys. Only those that are returned are sorted."""
    chosen = np.arange(len(keys[0])) if limit is None else _least(keys, limit)
    return chosen[np.lexsort([key[chosen] for key in reversed(keys)])]


def _least(keys: Sequence[NDArray[Any]], count: int) -> Positions:
    if not keys or len(keys[0]) <= count:
        return np.arange(len(keys[0]) if keys else count)
    leading, *others = keys
    bound = np.partition(leading, count)[count]
    before, tied = np.flatnonzero(leading < bound), np.flatnonzero(leading == bound)
    best_tied = _least([key[tied] for key in others], count - len(before))
    return np.concatenate([before, tied[best_tied]])
