"""A question and its streamed answer, in each protocol."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from coatcheck.errors import ProviderError
from coatcheck.gateway.dialects.shapes import expecting_protocol
from coatcheck.gateway.egress.client import COMMENT, Reply
from coatcheck.gateway.egress.outbound import Structure, Text, Tree, fields
from coatcheck.masking.values import Masked
from coatcheck.prompts.layout import Constant
from coatcheck.settings import Protocol

_MOST_ANSWER_TOKENS = 4096  # Anthropic's protocol requires a limit.
_CUT_SHORT = "The provider cut its answer short."
_REFUSED = "The model refused to answer."
_WARNINGS = {
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded"), _CUT_SHORT),
    "content_filter": _CUT_SHORT,
    "refusal": _REFUSED,
}


@dataclass(frozen=True, slots=True)
class Piece:
    text: str = ""
    stop_reason: str | None = None
    is_refusal: bool = False

    @property
    def warning(self) -> str | None:
        return _REFUSED if self.is_refusal else _WARNINGS.get(str(self.stop_reason))


@dataclass(frozen=True, slots=True)
class AskDialect:
    path: str
    request: Callable[[str, Sequence[Constant], Sequence[Masked]], dict[Text, Tree]]
    """From the model, the system messages, and the turns of user and assistant in alternation."""
    piece_of: Callable[[Any], Piece]
    """From a streamed event, or from a whole reply if the server does not stream."""

    async def pieces(self, reply: Reply, on_event: Callable[[Any], None]) -> AsyncIterator[Piece]:
        if not reply.is_stream:
            yield self._read(await reply.read(), on_event)
            return
        has_ended = False
        async for event in reply.events():
            if event.name == COMMENT:
                continue
            if event.data == "[DONE]":
                return
            piece = self._read(event.data, on_event)
            has_ended = has_ended or piece.stop_reason is not None
            yield piece
        if not has_ended:
            raise ProviderError("The provider's stream ended before its answer did.")

    def _read(self, data: str | bytes, on_event: Callable[[Any], None]) -> Piece:
        with expecting_protocol():
            content = json.loads(data)
            if content.get("error"):
                raise ProviderError("The provider reported an error in the middle of its answer.")
            on_event(content)
            piece = self.piece_of(content)
            whole_characters = piece.text.encode("utf-8", "replace").decode()
            return replace(piece, text=whole_characters)


def _turns(texts: Sequence[Masked]) -> list[Tree]:
    roles = (Structure("user"), Structure("assistant"))
    return [fields(role=roles[i % 2], content=text) for i, text in enumerate(texts)]


def _openai_request(
    model: str, system: Sequence[Constant], turns: Sequence[Masked]
) -> dict[Text, Tree]:
    # Many local models' templates refuse a second system message.
    first = fields(role=Structure("system"), content=Constant("\n\n".join(system)))
    return fields(model=Structure(model), stream=True, messages=[first, *_turns(turns)])


def _openai_piece(content: Any) -> Piece:
    for choice in content["choices"] or []:
        said = choice.get("delta") or choice.get("message") or {}
        text = said.get("content") or said.get("refusal") or ""
        return Piece(text, choice.get("finish_reason"), bool(said.get("refusal")))
    return Piece()


def _anthropic_request(
    model: str, system: Sequence[Constant], turns: Sequence[Masked]
) -> dict[Text, Tree]:
    return fields(
        model=Structure(model),
        max_tokens=_MOST_ANSWER_TOKENS,
        stream=True,
        system=[fields(type=Structure("text"), text=text) for text in system],
        messages=_turns(turns),
    )


def _anthropic_piece(content: Any) -> Piece:
    match content["type"]:
        case "message":
            text = "".join(block.get("text", "") for block in content["content"])
            return Piece(text, content.get("stop_reason"))
        case "content_block_start":
            return Piece(content["content_block"].get("text", ""))
        case "content_block_delta":
            return Piece(content["delta"].get("text", ""))
        case "message_delta":
            return Piece(stop_reason=content["delta"].get("stop_reason"))
        case "message_stop":
            return Piece(stop_reason="stop")
    return Piece()


ASK_DIALECTS: dict[Protocol, AskDialect] = {
    "openai": AskDialect("/chat/completions", _openai_request, _openai_piece),
    "anthropic": AskDialect("/v1/messages", _anthropic_request, _anthropic_piece),
}
