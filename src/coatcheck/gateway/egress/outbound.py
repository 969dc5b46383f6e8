"""A request as a tree in which every text says why it may leave."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from coatcheck.errors import MaskingFailed
from coatcheck.masking.placeholders import Masked
from coatcheck.prompts.instructions import Constant


class Structure(str):
    """Part of a protocol, such as a field's name, a role or a model."""

    __slots__ = ()


Text: TypeAlias = Masked | Constant | Structure
Tree: TypeAlias = "Text | int | float | bool | Sequence[Tree] | Mapping[Text, Tree] | None"


def fields(**named: Tree) -> dict[Text, Tree]:
    return {Structure(name): value for name, value in named.items()}


def serialise(body: Mapping[Text, Tree]) -> list[bytes]:
    """Compact JSON, cut at each item of a top-level list: the log stores a resent item once."""
    _check(body)
    return [piece.encode() for piece in _pieces(body)]


def _check(tree: object) -> None:
    if isinstance(tree, Mapping):
        for pair in tree.items():
            _check(pair)
    elif isinstance(tree, list | tuple):
        for item in tree:
            _check(item)
    elif not isinstance(tree, Text | int | float | None):
        raise MaskingFailed("Nothing was sent: the request holds text that was never masked.")


def _pieces(body: Mapping[Text, Tree]) -> Iterator[str]:
    piece = "{"
    for position, (name, value) in enumerate(body.items()):
        piece += f"{',' if position else ''}{_json(name)}:"
        if isinstance(value, list) and value:
            yield piece
            yield from (f"{',' if i else '['}{_json(item)}" for i, item in enumerate(value))
            piece = "]"
        else:
            piece += _json(value)
    yield piece + "}"


def _json(tree: Tree) -> str:
    return json.dumps(tree, ensure_ascii=False, separators=(",", ":"))
