"""What a process remembers from one request to the next, within one bound for all owners."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

Kept = TypeVar("Kept")


class Revision(NamedTuple):
    """An owner's data, until any of it is changed or removed."""

    owner_id: int
    number: int


class Recent(Generic[Kept]):
    """As `lru_cache`, but for private text: `ErasureWatch` drops what is of a past revision."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._used = 0
        self._kept: OrderedDict[tuple[Revision, Hashable], tuple[Kept, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, revision: Revision, key: Hashable) -> Kept | None:
        with self._lock:
            if (found := self._kept.get((revision, key))) is None:
                return None
            self._kept.move_to_end((revision, key))
            return found[0]

    def keep(self, revision: Revision, key: Hashable, kept: Kept, size: int) -> None:
        with self._lock:
            self._used -= self._kept.pop((revision, key), (None, 0))[1]
            if size <= self._room:
                self._kept[revision, key] = kept, size
                self._used += size
            while self._used > self._room:
                self._used -= self._kept.popitem(last=False)[1][1]

    def drop(self, is_past: Callable[[Revision], bool] = lambda revision: True) -> None:
        with self._lock:
            keys = list(self._kept)
        past = set(filter(is_past, {revision for revision, _ in keys}))
        with self._lock:
            for key in keys:
                if key[0] in past:
                    self._used -= self._kept.pop(key, (None, 0))[1]
