"""What a process remembers from one request to the next, within one bound for all owners."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Kept = TypeVar("Kept")


class Recent(Generic[Kept]):
    """As `lru_cache`, but the caller says what is worth keeping, and how large it is.

    It holds private text, so each key names an owner, and `ErasureWatch` must empty it.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self._used = 0
        self._kept: OrderedDict[Hashable, tuple[Kept, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Kept | None:
        with self._lock:
            if (found := self._kept.get(key)) is None:
                return None
            self._kept.move_to_end(key)
            return found[0]

    def keep(self, key: Hashable, kept: Kept, size: int) -> None:
        with self._lock:
            self._used -= self._kept.pop(key, (None, 0))[1]
            if size <= self._room:
                self._kept[key] = kept, size
                self._used += size
            while self._used > self._room:
                self._used -= self._kept.popitem(last=False)[1][1]

    def cache_clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self._used = 0
