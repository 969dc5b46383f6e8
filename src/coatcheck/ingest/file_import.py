"""One file of messages or payments on its way in, and its place among the earlier imports."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from itertools import zip_longest

from coatcheck.errors import InvalidInput
from coatcheck.formats.files import read_file
from coatcheck.formats.rows import Caution, Choices, ReadOptions, Row, Statement
from coatcheck.formats.sources import Source, digest_of
from coatcheck.ingest.history import ImportRecord, records_of, remembered_choices, take_out
from coatcheck.ingest.queries import ImportRows
from coatcheck.ingest.reports import StatementSummary, TakenFile
from coatcheck.ingest.series import AROUND, SeriesFinder, period_of
from coatcheck.owners.owner import Owner
from coatcheck.retrieval.message import Message, load_messages
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction


def read_options(owner: Owner, choices: Choices, records: Collection[ImportRecord]) -> ReadOptions:
    order = choices.date_order or owner.preferences.date_order
    return ReadOptions(owner.zone, order, owner.currencies, choices, remembered_choices(records))


class FileImport:
    """A file is one import, however often it comes. Read in another way, it replaces itself."""

    def __init__(
        self, store: Store, owner: Owner, source: Source, name: str, choices: Choices
    ) -> None:
        self._store, self._owner, self._source = store, owner, source
        self._summaries: list[StatementSummary] = []
        self._holds_any = self._is_replaced = False
        self.warnings: list[str] = []
        digest = digest_of(source)
        with store.reading() as tx:
            self._records = records_of(tx, owner.id)
            import_id = ImportRows(tx, owner.id).public_id(digest)
        self._record = ImportRecord(import_id, name, "messages", choices=choices)
        for row_id, earlier in list(self._records.items()):
            if earlier.id == import_id:
                self._follow(row_id, earlier)

    def rows(self) -> Iterator[Row]:
        statements = []
        for found in read_file(self._source, self._options(self._record.choices)):
            if isinstance(found, Caution):
                self.warnings.append(found.text)
            elif isinstance(found, Statement):
                statements.append(found)
            else:
                yield found
        if statements:
            yield from self._placed(statements)

    def hold(self, tx: Transaction, added: list[int], known: list[int]) -> None:
        rows = ImportRows(tx, self._owner.id)
        row_id = self._record.save(tx, self._owner.id)
        self._holds_any |= rows.hold(row_id, added, known)
        if not self._holds_any:
            rows.remove_empty()

    def taken(self) -> TakenFile:
        record = self._record
        return TakenFile(
            *(record.name, record.taken_as, record.format),
            import_id=record.id if self._holds_any else None,
            statements=self._summaries,
            outcome="replaced" if self._is_replaced else None,
        )

    def _options(self, choices: Choices) -> ReadOptions:
        return read_options(self._owner, choices, self._records.values())

    def _follow(self, row_id: int, earlier: ImportRecord) -> None:
        """What was chosen before still holds, unless it is chosen anew."""
        given = {name: v for name, v in asdict(self._record.choices).items() if v not in (None, ())}
        self._record.choices = choices = replace(earlier.choices, **given)
        if choices == earlier.choices or self._reads_alike(choices, earlier.choices):
            self._record.covers = earlier.covers
            if choices == earlier.choices:
                self._record.imported_at = earlier.imported_at
        else:
            take_out(self._store, self._owner.id, row_id, self._records.pop(row_id))
            self._is_replaced = True

    def _reads_alike(self, new: Choices, old: Choices) -> bool:
        """Raises if the new reading fails, before the old one is taken out."""

        def rows(choices: Choices) -> Iterator[Row]:
            for found in read_file(self._source, self._options(choices)):
                if not isinstance(found, Caution):
                    yield from found.rows if isinstance(found, Statement) else [found]

        def old_rows() -> Iterator[Row]:
            try:
                yield from rows(old)
            except InvalidInput:
                return

        pairs = zip_longest(rows(new), old_rows())
        return all(one == other for one, other in pairs) and new.account == old.account

    def _placed(self, statements: list[Statement]) -> list[Row]:
        record, first = self._record, statements[0]
        covers = [cover for each in self._records.values() for cover in each.covers]
        placing = SeriesFinder(record.name, covers, record.covers, self._stored_around(statements))
        rows = placing.rows(statements, record.choices.account)
        record.taken_as, record.format, record.choices = "statement", first.format, first.choices
        record.covers, self._summaries = placing.covers, placing.summaries
        self.warnings += placing.warnings
        return rows

    def _stored_around(self, statements: list[Statement]) -> list[Message]:
        if not (period := period_of(statements)):
            return []
        first, last = self._owner.seconds_between(period[0] - AROUND, period[1] + AROUND)
        with self._store.reading() as tx:
            row_ids = MessageRows(tx, self._owner.id).payments_between(first or 0, last or 0)
            loaded = (
                sorted(load_messages(tx, self._owner.id, b).items()) for b in batched(row_ids)
            )
            return [message for batch in loaded for _, message in batch if message.statement]
