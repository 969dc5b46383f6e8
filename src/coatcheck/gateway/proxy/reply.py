"""Restoring a reply, whole or streamed, and keeping what the next turn needs of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, Protocol

from coatcheck.gateway.dialects.shapes import (
    OTHERS,
    About,
    Called,
    Channel,
    Cited,
    Ended,
    Json,
    Leaf,
    Media,
    Shape,
    Signed,
    Streaming,
    TextDelta,
)
from coatcheck.gateway.egress.outbound import read_json, write_json
from coatcheck.gateway.exchange import Exchange
from coatcheck.gateway.proxy.history import (
    Memory,
    Position,
    Replay,
    gist_of,
    key_anywhere,
    signed_under,
)
from coatcheck.gateway.proxy.outline import Outline, handle_of
from coatcheck.masking.restoring.copies import Copies
from coatcheck.masking.restoring.spellings import Respelling, mention_pattern
from coatcheck.masking.values import PLACEHOLDER, Value
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.json_writer import JsonWriter
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True, repr=False)
class Sent:
    request: Json
    """As the client sent it."""
    outline: Outline
    position: Position
    own_words: set[str]
    results: set[tuple[str, ...]]
    """Calculated earlier in the conversation."""
    aliases: dict[str, str]
    """The real name of each tool and key that was sent under another."""
    documents: list[object]
    is_chained: bool
    """The next request may name this one in place of repeating it."""


_MOST_RESULTS = 1000
_LONGEST_EXCERPT = 32_000
# Every spelling of a placeholder has this. Other text, such as a generated image, is skipped.
_JOINT = re.compile(r"(?:_|;|%5[fF])[0-9]|\\")


class Writer(Protocol):
    def feed(self, piece: str) -> str: ...

    def flush(self) -> str: ...


class _Unchanged:
    def feed(self, piece: str) -> str:
        return piece

    def flush(self) -> str:
        return ""


class Transcript:
    def __init__(self, exchange: Exchange, sent: Sent) -> None:
        self.exchange = exchange
        self._policy = exchange.gateway.scanner.policy
        self.sent = sent
        self.handles: set[str] = set()
        self._restored: dict[tuple[str, Leaf, str], str] = {}
        self._masked: dict[bytes, str] = {}

    @property
    def values(self) -> Mapping[str, Value]:
        return self.exchange.draft.values

    def writer(self, leaf: Leaf, tool: str) -> Writer:
        outline = self.sent.outline
        if leaf is Leaf.SIGNED:
            return _Unchanged()
        if leaf is Leaf.ARGUMENTS:
            schema = outline.tool_schemas.get(self.sent.aliases.get(tool, tool))
            return self._json_writer(schema)
        if leaf is Leaf.ANSWER and outline.answers_in_json:
            return self._json_writer(outline.answer_schema)
        return (
            self._code_writer("")
            if leaf is Leaf.CODE
            else self.exchange.restorer(self.sent.own_words)
        )

    def restore(self, masked: str, leaf: Leaf, tool: str = "") -> str:
        """A whole text, exactly as its stream is restored."""
        is_json = leaf is Leaf.ARGUMENTS or self.sent.outline.answers_in_json
        if not (is_json or _JOINT.search(masked)):
            return masked
        if (masked, leaf, tool) not in self._restored:
            writer = self.writer(leaf, tool)
            self._restored[masked, leaf, tool] = writer.feed(masked) + writer.flush()
        return self._restored[masked, leaf, tool]

    def note(self, masked: str, restored: str, *, is_tree: bool = False) -> None:
        """If the client sends `restored` back, the provider gets `masked`."""
        if masked:
            self._masked[gist_of(restored, is_tree=is_tree)] = masked

    def save_handles(self, tx: Transaction) -> None:
        if not self.handles:
            return
        memory = Memory(tx, self.exchange.caller.scope)
        sent, results = self.sent, sorted(self.sent.results | self.exchange.results)
        copies = self.exchange.draft.copies
        excerpt = copies.excerpt(_LONGEST_EXCERPT) if copies and sent.is_chained else ""
        held = Replay(excerpt, list(self.values), sorted(sent.own_words), results)
        memory.hold(self.handles, held._replace(policy_version=signed_under(self._policy.version)))

    def save(self, tx: Transaction) -> None:
        memory = Memory(tx, self.exchange.caller.scope)
        position, results, entries = self.sent.position, sorted(self.exchange.results), {}
        for gist, masked in self._masked.items():
            entry = Replay(masked, self._placeholders_in(masked))
            entries[position.key_of_reply(gist)] = entry
            if entry.placeholders:
                anywhere = key_anywhere(self._policy.version, gist)
                entries[anywhere] = entry._replace(results=results)
        if results:  # An answer may be asked for twice, and the client may keep either.
            key = position.key_of_results
            former = memory.recall([key]).get(key, Replay()).results
            entries[key] = Replay(results=[*results, *former][:_MOST_RESULTS])
        memory.remember(entries)
        self.save_handles(tx)

    def _placeholders_in(self, masked: str) -> list[str]:
        matches = mention_pattern(self._policy.kinds).finditer(masked)
        return sorted({Respelling.of(match).placeholder for match in matches} & self.values.keys())

    def _code_writer(self, argument: str) -> AnswerWriter:
        return self.exchange.restorer(argument=argument)

    def _json_writer(self, schema: object) -> JsonWriter:
        copies, aliases = self.exchange.draft.copies or Copies(), self.sent.aliases
        return JsonWriter(
            self._code_writer, self.values, schema, copies, aliases, self.exchange.warn
        )


class Place(NamedTuple):
    """What the nodes further up have said."""

    tool: str = ""
    cited_text: str = ""
    document: object = None


def restore(node: Any, shape: Shape, transcript: Transcript, place: Place) -> Any:
    """Objects are changed in place."""
    if shape is Leaf.OPAQUE:
        return node
    if isinstance(node, list) and shape not in (Leaf.TEXT, Leaf.ARGUMENTS):
        return [restore(item, shape, transcript, place) for item in node]
    if isinstance(shape, Leaf):
        return _leaf(node, shape, transcript, place)
    if callable(shape):
        return restore(node, shape(node), transcript, place)
    if not isinstance(node, dict):
        return _text(node, Leaf.TEXT, transcript, place)
    match shape:
        case Cited(inner, field):
            return restore(node, inner, transcript, place._replace(cited_text=str(node.get(field))))
        case Signed(inner):
            return restore(node, inner, transcript, place)
        case Mapping():
            return _fields(node, shape, transcript, place)
        case Media():
            transcript.handles.add(handle_of(node))
    return node


def _fields(node: Json, fields: Mapping[str, Shape], transcript: Transcript, place: Place) -> Json:
    if isinstance(name := node.get("name"), str):
        place = place._replace(tool=name)
    index = node.get("document_index")
    if isinstance(index, int) and 0 <= index < len(transcript.sent.documents):
        place = place._replace(document=transcript.sent.documents[index])
    for name, inner in node.items():
        shape = fields.get(name, fields.get(OTHERS, Leaf.TEXT))
        if shape is Leaf.ECHO:
            node[name] = transcript.sent.request.get(name, None if type(inner) is str else inner)
        else:
            node[name] = restore(inner, shape, transcript, place)
    return node


def _leaf(node: Any, leaf: Leaf, transcript: Transcript, place: Place) -> Any:
    match leaf, node:
        case Leaf.HANDLE | Leaf.REFERENCE, str() if node:
            transcript.handles.add(node)
        case Leaf.NAME, str():
            return transcript.sent.aliases.get(node, node)
        case Leaf.OFFSET, int():
            moved = len(transcript.restore(place.cited_text[:node], Leaf.ANSWER))
            return _moved(node, moved, transcript) if place.cited_text else node
        case Leaf.DOCUMENT_OFFSET, int() if isinstance(place.document, str):
            values = transcript.values
            before = PLACEHOLDER.sub(
                lambda m: values[m[0]].text if m[0] in values else m[0], place.document[:node]
            )
            return _moved(node, len(before), transcript)
        case Leaf.TEXT | Leaf.ANSWER | Leaf.CODE | Leaf.ARGUMENTS | Leaf.SIGNED, _:
            return _text(node, leaf, transcript, place)
    return node


def _moved(offset: int, moved: int, transcript: Transcript) -> int:
    transcript.note(str(offset), str(moved), is_tree=True)
    return moved


def _text(node: Any, leaf: Leaf, transcript: Transcript, place: Place) -> Any:
    if not node or not isinstance(node, str | dict | list):
        return node
    tool = place.tool if leaf is Leaf.ARGUMENTS else ""
    if isinstance(node, str):
        restored = transcript.restore(node, leaf, tool)
        transcript.note(node, restored)
        return restored
    masked = write_json(node)
    restored = transcript.restore(masked, Leaf.ARGUMENTS, tool) if tool or "#" in masked else masked
    transcript.note(masked, restored, is_tree=True)
    return read_json(restored)


WARNINGS_FIELD = "coatcheck_warnings"
# Many clients wrongly end a line at these.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")


@dataclass(slots=True, repr=False)
class _Text:
    writer: Writer
    carrier: Callable[[str], Json]
    masked: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)


class StreamRestorer:
    def __init__(self, streaming: Streaming, transcript: Transcript) -> None:
        self._streaming = streaming
        self._transcript = transcript
        self._texts: dict[Channel, _Text] = {}
        self._open: dict[Channel, _Text] = {}
        self._tools: dict[Channel, str] = {}
        self._call_ids: dict[Channel, object] = {}
        self._all_texts: list[_Text] = []
        self._warned: set[str] = set()
        self._numbers = count()
        self.is_answered = False
        self.is_over = False
        self.has_failed = False

    @property
    def masked_reply(self) -> str:
        return "\n".join(filter(None, ("".join(text.masked) for text in self._all_texts)))

    def feed(self, event: Json) -> bytes:
        """The frames for the client: any text that was held back, and then the event."""
        deltas: dict[Channel, str] = {}
        released: list[Json] = []
        place = Place()
        signals = list(self._streaming.signals(event))
        for signal in signals:
            match signal:
                case Called(channel, tool, call_id):
                    if call_id and self._call_ids.setdefault(channel, call_id) != call_id:
                        released += self._end(Ended(channel), {})
                        self._call_ids[channel] = call_id
                    self._tools[channel] = tool
                case TextDelta():
                    deltas[signal.channel] = deltas.get(signal.channel, "") + self._take(signal)
                case About(channel):
                    masked = self._texts[channel].masked if channel in self._texts else []
                    place = Place(self._tools.get(channel, ""), "".join(masked))
                case Ended():
                    released += self._end(signal, deltas)
        if self.has_failed:
            event = self._streaming.error_event(event)
        event = self._restored(event, deltas, place)
        if any(isinstance(signal, Ended) for signal in signals) and (new := self._new_warnings()):
            event[WARNINGS_FIELD] = new
        return b"".join(map(self.frame, [*released, event]))

    def terminate(self) -> bytes:
        released = list(self._end(Ended(ends_stream=True), {}))
        if released and (new := self._new_warnings()):
            released[-1][WARNINGS_FIELD] = new
        frames = map(self.frame, released)
        return b"".join([*frames, f"data: {self._streaming.terminator}\n\n".encode()])

    def frame(self, event: Json) -> bytes:
        if counter := self._streaming.counter:
            event = event | {counter: next(self._numbers)}
        name = f"event: {event['type']}\n" if self._streaming.names_events else ""
        data = _LINE_SEPARATOR.sub(lambda found: f"\\u{ord(found[0]):04x}", write_json(event))
        return f"{name}data: {data}\n\n".encode()

    def _new_warnings(self) -> list[str]:
        new = [each for each in self._transcript.exchange.warnings if each not in self._warned]
        self._warned.update(new)
        return new

    def _take(self, delta: TextDelta) -> str:
        """Lifts the piece out of its event, so that the walk cannot read it a second time."""
        if delta.channel not in self._open:
            writer = self._transcript.writer(delta.leaf, self._tools.get(delta.channel, ""))
            self._open[delta.channel] = self._texts[delta.channel] = _Text(writer, delta.carrier)
            self._all_texts.append(self._open[delta.channel])
        text, piece = self._open[delta.channel], delta.holder[delta.field]
        if not isinstance(piece, str):
            raise TypeError("A delta is no text.")
        delta.holder[delta.field] = ""
        text.restored.append(text.writer.feed(piece))
        text.masked.append(piece)
        self.is_answered &= not piece
        return text.restored[-1]

    def _end(self, ended: Ended, deltas: dict[Channel, str]) -> Iterator[Json]:
        self.is_answered |= ended.ends_answer
        self.is_over |= ended.ends_stream
        self.has_failed |= ended.has_failed
        if ended.has_failed:  # What is held back may be half a placeholder.
            return
        for channel in [c for c in self._open if c[: len(ended.channels)] == ended.channels]:
            text = self._open.pop(channel)
            rest = text.writer.flush()
            self._transcript.note("".join(text.masked), "".join(text.restored) + rest)
            if channel in deltas:
                deltas[channel] += rest
            elif rest:
                yield text.carrier(rest)

    def _restored(self, event: Json, deltas: dict[Channel, str], place: Place) -> Json:
        restore(event, self._streaming.event, self._transcript, place)
        for signal in self._streaming.signals(event):  # The walk may have copied their holders.
            if isinstance(signal, TextDelta) and signal.channel in deltas:
                signal.holder[signal.field] = deltas.pop(signal.channel)
        return event

    @property
    def has_open_text(self) -> bool:
        return bool(self._open)
