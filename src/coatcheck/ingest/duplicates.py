"""Deciding which incoming messages are new."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from coatcheck.retrieval.message import Message, decode_messages
from coatcheck.retrieval.readers.rows import IncomingMessage
from coatcheck.storage.queries.messages import Keys, MessageRows

Status = Literal["added", "duplicate", "conflict"]


class Arrival(NamedTuple):
    message: Message
    keys: Keys


class Verdict(NamedTuple):
    status: Status
    message: Message
    """The stored one, unless the status is "added"."""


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


def judge(arrivals: Sequence[Arrival], rows: MessageRows) -> list[Verdict]:
    """Compare each message with the stored ones, and with those before it."""
    by_id = decode_messages(rows.by_lookup(keys.lookup for _, keys in arrivals))
    # Only the first of several twins can lack an id of its own, so the others decide nothing.
    prints = (keys.fingerprint for _, keys in arrivals if keys.lookup not in by_id)
    by_print = decode_messages(rows.first_by_fingerprint(prints))
    verdicts = []
    for message, keys in arrivals:
        verdict = _judge_one(message, by_id.get(keys.lookup), by_print.get(keys.fingerprint))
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
    account = message.statement and message.statement.account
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
