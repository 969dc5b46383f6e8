"""Server-sent events, from bytes. Splitting text would also cut at U+2028, which JSON allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LINE_END = re.compile(rb"\r\n|\n|\r")


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: str


class EventDecoder:
    def __init__(self) -> None:
        self._line = bytearray()
        self._after_return = False
        self._name = ""
        self._data: list[str] = []

    def feed(self, chunk: bytes) -> Iterator[Event]:
        if not chunk:
            return
        rest = chunk.removeprefix(b"\n") if self._after_return else chunk
        self._after_return = chunk.endswith(b"\r")
        *ends, unfinished = _LINE_END.split(rest)
        for end in ends:
            line = (self._line + end).decode("utf-8", "replace")
            self._line.clear()
            yield from self._read(line)
        self._line += unfinished

    def _read(self, line: str) -> Iterator[Event]:
        field, _, value = line.removeprefix("\ufeff").partition(":")
        if field == "event":
            self._name = value.strip()
        elif field == "data":
            self._data.append(value.removeprefix(" "))
        elif not line:
            if self._data:
                yield Event(self._name, "\n".join(self._data))
            self._name, self._data = "", []
