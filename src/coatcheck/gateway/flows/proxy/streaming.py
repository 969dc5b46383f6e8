"""Restoring a stream of events, with one hold-back buffer for each channel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from coatcheck.gateway.dialects.dialect import About, Called, Channel, Delta, Ended, Streaming
from coatcheck.gateway.dialects.shapes import Json
from coatcheck.gateway.egress.outbound import write_json
from coatcheck.gateway.flows.proxy.restoring import Place, restore
from coatcheck.gateway.flows.proxy.transcript import Transcript, Writer

# Many clients wrongly end a line at these.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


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
        self._numbers = count()
        self.is_answered = False
        self.is_over = False
        self.has_failed = False

    @property
    def masked_reply(self) -> str:
        return "\n".join(filter(None, ("".join(text.masked) for text in self._texts.values())))

    def feed(self, event: Json) -> bytes:
        """The frames for the client: any text that was held back, and then the event."""
        deltas: dict[Channel, tuple[Delta, str]] = {}
        released: list[Json] = []
        place = Place()
        for signal in list(self._streaming.signals(event)):
            match signal:
                case Called(channel, tool):
                    self._tools[channel] = tool
                case Delta():
                    deltas[signal.channel] = self._take(signal, deltas)
                case About(channel):
                    masked = self._texts[channel].masked if channel in self._texts else []
                    place = Place(self._tools.get(channel, ""), "".join(masked))
                case Ended():
                    released += self._end(signal, deltas)
        if self.has_failed:
            event = self._streaming.error_event(event)
        return b"".join(map(self.frame, [*released, self._restored(event, deltas, place)]))

    def terminate(self) -> bytes:
        frames = map(self.frame, list(self._end(Ended(ends_stream=True), {})))
        return b"".join([*frames, f"data: {self._streaming.terminator}\n\n".encode()])

    def frame(self, event: Json) -> bytes:
        if counter := self._streaming.counter:
            event = event | {counter: next(self._numbers)}
        name = f"event: {event['type']}\n" if self._streaming.names_events else ""
        return f"{name}data: {write_json(event).translate(_LINE_SEPARATORS)}\n\n".encode()

    def _take(self, delta: Delta, taken: dict[Channel, tuple[Delta, str]]) -> tuple[Delta, str]:
        """Lifts the piece out of its event, so that the walk cannot read it a second time."""
        if delta.channel not in self._open:
            writer = self._transcript.writer(delta.leaf, self._tools.get(delta.channel, ""))
            self._open[delta.channel] = self._texts[delta.channel] = _Text(writer, delta.carrier)
        text, piece = self._open[delta.channel], delta.holder[delta.field]
        if not isinstance(piece, str):
            raise TypeError("A delta is no text.")
        delta.holder[delta.field] = ""
        text.restored.append(text.writer.feed(piece))
        text.masked.append(piece)
        self.is_answered &= not piece
        first, before = taken.get(delta.channel, (delta, ""))
        return first, before + text.restored[-1]

    def _end(self, ended: Ended, deltas: dict[Channel, tuple[Delta, str]]) -> Iterator[Json]:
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
                deltas[channel] = deltas[channel][0], deltas[channel][1] + rest
            elif rest:
                yield text.carrier(rest)

    def _restored(
        self, event: Json, deltas: dict[Channel, tuple[Delta, str]], place: Place
    ) -> Json:
        restore(event, self._streaming.event, self._transcript, place)
        for delta, text in deltas.values():
            delta.holder[delta.field] = text
        return event

    @property
    def has_open_text(self) -> bool:
        return bool(self._open)
