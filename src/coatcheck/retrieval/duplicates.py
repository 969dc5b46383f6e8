"""Deciding which incoming messages are new."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from coatcheck.retrieval.message import Message, decode_messages
from coatcheck.retrieval.readers.rows import IncomingMessage
from coatcheck.storage.queries.messages import MessageRows

Status = Literal["added", "duplicate", "conflict"]


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    message: Message
    """The stored one, unless the status is "added"."""


def fingerprint(message: Message | IncomingMessage) -> str:
    """The same text from the same sender in the same second, whichever app exported it."""
    second = int(message.received_at.timestamp()) if message.received_at else None
    sender = "".join(filter(str.isalnum, message.sender or "")).casefold()
    # Apps write one number with and without its country code.
    sender = sender[-9:] if sender.isdigit() else sender
    account = message.statement and message.statement.account
    return json.dumps([message.text.split(), sender, second, message.repeat, account])


def as_message(incoming: IncomingMessage, source: str, rows: MessageRows) -> Message:
    return Message(
        id=incoming.id or rows.generated_id(fingerprint(incoming)),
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


def judge(messages: Sequence[Message], rows: MessageRows) -> list[Verdict]:
    """Compare each message with the stored ones, and with those before it."""
    prints = [fingerprint(message) for message in messages]
    stored = rows.by_public_id(m.id for m in messages) | rows.by_fingerprint(prints)
    by_id = {message.id: message for message in decode_messages(stored).values()}
    by_print: dict[str, list[Message]] = defaultdict(list)
    for message in by_id.values():
        by_print[fingerprint(message)].append(message)
    verdicts = []
    for message, its_print in zip(messages, prints, strict=True):
        verdict = _judge_one(message, by_id.get(message.id), by_print[its_print])
        if verdict.status == "added":
            by_id[message.id] = message
            by_print[its_print].append(message)
        verdicts.append(verdict)
    return verdicts


def _judge_one(message: Message, same_id: Message | None, twins: list[Message]) -> Verdict:
    if same_id:
        return Verdict("duplicate" if _agree(message, same_id) else "conflict", same_id)
    for twin in twins:
        # Two ids are the caller's word that these are two messages, however alike.
        if not (message.has_own_id and twin.has_own_id):
            return Verdict("duplicate", twin)
    return Verdict("added", message)


def _agree(message: Message, stored: Message) -> bool:
    times = {message.seconds, stored.seconds} - {None}
    return message.text.split() == stored.text.split() and len(times) < 2
