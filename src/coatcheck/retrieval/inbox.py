"""Adding an owner's messages, with all that is derived from them."""

from collections.abc import Iterator, Sequence

from coatcheck.masking.name_book import remember_names
from coatcheck.retrieval.analysis import Analyser, Analysis
from coatcheck.retrieval.duplicates import Verdict, as_message, fingerprint, judge
from coatcheck.retrieval.ledger.records import save_readings
from coatcheck.retrieval.message import Message, load_messages
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.readers.rows import IncomingMessage
from coatcheck.retrieval.search.words import terms_of, wording_of
from coatcheck.storage.queries import owners
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.queries.messages import MessageRows, NewMessage
from coatcheck.storage.store import Store, Transaction


class Inbox:
    def __init__(self, store: Store, owner: Owner, analyser: Analyser) -> None:
        self._store = store
        self._owner = owner
        self._analyser = analyser

    def add(self, batch: Sequence[IncomingMessage], source: str) -> list[Verdict]:
        """Store the new ones in one transaction. The slow work is done before it begins."""
        with self._store.reading() as tx:
            rows = MessageRows(tx, self._owner.id)
            messages = [as_message(incoming, source, rows) for incoming in batch]
            verdicts = judge(messages, rows)
        analyses = self._analyse(_added(verdicts))
        if not analyses:
            return verdicts
        with self._store.writing() as tx:
            rows = MessageRows(tx, self._owner.id)
            verdicts = judge(messages, rows)  # Another import may have run meanwhile.
            new = _added(verdicts)
            analyses |= self._analyse([message for message in new if message not in analyses])
            row_ids = rows.add([_row(message, analyses[message]) for message in new])
            self._derive(tx, dict(zip(row_ids, map(analyses.__getitem__, new), strict=True)))
        return verdicts

    def reread(self) -> Iterator[int]:
        """Analyse every message again, and yield the size of each batch. Corrections stay."""
        with self._store.reading() as tx:
            row_ids = MessageRows(tx, self._owner.id).row_ids()
        for batch in batched(row_ids):
            with self._store.reading() as tx:
                messages = load_messages(tx, self._owner.id, batch)
            analyses = self._analyse(list(messages.values()))
            with self._store.writing() as tx:
                rows = MessageRows(tx, self._owner.id)
                by_row = {row_id: analyses[messages[row_id]] for row_id in rows.by_row_id(messages)}
                rows.set_topics({row_id: a.topic for row_id, a in by_row.items()})
                self._derive(tx, by_row)
                owners.start_revision(tx, self._owner.id)
            yield len(batch)

    def _analyse(self, messages: Sequence[Message]) -> dict[Message, Analysis]:
        return dict(zip(messages, self._analyser.analyse(messages, self._owner), strict=True))

    def _derive(self, tx: Transaction, analyses: dict[int, Analysis]) -> None:
        names = (name for analysis in analyses.values() for name in analysis.names)
        remember_names(tx, self._owner.id, names)
        save_readings(tx, self._owner.id, {row_id: a.record for row_id, a in analyses.items()})


def _added(verdicts: Sequence[Verdict]) -> list[Message]:
    return [verdict.message for verdict in verdicts if verdict.status == "added"]


def _row(message: Message, analysis: Analysis) -> NewMessage:
    searchable = " ".join(filter(None, (message.text, message.sender, message.contact_name)))
    return NewMessage(
        public_id=message.id,
        fingerprint=fingerprint(message),
        wording=wording_of(message.text),
        terms=terms_of(searchable),
        received_at=message.seconds,
        topic=analysis.topic,
        content=message.to_bytes(),
    )
