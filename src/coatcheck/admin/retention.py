"""What the log may keep, and what a server does by itself: scanning, pruning and expiry."""

import json
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from coatcheck.admin.erasure import finish_erasures
from coatcheck.admin.services import Services
from coatcheck.admin.sessions import expire_sessions
from coatcheck.admin.traces import Traces
from coatcheck.audit import log
from coatcheck.audit.chain import Segment
from coatcheck.audit.log import header_of, record_of, segments_only_in
from coatcheck.audit.queries import audit, audit_bodies
from coatcheck.audit.wording import in_words
from coatcheck.errors import NotFound, check_identifier
from coatcheck.gateway.proxy.history import RECENT_VALUES
from coatcheck.ingest.snapshots import refresh_snapshots
from coatcheck.ledger.categories import categories_of_party
from coatcheck.ledger.parties import party_key
from coatcheck.masking.cues.direction import way_of_skeleton
from coatcheck.masking.cues.issuer import bank_of_sender
from coatcheck.masking.cues.layouts import layout_of
from coatcheck.masking.detection.scan import RECENT_MESSAGES, Context, Profile
from coatcheck.masking.lexicon.tokens import fold
from coatcheck.masking.queries import vault
from coatcheck.masking.recognizers.parties import RECENT_NAMES
from coatcheck.masking.scanner import Scanner
from coatcheck.masking.values import Value
from coatcheck.prompts.layout import without_constants
from coatcheck.storage import owners
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction

_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"(?P<is_key>:)?')
# Ours or the provider's own, and often shaped like a secret.
_STRUCTURE = re.compile(
    r'"(?:model|role|type|user|signature|safety_identifier|prompt_cache_key|encrypted_\w+|\w*id)":\Z'
)
# Strict masks these by default, so that they were masked once says nothing about them.
_GUESSES = ("term", "number", "literal", "date")
_HOUSEKEEPING = "housekeeping"
_BETWEEN_SCANS = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Leak:
    """It names kinds and never values, so it can be handed on."""

    id: str
    time: str
    kinds: dict[str, int]
    segments: list[str]


def scan_log(scanner: Scanner, actor: str, first: int = 1) -> list[Leak]:
    """The requests in which something got through, oldest first. The log is told, and signed."""
    with scanner.store.reading() as tx:
        last = newest.sequence if (newest := audit.last_record(tx)) else 0
    scanned, leaks = _leaks_between(scanner, first, last)
    found = sum((Counter(leak.kinds) for leak in leaks), Counter[str]())
    result = {"records": scanned, "leaking": len(leaks), "found": dict(found.most_common())}
    with scanner.store.writing() as tx:
        if actor != _HOUSEKEEPING or _unscanned_from(tx):  # Another worker may have done it.
            who = log.Attribution.of_operator(actor, "audit scan")
            extent = {"first": first, "last": last, "policy": scanner.policy.version}
            log.append(tx, "scan", who, result | extent)
            log.make_checkpoint(tx)
    return leaks


def _leaks_between(scanner: Scanner, first: int, last: int | None) -> tuple[int, list[Leak]]:
    """And how many requests were scanned."""
    with scanner.store.reading() as tx:
        owner_ids = owners.ids_by_alias(tx)
        requests: list[tuple[audit.RecordRow, list[str]]] = []
        texts: dict[int, dict[str, str]] = defaultdict(dict)
        for row in audit.records(tx, types=["request"], first=first, last=last):
            record = record_of(tx, row)
            present = [segment for segment in record.segments if isinstance(segment, Segment)]
            requests.append((row, [segment.digest for segment in present]))
            if owner_id := owner_ids.get(record.header["owner"]):
                new = (s for s in present if s.digest not in texts[owner_id])
                texts[owner_id] |= {s.digest: "\n\n".join(_texts_in(s.data)) for s in new}
        found = dict(
            pair for owner_id, its in texts.items() for pair in _scan(scanner, tx, owner_id, its)
        )
    return len(requests), [
        Leak(row.id, row.time, dict(sum((found[d] for d in leaking), Counter[str]())), leaking)
        for row, digests in requests
        if (leaking := [digest for digest in digests if digest in found])
    ]


def _unscanned_from(tx: Transaction) -> int | None:
    """The record at which the daily scan begins, if one is due."""
    since = audit.last_record(tx, "scan") or next(audit.records(tx, types=["request"]), None)
    if since is None or datetime.now(UTC) - datetime.fromisoformat(since.time) < _BETWEEN_SCANS:
        return None
    return int(header_of(since).get("last", 0)) + 1


def _scan(
    scanner: Scanner, tx: Transaction, owner_id: int, texts: dict[str, str]
) -> Iterator[tuple[str, Counter[str]]]:
    context = Context(Profile.BALANCED, names=scanner.name_book.names_of(tx, owner_id))
    values = (Value.from_bytes(row.content) for row in vault.every(tx, owner_id))
    known = {(value.text, value.kind) for value in values if value.kind not in _GUESSES}
    for batch in batched(texts.items(), 2000):
        scanned = scanner.detector.detect_together([(text, context) for _, text in batch], known)
        for (digest, _), findings in zip(batch, scanned, strict=True):
            if findings:
                yield digest, Counter(finding.kind for finding in findings)


def _texts_in(segment: bytes) -> Iterator[str]:
    """A segment is a piece of JSON that cuts no string."""
    written = segment.decode("utf-8", "replace")
    for match in _JSON_TEXT.finditer(written):
        if match["is_key"] or _STRUCTURE.search(
            written[max(0, match.start() - 40) : match.start()]
        ):
            continue
        yield without_constants(json.loads(match[0], strict=False))


# Erasing bodies from the log, for their age or for what got through. Headers always stay.
def prune_log(store: Store, actor: str, days: float) -> int:
    """What a newer record shares, such as the start of a chat that goes on, stays with it."""
    cutoff = datetime.now(UTC) - timedelta(days=days)
    moment = cutoff.isoformat(timespec="milliseconds")
    with store.writing() as tx:
        old = audit_bodies.present_among(tx, segments_only_in(tx, lambda row: row.time < moment))
        if not old:
            return 0
        who = log.Attribution.of_operator(actor, "audit prune")
        log.erase(tx, who, {"reason": "retention", "before": moment}, old)
    store.scrub()
    return len(old)


def redact_records(
    scanner: Scanner, actor: str, audit_ids: Collection[str], scanned: list[Leak] | None = None
) -> int:
    """These records' own text and replies, and whatever leaks in them wherever it was resent.

    `scanned` is the result of a scan of the whole log, if the caller has just made one.
    """
    for audit_id in audit_ids:
        check_identifier("A record's id", audit_id)
    if scanned is None:
        _, scanned = _leaks_between(scanner, 1, None)
    leaks = [leak for leak in scanned if leak.id in audit_ids]
    with scanner.store.writing() as tx:
        rows = audit.record_and_sequels(tx, audit_ids)
        if set(audit_ids) - {row.id for row in rows}:
            raise NotFound("There is no audit record with that id.")
        chosen = {row.id for row in rows}
        digests = segments_only_in(tx, lambda row: row.id in chosen)
        digests.update(digest for leak in leaks for digest in leak.segments)
        owner_ids = owners.ids_by_alias(tx)
        for alias in {header_of(row)["owner"] for row in rows} & owner_ids.keys():
            traces = Traces(tx, owner_ids[alias])
            traces.find_history()  # Or it would be sent again as it was.
            traces.remove_at_once(tx)
        who = log.Attribution.of_operator(actor, "audit redact")
        erased = audit_bodies.present_among(tx, digests)
        log.erase(tx, who, {"reason": "redaction", "records": sorted(audit_ids)}, erased)
    scanner.store.scrub()
    return len(erased)


def keep_house(services: Services) -> None:
    services.redo_lost_acts()
    finish_erasures(services.ledgers)
    expire_sessions(services.store, services.settings.session_days)
    if days := services.settings.retention_days:
        prune_log(services.store, _HOUSEKEEPING, days)
    with services.store.reading() as tx:
        first, names = _unscanned_from(tx), owners.names_by_alias(tx).values()
    if first:
        scan_log(services.scanner(), _HOUSEKEEPING, first)
    for name in names:
        refresh_snapshots(services.store, name)


_CACHES = (party_key, categories_of_party, bank_of_sender, layout_of, way_of_skeleton, fold)
_RECENT = (RECENT_MESSAGES, RECENT_NAMES, RECENT_VALUES)


class ErasureWatch:
    """Drops from this process's memory what another has erased. No request would read it, but it
    would stay until its owner's next one, and a forgotten owner makes none."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._last_seen: int | None = None
        self._last_expiry: audit.RecordRow | None = None

    def look(self) -> None:
        with self._scanner.store.reading() as tx:
            latest = audit.last_record(tx, "erasure")
            if latest and latest.sequence != self._last_seen:
                tx.mirrors.drop_outdated(tx.db)
                self._scanner.name_book.drop_outdated(tx)
                for remembering in _CACHES:
                    remembering.cache_clear()
                self._last_seen = latest.sequence
            self._drop_recent(tx)

    def _drop_recent(self, tx: Transaction) -> None:
        """At every look, since a request that began before an erasure may have added to it."""
        expiry = audit.last_record(tx, "expiry")
        for recent in _RECENT:
            if expiry != self._last_expiry:  # It starts no revision.
                recent.drop()
            recent.drop(lambda its: not owners.is_at(tx, *its))
        self._last_expiry = expiry


class LossWatch:
    """Says at a server's start that records are lost, and mends after a loss while it runs."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._last_seen: int | None = None

    def look(self) -> None:
        with self._services.store.reading() as tx:
            latest, unaccepted = audit.last_record(tx, "loss"), log.unaccepted_loss(tx)
        if latest and latest.sequence != self._last_seen:
            if unaccepted:
                logging.getLogger("coatcheck").error("%s", in_words(unaccepted))
            self._services.redo_lost_acts()
            self._last_seen = latest.sequence
