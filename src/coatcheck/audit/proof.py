"""Proving the log: checkpoints, exports, and verifying each."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from coatcheck.audit import chain, log
from coatcheck.audit.chain import (
    SALT_BYTES,
    Checkpoint,
    Erased,
    Record,
    Segment,
    public_key_of,
    read_checkpoints,
)
from coatcheck.audit.log import header_of, record_event, record_of
from coatcheck.audit.queries import audit
from coatcheck.audit.review import LogPeriod, RecordFilter
from coatcheck.audit.wording import in_words
from coatcheck.errors import AuditBroken, InvalidInput, NotFound
from coatcheck.plurals import counted
from coatcheck.storage.store import Store, Transaction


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
    since: date | None = None
    until: date | None = None
    """The dates that an export was asked for. It follows no other filter."""
    later_checkpoints: int = 0
    """Those that an export predates. They say nothing for it or against it."""
    losses: tuple[str, ...] = ()
    """What the log itself says that it has lost."""

    def in_words(self) -> list[str]:
        checkpoints = counted(self.checkpoints, "checkpoint")
        said = [
            f"Verified: {counted(self.records, 'record')}, against {checkpoints}.",
            f"The last is record {self.last}, with the digest {self.head}.",
        ]
        if self.since or self.until:
            dates = f"from {self.since or 'the start'} to {self.until or 'the end'}"
            said.append(f"It is an export of all records {dates}.")
        if self.later_checkpoints:
            later = counted(self.later_checkpoints, "checkpoint")
            said.append(
                f"The export is whole up to its own end, and predates {later}"
                " that you gave. Export again to check the log against a later one."
            )
        if erased := self.erased_segments:
            said.append(
                f"Erased, each by a record of the log: {counted(erased, 'part')} of bodies."
            )
        return [*said, *self.losses]


class Extent(NamedTuple):
    """What an export holds."""

    period: LogPeriod
    first: int
    last: int
    began: str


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
        self._losses: list[str] = []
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
        if record.header.get("type") == "loss":
            self._losses.append(str(in_words(record.header)))
        self._meet_checkpoints()

    @property
    def unexplained(self) -> list[str]:
        """Erased segments that no erasure record read so far names."""
        return [digest for digest in self._unexplained if digest not in self._explained]

    def finish(
        self, public_key: str, erased_later: Iterable[str] = (), end: str | None = None
    ) -> Verified:
        """An export must reach every checkpoint that was signed before its `end`."""
        self._explained.update(erased_later)
        for digest in self.unexplained:
            raise AuditBroken(
                f"Record {self._unexplained[digest]}: part of its body is gone, and no erasure "
                "record accounts for that."
            )
        unmet = [c for checkpoints in self._checkpoints.values() for c in checkpoints]
        for checkpoint in (*self._matched, *unmet):
            checkpoint.check(public_key)
        beyond = [checkpoint for checkpoint in unmet if checkpoint.sequence > self._last]
        if missed := [c.sequence for c in beyond if end is None or c.statement["time"] < end]:
            raise AuditBroken(
                f"Record {self._last + 1} is missing: the log ends before the checkpoint of "
                f"record {max(missed)}, so its tail was cut."
            )
        records, erased = self._last - self._first + 1, len(self._unexplained)
        return Verified(
            *(records, self._first, self._last, self._head, len(self._matched), erased, public_key),
            later_checkpoints=len(beyond),
            losses=tuple(self._losses),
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


def export_lines(tx: Transaction, extent: Extent) -> Iterator[str]:
    """Each record is checked on the way out: a signature must not vouch for a broken log."""
    period, first, last, began = extent
    before = next(audit.records(tx, first=first - 1, last=first - 1), None)
    verifier = Verifier([], first, before.digest if before else chain.NOTHING)
    for row in audit.records(tx, first=first, last=last):
        record = record_of(tx, row)
        verifier.read(record)
        yield json.dumps(_fields(record))
    later = audit.records(tx, types=["erasure"], first=last + 1)
    erased_later = set(verifier.unexplained) & {
        d for row in later for d in header_of(row)["segments"]
    }
    head = verifier.finish("", erased_later).head
    dates = {name: str(day) for name, day in asdict(period).items() if day}
    said = {"first": first, "erased_later": sorted(erased_later), "began": began, "filters": dates}
    yield Checkpoint.sign(tx.cipher, last, head, export=said).line


def verify_export(
    lines: Iterable[bytes], public_key: str | None, checkpoints: list[Checkpoint]
) -> Verified:
    """Without `public_key`, the file's own is used, which shows only that it is consistent."""
    verifier, seal = None, None
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        with _well_formed(number):
            fields = json.loads(line, object_pairs_hook=_without_repeats)
            if seal:
                raise AuditBroken(f"Line {number} was added after the export's signature.")
            if "checkpoint" in fields:
                seal = Checkpoint.of(fields)
                continue
            record = _record(fields)
            verifier = verifier or _starting_at(record, checkpoints)
            verifier.read(record)
    if verifier is None:
        raise AuditBroken("The file holds no records.")
    if seal is None:
        raise AuditBroken("The export's signed last line is missing, so its tail was cut.")
    return _sealed(verifier, seal, public_key or seal.public_key)


def _starting_at(record: Record, checkpoints: list[Checkpoint]) -> Verifier:
    first = int(record.header["sequence"])
    return Verifier(checkpoints, first, record.header["previous"] if first > 1 else chain.NOTHING)


def _sealed(verifier: Verifier, seal: Checkpoint, public_key: str) -> Verified:
    seal.check(public_key)
    extent = seal.statement.get("export")
    if not isinstance(extent, dict):
        raise AuditBroken("The last line is not this export's signature, so its tail was cut.")
    dates = {name: date.fromisoformat(day) for name, day in extent.get("filters", {}).items()}
    # An export of the first release does not say when it began, or what period it was asked for.
    end = min(filter(None, (extent.get("began"), LogPeriod(**dates).end)), default="")
    verified = verifier.finish(public_key, extent.get("erased_later", ()), end)
    if verified.first != extent.get("first"):
        raise AuditBroken(f"Record {extent.get('first')} is missing from the start of the export.")
    if verified.last < seal.sequence:
        raise AuditBroken(f"Record {verified.last + 1} is missing from the end of the export.")
    if (verified.last, verified.head) != (seal.sequence, seal.statement.get("digest")):
        raise AuditBroken(f"Record {verified.last} is not the one signed: the chain was rewritten.")
    return replace(verified, since=dates.get("since"), until=dates.get("until"))


@contextmanager
def _well_formed(number: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
        raise AuditBroken(f"Line {number} is not a record as `audit export` writes it.") from None


def _fields(record: Record) -> dict[str, object]:
    segments = [
        {"erased": s.digest}
        if isinstance(s, Erased)
        else {"salt": s.salt.hex(), "bytes": len(s.data)}
        for s in record.segments
    ]
    return {
        "header": record.header,
        "digest": record.digest,
        "body": record.body,
        "segments": segments,
    }


def _record(fields: dict[str, Any]) -> Record:
    body, cursor = fields["body"].encode(), 0
    segments: list[Segment | Erased] = []
    for part in fields["segments"]:
        if "erased" in part:
            segments.append(Erased(str(part["erased"])))
        else:
            # The salt's length is fixed, or bytes could be moved out of the body and into it.
            salt = bytes.fromhex(part["salt"]).ljust(SALT_BYTES)[:SALT_BYTES]
            segments.append(Segment(salt, body[cursor : cursor + part["bytes"]]))
        cursor += len(segments[-1].data)
    record = Record(dict(fields["header"].items()), fields["digest"], segments)
    if _fields(record) != fields:
        raise AuditBroken(f"Record {int(record.header['sequence'])}: its body was changed.")
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key given twice, a person could read one value while the other is verified."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError
    return fields


def public_key(store: Store) -> str:
    with store.reading() as tx:
        return public_key_of(tx.cipher)


def make_checkpoint(store: Store) -> Checkpoint:
    with store.writing() as tx:
        return log.make_checkpoint(tx)


def verify_log(
    store: Store, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    with store.reading() as tx:
        verified = verify_in(tx, kept_elsewhere, key)
        if loss := log.unaccepted_loss(tx):
            raise AuditBroken(
                f"{in_words(loss)} The rest verifies. Once you know why, run "
                "`coatcheck audit accept-loss`."
            )
        return verified


def verify_in(
    tx: Transaction, kept_elsewhere: Sequence[Checkpoint] = (), key: str | None = None
) -> Verified:
    try:
        stored = read_checkpoints(audit.checkpoints(tx))
    except InvalidInput:
        raise AuditBroken("A checkpoint in the store was changed.") from None
    verifier = Verifier([*stored, *kept_elsewhere])
    for row in audit.records(tx):
        verifier.read(record_of(tx, row))
    return verifier.finish(key or public_key_of(tx.cipher))


def begin_export(store: Store, actor: str, period: LogPeriod, form: str) -> Extent:
    """Chains the export, and gives the period's records as they were before."""
    with store.writing() as tx:
        began, (first, last) = chain.now(), period.sequences(tx)
        if last < first:
            raise NotFound("The audit log has no record in that period.")
        who = log.Attribution.of_operator(actor, "audit export")
        record_event(tx, "export", who, what=f"audit {form}", first=first, last=last)
        return Extent(period, first, last, began)


def export_log(store: Store, actor: str, wanted: RecordFilter) -> Iterator[str]:
    if wanted.in_words():
        raise InvalidInput(
            "A signed export is an unbroken stretch of the chain, so it follows only the dates. "
            "The report follows the other filters."
        )
    extent = begin_export(store, actor, wanted.period, "jsonl")

    def lines() -> Iterator[str]:
        with store.reading() as tx:
            yield from (line + "\n" for line in export_lines(tx, extent))

    return lines()
