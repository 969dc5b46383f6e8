"""From rows to messages that are stored, in the ledger, and found by keyword and by meaning."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from coatcheck.gateway.flows.reports import Progress
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ingest.analysis import Analysis, Job
from coatcheck.ingest.duplicates import Verdict
from coatcheck.ingest.inbox import Inbox
from coatcheck.ingest.workers import Workers, useful_workers
from coatcheck.ledger.settling import settle
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.readers.rows import Row
from coatcheck.retrieval.search.embedding import MessageEmbedding


class Indexing:
    """One import. `finish` also completes what an interrupted one left after `after_row`."""

    def __init__(
        self,
        runtime: Runtime,
        owner: Owner,
        progress: Progress = lambda stage, done, total: None,
        after_row: int = 0,
    ) -> None:
        self._runtime = runtime
        self._owner = owner
        self._progress = progress
        self._read = 0
        self._workers = Workers(0, self._analyse)
        embedder = runtime.embedder
        self._embedding = embedder and MessageEmbedding(
            runtime.store, owner.id, embedder, after_row
        )

    def use_every_core(self) -> None:
        if not self._workers.count:
            self._workers = Workers(useful_workers(), self._analyse)

    def add(
        self, rows: Iterable[Row], source: str
    ) -> Iterator[tuple[Sequence[Row], list[Verdict]]]:
        for batch, verdicts in self._inbox().add(rows, source):
            self._keep_up()
            self._count(len(verdicts))
            yield batch, verdicts

    def reread(self) -> int:
        for count in self._inbox().reread():
            self._count(count)
        return self._read

    def finish(self, *, learns: bool = True) -> None:
        self._workers.close()
        settle(self._runtime.store, self._owner, self._settled, learns=learns)
        if self._embedding:
            self._embedding.finish(partial(self._progress, "Embedding"))

    def close(self) -> None:
        self._workers.close()
        if self._embedding:
            self._embedding.close()

    def _inbox(self) -> Inbox:
        return Inbox(self._runtime.store, self._owner, self._workers, self._runtime.similarity)

    def _analyse(self, job: Job) -> list[Analysis]:
        return self._runtime.analyser.analyse(job)

    def _count(self, more: int) -> None:
        self._read += more
        self._progress("Reading messages", self._read, None)

    def _settled(self, done: int, total: int) -> None:
        self._keep_up()
        self._progress("Settling the ledger", done, total)

    def _keep_up(self) -> None:
        if self._embedding:
            self._embedding.keep_up()
