"""What the proxy must be told about an API."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from coatcheck.gateway.dialects.shapes import Fields, Json, Leaf, Shape
from coatcheck.gateway.settings import Protocol
from coatcheck.prompts.instructions import Constant

# One text of a streamed reply, such as the second tool call of the first choice.
Channel: TypeAlias = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Delta:
    """The event holds the next piece of a channel, at `holder[field]`."""

    channel: Channel
    leaf: Leaf
    holder: Json
    field: str
    carrier: Callable[[str], Json]
    """Builds an event of its own for text that was held back."""


@dataclass(frozen=True, slots=True)
class Called:
    """The channel will carry the arguments of this tool."""

    channel: Channel
    tool: str


@dataclass(frozen=True, slots=True)
class About:
    """The event's offsets, or its full copy, belong to this channel."""

    channel: Channel


@dataclass(frozen=True, slots=True)
class Ended:
    """Every channel that begins like this is complete."""

    channels: Channel = ()
    ends_answer: bool = False
    """A client may take the answer for complete, and send its next turn."""
    ends_stream: bool = False
    has_failed: bool = False


Signal: TypeAlias = Delta | Called | About | Ended
FAILED = Ended(ends_stream=True, has_failed=True)


@dataclass(frozen=True, slots=True)
class Streaming:
    event: Shape
    signals: Callable[[Json], Iterable[Signal]]
    error_event: Callable[[Json], Json]
    """From an error's body or the provider's own error event, one that the SDK raises."""
    names_events: bool = True
    terminator: str | None = None
    """Data that is not JSON and ends the stream. Some servers leave it out."""
    counter: str | None = None
    """The field that numbers the events."""


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    protocol: Protocol
    path: str
    request: Fields
    reply: "Shape | None" = None
    """None if a reply holds no text."""
    streaming: Streaming | None = None
    preamble: tuple[str, ...] = ()
    """The fields that a model reads before the turns, in that order."""
    turns: str | None = None
    is_models_turn: Callable[[Json], bool] = lambda turn: turn.get("role") == "assistant"
    instruct: Callable[[dict[Any, Any], Constant], None] | None = None
    """Adds our instruction to a masked request."""
    documents: Callable[[dict[Any, Any]], list[object]] = lambda _: []
    """The text of each document in a masked request, in the order that citations count them."""
