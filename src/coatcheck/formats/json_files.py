"""JSON and JSON Lines: our own form, Android's provider, Termux and SMS Import / Export."""

import json
import re
from collections.abc import Iterator
from itertools import count

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.records import Fields, message_fields, plain_name, read_records
from coatcheck.formats.rows import (
    CUT_SHORT,
    MAX_JSON_WRAPPERS,
    MAX_RECORD_LENGTH,
    ReadOptions,
    Row,
    SkippedRow,
)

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


# A message can begin with a bracket too: "[2025-11-15] Rs 500 paid".
_JSON_START = re.compile(
    r"""(?: \s | //[^\n]*\n | /\*[^\n]*\*/ | \#[ ][^\n]*\n )*+ (?:
        \{ \s* (?: ["'}] | // | \w+\s*: | \Z )
      | \[ \s* (?: [{\["] | // | \]\s*\Z | \Z )
      | \[ \s* (?: -?\d+ | null | true | false ) \s* (?: ,\s*[\d{"n] | \]\s*\Z )
      | "\[ (?: \\n | \s )* [{\]]
    )""",
    re.VERBOSE,
)
_WRAPPERS = (
    *("messages", "sms", "smses", "mms", "smslist", "inbox", "conversations", "threads"),
    *("data", "items", "records", "results"),
)
_NOTHING = re.compile(r"\s*(?://.*\s*)?")
_MAX_BAD_FIRST_LINES = 3


def is_json(text: TextFile) -> bool:
    return _JSON_START.match(text.head) is not None or _is_json_lines(text.head)


def read_json(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    records = _line_records if _is_json_lines(text.head) else _document_records
    _refuse_other_json(records(text))
    return read_records(lambda: records(text), options)


def _is_json_lines(head: str) -> bool:
    lines = [line.strip() for line in head.split("\n") if not _NOTHING.fullmatch(line)]
    first = next((at for at, line in enumerate(lines) if isinstance(_decoded(line), dict)), None)
    if first is None or len(lines) < 2:
        return False
    # What stands above the first whole object is either a bad line or the start of a document.
    above = "".join(lines[:first])
    opens_document = above.count("[") > above.count("]") or above.endswith(("{", ":", ","))
    return first <= _MAX_BAD_FIRST_LINES and not opens_document


def _decoded(line: str) -> object:
    try:
        return DECODER.decode(line.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return BrokenJson


def _refuse_other_json(records: Iterator[Fields | SkippedRow]) -> None:
    is_empty = True
    for item in records:
        is_empty = False
        if isinstance(item, Fields) and _is_message(item.fields):
            return
    if not is_empty:
        raise InvalidInput(
            'This JSON holds no messages. Give a list of objects such as {"text": "…"}, '
            'alone or under "messages".'
        )


def _is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    fields = message_fields(tuple(value))
    return "parts" in fields or any(
        not isinstance(value[key], list | dict) for key in fields.get("text", ())
    )


def _line_records(text: TextFile) -> Iterator[Fields | SkippedRow]:
    for number, line in enumerate(text.lines(), start=1):
        if _NOTHING.fullmatch(line):
            continue
        place = f"line {number}"
        if len(line) > MAX_RECORD_LENGTH:
            yield SkippedRow(place, f"it is larger than {MAX_RECORD_LENGTH >> 20} MB")
        elif (value := _decoded(line)) is BrokenJson:
            is_whole = line.endswith(("\n", "}"))
            yield SkippedRow(place, "it is not valid JSON" if is_whole else CUT_SHORT)
        elif isinstance(value, dict) and isinstance(batch := value.get("messages"), list):
            for index, fields in enumerate(batch, start=1):
                yield Fields(f"{place}, message {index}", fields)
        else:
            yield Fields(place, value)


def _document_records(text: TextFile) -> Iterator[Fields | SkippedRow]:
    scanner = JsonScanner(text.chunks())
    numbers = count(1)
    try:
        if scanner.peek() == '"':  # react-native-get-sms-android gives its list as a string
            scanner = JsonScanner(iter([str(scanner.value())]))
        while scanner.peek():
            for line, fields in _walk(scanner, depth=0):
                yield Fields(f"message {next(numbers)} (line {line})", fields)
            scanner.take(",")
    except BrokenJson as error:
        if next(numbers) == 1:
            cause = "it is cut short" if error.cut_short else error
            raise InvalidInput(
                f"The JSON is broken at line {error.line}: {cause}. Mend it, or export it again."
            ) from None
        broken = f"the JSON is broken here ({error}), so the rest of the file was not read"
        yield SkippedRow(f"line {error.line}", CUT_SHORT if error.cut_short else broken)


def _walk(scanner: JsonScanner, depth: int) -> Iterator[tuple[int, object]]:
    if depth > MAX_JSON_WRAPPERS:
        raise BrokenJson(scanner.line, f"messages are nested more than {MAX_JSON_WRAPPERS} deep")
    if scanner.take("["):
        yield from _walk_list(scanner, depth)
    else:
        scanner.expect("{")
        yield from _walk_object(scanner, depth)


def _walk_list(scanner: JsonScanner, depth: int) -> Iterator[tuple[int, object]]:
    while not scanner.take("]"):
        if scanner.peek() == "[":
            yield from _walk(scanner, depth + 1)
        else:
            line, value = scanner.line, scanner.value()
            thread = value.get("messages") if isinstance(value, dict) else None
            for fields in thread if isinstance(thread, list) else [value]:
                yield line, fields
        scanner.take(",")


def _walk_object(scanner: JsonScanner, depth: int) -> Iterator[tuple[int, object]]:
    """The object is either one message, or holds them under a usual name or by thread number."""
    line = scanner.line
    own: dict[str, object] = {}
    is_wrapper = False
    while not scanner.take("}"):
        key = str(scanner.value())
        scanner.expect(":")
        may_wrap = key.isdigit() or plain_name(key) in _WRAPPERS
        if may_wrap and scanner.peek() in ("[", "{") and (key == "messages" or "text" not in own):
            is_wrapper = True
            yield from _walk(scanner, depth + 1)
        else:
            own[key] = scanner.value()
        scanner.take(",")
    if not is_wrapper or "text" in own:
        yield line, own
