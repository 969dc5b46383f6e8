"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Generic, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class OnFirstUse(Generic[Owner, Value]):
    """Python 3.11's `cached_property` has one lock for all scans: a long text would stall them."""

    def __init__(self, compute: Callable[[Owner], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: Owner, _: type) -> Value:
        value = self._compute(owner)
        setattr(owner, self._compute.__name__, value)
        return value
