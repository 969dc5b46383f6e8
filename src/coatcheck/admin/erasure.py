"""An owner's rights: to have all their data, and to have it forgotten. And the expiry of
sessions.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import msgspec

from coatcheck.admin import queries
from coatcheck.audit import log
from coatcheck.audit.chain import Segment
from coatcheck.audit.log import header_of, record_event, record_now, record_of, segments_only_in
from coatcheck.audit.queries import audit, audit_bodies
from coatcheck.errors import InvalidInput, check_identifier
from coatcheck.gateway.proxy.history import Replay
from coatcheck.gateway.queries import every_replay, every_turn
from coatcheck.ingest.history import records_of, remove_imports_holding
from coatcheck.ingest.inbox import keep_out, remove_messages
from coatcheck.ledger.book import Book
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import as_listed
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Report
from coatcheck.ledger.table import EntryFilter
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.queries import names, sessions, vault
from coatcheck.masking.scanner import keep_masked
from coatcheck.masking.values import DATE, LITERAL, NAME_KINDS, PLACEHOLDER, Value
from coatcheck.owners.owner import Caller, Owner
from coatcheck.owners.queries import api_keys
from coatcheck.prompts.layout import without_constants
from coatcheck.retrieval.documents.library import (
    export_documents,
    remove_documents,
    remove_documents_holding,
)
from coatcheck.retrieval.message import Message, each_message, message_with_id
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

# A shorter value turns up everywhere by chance, and identifies nobody without its cue.
_SHORTEST_TOMBSTONE = 4
_YEAR = re.compile(r"(?:19|20)\d\d")
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")


@dataclass
class Forgotten:
    messages: int = 0
    documents: int = 0
    values: int = 0
    audit_segments: int = 0


def is_distinctive(text: str, kind: str) -> bool:
    if kind in NAME_KINDS:
        return is_worth_knowing(text)
    letters = name_key(text).replace(" ", "")
    is_telling = len(letters) >= _SHORTEST_TOMBSTONE and not _YEAR.fullmatch(letters)
    return is_telling and kind not in (DATE, LITERAL)


def holds(text: str, key: str) -> bool:
    """Whole words, in any case and with any punctuation. `key` is a `name_key`."""
    return f" {key} " in f" {name_key(_ESCAPED_SPACE.sub(' ', text))} "


def _own_text(segment: Segment) -> str:
    """The instruction's examples only look like this owner's placeholders."""
    return without_constants(segment.data.decode("utf-8", "replace"))


class Eraser:
    def __init__(self, tx: Transaction, owner_id: int) -> None:
        self.tx = tx
        self.owner_id = owner_id
        self.forgotten = Forgotten()
        self.segments: set[str] = set()
        self._placeholders: dict[str, set[str]] = defaultdict(set)
        self._requests: set[str] = set()

    def erase_messages(self, row_ids: Collection[int]) -> None:
        self._requests |= audit_bodies.requests_holding(self.tx, row_ids)
        keep_out(self.tx, self.owner_id, row_ids, tells_ids=False)
        remove_messages(self.tx, self.owner_id, row_ids)
        self.forgotten.messages += len(row_ids)

    def erase_values(
        self, is_wanted: Callable[[str], bool], scope: bytes | None = None
    ) -> list[str]:
        """From the vault, leaving tombstones. Counters stay, so no number is used again."""
        values = [
            (row, Value.from_bytes(row.content))
            for row in vault.every(self.tx, self.owner_id, scope)
        ]
        # A reserved placeholder stands only for itself, and must go on doing so.
        wanted = [(row, v) for row, v in values if v.text != row.placeholder and is_wanted(v.text)]
        self._leave_tombstones((value.text, value.kind) for _, value in wanted)
        vault.remove(self.tx, [row for row, _ in wanted])
        for row, _ in wanted:
            self._placeholders[vault.scope_alias(row.scope)].add(row.placeholder)
        self.forgotten.values += len(wanted)
        return [value.text for _, value in wanted]

    def erase_names(self, is_wanted: Callable[[str], bool], spared: Collection[str] = ()) -> None:
        """And the other known values, but for those of the `spared` kinds."""
        known = names.added_after(self.tx, self.owner_id, 0)
        wanted = [row for row in known if row[2] not in spared and is_wanted(row[1])]
        self._leave_tombstones((name, kind) for _, name, kind in wanted)
        names.remove(self.tx, [row_id for row_id, _, _ in wanted])

    def erase_history(self, scope: bytes | None = None) -> None:
        """A client may still resend an answer, so the results in it must stay masked."""
        entries = (Replay(*json.loads(row)) for row in every_replay(self.tx, self.owner_id, scope))
        shown = {value for entry in entries for value in entry.shown}
        self._leave_tombstones((value.text, value.kind) for value in shown)
        self._leave_tombstones((f"{v.money.value:,f}", v.kind) for v in shown if v.money)
        queries.wipe_history(self.tx, self.owner_id, scope)

    def erase_bodies_holding(self, is_wanted: Callable[[str], bool]) -> None:
        """Where a value got through unmasked."""
        for digest, salted in audit_bodies.present_segments(self.tx, self.owner_id):
            if is_wanted(_own_text(Segment.of(salted))):
                self.segments.add(digest)

    def erase_bodies_of_the_erased(self) -> None:
        """The parts that hold an erased message or placeholder, and the replies to them."""
        for row in audit.records(self.tx, types=["request", "outcome"]):
            placeholders = self._placeholders.get(header_of(row)["scope"], set())
            if placeholders or self._requests & {row.id, row.request_id}:
                self.segments.update(self._erased_parts(row, placeholders))

    def erase_scope(self, scope: bytes) -> list[str]:
        """Returns its values."""
        values = self.erase_values(lambda text: True, scope)
        self.erase_history(scope)
        sessions.remove(self.tx, scope)
        vault.remove_scope(self.tx, scope)
        return values

    def finish(self, who: log.Attribution, reason: str) -> Forgotten:
        self.forgotten.audit_segments = log.erase(self.tx, who, {"reason": reason}, self.segments)
        owners.start_revision(self.tx, self.owner_id)
        return self.forgotten

    def _erased_parts(self, row: audit.RecordRow, placeholders: set[str]) -> Iterable[str]:
        segments = [s for s in record_of(self.tx, row).segments if isinstance(s, Segment)]
        if row.request_id in self._requests:
            yield from (segment.digest for segment in segments)
        if row.id in self._requests:
            yield from [s.digest for s in segments if b"RETRIEVED MESSAGES:" in s.data][-1:]
        for segment in segments:
            if any(match[0] in placeholders for match in PLACEHOLDER.finditer(_own_text(segment))):
                yield segment.digest

    def _leave_tombstones(self, values: Iterable[tuple[str, str]]) -> None:
        keep_masked(self.tx, self.owner_id, (value for value in values if is_distinctive(*value)))


# Sessions that have lain idle lose their values and their history. Their audit records stay.
_DAY = 86_400
# So that a busy session does not cost a write for each request.
_TOUCH_SECONDS = 600


def use_session(store: Store, owner_id: int, session: str, days: float) -> None:
    """An expired session that is named again starts empty, and its numbering goes on."""
    now = int(time.time())
    with store.reading() as tx:
        scope = vault.scope_lookup(tx.cipher, owner_id, session)
        used_at = sessions.last_used(tx, scope)
    if used_at is not None and now - used_at < min(_TOUCH_SECONDS, days * _DAY):
        return
    with store.writing() as tx:
        used_at = sessions.last_used(tx, scope)
        if used_at is not None and used_at < now - days * _DAY:
            _expire(tx, owner_id, scope)
        sessions.touch(tx, owner_id, scope, now)


def expire_sessions(store: Store, days: float) -> int:
    expired = 0
    while True:
        with store.writing() as tx:
            idle = sessions.idle_since(tx, int(time.time() - days * _DAY), limit=100)
            for owner_id, scope in idle:
                _expire(tx, owner_id, scope)
        if not idle:
            break
        expired += len(idle)
    if expired:
        store.scrub()
    return expired


def _expire(tx: Transaction, owner_id: int, scope: bytes) -> None:
    eraser = Eraser(tx, owner_id)
    if values := set(eraser.erase_scope(scope)):
        eraser.erase_names(values.__contains__, spared=NAME_KINDS)
    who = log.Attribution(None, None, "housekeeping", "expiry", vault.scope_alias(scope))
    record_event(tx, "expiry", who)


_SHORTEST_VALUE, _LONGEST_VALUE = 3, 1000


def forget_message(ledgers: Ledgers, caller: Caller, message_id: str) -> Forgotten:
    """With those of its values that no other message holds."""
    check_identifier("A message's id", message_id)
    with _erasing(ledgers, caller, "message") as eraser:
        row_id, message = message_with_id(eraser.tx, caller.owner.id, message_id)
        _erase_with_their_values(eraser, {row_id: message})
        eraser.erase_bodies_of_the_erased()
    return eraser.forgotten


def forget_value(ledgers: Ledgers, caller: Caller, value: str) -> Forgotten:
    """Every message and document that holds the value goes too."""
    key = name_key(value.encode("utf-8", "replace").decode())
    if not _SHORTEST_VALUE <= len(key) <= _LONGEST_VALUE:
        raise InvalidInput(
            f"A value must have {_SHORTEST_VALUE} to {_LONGEST_VALUE:,} letters or digits."
        )

    is_telling = is_worth_knowing(value) or any(map(str.isdigit, key))

    def has_it(text: str) -> bool:
        return holds(text, key)

    with _erasing(ledgers, caller, "value") as eraser:
        _erase_with_their_values(eraser, _messages_holding(eraser, caller.owner, has_it))
        eraser.forgotten.documents = remove_documents_holding(eraser.tx, caller.owner.id, has_it)
        if not is_telling and (eraser.forgotten.messages or eraser.forgotten.documents):
            raise InvalidInput(  # The transaction is rolled back.
                "That is an ordinary word, and every message or document that holds it would go "
                "with it. Give more of the value, or forget those one by one."
            )
        eraser.erase_values(has_it)
        eraser.erase_names(has_it)
        eraser.erase_bodies_of_the_erased()
        eraser.erase_bodies_holding(has_it)
        keep_masked(eraser.tx, caller.owner.id, [(value, "term")])
        RemovalRows(eraser.tx, caller.owner.id).forget_ids()
        remove_imports_holding(eraser.tx, caller.owner.id, has_it)
        _drop_rules(eraser, caller.owner.name, has_it)
    return eraser.forgotten


def forget_session(ledgers: Ledgers, caller: Caller, session: str) -> Forgotten:
    check_identifier("A session's name", session)
    with _erasing(ledgers, caller, "session", keeps_history=True) as eraser:
        scope = vault.scope_lookup(eraser.tx.cipher, caller.owner.id, session)
        values = eraser.erase_scope(scope)
        eraser.erase_names(_only_among(eraser, values))
        alias = vault.scope_alias(scope)
        eraser.segments |= segments_only_in(eraser.tx, lambda row: header_of(row)["scope"] == alias)
    return eraser.forgotten


def forget_owner(store: Store, caller: Caller) -> Forgotten:
    """Their keys are revoked. Only counters, tombstones and nameless audit headers stay."""
    owner = caller.owner
    with store.writing() as tx:
        eraser = Eraser(tx, owner.id)
        eraser.forgotten.messages = MessageRows(tx, owner.id).count()
        eraser.forgotten.documents = remove_documents(tx, owner.id)
        eraser.erase_values(lambda text: True)
        eraser.erase_names(lambda text: True)
        eraser.erase_history()
        eraser.segments.update(digest for digest, _ in audit_bodies.present_segments(tx, owner.id))
        queries.wipe_owner(tx, owner.id)
        api_keys.disown(tx, owner.name)
        owners.forget(tx, owner.name)
        eraser.finish(caller.attribution("forget"), "owner")
    store.scrub()
    return eraser.forgotten


@contextmanager
def _erasing(
    ledgers: Ledgers, caller: Caller, reason: str, *, keeps_history: bool = False
) -> Iterator[Eraser]:
    with ledgers.store.writing() as tx:
        eraser = Eraser(tx, caller.owner.id)
        yield eraser
        if not keeps_history:
            eraser.erase_history()
        eraser.finish(caller.attribution("forget"), reason)
    ledgers.tidy(caller.owner)
    ledgers.store.scrub()


def _all_text(message: Message) -> str:
    account = message.statement.account if message.statement else None
    parts = (message.text, message.sender, message.contact_name, message.id, account)
    return "\n".join(filter(None, parts))


def _stored_text(eraser: Eraser) -> Callable[[str], bool]:
    """Whether any message that is left holds a text."""
    everything = "\n".join(
        _all_text(m) for _, m in each_message(eraser.tx, eraser.owner_id)
    ).casefold()

    def is_stored(text: str) -> bool:
        found = re.finditer(re.escape(text.casefold()) + r"(?![^\W_])", everything)
        return any(not everything[m.start() - 1 : m.start()].isdigit() for m in found)

    return is_stored


def _erase_with_their_values(eraser: Eraser, messages: dict[int, Message]) -> None:
    eraser.erase_messages(messages.keys())
    words = "\n".join(f" {name_key(_all_text(message))} " for message in messages.values())
    is_stored = _stored_text(eraser)

    def is_theirs_alone(text: str) -> bool:
        return f" {name_key(text)} " in words and not is_stored(text)

    eraser.erase_values(is_theirs_alone)
    eraser.erase_names(is_theirs_alone)


def _only_among(eraser: Eraser, values: list[str]) -> Callable[[str], bool]:
    keys, is_stored = set(map(name_key, values)), _stored_text(eraser)
    return lambda text: name_key(text) in keys and not is_stored(text)


def _messages_holding(
    eraser: Eraser, owner: Owner, has_it: Callable[[str], bool]
) -> dict[int, Message]:
    reports = (Report.of(row, owner.zone) for row in ReadingRows(eraser.tx, owner.id).corrected())
    in_correction = {report.row_id for report in reports if has_it(report.correction.party or "")}
    return {
        row_id: message
        for row_id, message in each_message(eraser.tx, owner.id)
        if row_id in in_correction or has_it(_all_text(message))
    }


def _drop_rules(eraser: Eraser, owner_name: str, has_it: Callable[[str], bool]) -> None:
    owner = Owner.find(eraser.tx, owner_name)
    if owner is None:
        return
    before = owner.preferences
    after = replace(
        before,
        category_rules={
            words: c for words, c in before.category_rules.items() if not has_it(words)
        },
        merged_parties={
            a: b for a, b in before.merged_parties.items() if not (has_it(a) or has_it(b))
        },
        accounts={
            key: choice
            for key, choice in before.accounts.items()
            if not any(has_it(text) for text in (key, choice.name, choice.into) if text)
        },
    )
    if after != before:
        owner.with_preferences(eraser.tx, after)
        ReadingRows(eraser.tx, owner.id).unsettle_all()


def export_owner(ledgers: Ledgers, caller: Caller) -> Iterator[str]:
    """Each line is `{"type", "data"}`, and none is masked."""
    ledgers.bring_up_to_date(caller.owner)
    record_now(ledgers.store, "export", caller.attribution("export"), what="owner")

    def lines() -> Iterator[str]:
        with ledgers.store.reading() as tx:
            for line_type, data in _everything(tx, caller.owner):
                yield json.dumps({"type": line_type, "data": msgspec.to_builtins(data)}) + "\n"

    return lines()


def _everything(tx: Transaction, owner: Owner) -> Iterator[tuple[str, object]]:
    yield "owner", {"name": owner.name, "alias": owner.alias, "preferences": owner.preferences}
    for _, message in each_message(tx, owner.id):
        yield "message", message
    for imported in records_of(tx, owner.id).values():
        yield "import", imported
    book = Book(tx, owner)
    for entry in as_listed(book, book.page(EntryFilter(), "earliest")):
        yield "entry", entry
    for reading in ReadingRows(tx, owner.id).corrected():
        report = Report.of(reading, owner.zone)
        yield "correction", {"id": report.record.id, "correction": report.correction}
    yield from export_documents(tx, owner.id)
    for _, name, kind in names.added_after(tx, owner.id, 0):
        yield "name", {"name": name, "kind": kind}
    for row in vault.every(tx, owner.id):
        place = {"scope": vault.scope_alias(row.scope), "placeholder": row.placeholder}
        yield "value", place | json.loads(row.content)
    for turn in every_turn(tx, owner.id):
        yield "turn", json.loads(turn)
    for record in audit.records(tx):
        if header_of(record)["owner"] == owner.alias:
            yield "audit", {"header": header_of(record), "body": record_of(tx, record).body}
