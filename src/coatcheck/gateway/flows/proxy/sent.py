"""What a reply may draw on."""

from dataclasses import dataclass

from coatcheck.gateway.dialects.shapes import Json
from coatcheck.gateway.flows.proxy.memory import Position
from coatcheck.gateway.flows.proxy.outline import Outline
from coatcheck.masking.policy.rules import Policy
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Scope


@dataclass(frozen=True, slots=True, repr=False)
class Sent:
    scope: Scope
    policy: Policy
    request: Json
    """As the client sent it."""
    outline: Outline
    position: Position
    values: dict[str, Value]
    """All that the reply may restore."""
    own_words: set[str]
    results: set[tuple[str, ...]]
    """Calculated earlier in the conversation."""
    aliases: dict[str, str]
    """The real name of each tool that was sent under another."""
    documents: list[object]
    warnings: list[str]
