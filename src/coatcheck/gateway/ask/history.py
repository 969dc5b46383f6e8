"""Earlier turns of a conversation. They are kept, and sent again, only in their masked form."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from coatcheck.gateway.queries import turns
from coatcheck.masking.placeholders import PLACEHOLDER, Masked
from coatcheck.masking.policy.rules import Policy
from coatcheck.owners.caller import Caller
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.queries.sources import SourceRows
from coatcheck.storage.store import Transaction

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
        stored = turns.latest(tx, self._owner_id, self._session, self.id, MOST_TURNS)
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
        turns.add(tx, self._owner_id, self._session, self.id, msgspec.json.encode(turn))
