"""The words in which a dialect says what stands where. Whatever it leaves out is `TEXT`.

A shape is a leaf, a mapping of fields, one of the wrappers below, or a function that picks a shape
for the node that it is given. The shape of a list is the shape of its items.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from typing import Any, TypeAlias

from coatcheck.errors import ProviderError
from coatcheck.gateway.egress.outbound import Structure, fields, followed_by
from coatcheck.prompts.layout import Constant
from coatcheck.settings import Protocol

Json: TypeAlias = dict[str, Any]

# Among fields, stands for all that are not named.
OTHERS = "*"
# After an `@` may come a version or a preset, but no domain: that would be an email address.
MODEL = re.compile(r"[@~]?[A-Za-z0-9_.:/+-]{1,200}(?:@(?:[A-Za-z0-9_/-]|(?<=[0-9])\.[0-9]){1,60})?")


class Leaf(Enum):
    TEXT = auto()
    """Anything at all. Every key, string and number in it is scanned."""
    ANSWER = auto()
    """The model's answer, which is JSON if the request asked for that."""
    CODE = auto()
    """Text for a program, in which only an exact placeholder is restored."""
    ARGUMENTS = auto()
    """For the tool that the `name` beside it names: an object, or JSON in a string."""
    SIGNED = auto()
    """Text that the provider signs, so it stays masked in both directions."""
    STOP = auto()
    TOKENS = auto()
    """Texts, or the token ids of texts."""
    TOOL_SCHEMA = auto()
    ANSWER_SCHEMA = auto()
    ANSWER_FORMAT = auto()
    NAME = auto()
    """Of a tool or a schema. It may hold no `#`, so a private one gets an alias."""
    MODEL = auto()
    IDENTITY = auto()
    """Becomes a keyed hash."""
    KEYWORD = auto()
    """A setting, or a word of the protocol. What does not look like one is `TEXT`."""
    OPAQUE = auto()
    """An id or encrypted data. What does not look like that is `TEXT`."""
    HANDLE = auto()
    """Opaque, and may bring back earlier placeholders at the provider."""
    REFERENCE = auto()
    """A handle in place of history. It must be one that this scope was given."""
    CREDENTIAL = auto()
    """Works only unmasked, so the policy decides."""
    OFFSET = auto()
    """Into the text that `Cited` names."""
    DOCUMENT_OFFSET = auto()
    """Into the request's document that the `document_index` beside it names."""
    ECHO = auto()
    """In a reply, a copy of the request's field of the same name."""


@dataclass(frozen=True, slots=True)
class File:
    data: str
    """Base64, or a data URL."""
    name: str = ""
    media_type: str = ""


@dataclass(frozen=True, slots=True)
class Media:
    """Not text. If it holds a file that can be read, the file's text takes its place."""

    what: str
    as_text: Callable[[object], dict[Structure, object]] | None = None
    """Builds the part that stands in for it, if the protocol has one."""
    file: Callable[[Json], File | None] = lambda _: None


@dataclass(frozen=True, slots=True)
class Signed:
    """A block that is sent back unchanged, or not at all."""

    shape: "Shape"
    signature: str


@dataclass(frozen=True, slots=True)
class Cited:
    """An object whose offsets point into one of its own fields."""

    shape: "Shape"
    text: str


@dataclass(frozen=True, slots=True)
class Refused:
    """A field that a request may hold only if it is empty or false."""

    reason: str


Shape: TypeAlias = (
    "Leaf | Media | Signed | Cited | Refused | Mapping[str, Shape] | Callable[[Any], Shape]"
)
Fields: TypeAlias = "dict[str, Shape]"


def each(shape: Shape, names: str) -> Fields:
    return dict.fromkeys(names.split(), shape)


def keywords(names: str) -> Fields:
    return each(Leaf.KEYWORD, names)


def by_type(
    common: Fields, types: Mapping[str, Shape], otherwise: Shape = Leaf.TEXT
) -> Callable[[Any], Shape]:
    """Objects that their `type` tells apart. `otherwise` is for what is not an object."""
    common = keywords("type") | common
    shapes = {name: _with(common, shape) for name, shape in types.items()}

    def choose(node: Any) -> Shape:
        if not isinstance(node, dict):
            return otherwise
        return shapes.get(str(node.get("type")), common)

    return choose


def part(type_: str, field: str, **more: str) -> Callable[[object], dict[Structure, object]]:
    """For `Media.as_text`."""
    fixed = {Structure(name): Structure(word) for name, word in {"type": type_, **more}.items()}
    return lambda text: {**fixed, Structure(field): text}


def instruct_within(turns: object, instruction: Constant, part_type: str) -> bool:
    """Adds it to the last of the leading system messages: many templates allow only one."""
    leading = takewhile(
        lambda turn: isinstance(turn, dict) and turn.get("role") in ("system", "developer"),
        turns if isinstance(turns, list) else [],
    )
    for message in list(leading)[-1:]:
        own = message.get("content") or ""
        if isinstance(own, list):
            own.append(fields(type=Structure(part_type), text=instruction))
        elif isinstance(own, str):
            message[Structure("content")] = followed_by(own, instruction)
        return isinstance(own, list | str)
    return False


def _with(common: Fields, shape: Shape) -> Shape:
    match shape:
        case Mapping():
            return {**common, **shape}
        case Signed(inner, signature):
            return Signed(_with(common, inner), signature)
        case Cited(inner, text):
            return Cited(_with(common, inner), text)
    return shape


CACHE_MARKERS: Fields = {
    "cache_control": keywords("type ttl scope"),
    "prompt_cache_breakpoint": keywords("type mode ttl"),
}


# One text of a streamed reply, such as the second tool call of the first choice.
Channel: TypeAlias = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class TextDelta:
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
    id: object = None
    """A new one begins a new call, where a server gives no index, or the same to all."""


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


Signal: TypeAlias = TextDelta | Called | About | Ended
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
    most_unions: int = 0
    """In all the strict schemas of a request, if the provider has a limit."""
    instruct: Callable[[dict[Any, Any], Constant], None] | None = None
    """Adds our instruction to a masked request."""
    documents: Callable[[dict[Any, Any]], list[object]] = lambda _: []
    """The text of each document in a masked request, in the order that citations count them."""


_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def error_body(protocol: Protocol, status: int, code: str, message: str) -> Json:
    error_type = _TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
    error = {"type": error_type, "message": message, "code": code}
    if protocol == "anthropic":
        return {"type": "error", "error": error}
    return {"error": error | {"param": None}}


@contextmanager
def expecting_protocol() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProviderError(
            "The provider's reply is not in its protocol. Check the base URL."
        ) from None
