"""OpenAI's Chat Completions and Embeddings, and what its APIs have in common."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from coatcheck.gateway.dialects.shapes import (
    CACHE_MARKERS,
    FAILED,
    OTHERS,
    About,
    Called,
    Channel,
    Cited,
    Dialect,
    Ended,
    Fields,
    File,
    Json,
    Leaf,
    Media,
    Refused,
    Shape,
    Signal,
    Streaming,
    TextDelta,
    by_type,
    each,
    instruct_within,
    keywords,
    part,
)
from coatcheck.gateway.egress.outbound import Structure, fields
from coatcheck.prompts.layout import Constant

SETTINGS: Fields = {
    **keywords(
        "stream store temperature top_p top_logprobs parallel_tool_calls service_tier "
        "prompt_cache_retention"
    ),
    **each(Leaf.IDENTITY, "user safety_identifier prompt_cache_key"),
    "stream_options": keywords("include_usage include_obfuscation"),
    "prompt_cache_options": keywords("mode ttl prewarm") | {"comparison_response_id": Leaf.OPAQUE},
}
FUNCTION: Fields = {
    "name": Leaf.NAME,
    "description": Leaf.TEXT,
    "parameters": Leaf.TOOL_SCHEMA,
    "strict": Leaf.KEYWORD,
}
SCHEMA_FORMAT: Fields = {"name": Leaf.NAME, "schema": Leaf.ANSWER_SCHEMA, "strict": Leaf.KEYWORD}
OFFSETS: Fields = each(Leaf.OFFSET, "start_index end_index index")


def file_in(holder: object) -> File | None:
    """None for a link or an uploaded file's id."""
    fields: Json = holder if isinstance(holder, dict) else {}
    data, name = fields.get("file_data"), fields.get("filename")
    return File(data, name if isinstance(name, str) else "") if isinstance(data, str) else None


_AS_TEXT = part("text", "text")
_PART = by_type(
    CACHE_MARKERS,
    {
        "text": {"text": Leaf.ANSWER},
        "image_url": Media("an image", _AS_TEXT),
        "input_audio": Media("audio", _AS_TEXT),
        "video_url": Media("a video", _AS_TEXT),
        "file": Media("a file", _AS_TEXT, lambda node: file_in(node.get("file"))),
    },
    otherwise=Leaf.ANSWER,
)
_CALL: Fields = {"name": Leaf.NAME, "arguments": Leaf.ARGUMENTS}
_MESSAGE: Fields = {
    **CACHE_MARKERS,
    "role": Leaf.KEYWORD,
    "name": Leaf.IDENTITY,
    "content": _PART,
    "refusal": Leaf.TEXT,
    "tool_call_id": Leaf.OPAQUE,
    "function_call": _CALL,
    "tool_calls": {
        **keywords("type index"),
        "id": Leaf.OPAQUE,
        "function": _CALL,
        "custom": {"name": Leaf.NAME, "input": Leaf.CODE},
        "extra_content": {"google": {"thought_signature": Leaf.OPAQUE}},
    },
    "audio": {"id": Leaf.OPAQUE, "expires_at": Leaf.KEYWORD},
    "annotations": {"type": Leaf.KEYWORD, "url_citation": OFFSETS},
    # These two are OpenRouter's.
    "images": _PART,
    "reasoning_details": {
        **keywords("type index"),
        **each(Leaf.OPAQUE, "id format signature data"),
        **each(Leaf.TEXT, "text summary"),
    },
}
_TOOL_MESSAGE: Fields = _MESSAGE | {"name": Leaf.NAME}
_TOOL: Fields = {
    **CACHE_MARKERS,
    "type": Leaf.KEYWORD,
    "function": FUNCTION,
    "custom": {"name": Leaf.NAME},
}
_TOOL_CHOICE = by_type(
    _TOOL | {"allowed_tools": {"mode": Leaf.KEYWORD, "tools": _TOOL}}, {}, otherwise=Leaf.KEYWORD
)
_CHOICE: Fields = {OTHERS: Leaf.OPAQUE, "message": Cited(_MESSAGE, "content"), "delta": _MESSAGE}
_REPLY: Fields = {OTHERS: Leaf.OPAQUE, "choices": _CHOICE, "metadata": Leaf.ECHO}


def _message(node: Any) -> Shape:
    is_result = isinstance(node, dict) and node.get("role") in ("tool", "function")
    return _TOOL_MESSAGE if is_result else _MESSAGE


def _instruct(body: dict[Any, Any], instruction: Constant) -> None:
    messages = body.get("messages")
    if isinstance(messages, list) and not instruct_within(messages, instruction, "text"):
        messages.insert(0, fields(role=Structure("system"), content=instruction))


def _signals(chunk: Json) -> Iterator[Signal]:
    if chunk.get("error"):
        yield FAILED
    for choice in chunk.get("choices") or ():
        index, delta = choice.get("index", 0), choice.get("delta") or {}
        yield from _pieces(chunk, index, delta)
        if delta.get("annotations"):
            yield About((index, "content"))
        if choice.get("finish_reason"):
            yield Ended((index,), ends_answer=True)


def _pieces(chunk: Json, index: object, delta: Json) -> Iterator[Signal]:
    """Compatible servers add texts of their own, such as `reasoning_content`, at any depth."""

    def carrier(wrap: Callable[[str], Json]) -> Callable[[str], Json]:
        envelope = {name: value for name, value in chunk.items() if name != "usage"}
        return lambda text: (
            envelope | {"choices": [{"index": index, "delta": wrap(text), "finish_reason": None}]}
        )

    for path, holder, item, wrap in _texts_in(delta, (), {}, dict):
        channel, leaf = (index, *path), _STREAMED.get(str(path[-1]), Leaf.TEXT)
        if path[0] == "content" and path[-1] in ("content", "text") and len(path) < 4:
            leaf = Leaf.ANSWER
        if path[-1] == "name":
            yield Called((index, *path[:-1], "arguments"), holder["name"], item.get("id"))
        else:
            yield TextDelta(channel, leaf, holder, str(path[-1]), carrier(wrap))


_STREAMED = {"arguments": Leaf.ARGUMENTS, "input": Leaf.CODE}
# These come whole, and are no part of a text.
_NOT_STREAMED = frozenset(
    "role type id format signature data annotations images image_url extra_content".split()
)


def _texts_in(
    holder: Json, path: Channel, item: Json, wrap: Callable[[Json], Json]
) -> Iterator[tuple[Channel, Json, Json, Callable[[str], Json]]]:
    """Each one's path, its object, the item of a list that holds that, and how to send more."""
    # A call's name comes before its arguments.
    for name in sorted(holder.keys() - _NOT_STREAMED, key=lambda name: (name != "name", name)):
        inner = holder[name]
        if isinstance(inner, str) and (inner or name != "name"):
            yield (*path, name), holder, item, partial(_under, wrap, name, None)
        elif isinstance(inner, dict):
            yield from _texts_in(inner, (*path, name), item, partial(_under, wrap, name, None))
        for position, each_item in enumerate(inner) if isinstance(inner, list) else ():
            if isinstance(each_item, dict):
                kept = ("index",) if name == "tool_calls" else ("index", "type", "format")
                marks = {mark: each_item[mark] for mark in kept if mark in each_item}
                step = (*path, name, marks.get("index", position))
                yield from _texts_in(each_item, step, each_item, partial(_under, wrap, name, marks))


def _under(wrap: Callable[[Json], Json], name: str, marks: Json | None, inner: Any) -> Json:
    return wrap({name: inner if marks is None else [marks | inner]})


CHAT = Dialect(
    name="chat",
    protocol="openai",
    path="/chat/completions",
    request={
        **SETTINGS,
        **keywords(
            "n seed max_tokens max_completion_tokens frequency_penalty presence_penalty "
            "logprobs modalities reasoning_effort verbosity"
        ),
        "messages": _message,
        "tools": _TOOL,
        "functions": FUNCTION,
        "tool_choice": _TOOL_CHOICE,
        "function_call": by_type(each(Leaf.NAME, "name"), {}, otherwise=Leaf.KEYWORD),
        "response_format": {"type": Leaf.ANSWER_FORMAT, "json_schema": SCHEMA_FORMAT},
        "prediction": {"type": Leaf.KEYWORD, "content": _PART},
        "stop": Leaf.STOP,
        "models": Leaf.MODEL,
        "audio": keywords("format voice"),
        "logit_bias": Refused("its token ids spell text that cannot be masked"),
    },
    reply=_REPLY,
    streaming=Streaming(_REPLY, _signals, dict, names_events=False, terminator="[DONE]"),
    preamble=("tools", "functions"),
    turns="messages",
    instruct=_instruct,
)


EMBEDDINGS = Dialect(
    name="embeddings",
    protocol="openai",
    path="/embeddings",
    request={"input": Leaf.TOKENS, "user": Leaf.IDENTITY, **keywords("dimensions encoding_format")},
)
