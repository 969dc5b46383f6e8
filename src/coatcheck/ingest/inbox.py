"""Which messages are new, storing them, and taking them out again."""

import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from coatcheck.errors import InvalidInput, check_identifier
from coatcheck.formats.rows import IncomingMessage, Row
from coatcheck.ingest.queries import ImportRows
from coatcheck.ingest.workers import Pending, Workers
from coatcheck.ledger.analysis import Analyser, Analysis, Job, save_derived
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.queries import links
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.masking.scanner import Scanner
from coatcheck.owners.owner import Caller, Owner
from coatcheck.retrieval.finder import Finder
from coatcheck.retrieval.message import Message, decode_messages, load_messages, message_with_id
from coatcheck.retrieval.queries.messages import Keys, MessageRows, NewMessage
from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

Status = Literal["added", "duplicate", "conflict", "deleted"]

Hold = Callable[[Transaction, list[int], list[int]], None]
"""Told the row ids of a batch's new messages and of those that were known, as it is stored."""


class Arrival(NamedTuple):
    message: Message
    keys: Keys


class Verdict(NamedTuple):
    status: Status
    message: Message
    """The stored one, if there is one."""


def arrival_of(incoming: IncomingMessage, source: str, rows: MessageRows) -> Arrival:
    fingerprint = _fingerprint(incoming)
    message = Message(
        id=incoming.id or rows.generated_id(fingerprint),
        text=incoming.text,
        source=source,
        sender=incoming.sender,
        received_at=incoming.received_at,
        has_own_id=incoming.id is not None,
        outgoing=incoming.outgoing,
        contact_name=incoming.contact_name,
        statement=incoming.statement,
        repeat=incoming.repeat,
    )
    return Arrival(message, rows.keys_of(message.id, fingerprint))


def judge(arrivals: Sequence[Arrival], tx: Transaction, owner_id: int) -> list[Verdict]:
    """Compare each message with the stored ones, and with those before it."""
    rows = MessageRows(tx, owner_id)
    by_id = decode_messages(rows.by_lookup(keys.lookup for _, keys in arrivals))
    # Only the first of several twins can lack an id of its own, so the others decide nothing.
    unknown = [keys for _, keys in arrivals if keys.lookup not in by_id]
    by_print = decode_messages(rows.first_by_fingerprint(keys.fingerprint for keys in unknown))
    deleted = RemovalRows(tx, owner_id).kept_out(unknown)
    verdicts = []
    for message, keys in arrivals:
        verdict = _judge_one(message, by_id.get(keys.lookup), by_print.get(keys.fingerprint))
        lookups = deleted.get(keys.fingerprint, set())
        was_deleted = lookups & {None, keys.lookup} or (lookups and not message.has_own_id)
        if verdict.status == "added" and was_deleted:
            verdict = Verdict("deleted", message)
        if verdict.status == "added":
            by_id[keys.lookup] = message
            by_print.setdefault(keys.fingerprint, message)
        verdicts.append(verdict)
    return verdicts


def _fingerprint(message: IncomingMessage) -> str:
    """The same text from the same sender in the same second, whichever app exported it."""
    second = int(message.received_at.timestamp()) if message.received_at else None
    sender = "".join(filter(str.isalnum, message.sender or "")).casefold()
    # Apps write one number with and without its country code.
    sender = sender[-9:] if sender.isdigit() else sender
    line = message.statement
    account = line and [line.series, line.transaction_id]
    return json.dumps([message.text.split(), sender, second, message.repeat, account])


def _judge_one(message: Message, same_id: Message | None, twin: Message | None) -> Verdict:
    if same_id:
        return Verdict("duplicate" if _agree(message, same_id) else "conflict", same_id)
    # Two ids are the caller's word that these are two messages, however alike.
    if twin and not (message.has_own_id and twin.has_own_id):
        return Verdict("duplicate", twin)
    return Verdict("added", message)


def _agree(message: Message, stored: Message) -> bool:
    times = {message.seconds, stored.seconds} - {None}
    return message.text.split() == stored.text.split() and len(times) < 2


# Each commit writes whole pages of the indexes, so larger is cheaper; but other writers wait.
BATCH = 1000


@dataclass(frozen=True, slots=True, repr=False)
class _Batch:
    rows: Sequence[Row]
    arrivals: list[Arrival]
    verdicts: list[Verdict]
    analyses: Pending
    """Of those that seemed new."""


@dataclass(frozen=True, slots=True)
class Intake:
    """What an import needs. Documents are scanned under the importer's policy."""

    store: Store
    scanner: Scanner
    finder: Finder
    ledgers: Ledgers


class Inbox:
    """For one import: what it remembers of the owner's parties goes with it."""

    def __init__(
        self,
        store: Store,
        owner: Owner,
        workers: Workers,
        analyser: Analyser,
        *,
        restores_deleted: bool,
    ) -> None:
        self._restores_deleted = restores_deleted
        self._store = store
        self._owner = owner
        self._workers = workers
        self._analyser = analyser
        self._categories: dict[str, str | None] = {}

    def add(
        self, rows: Iterable[Row], source: str, hold: Hold
    ) -> Iterator[tuple[Sequence[Row], list[Verdict]]]:
        """Yield each batch once it is stored, with a verdict on each of its messages.

        The next batches are analysed meanwhile, and none within a transaction.
        """
        ahead: deque[_Batch] = deque()
        finish = partial(self._finish, hold=hold)
        try:
            for batch in batched(rows, BATCH):
                ahead.append(self._begin(batch, source))
                if len(ahead) > 2 * self._workers.count:
                    yield finish(ahead.popleft())
        except InvalidInput:
            yield from map(finish, ahead)  # What came before a file's fault goes in.
            raise
        yield from map(finish, ahead)

    def _begin(self, rows: Sequence[Row], source: str) -> _Batch:
        with self._store.writing() if self._restores_deleted else self._store.reading() as tx:
            stored = MessageRows(tx, self._owner.id)
            arrivals = [
                arrival_of(r, source, stored) for r in rows if isinstance(r, IncomingMessage)
            ]
            if self._restores_deleted:
                RemovalRows(tx, self._owner.id).let_in(keys for _, keys in arrivals)
            verdicts = judge(arrivals, tx, self._owner.id)
        return _Batch(rows, arrivals, verdicts, self._analyse(arrivals, _added(verdicts)))

    def _finish(self, batch: _Batch, hold: Hold) -> tuple[Sequence[Row], list[Verdict]]:
        arrivals, analysing, places = batch.arrivals, batch.analyses, _added(batch.verdicts)
        analyses: dict[int, Analysis] = {}
        while True:
            analysed = self._analyser.categorised(analysing(), self._categories) if places else []
            analyses.update(zip(places, analysed, strict=True))
            with self._store.writing() as tx:
                # The batches before it have gone in since, and so may another process's.
                rows = MessageRows(tx, self._owner.id)
                verdicts = judge(arrivals, tx, self._owner.id)
                new = _added(verdicts)
                if not (places := [place for place in new if place not in analyses]):
                    known = rows.row_ids_of(
                        v.message.id for v in verdicts if v.status == "duplicate"
                    )
                    hold(tx, self._save(tx, [(arrivals[at], analyses[at]) for at in new]), known)
                    return batch.rows, verdicts
            analysing = self._analyse(arrivals, places)

    def _analyse(self, arrivals: list[Arrival], places: list[int]) -> Pending:
        return self._workers.submit(Job.of([arrivals[p].message for p in places], self._owner))

    def _save(self, tx: Transaction, new: Sequence[tuple[Arrival, Analysis]]) -> list[int]:
        row_ids = MessageRows(tx, self._owner.id).add([_row(*each) for each in new])
        save_derived(tx, self._owner.id, {row: a for row, (_, a) in zip(row_ids, new, strict=True)})
        return row_ids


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


def keep_out(tx: Transaction, owner_id: int, row_ids: Collection[int], *, tells_ids: bool) -> None:
    """So that they do not come back when the phone syncs again."""
    messages = load_messages(tx, owner_id, row_ids)
    for row_id, keys in MessageRows(tx, owner_id).keys_by_row_id(messages).items():
        message = messages[row_id]
        lookup = keys.lookup if message.has_own_id else None
        RemovalRows(tx, owner_id).add(message.id if tells_ids else None, keys.fingerprint, lookup)


def remove_messages(tx: Transaction, owner_id: int, row_ids: Collection[int]) -> None:
    for batch in batched(row_ids):
        ReadingRows(tx, owner_id).unsettle_around(batch)
        ReadingRows(tx, owner_id).relearn_around(batch)
        MessageRows(tx, owner_id).remove(batch)
    ImportRows(tx, owner_id).remove_empty()
    links.unlink(tx, owner_id)


def delete_message(ledgers: Ledgers, caller: Caller, message_id: str) -> None:
    check_identifier("A message's id", message_id)
    with ledgers.store.writing() as tx:
        row_id, _ = message_with_id(tx, caller.owner.id, message_id)
        keep_out(tx, caller.owner.id, [row_id], tells_ids=True)
        remove_messages(tx, caller.owner.id, [row_id])
    ledgers.tidy(caller.owner)
