"""Writes gateway/dialects/protocol.json from the official SDKs' types for requests.

Run it after raising their versions. A test fails while the file lacks one of their words.
"""

import json
import types
import typing
from collections.abc import Iterator
from pathlib import Path

from anthropic.types.beta.message_create_params import MessageCreateParamsBase
from openai.types.chat.completion_create_params import CompletionCreateParamsBase
from openai.types.responses.response_create_params import ResponseCreateParamsBase
from typing_extensions import get_type_hints, is_typeddict

REQUESTS = {
    "chat": CompletionCreateParamsBase,
    "responses": ResponseCreateParamsBase,
    "messages": MessageCreateParamsBase,
}
TARGET = Path(__file__).parents[1] / "src/coatcheck/gateway/dialects/protocol.json"


def options_of(hint: object) -> Iterator[tuple[object, bool]]:
    """Each type that it allows, and whether that stands in a list."""
    hint = getattr(hint, "__value__", hint)
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        yield from (option for each in inner for option in options_of(each))
    elif origin not in (None, typing.Literal, dict) and len(inner) == 1:
        is_list = origin not in (typing.Required, typing.NotRequired)
        yield from ((option, is_list or listed) for option, listed in options_of(inner[0]))
    elif hint is not type(None):
        yield hint, False


def fields_of(holder: object, parent: str, seen: set) -> Iterator[tuple[str, list[object]]]:
    """`parent.name`, and its types, for each field in and below this type."""
    if (holder, parent) not in seen:
        seen.add((holder, parent))
        for name, hint in get_type_hints(holder).items():
            options = [option for option, _ in options_of(hint)]
            yield f"{parent}.{name}", options
            for option in filter(is_typeddict, options):
                yield from fields_of(option, name, seen)


def protocol() -> dict[str, list[str]]:
    found: dict[str, set[str]] = {name: set() for name in ("fields", "choices", "numbers", "words")}
    free = set()
    for place, options in (f for root in REQUESTS.values() for f in fields_of(root, "", set())):
        words = [w for o in options if typing.get_origin(o) is typing.Literal for w in o.__args__]
        found["fields"].add(place)
        found["words"].update(word for word in words if isinstance(word, str))
        if str in options:
            free.add(place)
        if words:
            found["choices"].add(place)
        if {int, float} & set(options) and str not in options:
            found["numbers"].add(place)
    found["choices"] -= free
    return {name: sorted(entries) for name, entries in found.items()}


if __name__ == "__main__":
    TARGET.write_text(json.dumps(protocol(), indent=0) + "\n", encoding="utf-8")
