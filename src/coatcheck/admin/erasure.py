"""An owner's rights: to have all their data, and to have it forgotten."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from coatcheck.admin import queries
from coatcheck.admin.eraser import Eraser, Forgotten, holds
from coatcheck.admin.retention import segments_only_in
from coatcheck.audit.log import header_of, record_now, record_of
from coatcheck.audit.queries import audit, audit_bodies
from coatcheck.checks import check_identifier
from coatcheck.errors import InvalidInput
from coatcheck.gateway.queries import turns
from coatcheck.ledger.book import Book
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import as_listed
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import Report
from coatcheck.ledger.table import EntryFilter
from coatcheck.masking.detection.known_names import is_worth_knowing, name_key
from coatcheck.masking.name_book import keep_masked
from coatcheck.masking.queries import names, vault
from coatcheck.owners.caller import Caller
from coatcheck.owners.owner import Owner
from coatcheck.owners.queries import api_keys
from coatcheck.retrieval.documents.library import (
    export_documents,
    remove_documents,
    remove_documents_holding,
)
from coatcheck.retrieval.message import Message, each_message, message_with_id
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage import owners
from coatcheck.storage.store import Store, Transaction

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
    for turn in turns.every(tx, owner.id):
        yield "turn", json.loads(turn)
    for record in audit.records(tx):
        if header_of(record)["owner"] == owner.alias:
            yield "audit", {"header": header_of(record), "body": record_of(tx, record).body}
