"""Adding an owner's messages, with all that is derived from them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from coatcheck.errors import InvalidInput
from coatcheck.ingest.analysis import Analysis, Job
from coatcheck.ingest.duplicates import Arrival, Verdict, arrival_of, judge
from coatcheck.ingest.workers import Workers
from coatcheck.ledger.categories.similarity import SimilarityCategories
from coatcheck.ledger.queries.readings import EVERY_ORIGIN, ReadingRows
from coatcheck.ledger.records import save_readings
from coatcheck.masking.name_book import remember_names
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.readers.rows import IncomingMessage, Row
from coatcheck.storage.queries import owners
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows, NewMessage
from coatcheck.storage.store import Store, Transaction

# Each commit writes whole pages of the indexes, so larger is cheaper; but other writers wait.
BATCH = 1000

_MOST_REMEMBERED_PARTIES = 50_000


@dataclass(frozen=True, slots=True, repr=False)
class _Batch:
    rows: Sequence[Row]
    arrivals: list[Arrival]
    verdicts: list[Verdict]
    analyses: Future[list[Analysis]]
    """Of those that seemed new."""


class Inbox:
    """For one import: what it remembers of the owner's parties goes with it."""

    def __init__(
        self, store: Store, owner: Owner, workers: Workers, similarity: SimilarityCategories | None
    ) -> None:
        self._store = store
        self._owner = owner
        self._workers = workers
        self._similarity = similarity
        self._categories: dict[str, str | None] = {}

    def add(
        self, rows: Iterable[Row], source: str
    ) -> Iterator[tuple[Sequence[Row], list[Verdict]]]:
        """Yield each batch once it is stored, with a verdict on each of its messages.

        The next batches are analysed meanwhile, and none within a transaction.
        """
        ahead: deque[_Batch] = deque()
        try:
            for batch in batched(rows, BATCH):
                ahead.append(self._begin(batch, source))
                if len(ahead) > 2 * self._workers.count:
                    yield self._finish(ahead.popleft())
        except InvalidInput:
            yield from map(self._finish, ahead)  # What came before a file's fault goes in.
            raise
        yield from map(self._finish, ahead)

    def reread(self) -> Iterator[int]:
        """Analyse every message again, and yield the size of each batch. Corrections stay."""
        with self._store.reading() as tx:
            row_ids = MessageRows(tx, self._owner.id).row_ids()
        for batch in batched(row_ids):
            with self._store.reading() as tx:
                messages = load_messages(tx, self._owner.id, batch)
            analysing = self._workers.submit(Job.of(list(messages.values()), self._owner))
            analyses = dict(zip(messages, self._categorised(analysing.result()), strict=True))
            with self._store.writing() as tx:
                rows = MessageRows(tx, self._owner.id)
                present = {row_id: analyses[row_id] for row_id in sorted(rows.by_row_id(messages))}
                rows.set_topics({row_id: a.topic for row_id, a in present.items()})
                self._derive(tx, present)
                owners.start_revision(tx, self._owner.id)
            yield len(batch)
        with self._store.writing() as tx:
            ReadingRows(tx, self._owner.id).mark_learnt(EVERY_ORIGIN)

    def _begin(self, rows: Sequence[Row], source: str) -> _Batch:
        with self._store.reading() as tx:
            stored = MessageRows(tx, self._owner.id)
            arrivals = [
                arrival_of(r, source, stored) for r in rows if isinstance(r, IncomingMessage)
            ]
            verdicts = judge(arrivals, stored)
        return _Batch(rows, arrivals, verdicts, self._analyse(arrivals, _added(verdicts)))

    def _finish(self, batch: _Batch) -> tuple[Sequence[Row], list[Verdict]]:
        arrivals, verdicts = batch.arrivals, batch.verdicts
        analysing, places = batch.analyses, _added(verdicts)
        analyses: dict[int, Analysis] = {}
        while places:
            analyses.update(zip(places, self._categorised(analysing.result()), strict=True))
            with self._store.writing() as tx:
                # The batches before it have gone in since, and so may another process's.
                verdicts = judge(arrivals, MessageRows(tx, self._owner.id))
                new = _added(verdicts)
                places = [place for place in new if place not in analyses]
                if not places:
                    self._save(tx, [(arrivals[place], analyses[place]) for place in new])
                    break
            analysing = self._analyse(arrivals, places)
        return batch.rows, verdicts

    def _analyse(self, arrivals: list[Arrival], places: list[int]) -> Future[list[Analysis]]:
        return self._workers.submit(Job.of([arrivals[p].message for p in places], self._owner))

    def _categorised(self, analyses: list[Analysis]) -> list[Analysis]:
        """Where no word told a payment's category, the meaning of its party's name may."""
        if self._similarity is None:
            return analyses
        if len(self._categories) > _MOST_REMEMBERED_PARTIES:
            self._categories.clear()
        untold = [
            (analysis, payment, payment.party)
            for analysis in analyses
            if (payment := analysis.record.reading.payment)
            and (payment.party and payment.direction == "out" and not payment.category)
        ]
        new = list({party for _, _, party in untold if party not in self._categories})
        self._categories.update(zip(new, self._similarity.categories_of(new), strict=True))
        for analysis, payment, party in untold:
            if category := self._categories[party]:
                reading = replace(
                    analysis.record.reading, payment=replace(payment, category=category)
                )
                analysis.record = replace(analysis.record, reading=reading)
        return analyses

    def _save(self, tx: Transaction, new: Sequence[tuple[Arrival, Analysis]]) -> None:
        row_ids = MessageRows(tx, self._owner.id).add([_row(*each) for each in new])
        self._derive(tx, {row_id: a for row_id, (_, a) in zip(row_ids, new, strict=True)})

    def _derive(self, tx: Transaction, analyses: dict[int, Analysis]) -> None:
        names = dict.fromkeys(name for analysis in analyses.values() for name in analysis.names)
        remember_names(tx, self._owner.id, names)
        save_readings(tx, self._owner.id, {row_id: a.record for row_id, a in analyses.items()})


def _added(verdicts: Sequence[Verdict]) -> list[int]:
    return [place for place, verdict in enumerate(verdicts) if verdict.status == "added"]


def _row(arrival: Arrival, analysis: Analysis) -> NewMessage:
    return NewMessage(
        keys=arrival.keys,
        wording=analysis.wording,
        terms=analysis.terms,
        received_at=analysis.record.received_at,
        topic=analysis.topic.value,
        content=arrival.message.to_bytes(),
    )
