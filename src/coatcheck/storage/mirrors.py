"""What a process keeps in memory of each owner's rows."""

import threading
from typing import Any, TypeVar

from sqlalchemy import Connection, select

from coatcheck.storage.schema import owners

Mirror = TypeVar("Mirror")


class Mirrors:
    """A mirror starts empty, follows what is added, and lasts for one revision of its owner."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_owner: dict[int, tuple[int, dict[type, Any]]] = {}

    def of(self, kind: type[Mirror], owner_id: int, revision: int) -> Mirror:
        with self._lock:
            kept_revision, kept = self._by_owner.get(owner_id, (-1, {}))
            if revision != kept_revision:
                kept = {}  # A transaction from before the last change gets one of its own.
            if revision > kept_revision:
                self._by_owner[owner_id] = revision, kept
            if kind not in kept:
                kept[kind] = kind()
            mirror: Mirror = kept[kind]
            return mirror

    def drop_outdated(self, db: Connection) -> None:
        """They may hold what was erased."""
        revisions = db.execute(select(owners.c.id, owners.c.revision)).all()
        with self._lock:
            for owner_id, revision in revisions:
                if owner_id in self._by_owner and self._by_owner[owner_id][0] < revision:
                    self._by_owner[owner_id] = revision, {}
