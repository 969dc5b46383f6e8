"""Checking a run of records against each other, and against checkpoints."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit import chain
from coatcheck.gateway.audit.checkpoints import Checkpoint


@dataclass(frozen=True, slots=True)
class Verified:
    records: int
    first: int
    last: int
    head: str
    """The last record's digest."""
    checkpoints: int
    erased_segments: int
    public_key: str


class Verifier:
    """Raises `AuditBroken`, naming the first record that is not as it was written."""

    def __init__(
        self, checkpoints: Iterable[Checkpoint], first: int = 1, previous: str = chain.NOTHING
    ) -> None:
        self._checkpoints: dict[int, list[Checkpoint]] = defaultdict(list)
        for checkpoint in checkpoints:
            self._checkpoints[checkpoint.sequence].append(checkpoint)
        self._first, self._last, self._head = first, first - 1, previous
        self._unexplained: dict[str, int] = {}
        self._explained: set[str] = set()
        self._matched: list[Checkpoint] = []
        self._meet_checkpoints()

    def read(self, record: chain.Record) -> None:
        self._last += 1
        if fault := self._fault(record):
            raise AuditBroken(f"Record {self._last}: {fault}.")
        self._head = record.digest
        for digest in record.erased:
            self._unexplained.setdefault(digest, self._last)
        if record.header.get("type") == "erasure":
            self._explained.update(record.header.get("segments", ()))
        self._meet_checkpoints()

    @property
    def unexplained(self) -> list[str]:
        """Erased segments that no erasure record read so far names."""
        return [digest for digest in self._unexplained if digest not in self._explained]

    def finish(self, public_key: str, erased_later: Iterable[str] = ()) -> Verified:
        self._explained.update(erased_later)
        for digest in self.unexplained:
            raise AuditBroken(
                f"Record {self._unexplained[digest]}: part of its body is gone, and no erasure "
                "record accounts for that."
            )
        unmet = [c for checkpoints in self._checkpoints.values() for c in checkpoints]
        for checkpoint in (*self._matched, *unmet):
            checkpoint.check(public_key)
        if beyond := [
            checkpoint.sequence for checkpoint in unmet if checkpoint.sequence > self._last
        ]:
            raise AuditBroken(
                f"Record {self._last + 1} is missing: the log ends before the checkpoint of "
                f"record {max(beyond)}, so its tail was cut."
            )
        records, erased = self._last - self._first + 1, len(self._unexplained)
        return Verified(
            records, self._first, self._last, self._head, len(self._matched), erased, public_key
        )

    def _fault(self, record: chain.Record) -> str | None:
        header = record.header
        if chain.header_digest(header) != record.digest:
            return "its header was changed"
        if header.get("version") != chain.VERSION:
            return "it was written by a newer Coatcheck"
        if header.get("sequence") != self._last:
            return "another stands in its place, so records were removed, inserted or reordered"
        if header.get("previous") != self._head:
            return "it does not follow the record before, so one of the two was rewritten"
        if chain.body_digest(segment.digest for segment in record.segments) != header.get("body"):
            return "its body was changed"
        return None

    def _meet_checkpoints(self) -> None:
        for checkpoint in self._checkpoints.pop(self._last, ()):
            if checkpoint.statement.get("digest") != self._head:
                raise AuditBroken(
                    f"Record {self._last} is not the one that its checkpoint signed, so the chain "
                    "was rewritten at or before it."
                )
            self._matched.append(checkpoint)
