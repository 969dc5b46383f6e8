"""An owner's right to be forgotten.

An erasure is first noted with its owner, which hides it: nothing is done for that owner until it
is finished. What it takes is found with no lock, and removed in steps so short that other owners
hardly wait. After a kill, the owner's next use or the server's housekeeping finishes it.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal

import msgspec

from coatcheck.admin import queries
from coatcheck.admin.traces import Traces
from coatcheck.audit import log
from coatcheck.errors import InvalidInput, check_identifier
from coatcheck.ingest.history import remove_imports_holding
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.identity import Identity, spellings_of
from coatcheck.masking.queries import tombstones, vault
from coatcheck.masking.scanner import tombstones_for
from coatcheck.owners.owner import Caller, Owner
from coatcheck.owners.queries import api_keys
from coatcheck.retrieval.message import message_with_id
from coatcheck.retrieval.queries import chunk_citations
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.removals import RemovalRows
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

What = Literal["message", "value", "session", "owner"]

_SHORTEST_VALUE, _LONGEST_VALUE = 3, 1000
_MOST_SHOWN = 20
_STEP_SECONDS = 0.02
_FIRST_STEP, _LARGEST_STEP = 8, 1000


@dataclass(frozen=True, slots=True)
class Forgotten:
    messages: int = 0
    documents: int = 0
    values: int = 0
    audit_segments: int = 0
    matched: bool = False
    """False if nothing that is stored held it."""
    examples: list[str] = field(default_factory=list)
    """In a preview, the first messages and documents that would go."""


@dataclass(frozen=True, slots=True)
class _Erasure:
    """It holds only keyed hashes, since the mark keeps it for good."""

    what: What
    actor: str
    lookup: bytes = b""
    """Of the message, or of the session's scope."""
    identity: Identity = field(default_factory=Identity)
    tombstones: dict[str, str | None] = field(default_factory=dict)

    def matcher(self, tx: Transaction) -> Callable[[str], bool]:
        secret = _secret(tx)
        return lambda text: self.identity.is_in(text, secret)


def preview(store: Store, caller: Caller, what: What, which: str) -> Forgotten:
    with store.reading() as tx:
        traces = _traces(tx, caller.owner, _checked(tx, caller, what, which))
        return replace(_counted(traces), examples=traces.examples(_MOST_SHOWN))


def forget(ledgers: Ledgers, caller: Caller, what: What, which: str) -> Forgotten:
    """`which` is the message's id, the value, or the session's or the owner's name."""
    with ledgers.store.reading() as tx:
        erasure = _checked(tx, caller, what, which)
    return _run(ledgers, caller.owner, erasure)


def finish_erasure(ledgers: Ledgers, owner: Owner) -> None:
    """Or wait for the thread that is doing so."""
    with _turn(owner.id):
        _finish(ledgers, owner)


def finish_erasures(ledgers: Ledgers) -> None:
    with ledgers.store.reading() as tx:
        found = [Owner.find(tx, name) for name in owners.with_an_erasure(tx)]
    for owner in filter(None, found):
        finish_erasure(ledgers, owner)


def erase_again(ledgers: Ledgers, owner_alias: str, written: bytes) -> None:
    with ledgers.store.reading() as tx:
        owner = Owner.find(tx, owners.names_by_alias(tx).get(owner_alias, ""))
    if owner:
        _run(ledgers, owner, msgspec.json.decode(written, type=_Erasure))


def _checked(tx: Transaction, caller: Caller, what: What, which: str) -> _Erasure:
    owner, erasure = caller.owner, _Erasure(what, caller.actor)
    match what:
        case "message":
            check_identifier("A message's id", which)
            message_with_id(tx, owner.id, which)
            return replace(erasure, lookup=MessageRows(tx, owner.id).lookup_of(which))
        case "session":
            check_identifier("A session's name", which)
            return replace(erasure, lookup=vault.scope_lookup(tx.cipher, owner.id, which))
        case "owner" if which != owner.name:
            raise InvalidInput(
                "To forget an owner, `which` must be the owner that this key acts for."
            )
        case "owner":
            return erasure
    value = which.encode("utf-8", "replace").decode()
    if not _SHORTEST_VALUE <= len(key := name_key(value)) <= _LONGEST_VALUE:
        raise InvalidInput(
            f"A value must have {_SHORTEST_VALUE} to {_LONGEST_VALUE:,} letters or digits."
        )
    hidden = tombstones_for(tx, owner.id, ((each, "term") for each in spellings_of(value)))
    erasure = replace(erasure, identity=Identity.of(value, _secret(tx)), tombstones=hidden)
    is_telling = is_worth_knowing(value) or any(map(str.isdigit, key))
    if not is_telling and ((found := _traces(tx, owner, erasure)).messages or found.documents):
        raise InvalidInput(
            "That is an ordinary word, and every message or document that holds it would go "
            "with it. Give more of the value, or forget those one by one."
        )
    return erasure


def _traces(tx: Transaction, owner: Owner, erasure: _Erasure) -> Traces:
    traces, has_it = Traces(tx, owner.id), erasure.matcher(tx)
    match erasure.what:
        case "message":
            row_ids = MessageRows(tx, owner.id).row_ids_by_lookup([erasure.lookup])
            traces.find_messages(lambda row_id, text: row_id in row_ids)
            traces.find_bodies_of_the_found()
        case "value":
            corrected = traces.corrections_holding(has_it, owner)
            traces.find_messages(lambda row_id, text: row_id in corrected or has_it(text))
            traces.find_documents(has_it)
            traces.find_values(has_it)
            traces.find_names(has_it)
            traces.find_bodies_of_the_found()
            traces.find_bodies_holding(has_it)
        case "session":
            traces.find_session(erasure.lookup)
        case "owner":
            traces.find_everything()
    traces.find_history(erasure.lookup if erasure.what == "session" else None)
    return traces


def _counted(traces: Traces) -> Forgotten:
    counts = len(traces.messages), len(traces.documents), len(traces.values), len(traces.segments)
    return Forgotten(*counts, matched=any(counts) or bool(traces.names))


def _run(ledgers: Ledgers, owner: Owner, erasure: _Erasure) -> Forgotten:
    written = msgspec.json.encode(erasure)
    with _turn(owner.id):
        while (traces := _begin(ledgers.store, owner, erasure, written)) is None:
            _finish(ledgers, owner)
        _remove(ledgers.store, owner, erasure, written, traces)
    _clear_up(ledgers, owner, erasure)
    return _counted(traces)


def _begin(store: Store, owner: Owner, erasure: _Erasure, written: bytes) -> Traces | None:
    """None while an earlier one is unfinished."""
    with ExitStack() as stack:
        with store.writing() as tx:
            if owners.erasure(tx, owner.id):
                return None
            owners.set_erasure(tx, owner.id, written)
            tombstones.add(tx, owner.id, erasure.tombstones)
            if erasure.what == "owner":
                api_keys.disown(tx, owner.name)
            # Another process may help once this commits, so the search's view is fixed first.
            before = stack.enter_context(store.reading())
            owners.revision(before, owner.id)
        return _traces(before, owner, erasure)


def _finish(ledgers: Ledgers, owner: Owner) -> None:
    with ledgers.store.reading() as tx:
        if (written := owners.erasure(tx, owner.id)) is None:
            return
        erasure = msgspec.json.decode(written, type=_Erasure)
        traces = _traces(tx, owner, erasure)
    _remove(ledgers.store, owner, erasure, written, traces)
    _clear_up(ledgers, owner, erasure)


def _remove(store: Store, owner: Owner, erasure: _Erasure, written: bytes, traces: Traces) -> None:
    """Every step can be repeated, so another process may be doing the same."""
    who = log.Attribution(owner.id, owner.alias, erasure.actor, "forget")
    details = {"reason": erasure.what}
    # Bodies go first, since they are found through the messages and the placeholders.
    _in_steps(store, sorted(traces.segments), lambda tx, some: log.erase(tx, who, details, some))
    for items, remove in traces.removals(of_everything=erasure.what == "owner"):
        _in_steps(store, items, remove)
    while erasure.what == "owner" and _step(store, queries.wipe_some, owner.id)[0]:
        pass
    with store.writing() as tx:
        if owners.erasure(tx, owner.id) == written:
            _conclude(tx, owner, erasure)
            log.record_act(tx, log.erase(tx, who, details, ()), owner.alias, written)


def _clear_up(ledgers: Ledgers, owner: Owner, erasure: _Erasure) -> None:
    if erasure.what != "owner":
        ledgers.tidy(owner)
    ledgers.store.scrub()


def _conclude(tx: Transaction, owner: Owner, erasure: _Erasure) -> None:
    owners.set_erasure(tx, owner.id, None)
    match erasure.what:
        case "value":
            has_it = erasure.matcher(tx)
            RemovalRows(tx, owner.id).forget_ids()
            chunk_citations.forget_holding(tx, owner.id, lambda content: has_it(content.decode()))
            remove_imports_holding(tx, owner.id, has_it)
            _drop_rules(tx, owner.name, has_it)
        case "session":
            queries.wipe_session(tx, erasure.lookup)
        case "owner":  # Only counters, tombstones and nameless audit headers stay.
            queries.wipe_owner(tx, owner.id)
            owners.forget(tx, owner.name)


def _in_steps(
    store: Store, items: Sequence[Any], remove: Callable[[Transaction, Any], object]
) -> None:
    done, size = 0, _FIRST_STEP
    while some := items[done : done + size]:
        _, seconds = _step(store, remove, some)
        done += size
        size = max(min(round(size * _STEP_SECONDS / seconds), 2 * size, _LARGEST_STEP), 1)


def _step(
    store: Store, work: Callable[[Transaction, Any], object], given: object
) -> tuple[object, float]:
    """Then it rests for as long as it took, since no lock here is fair."""
    with store.writing() as tx:
        began = time.perf_counter()
        result = work(tx, given)
    seconds = time.perf_counter() - began
    time.sleep(seconds)
    return result, seconds or _STEP_SECONDS


@cache
def _turn(owner_id: int) -> threading.Lock:
    return threading.Lock()


def _secret(tx: Transaction) -> bytes:
    return tx.cipher.lookup("spellings")


def _drop_rules(tx: Transaction, owner_name: str, has_it: Callable[[str], bool]) -> None:
    owner = Owner.find(tx, owner_name)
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
        owner.with_preferences(tx, after)
        ReadingRows(tx, owner.id).unsettle_all()
