"""Steps through JSON of any size, holding one value at a time."""

import json
import re
from collections.abc import Iterator

from coatcheck.retrieval.readers.limits import MAX_RECORD_LENGTH

# Not strict: people paste line breaks and tabs into strings.
DECODER = json.JSONDecoder(strict=False)

_BLANK = re.compile(r"(?:\s+|//[^\n]*(?:\n|\Z))*+")
_LONGEST_TOKEN = len(r"\ud83d\ude00")


class BrokenJson(Exception):
    def __init__(self, line: int, cause: str, *, cut_short: bool = False) -> None:
        super().__init__(cause)
        self.line = line
        self.cut_short = cut_short


class JsonScanner:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._buffer = ""
        self._position = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not white space or a comment; "" at the end."""
        while True:
            blank = _BLANK.match(self._buffer, self._position)
            end = blank.end() if blank else self._position
            if end + 1 < len(self._buffer) or not self._read_more():
                self._advance(end)
                return self._buffer[end : end + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        if found:
            self._advance(self._position + 1)
        return found

    def expect(self, character: str) -> None:
        if not self.take(character):
            raise BrokenJson(self.line, f"expecting '{character}'", cut_short=not self.peek())

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos + _LONGEST_TOKEN >= len(
                    self._buffer
                )
                if not (ran_out and self._read_more()):
                    raise self._broken(error, ran_out) from None
            except (RecursionError, ValueError):
                raise BrokenJson(self.line, "nested too deeply, or a number is too long") from None
            else:
                # A number at the buffer's end may go on in the next chunk.
                if end + _LONGEST_TOKEN < len(self._buffer) or not self._read_more():
                    self._advance(end)
                    return value

    def _broken(self, error: json.JSONDecodeError, ran_out: bool) -> BrokenJson:
        line = self.line + self._buffer.count("\n", self._position, error.pos)
        is_closed = self._buffer[error.pos :].rstrip().endswith(("]", "}"))
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        return BrokenJson(line, cause, cut_short=ran_out and not is_closed)

    def _advance(self, end: int) -> None:
        self.line += self._buffer.count("\n", self._position, end)
        self._position = end

    def _read_more(self) -> bool:
        """At least doubles what is held, so that a long value is parsed only a few times."""
        held = len(self._buffer) - self._position
        if held > MAX_RECORD_LENGTH:
            raise BrokenJson(self.line, f"a record is larger than {MAX_RECORD_LENGTH >> 20} MB")
        pieces, added = [self._buffer[self._position :]], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            added += len(chunk)
            if added > held or held + added > MAX_RECORD_LENGTH:
                break
        if added:
            self._buffer, self._position = "".join(pieces), 0
        return added > 0
