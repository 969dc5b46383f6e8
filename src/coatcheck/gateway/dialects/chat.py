"""OpenAI's Chat Completions and Embeddings, and what its APIs have in common."""

from collections.abc import Callable, Iterator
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
    if isinstance(messages := body.get("messages"), list):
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
    def piece(
        channel: Channel, leaf: Leaf, holder: Json, field: str, wrap: Callable[[Json], Json]
    ) -> Iterator[Signal]:
        def carrier(text: str) -> Json:
            envelope = {name: value for name, value in chunk.items() if name != "usage"}
            only = {"index": index, "delta": wrap({field: text}), "finish_reason": None}
            return envelope | {"choices": [only]}

        if leaf is Leaf.ARGUMENTS and holder.get("name"):
            yield Called((index, *channel), holder["name"])
        if isinstance(holder.get(field), str):
            yield TextDelta((index, *channel), leaf, holder, field, carrier)

    # Compatible servers add texts of their own, such as `reasoning_content`.
    for name in [name for name in delta if name != "role"]:
        yield from piece(
            (name,), Leaf.ANSWER if name == "content" else Leaf.TEXT, delta, name, dict
        )
    if call := delta.get("function_call"):
        yield from piece(
            ("call",), Leaf.ARGUMENTS, call, "arguments", lambda f: {"function_call": f}
        )
    for position, call in enumerate(delta.get("tool_calls") or ()):
        number = call.get("index", position)
        for kind, leaf, field in _CALL_TEXTS:
            holder = call.get(kind) or {}
            yield from piece((kind, number), leaf, holder, field, _in_call(number, kind))


_CALL_TEXTS = (("function", Leaf.ARGUMENTS, "arguments"), ("custom", Leaf.CODE, "input"))


def _in_call(number: object, kind: str) -> Callable[[Json], Json]:
    return lambda inner: {"tool_calls": [{"index": number, kind: inner}]}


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
