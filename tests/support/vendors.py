"""Replies in each vendor's protocol, whole or streamed as the request asks."""

import json
from dataclasses import dataclass
from itertools import count

from tests.support.provider import Raw, sse

JSON = {"content-type": "application/json"}
_numbers = count(1)


@dataclass
class Call:
    name: str
    arguments: str


@dataclass
class Thinking:
    text: str
    signature: str = "c2lnbmVk"


def whole(content, status=200, **headers):
    return Raw([json.dumps(content).encode()], status, JSON | headers)


def says(*parts, step=3):
    """A provider's reply of texts, calls and thinking, streamed `step` characters at a time."""

    def cut(text):
        return [text[i : i + step] for i in range(0, len(text), step)]

    def reply(request):
        path = request.path.partition("?")[0].rpartition("/")[2]
        build = {"completions": _chat, "responses": _responses, "messages": _messages}.get(path)
        if build is None:
            return whole(_other(path, request))
        content, events = build(parts, cut)
        if not request.json.get("stream"):
            return whole(content)
        return Raw([sse(event, None if build is _chat else event["type"]) for event in events])

    return reply


def _other(path, request):
    if path == "embeddings":
        texts = request.json["input"]
        vectors = range(len(texts) if isinstance(texts, list) else 1)
        return {"data": [{"index": i, "embedding": [0.5, 1.0]} for i in vectors]}
    if path == "models":
        return {"data": [{"id": "gpt-a"}, {"id": "claude-b"}], "has_more": False}
    return {"input_tokens": 7} if path == "count_tokens" else {"id": path}


def _chat(parts, cut):
    message, deltas = {"role": "assistant", "content": None}, [{"role": "assistant"}]
    for part in parts:
        if isinstance(part, str):
            message["content"] = part
            deltas += [{"content": piece} for piece in cut(part)]
            continue
        calls = message.setdefault("tool_calls", [])
        index, call = len(calls), {"id": f"call_{len(calls)}", "type": "function"}
        calls.append(call | {"function": {"name": part.name, "arguments": part.arguments}})
        pieces = [call | {"function": {"name": part.name, "arguments": ""}}]
        pieces += [{"function": {"arguments": piece}} for piece in cut(part.arguments)]
        deltas += [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
    end = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    usage = {"usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}}
    choices = [*({"index": 0, "delta": delta} for delta in deltas), end | {"delta": {}}]
    events = [*(head | {"choices": [c]} for c in choices), head | usage | {"choices": []}, "[DONE]"]
    return head | usage | {
        "object": "chat.completion",
        "choices": [end | {"message": message}],
    }, events


def _responses(parts, cut):
    number = next(_numbers)
    response = {"id": f"resp_{number}", "object": "response", "model": "m", "instructions": "ours"}
    events, output = [("created", {"response": response | {"output": []}})], []
    for index, part in enumerate(parts):
        at = {"output_index": index, "item_id": f"item_{number}_{index}"}
        if isinstance(part, str):
            text, within = {"type": "output_text", "annotations": []}, at | {"content_index": 0}
            item = {"type": "message", "id": at["item_id"], "role": "assistant", "content": []}
            done = item | {"content": [text | {"text": part}]}
            steps = [
                ("content_part.added", within | {"part": text | {"text": ""}}),
                *(("output_text.delta", within | {"delta": p, "logprobs": []}) for p in cut(part)),
                ("output_text.done", within | {"text": part, "logprobs": []}),
                ("content_part.done", within | {"part": text | {"text": part}}),
            ]
        else:
            item = {"type": "function_call", "id": at["item_id"], "call_id": f"call_{index}"}
            item |= {"name": part.name, "arguments": ""}
            done = item | {"arguments": part.arguments}
            steps = [
                ("function_call_arguments.delta", at | {"delta": p}) for p in cut(part.arguments)
            ]
            steps.append(("function_call_arguments.done", at | {"arguments": part.arguments}))
        events += [("output_item.added", at | {"item": item}), *steps]
        events.append(("output_item.done", at | {"item": done}))
        output.append(done)
    response = response | {"status": "completed", "output": output}
    events.append(("completed", {"response": response}))
    numbered = enumerate(events)
    return response, [
        {"type": f"response.{n}", "sequence_number": i, **e} for i, (n, e) in numbered
    ]


def _messages(parts, cut):
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": []}
    message["usage"] = {"input_tokens": 7, "output_tokens": 3}
    events, blocks = [{"type": "message_start", "message": message}], []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            start, rest = {"type": "text", "text": ""}, {"text": part}
            deltas = [{"type": "text_delta", "text": piece} for piece in cut(part)]
        elif isinstance(part, Thinking):
            start = {"type": "thinking", "thinking": "", "signature": ""}
            rest = {"thinking": part.text, "signature": part.signature}
            deltas = [{"type": "thinking_delta", "thinking": piece} for piece in cut(part.text)]
            deltas.append({"type": "signature_delta", "signature": part.signature})
        else:
            start = {"type": "tool_use", "id": f"call_{index}", "name": part.name, "input": {}}
            rest = {"input": json.loads(part.arguments)}
            deltas = [{"type": "input_json_delta", "partial_json": p} for p in cut(part.arguments)]
        blocks.append(start | rest)
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    end = {"stop_reason": "end_turn"}
    events.append({"type": "message_delta", "delta": end, "usage": {"output_tokens": 3}})
    return message | end | {"content": blocks}, [*events, {"type": "message_stop"}]
