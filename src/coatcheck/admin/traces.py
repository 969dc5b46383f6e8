"""Where an owner's private values have come to rest, and how each place is cleared."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from coatcheck.admin import queries
from coatcheck.audit.chain import Segment
from coatcheck.audit.log import header_of, record_of, segments_only_in
from coatcheck.audit.queries import audit, audit_bodies
from coatcheck.gateway.proxy.history import Replay
from coatcheck.gateway.queries import every_replay
from coatcheck.ingest.inbox import keep_out, remove_messages
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Report
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.identity import words_of
from coatcheck.masking.queries import names, tombstones, vault
from coatcheck.masking.scanner import tombstones_for
from coatcheck.masking.values import DATE, LITERAL, NAME_KINDS, PLACEHOLDER, Value
from coatcheck.owners.owner import Owner
from coatcheck.prompts.layout import without_constants
from coatcheck.retrieval.documents.library import Library, documents_holding
from coatcheck.retrieval.message import Message, each_message, load_messages
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage.store import Transaction

Test = Callable[[str], bool]
Removal = tuple[Sequence[Any], Callable[[Transaction, Any], object]]

# A shorter value turns up everywhere by chance, and identifies nobody without its cue.
_SHORTEST_TOMBSTONE = 4
_YEAR = re.compile(r"(?:19|20)\d\d")


class Traces:
    """Finding only reads. `removals` then clears what was found, in any other transactions."""

    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self._tx = tx
        self._owner_id = owner_id
        self.messages: list[int] = []
        self.documents: list[str] = []
        self.values: dict[bytes, tuple[vault.VaultRow, Value]] = {}
        self.names: dict[int, tuple[str, str]] = {}
        self.segments: set[str] = set()
        self._shown: set[tuple[str, str]] = set()
        self._history: list[queries.HistoryRow] = []

    def corrections_holding(self, has_it: Test, owner: Owner) -> set[int]:
        rows = ReadingRows(self._tx, owner.id).corrected()
        reports = (Report.of(row, owner.zone) for row in rows)
        return {report.row_id for report in reports if has_it(report.correction.party or "")}

    def find_messages(self, is_wanted: Callable[[int, str], bool]) -> None:
        """With those of their values that no other message holds."""
        going, staying = [], []
        for row_id, message in each_message(self._tx, self._owner_id):
            if is_wanted(row_id, text := _all_text(message)):
                self.messages.append(row_id)
                going.append(text)
            else:
                staying.append(text)
        if going:
            known = [value.text for _, value in self._vault()]
            known += [name for _, name, _ in self._names()]
            theirs = _held(map(name_key, known), going)
            theirs -= _held(theirs, staying)
            self.find_values(lambda text: name_key(text) in theirs)
            self.find_names(lambda text: name_key(text) in theirs)

    def find_documents(self, has_it: Test) -> None:
        self.documents = documents_holding(self._tx, self._owner_id, has_it)

    def find_values(self, is_wanted: Test, scope: bytes | None = None) -> list[str]:
        # A reserved placeholder stands only for itself, and must go on doing so.
        found = [
            (row, value)
            for row, value in self._vault(scope)
            if value.text != row.placeholder and is_wanted(value.text)
        ]
        self.values |= {row.lookup: (row, value) for row, value in found}
        return [value.text for _, value in found]

    def find_names(self, is_wanted: Test, spared: Collection[str] = ()) -> None:
        """And the other known values, but for those of the `spared` kinds."""
        for row_id, name, kind in self._names():
            if kind not in spared and is_wanted(name):
                self.names[row_id] = name, kind

    def find_history(self, scope: bytes | None = None) -> None:
        """A client may still resend an answer, so the results in it must stay masked."""
        self._history = queries.history_rows(self._tx, self._owner_id, scope)
        for row in every_replay(self._tx, self._owner_id, scope):
            for value in Replay(*json.loads(row)).shown:
                self._shown.add((value.text, value.kind))
                if value.money:
                    self._shown.add((f"{value.money.value:,f}", value.kind))

    def find_bodies_holding(self, is_wanted: Test) -> None:
        """Where a value got through unmasked."""
        for digest, salted in audit_bodies.present_segments(self._tx, self._owner_id):
            if is_wanted(_own_text(Segment.of(salted))):
                self.segments.add(digest)

    def find_bodies_of_the_found(self) -> None:
        """The parts that hold one of the messages or placeholders, and the replies to them."""
        requests = audit_bodies.requests_holding(self._tx, self.messages)
        by_scope: dict[str, set[str]] = defaultdict(set)
        for stored, _ in self.values.values():
            by_scope[vault.scope_alias(stored.scope)].add(stored.placeholder)
        if not (requests or by_scope):
            return
        for row in audit.records(self._tx, types=["request", "outcome"]):
            placeholders = by_scope.get(header_of(row)["scope"], set())
            if placeholders or requests & {row.id, row.request_id}:
                self.segments.update(self._parts_holding(row, requests, placeholders))

    def find_session(self, scope: bytes) -> None:
        keys = set(map(name_key, self.find_values(lambda text: True, scope)))
        keys -= _held(keys, (_all_text(m) for _, m in each_message(self._tx, self._owner_id)))
        self.find_names(lambda text: name_key(text) in keys)
        alias = vault.scope_alias(scope)
        its = segments_only_in(self._tx, lambda row: header_of(row)["scope"] == alias)
        self.segments |= audit_bodies.present_among(self._tx, its)

    def find_everything(self) -> None:
        self.messages = MessageRows(self._tx, self._owner_id).row_ids()
        self.find_documents(lambda text: True)
        self.find_values(lambda text: True)
        self.find_names(lambda text: True)
        self.segments.update(d for d, _ in audit_bodies.present_segments(self._tx, self._owner_id))

    def examples(self, most: int) -> list[str]:
        messages = load_messages(self._tx, self._owner_id, self.messages[:most]).values()
        documents = Library(self._tx, self._owner_id).names_of(self.documents[:most])
        return [*(f"{message.id}: {message.text}" for message in messages), *documents]

    def removals(self, *, of_everything: bool = False) -> list[Removal]:
        """Each leaves what those after it are found by, so a search after a kill finds the rest."""
        return [
            (list(self._shown), self._leave_tombstones),
            (self._history, queries.remove_history),
            (list(self.names), self._remove_names),
            (list(self.values.values()), self._remove_values),
            (self.documents, self._remove_documents),
            (self.messages, self._drop_messages if of_everything else self._remove_messages),
        ]

    def remove_at_once(self, tx: Transaction) -> None:
        for items, remove in self.removals():
            remove(tx, items)

    def _remove_names(self, tx: Transaction, row_ids: Sequence[int]) -> None:
        self._leave_tombstones(tx, (self.names[row_id] for row_id in row_ids))
        names.remove(tx, row_ids)

    def _remove_values(self, tx: Transaction, rows: Sequence[tuple[vault.VaultRow, Value]]) -> None:
        """Counters stay, so no number is used again."""
        self._leave_tombstones(tx, ((value.text, value.kind) for _, value in rows))
        vault.remove(tx, (row for row, _ in rows))

    def _remove_documents(self, tx: Transaction, source_ids: Sequence[str]) -> None:
        for source_id in source_ids:
            Library(tx, self._owner_id).remove(source_id)

    def _remove_messages(self, tx: Transaction, row_ids: Sequence[int]) -> None:
        keep_out(tx, self._owner_id, row_ids, tells_ids=False)
        remove_messages(tx, self._owner_id, row_ids)

    def _drop_messages(self, tx: Transaction, row_ids: Sequence[int]) -> None:
        """No ledger stays to be settled again, which would take most of the time."""
        MessageRows(tx, self._owner_id).remove(row_ids)

    def _leave_tombstones(self, tx: Transaction, values: Iterable[tuple[str, str]]) -> None:
        telling = (value for value in values if _is_distinctive(*value))
        tombstones.add(tx, self._owner_id, tombstones_for(tx, self._owner_id, telling))

    def _vault(self, scope: bytes | None = None) -> Iterator[tuple[vault.VaultRow, Value]]:
        rows = vault.every(self._tx, self._owner_id, scope)
        return ((row, Value.from_bytes(row.content)) for row in rows)

    def _names(self) -> Iterator[tuple[int, str, str]]:
        return names.added_after(self._tx, self._owner_id, 0)

    def _parts_holding(
        self, row: audit.RecordRow, requests: set[str], placeholders: set[str]
    ) -> Iterable[str]:
        segments = [s for s in record_of(self._tx, row).segments if isinstance(s, Segment)]
        if row.request_id in requests:
            yield from (segment.digest for segment in segments)
        if row.id in requests:
            yield from [s.digest for s in segments if b"RETRIEVED MESSAGES:" in s.data][-1:]
        for segment in segments:
            if any(match[0] in placeholders for match in PLACEHOLDER.finditer(_own_text(segment))):
                yield segment.digest


def _held(keys: Iterable[str], texts: Iterable[str]) -> set[str]:
    """Those of the `name_key`s that stand in any of the texts."""
    wanted, found = set(filter(None, keys)), set()
    lengths: dict[str, set[int]] = defaultdict(set)
    for key in wanted:
        lengths[key.partition(" ")[0]].add(key.count(" ") + 1)
    for words in map(words_of, texts if wanted else ()):
        for at, word in enumerate(words):
            if word in lengths:
                found |= wanted & {" ".join(words[at : at + count]) for count in lengths[word]}
    return found


def _is_distinctive(text: str, kind: str) -> bool:
    if kind in NAME_KINDS:
        return is_worth_knowing(text)
    letters = name_key(text).replace(" ", "")
    is_telling = len(letters) >= _SHORTEST_TOMBSTONE and not _YEAR.fullmatch(letters)
    return is_telling and kind not in (DATE, LITERAL)


def _own_text(segment: Segment) -> str:
    """The instruction's examples only look like this owner's placeholders."""
    return without_constants(segment.data.decode("utf-8", "replace"))


def _all_text(message: Message) -> str:
    account = message.statement.account if message.statement else None
    parts = (message.text, message.sender, message.contact_name, message.id, account)
    return "\n".join(filter(None, parts))
