"""A stored message."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import msgspec

from coatcheck.errors import NotFound
from coatcheck.formats.rows import StatementLine
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Transaction

Key = TypeVar("Key")


@dataclass(frozen=True, slots=True, repr=False)
class Message:
    id: str
    text: str
    source: str
    """The file that it was imported from, or "api"."""
    sender: str | None = None
    received_at: datetime | None = None
    has_own_id: bool = False
    outgoing: bool = False
    contact_name: str | None = None
    statement: StatementLine | None = None
    repeat: int = 0

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self)

    @property
    def seconds(self) -> int | None:
        return int(self.received_at.timestamp()) if self.received_at else None


_DECODER = msgspec.json.Decoder(Message)


def decode_messages(contents: Mapping[Key, bytes]) -> dict[Key, Message]:
    return {key: _DECODER.decode(content) for key, content in contents.items()}


def load_messages(tx: Transaction, owner_id: int, row_ids: Iterable[int]) -> dict[int, Message]:
    return decode_messages(MessageRows(tx, owner_id).by_row_id(row_ids))


def message_with_id(tx: Transaction, owner_id: int, message_id: str) -> tuple[int, Message]:
    """Its row id too."""
    for found in decode_messages(MessageRows(tx, owner_id).by_public_id([message_id])).items():
        return found
    raise NotFound("There is no message with that id.")


def each_message(tx: Transaction, owner_id: int) -> Iterator[tuple[int, Message]]:
    for row_ids in batched(MessageRows(tx, owner_id).row_ids()):
        yield from sorted(load_messages(tx, owner_id, row_ids).items())
