"""A store that has gone back in time: saying so, and keeping what was promised since."""

import logging
import time
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from coatcheck.audit import chain, log
from coatcheck.audit.queries import audit
from coatcheck.audit.wording import in_words
from coatcheck.errors import InvalidInput
from coatcheck.masking.queries import vault
from coatcheck.owners.queries import api_keys
from coatcheck.storage import facts
from coatcheck.storage.mark import Reached
from coatcheck.storage.store import Store, Transaction

# What was given out meanwhile is not known, so numbering jumps by more than one owner can use.
_NUMBERS_AT_ONCE = 1_000_000
_NUMBERS_A_SECOND = 1000

_WHO = log.Attribution.of_operator("housekeeping", "start")
_log = logging.getLogger(__name__)


def recover(store: Store) -> None:
    """At each start."""
    reached = store.mark.read() if store.mark else None
    with store.reading() as tx:
        is_in_order = _is_at_home(tx, reached) and not _is_behind(tx, reached)
    store.on_new_lineage = lambda tx: note_any_loss(tx, store)
    if not is_in_order:
        with store.writing() as tx:
            note_any_loss(tx, store)


def note_any_loss(tx: Transaction, store: Store, *, is_restore: bool = False) -> None:
    reached, known = store.mark.read() if store.mark else None, facts.every(tx)
    last, is_behind = audit.last_record(tx), _is_behind(tx, reached)
    is_copy = "birthplace" in known and not _is_at_home(tx, reached)
    if is_behind or is_copy or is_restore:
        since = datetime.fromisoformat(last.time if last else known.get("born", chain.now()))
        seconds = max((datetime.now(UTC) - since).total_seconds(), 0)
        floor = vault.skip_numbers(tx, _NUMBERS_AT_ONCE + round(_NUMBERS_A_SECOND * seconds))
        details: dict[str, object] = {"numbers_from": floor + 1}
        if is_behind and reached:
            sequence, digest = reached.record or (0, chain.NOTHING)
            details |= {"reached": sequence, "reached_digest": digest, "restored": is_restore}
        log.append(tx, "loss" if is_behind else "restore", _WHO, details)
        log.make_checkpoint(tx)
        tx.note(is_new_start=True, counter=None)
        if not is_restore and (record := audit.last_record(tx)):
            _log.warning("%s", in_words(log.header_of(record)))
    facts.replace(tx, birthplace=_birthplace(tx, reached), born=known.get("born", chain.now()))


def _birthplace(tx: Transaction, reached: Reached | None) -> str:
    return tx.database.birthplace(tx.db) or (reached.birthplace if reached else "")


def _is_at_home(tx: Transaction, reached: Reached | None) -> bool:
    return facts.every(tx).get("birthplace") == _birthplace(tx, reached)


def _is_behind(tx: Transaction, reached: Reached | None) -> bool:
    if reached and reached.record:
        sequence, digest = reached.record
        if [row.digest for row in audit.records(tx, first=sequence, last=sequence)] != [digest]:
            return True
    return bool(reached and reached.counter and not vault.has_counted(tx, *reached.counter))


def lost_acts(store: Store) -> dict[bytes, log.Act]:
    """The revocations and erasures that the mark has and the store lacks."""
    written = store.mark.acts() if store.mark else []
    acts = {each: msgspec.json.decode(each, type=log.Act) for each in written}
    with store.reading() as tx:
        logged = {row.id for row in audit.record_and_sequels(tx, [a.record for a in acts.values()])}
        # A key's row may have been put back as it was, with its old seal.
        in_force = {key.id for key in api_keys.every(tx) if not key.revoked_at} if acts else ()
    return {
        w: act for w, act in acts.items() if act.record not in logged or act.subject in in_force
    }


def revoke_again(store: Store, key_id: str) -> None:
    with store.writing() as tx:
        if row := api_keys.by_id(tx, key_id):
            api_keys.save(tx, replace(row, revoked_at=row.revoked_at or int(time.time())))
            record = log.append(tx, "key", _WHO, {"change": "revoked again", "key": key_id})
            log.record_act(tx, record, key_id)


def accept_loss(store: Store, actor: str) -> None:
    with store.writing() as tx:
        if (loss := log.unaccepted_loss(tx)) is None:
            raise InvalidInput("The log has no loss that waits to be accepted.")
        who = log.Attribution.of_operator(actor, "audit accept-loss")
        log.append(tx, "acceptance", who, {"loss": loss["sequence"]})
