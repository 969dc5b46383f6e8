"""The steps that every kind of erasure is made of, and the expiry of idle sessions."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from coatcheck.admin import queries
from coatcheck.audit import log
from coatcheck.audit.chain import Segment
from coatcheck.audit.log import header_of, record_event, record_of
from coatcheck.audit.queries import audit, audit_bodies, citations
from coatcheck.gateway.proxy.history import Replay
from coatcheck.gateway.queries import replays
from coatcheck.ingest.inbox import remove_messages
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.findings import DATE, LITERAL, NAME_KINDS
from coatcheck.masking.name_book import keep_masked
from coatcheck.masking.placeholders import PLACEHOLDER, Value
from coatcheck.masking.queries import names, sessions, vault
from coatcheck.prompts.instructions import without_constants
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
        self._requests |= citations.requests_holding(self.tx, row_ids)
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

    def erase_names(self, is_wanted: Callable[[str], bool]) -> None:
        wanted = [row for row in names.added_after(self.tx, self.owner_id, 0) if is_wanted(row[1])]
        self._leave_tombstones((name, kind) for _, name, kind in wanted)
        names.remove(self.tx, [row_id for row_id, _, _ in wanted])

    def erase_history(self, scope: bytes | None = None) -> None:
        """A client may still resend an answer, so the results in it must stay masked."""
        entries = (Replay(*json.loads(row)) for row in replays.every(self.tx, self.owner_id, scope))
        results = {Decimal(number) for entry in entries for number, _ in entry.results}
        self._leave_tombstones((format(r, form), "amount") for r in results for form in ("f", ",f"))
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
    Eraser(tx, owner_id).erase_scope(scope)
    who = log.Attribution(None, None, "housekeeping", "expiry", vault.scope_alias(scope))
    record_event(tx, "expiry", who)
