"""Anthropic's Messages, and counting their tokens."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from coatcheck.gateway.dialects.shapes import (
    CACHE_MARKERS,
    FAILED,
    OTHERS,
    Called,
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
    Signed,
    Streaming,
    TextDelta,
    by_type,
    each,
    keywords,
    part,
)
from coatcheck.gateway.egress.outbound import Structure, fields
from coatcheck.prompts.layout import Constant


def _any_block(_: object) -> Shape:
    return _BLOCK


def _file(source: Json) -> File | None:
    data = source.get("data")
    return File(data, media_type=str(source.get("media_type"))) if isinstance(data, str) else None


_SOURCE = by_type(
    {"media_type": Leaf.KEYWORD},
    {
        "text": {"data": Leaf.TEXT},
        "content": {"content": _any_block},
        **each(
            Media("a file", part("text", "data", media_type="text/plain"), _file), "base64 url file"
        ),
    },
)
_CITATION: Fields = {
    **keywords(
        "type enabled document_index search_result_index start_page_number end_page_number "
        "start_block_index end_block_index"
    ),
    **each(Leaf.DOCUMENT_OFFSET, "start_char_index end_char_index"),
    **each(Leaf.OPAQUE, "encrypted_index file_id"),
}
_CALL: Fields = {
    "id": Leaf.OPAQUE,
    **each(Leaf.NAME, "name server_name toolset_name"),
    "input": Leaf.ARGUMENTS,
}
_BLOCK: Callable[[Any], Shape] = by_type(
    {
        **CACHE_MARKERS,
        "content": _any_block,
        "citations": _CITATION,
        "tool_use_id": Leaf.OPAQUE,
        "caller": {"type": Leaf.KEYWORD, "tool_id": Leaf.OPAQUE},
    },
    {
        "text": {"text": Leaf.ANSWER},
        "image": Media("an image", part("text", "text")),
        "container_upload": Media("a file", part("text", "text")),
        "document": {"source": _SOURCE},
        **each(_CALL, "tool_use server_tool_use mcp_tool_use"),
        "tool_reference": {"tool_name": Leaf.NAME},
        "thinking": Signed({"thinking": Leaf.SIGNED, "signature": Leaf.HANDLE}, "signature"),
        "redacted_thinking": Signed({"data": Leaf.HANDLE}, "data"),
        "compaction": each(Leaf.HANDLE, "encrypted_content signature"),
        "web_search_result": {"encrypted_content": Leaf.OPAQUE},
        "encrypted_code_execution_result": {"encrypted_stdout": Leaf.OPAQUE},
        **each({"file_id": Leaf.OPAQUE}, "code_execution_output bash_code_execution_output"),
    },
)
_FORMAT: Fields = {"type": Leaf.ANSWER_FORMAT, "schema": Leaf.ANSWER_SCHEMA}
_ENDING: Fields = {OTHERS: Leaf.OPAQUE, **each(Leaf.TEXT, "stop_sequence stop_details")}
_MESSAGE: Fields = _ENDING | {"content": _BLOCK}
_EVENT: Fields = {
    OTHERS: Leaf.OPAQUE,
    "message": _MESSAGE,
    "content_block": _BLOCK,
    "delta": {**_ENDING, "citation": _CITATION, **each(Leaf.HANDLE, "signature encrypted_content")},
}
# The deltas that carry text, and the field that holds it.
_STREAMED = {
    "text_delta": (Leaf.ANSWER, "text"),
    "input_json_delta": (Leaf.ARGUMENTS, "partial_json"),
    "thinking_delta": (Leaf.SIGNED, "thinking"),
}
_WHOLE = ("signature_delta", "compaction_delta")


def _instruct(body: dict[Any, Any], instruction: Constant) -> None:
    own = body.get("system") or []
    blocks = own if isinstance(own, list) else [fields(type=Structure("text"), text=own)]
    body[Structure("system")] = [*blocks, fields(type=Structure("text"), text=instruction)]


def _documents(node: Any) -> list[object]:
    if isinstance(node, list):
        return [text for item in node for text in _documents(item)]
    if not isinstance(node, dict):
        return []
    if node.get("type") == "document" and isinstance(node.get("source"), dict):
        return [node["source"].get("data")]
    return _documents(node.get("messages") or node.get("content"))


def _signals(event: Json) -> Iterator[Signal]:
    match event.get("type"):
        case "content_block_start":
            block = event["content_block"]
            if "name" in block:
                yield Called((event["index"],), block["name"])
            yield from _delta(event["index"], f"{block['type']}_delta", block)
        case "content_block_delta":
            yield from _delta(event["index"], event["delta"]["type"], event["delta"])
        case "content_block_stop":
            yield Ended((event["index"],))
        case "message_delta":
            yield Ended(ends_answer=True)
        case "message_stop":
            yield Ended(ends_stream=True)
        case "error":
            yield FAILED


def _delta(index: int, kind: str, holder: Json) -> Iterator[TextDelta]:
    def carrier(text: str) -> Json:
        return {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: text}}

    # A kind that is new has its text in its one other field.
    others = [name for name, inner in holder.items() if name != "type" and isinstance(inner, str)]
    is_new = holder.get("type") == kind and kind not in _WHOLE and len(others) == 1
    leaf, field = _STREAMED.get(kind, (Leaf.TEXT, others[0] if is_new else ""))
    if holder.get(field) is not None:
        yield TextDelta((index,), leaf, holder, field, carrier)


def _event(event: Json) -> Shape:
    """A summary of earlier turns comes whole, in one delta."""
    is_summary = (event.get("delta") or {}).get("type") == "compaction_delta"
    return _EVENT | {"delta": _BLOCK({"type": "compaction"})} if is_summary else _EVENT


MESSAGES = Dialect(
    name="messages",
    protocol="anthropic",
    path="/v1/messages",
    request={
        **CACHE_MARKERS,
        **keywords("stream max_tokens temperature top_k top_p service_tier speed inference_geo"),
        "fallback_credit_token": by_type({"token": Leaf.OPAQUE}, {}, otherwise=Leaf.OPAQUE),
        "fallbacks": by_type({"model": Leaf.MODEL}, {}, otherwise=Leaf.MODEL),
        "system": _BLOCK,
        "messages": {"role": Leaf.KEYWORD, "content": _BLOCK},
        "tools": {
            **CACHE_MARKERS,
            **keywords("type strict allowed_callers max_uses display_width_px display_height_px"),
            **each(Leaf.NAME, "name mcp_server_name"),
            "model": Leaf.MODEL,
            "description": Leaf.TEXT,
            "input_schema": Leaf.TOOL_SCHEMA,
        },
        "tool_choice": {"type": Leaf.KEYWORD, "name": Leaf.NAME},
        "thinking": keywords("type budget_tokens display"),
        "output_config": {"effort": Leaf.KEYWORD, "format": _FORMAT},
        "output_format": _FORMAT,
        "stop_sequences": Leaf.STOP,
        "metadata": {"user_id": Leaf.IDENTITY},
        "container": by_type({"id": Leaf.OPAQUE}, {}, otherwise=Leaf.OPAQUE),
        "diagnostics": {"previous_message_id": Leaf.OPAQUE},
        "resumption": {"type": Leaf.KEYWORD, "token": Leaf.OPAQUE},
        "mcp_servers": {
            "type": Leaf.KEYWORD,
            "name": Leaf.NAME,
            **each(Leaf.CREDENTIAL, "url authorization_token"),
        },
        "thread": Refused("its placeholders are not known here. Send the messages themselves"),
    },
    reply=_MESSAGE,
    streaming=Streaming(_event, _signals, dict),
    preamble=("tools", "system"),
    turns="messages",
    most_unions=16,
    instruct=_instruct,
    documents=_documents,
)

COUNT_TOKENS = replace(
    MESSAGES, name="count_tokens", path="/v1/messages/count_tokens", reply=None, streaming=None
)
