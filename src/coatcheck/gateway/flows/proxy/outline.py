"""A request with a slot wherever text must be masked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from coatcheck.gateway.dialects.shapes import Leaf
from coatcheck.gateway.flows.proxy.passages import Change, Passage, rewrite, rewrite_json


@dataclass(eq=False, slots=True, repr=False)
class SignedBlock:
    signature: str
    tree: object = None


@dataclass(eq=False, slots=True, repr=False)
class Slot:
    text: str
    """As the client sent it. What the provider got is remembered under this."""
    leaf: Leaf = Leaf.TEXT
    key: str = ""
    """The name of an unknown field, which may say what its value is."""
    is_tree: bool = False
    """Whether the text is JSON that stands in the request as itself, and not in a string."""
    source: Callable[[], str] | None = None
    """Gives the text to mask, if that is not `text`. A replayed slot never calls it."""
    block: SignedBlock | None = None

    def rewritten(self, source: str, change: Change) -> str:
        if self.leaf in (Leaf.OFFSET, Leaf.DOCUMENT_OFFSET):
            return source
        if self.leaf is Leaf.SIGNED:
            return change(Passage(source))
        if self.is_tree:
            is_schema = self.leaf in (Leaf.TOOL_SCHEMA, Leaf.ANSWER_SCHEMA)
            return rewrite_json(source, self.key, change, is_schema=is_schema)
        return rewrite(source, self.key, change)


@dataclass(slots=True)
class Turn:
    """A message or an item, or all the fields that come before or after them."""

    is_models: bool = False
    slots: list[Slot] = field(default_factory=list)
    references: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    tree: dict[Any, Any] = field(default_factory=dict)
    """A tree for egress, but for its `Slot`s and `SignedBlock`s."""
    turns: list[Turn] = field(default_factory=list)
    """In reading order. The last holds the fields that are no part of the history."""
    handles: list[str] = field(default_factory=list)
    unmasked: list[str] = field(default_factory=list)
    tool_schemas: dict[str, Any] = field(default_factory=dict)
    answer_schema: Any = None
    answers_in_json: bool = False
