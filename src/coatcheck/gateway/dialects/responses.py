"""OpenAI's Responses."""

from collections.abc import Iterator
from typing import Any

from coatcheck.gateway.dialects.chat import FUNCTION, OFFSETS, SCHEMA_FORMAT, SETTINGS, file_in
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
from coatcheck.gateway.egress.outbound import Structure, followed_by
from coatcheck.prompts.layout import Constant

_AS_TEXT = part("input_text", "text")
_ANNOTATION: Fields = {**keywords("type"), **OFFSETS, **each(Leaf.OPAQUE, "file_id container_id")}
_PART = by_type(
    CACHE_MARKERS,
    {
        "output_text": Cited({"text": Leaf.ANSWER, "annotations": _ANNOTATION}, "text"),
        **each({"text": Leaf.TEXT}, "input_text summary_text reasoning_text"),
        "input_image": Media("an image", _AS_TEXT),
        "input_audio": Media("audio", _AS_TEXT),
        "input_file": Media("a file", _AS_TEXT, file_in),
        "computer_screenshot": Media("a screenshot"),
    },
)
_CONTAINER = by_type(
    {"file_ids": Leaf.OPAQUE, "network_policy": {"domain_secrets": Leaf.CREDENTIAL}},
    {},
    otherwise=Leaf.OPAQUE,
)
_TOOL: Shape = by_type(
    {
        **FUNCTION,
        **keywords("mode allowed_callers defer_loading search_context_size"),
        **each(Leaf.OPAQUE, "vector_store_ids connector_id tunnel_id"),
        "server_label": Leaf.NAME,
        "output_schema": Leaf.TOOL_SCHEMA,
        **each(_CONTAINER, "container environment"),
        "model": Leaf.MODEL,
        "input_image_mask": Media("an image"),
        "tools": lambda _: _TOOL,
    },
    {"mcp": each(Leaf.CREDENTIAL, "server_url authorization headers")},
    otherwise=Leaf.KEYWORD,
)
_CODE_ITEMS = "custom_tool_call code_interpreter_call program"
_TYPED_ITEM = by_type(
    {
        **keywords("role status phase execution"),
        **each(Leaf.NAME, "name namespace server_label"),
        **each(Leaf.OPAQUE, "call_id approval_request_id container_id"),
        **each(_PART, "content output summary"),
        "id": Leaf.HANDLE,
        "caller": {"type": Leaf.KEYWORD, "caller_id": Leaf.OPAQUE},
        "arguments": Leaf.ARGUMENTS,
    },
    {
        **each(each(Leaf.CODE, "input code") | {"fingerprint": Leaf.OPAQUE}, _CODE_ITEMS),
        **each({"encrypted_content": Leaf.OPAQUE}, "reasoning compaction"),
        **each({"tools": _TOOL}, "additional_tools tool_search_output"),
        "item_reference": {"id": Leaf.REFERENCE},
    },
)
_RESPONSE: Fields = {
    OTHERS: Leaf.OPAQUE,
    **each(Leaf.ECHO, "instructions tools tool_choice text prompt metadata"),
    **each(Leaf.ECHO, "user safety_identifier prompt_cache_key"),
    "id": Leaf.REFERENCE,
    "output": _TYPED_ITEM,
}
# The texts that stream, and the field in which the `.done` event repeats each.
_STREAMED = {
    "response.output_text": (Leaf.ANSWER, "text"),
    "response.refusal": (Leaf.TEXT, "refusal"),
    "response.reasoning_text": (Leaf.TEXT, "text"),
    "response.reasoning_summary_text": (Leaf.TEXT, "text"),
    "response.audio.transcript": (Leaf.TEXT, "transcript"),
    "response.function_call_arguments": (Leaf.ARGUMENTS, "arguments"),
    "response.mcp_call_arguments": (Leaf.ARGUMENTS, "arguments"),
    "response.custom_tool_call_input": (Leaf.CODE, "input"),
    "response.code_interpreter_call_code": (Leaf.CODE, "code"),
    "response.apply_patch_call_operation_diff": (Leaf.CODE, "diff"),
    "response.shell_call_command": (Leaf.CODE, "command"),
    "response.shell_call_output_content": (Leaf.CODE, "output"),
}
_EVENT = by_type(
    {
        OTHERS: Leaf.OPAQUE,
        "response": _RESPONSE,
        "item": _TYPED_ITEM,
        "part": _PART,
        "annotation": _ANNOTATION,
        "name": Leaf.NAME,
        "command": Leaf.CODE,
    },
    {f"{stem}.done": {field: leaf} for stem, (leaf, field) in _STREAMED.items()},
)


def _event(event: Json) -> Shape:
    """A kind of text that is new is repeated in some field of its `.done` event."""
    shape, (stem, _, step) = _EVENT(event), str(event.get("type")).rpartition(".")
    if step == "done" and stem not in _STREAMED and isinstance(shape, dict):
        texts = (name for name, inner in event.items() if isinstance(inner, str))
        return {name: Leaf.TEXT for name in texts if not name.endswith("_id")} | shape
    return shape


def _item(node: Any) -> Shape:
    is_bare_id = isinstance(node, dict) and not (node.get("type") or node.get("role"))
    return {"id": Leaf.REFERENCE} if is_bare_id else _TYPED_ITEM


def _is_models_turn(item: Json) -> bool:
    if "role" in item:
        return bool(item["role"] == "assistant")
    return not str(item.get("type")).endswith(("_output", "_response"))


def _instruct(body: dict[Any, Any], instruction: Constant) -> None:
    """Never as an input item of its own, which a chain would hold once more with every turn."""
    own = body.get("instructions")
    if not own and instruct_within(body.get("input"), instruction, "input_text"):
        return
    if not own or isinstance(own, str):
        body[Structure("instructions")] = followed_by(own or "", instruction)


def _signals(event: Json) -> Iterator[Signal]:
    kind = event.get("type", "error")
    stem, _, step = kind.rpartition(".")
    if step == "delta" and stem != "response.audio":
        yield from _deltas(event, stem)
    elif step == "done" and stem != "response.output_item":
        yield from (About(_channel(event, stem)), Ended(_channel(event, stem)))
    elif kind == "response.output_text.annotation.added":
        yield About(_channel(event, "response.output_text"))
    elif kind == "response.output_item.added" and (name := event["item"].get("name")):
        yield Called(_channel(event, f"response.{event['item']['type']}_arguments"), name)
    elif kind == "response.output_item.done":
        yield Ended((event.get("output_index"),))
    elif kind in ("response.completed", "response.incomplete"):
        yield Ended(ends_stream=True)
    elif kind in ("error", "response.failed"):
        yield FAILED


def _channel(event: Json, stem: str) -> Channel:
    within = (event.get(name) for name in ("content_index", "summary_index", "command_index"))
    return (event.get("output_index"), stem, *within)


def _deltas(event: Json, stem: str) -> Iterator[TextDelta]:
    channel, leaf, delta = (
        _channel(event, stem),
        _STREAMED.get(stem, (Leaf.TEXT,))[0],
        event["delta"],
    )
    bare: Json = {**event, "logprobs": []} if "logprobs" in event else event

    def output(name: str) -> TextDelta:
        return TextDelta((*channel, name), leaf, delta, name, lambda t: bare | {"delta": {name: t}})

    if isinstance(delta, str):
        yield TextDelta(channel, leaf, event, "delta", lambda text: bare | {"delta": text})
    else:
        yield from (output(name) for name in ("stdout", "stderr") if delta.get(name) is not None)


def _error_event(body: Json) -> Json:
    """The SDK raises only if there is an `error` object, which the protocol's own event lacks."""
    if body.get("type") == "response.failed":
        return body
    flat = {name: body.get(name) for name in ("code", "message", "param")}
    error = body["error"] if isinstance(body.get("error"), dict) else flat
    return {**error, **body, "type": "error", "error": error}


RESPONSES = Dialect(
    name="responses",
    protocol="openai",
    path="/responses",
    request={
        **SETTINGS,
        **keywords("include max_output_tokens max_tool_calls truncation"),
        "input": _item,
        "instructions": Leaf.TEXT,
        "tools": _TOOL,
        "tool_choice": _TOOL,
        "text": {
            "verbosity": Leaf.KEYWORD,
            "format": {"type": Leaf.ANSWER_FORMAT, **SCHEMA_FORMAT},
        },
        "reasoning": keywords("effort summary generate_summary"),
        "context_management": keywords("type compact_threshold"),
        "prompt": {**each(Leaf.OPAQUE, "id version"), "variables": {OTHERS: _PART}},
        "storage_routing": {"routing_key": Leaf.IDENTITY},
        "previous_response_id": Leaf.REFERENCE,
        "conversation": Refused("its placeholders are not known here. Use `previous_response_id`"),
        **each(Refused("its result could not be fetched again"), "background background_options"),
    },
    reply=_RESPONSE,
    streaming=Streaming(_event, _signals, _error_event, counter="sequence_number"),
    preamble=("tools", "instructions"),
    turns="input",
    is_models_turn=_is_models_turn,
    instruct=_instruct,
)
