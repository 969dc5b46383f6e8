"""The stages that all messages pass through: reading, settling the ledger, and embedding."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from coatcheck.formats.rows import Row
from coatcheck.ingest.inbox import (
    Hold,
    Inbox,
    Intake,
    Verdict,
)
from coatcheck.ingest.reports import Progress
from coatcheck.ingest.snapshots import refresh_snapshots
from coatcheck.ingest.workers import Workers, useful_workers
from coatcheck.ledger.analysis import Analysis, Job
from coatcheck.ledger.settling import settle
from coatcheck.owners.owner import Owner
from coatcheck.retrieval.embedding import MessageEmbedding


class Indexing:
    """One import. `finish` also completes what an interrupted one left after `after_row`."""

    def __init__(
        self,
        intake: Intake,
        owner: Owner,
        progress: Progress = lambda stage, done, total: None,
        after_row: int = 0,
        *,
        restores_deleted: bool = False,
    ) -> None:
        self._restores_deleted = restores_deleted
        self._intake = intake
        self._owner = owner
        self._progress = progress
        self._read = 0
        self._workers = Workers(0, self._analyse)
        embedder = intake.finder.embedder
        self._embedding = embedder and MessageEmbedding(intake.store, owner.id, embedder, after_row)

    def use_every_core(self) -> None:
        if not self._workers.count:
            self._workers = Workers(useful_workers(), self._analyse)

    def add(
        self, rows: Iterable[Row], source: str, hold: Hold
    ) -> Iterator[tuple[Sequence[Row], list[Verdict]]]:
        inbox = Inbox(
            self._intake.store,
            self._owner,
            self._workers,
            self._intake.ledgers.analyser,
            restores_deleted=self._restores_deleted,
        )
        for batch, verdicts in inbox.add(rows, source, hold):
            self._keep_up()
            self._count(len(verdicts))
            yield batch, verdicts

    def reread(self) -> int:
        return self._intake.ledgers.analyser.reread(self._intake.store, self._owner, self._count)

    def finish(self, *, learns: bool = True) -> None:
        self._workers.close()
        settle(self._intake.store, self._owner, self._settled, learns=learns)
        if self._embedding:
            self._embedding.finish(partial(self._progress, "Embedding"), self._workers.count)
        if learns:
            refresh_snapshots(self._intake.store, self._owner.name)

    def close(self) -> None:
        self._workers.close()
        if self._embedding:
            self._embedding.close()

    def _analyse(self, job: Job) -> list[Analysis]:
        return self._intake.ledgers.analyser.analyse(job)

    def _count(self, more: int) -> None:
        self._read += more
        self._progress("Reading messages", self._read, None)

    def _settled(self, done: int, total: int) -> None:
        self._keep_up()
        self._progress("Settling the ledger", done, total)

    def _keep_up(self) -> None:
        if self._embedding:
            self._embedding.keep_up()
