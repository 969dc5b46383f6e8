"""A question, its answer, and the earlier turns, which are kept and sent again only masked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import msgspec

from coatcheck.gateway import queries
from coatcheck.ingest.documents import Attachment
from coatcheck.masking.policy import Policy
from coatcheck.masking.values import PLACEHOLDER, Masked
from coatcheck.owners.owner import Caller
from coatcheck.prompts.formulas.calculation import Calculation
from coatcheck.retrieval.documents.catalogue import ANY_DOCUMENT, ChunkMatch
from coatcheck.retrieval.matches import Match
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    conversation_id: str | None = None
    dry_run: bool = False
    since: date | None = None
    until: date | None = None
    scoping: Scoping = ANY_DOCUMENT
    files: tuple[Attachment, ...] = ()
    """Asked about in place of anything stored, and not imported."""
    top_k: int | None = None

    @property
    def is_about_documents(self) -> bool:
        return bool(self.files) or self.scoping.is_narrowed


@dataclass(frozen=True, slots=True)
class Answer:
    prompt: str
    """The user message, exactly as it was sent or would be."""
    sources: list[Match | ChunkMatch]
    """The messages and chunks in the prompt, in its order, as they really read."""
    conversation_id: str
    warnings: list[str]
    answer: str | None = None
    answered_by: Literal["model", "ledger"] | None = None
    masked_answer: str | None = None
    """The reply as the provider wrote it."""
    calculations: list[Calculation] = field(default_factory=list)
    audit_id: str | None = None
    """None if nothing was sent."""


@dataclass(frozen=True, slots=True)
class Started:
    prompt: str
    sources: list[Match | ChunkMatch]
    conversation_id: str
    audit_id: str | None


@dataclass(frozen=True, slots=True)
class Delta:
    text: str


AskEvent = Started | Delta | Answer


# Earlier turns of a conversation. They are kept, and sent again, only in their masked form.
MOST_TURNS = 10

_OUTDATED = (
    "Earlier turns were left out, because the policy or what may be shared has changed, "
    "or a message or document in them was deleted."
)


@dataclass(frozen=True, slots=True)
class AskedTurn:
    prompt: str
    reply: str
    message_rows: list[int]
    terms: str
    """What was allowed to leave when it was sent."""
    source_rows: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class History:
    turns: list[AskedTurn]
    warnings: list[str]

    @property
    def texts(self) -> list[Masked]:
        return [Masked(text) for turn in self.turns for text in (turn.prompt, turn.reply)]

    @property
    def prompts(self) -> list[str]:
        return [turn.prompt for turn in self.turns]

    @property
    def placeholders(self) -> set[str]:
        """Those that we sent. One that only a reply holds was made up."""
        return {match[0] for prompt in self.prompts for match in PLACEHOLDER.finditer(prompt)}


class Conversation:
    def __init__(self, caller: Caller, conversation_id: str, policy: Policy) -> None:
        self.id = conversation_id
        self._owner_id = caller.owner.id
        self._session = caller.session
        preferences = caller.owner.preferences
        self._terms = f"{policy.version} chat={preferences.share_chat} otp={preferences.share_otp}"

    def history(self, tx: Transaction) -> History:
        stored = queries.latest_turns(tx, self._owner_id, self._session, self.id, MOST_TURNS)
        earlier = [msgspec.json.decode(content, type=AskedTurn) for content in stored]
        cited = {row_id for turn in earlier for row_id in turn.message_rows}
        present = MessageRows(tx, self._owner_id).by_row_id(cited).keys()
        quoted = {row_id for turn in earlier for row_id in turn.source_rows}
        kept = SourceRows(tx, self._owner_id).by_row_id(quoted).keys()
        whole = (
            t for t in earlier if present >= set(t.message_rows) and kept >= set(t.source_rows)
        )
        usable = [turn for turn in whole if turn.terms == self._terms]
        return History(usable, [] if len(usable) == len(earlier) else [_OUTDATED])

    def add(
        self,
        tx: Transaction,
        prompt: str,
        reply: str,
        message_rows: list[int],
        source_rows: Sequence[int] = (),
    ) -> None:
        turn = AskedTurn(str(prompt), reply, message_rows, self._terms, tuple(source_rows))
        queries.add_turn(tx, self._owner_id, self._session, self.id, msgspec.json.encode(turn))
