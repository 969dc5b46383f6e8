"""JSON and JSON Lines: our own form, Android's provider, Termux and SMS Import / Export."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, pairwise, takewhile
from typing import Any

import ijson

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
_DECODER = json.JSONDecoder(strict=False)
_LAST_COMMA = re.compile(r",(?=\s*\][\s\]}]*\Z)")
_MOST_DEPTH = 100

_Event = tuple[str, Any]


class BrokenJson(Exception):
    """With no cause, it is cut short."""


class _Events:
    """ijson's events. It is fed a line at a time, since it does not say where it is."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.line = 1
        self.unsaid = 0
        """The characters read since the last record."""
        self._events = self._parse(chunks)

    def __iter__(self) -> Iterator[_Event]:
        return self._events

    def value(self, event: _Event, depth: int = 0) -> object:
        """All of the value that begins with this event."""
        kind, value = event
        if kind not in ("start_map", "start_array"):
            return value
        if depth > _MOST_DEPTH:
            raise BrokenJson("it is nested too deeply")
        inside = takewhile(lambda event: not event[0].startswith("end_"), self._events)
        if kind == "start_array":
            return [self.value(item, depth + 1) for item in inside]
        return {key: self.value(next(self._events), depth + 1) for _, key in inside}

    def _parse(self, chunks: Iterable[str]) -> Iterator[_Event]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, allow_comments=True, multiple_values=True)
        is_whole = False
        try:
            for line, is_ended in _lines(chunks):
                self.unsaid += len(line)
                if self.unsaid > MAX_RECORD_LENGTH:
                    raise BrokenJson(f"a record is larger than {MAX_RECORD_LENGTH >> 20} MB")
                parser.send(line.encode())
                yield from events
                events.clear()
                self.line += is_ended
            is_whole = True
            parser.close()
        except (ijson.JSONError, ValueError):  # Its own message quotes the text.
            yield from events
            raise BrokenJson("" if is_whole else "it is not valid JSON") from None
        finally:
            with suppress(ijson.JSONError):
                parser.close()
        yield from events


def _lines(chunks: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """With what people paste into strings made valid, and whether each ends its line."""
    is_in_string, carried = False, ""
    for chunk, following in pairwise(chain(filter(None, chunks), [""])):
        whole = (carried + chunk).replace("\t", " ")
        kept = whole.rstrip("\\") if following else _LAST_COMMA.sub("", whole.rstrip("\x1a\0"))
        carried, lines = whole[len(kept) :], kept.split("\n")
        for number, line in enumerate(lines, start=1):
            quotes = line.count('"') - line.replace("\\\\", "").count('\\"')
            is_in_string ^= quotes % 2 == 1
            if number < len(lines):
                yield line + ("\\n" if is_in_string else "\n"), True
            elif line:
                yield line, False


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
        return _DECODER.decode(line.strip().removesuffix(","))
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
    events, numbers = _Events(text.chunks()), count(1)
    try:
        if text.head.lstrip().startswith('"'):  # react-native-get-sms-android gives a string.
            events = _Events([str(next(iter(events))[1])])
        for event in events:
            for line, fields in _walk(events, event[0], depth=0):
                events.unsaid = 0
                yield Fields(f"message {next(numbers)} (line {line})", fields)
    except BrokenJson as error:
        if next(numbers) == 1:
            raise InvalidInput(
                f"The JSON is broken at line {events.line}: {str(error) or 'it is cut short'}. "
                "Mend it, or export it again."
            ) from None
        broken = f"the JSON is broken here ({error}), so the rest of the file was not read"
        yield SkippedRow(f"line {events.line}", broken if str(error) else CUT_SHORT)


def _walk(events: _Events, opening: str, depth: int) -> Iterator[tuple[int, object]]:
    if depth > MAX_JSON_WRAPPERS:
        raise BrokenJson(f"messages are nested more than {MAX_JSON_WRAPPERS} deep")
    if opening not in ("start_array", "start_map"):
        raise BrokenJson("a list or an object should begin here")
    return (_walk_list if opening == "start_array" else _walk_object)(events, depth)


def _walk_list(events: _Events, depth: int) -> Iterator[tuple[int, object]]:
    for event in takewhile(lambda event: event[0] != "end_array", events):
        if event[0] == "start_array":
            yield from _walk(events, event[0], depth + 1)
        else:
            line, value = events.line, events.value(event)
            thread = value.get("messages") if isinstance(value, dict) else None
            for fields in thread if isinstance(thread, list) else [value]:
                yield line, fields


def _walk_object(events: _Events, depth: int) -> Iterator[tuple[int, object]]:
    """The object is either one message, or holds them under a usual name or by thread number."""
    line = events.line
    own: dict[str, object] = {}
    is_wrapper = False
    for _, key in takewhile(lambda event: event[0] != "end_map", events):
        event = next(iter(events))
        may_wrap = key.isdigit() or plain_name(key) in _WRAPPERS
        if may_wrap and event[0].startswith("start_") and (key == "messages" or "text" not in own):
            is_wrapper = True
            yield from _walk(events, event[0], depth + 1)
        else:
            own[key] = events.value(event)
    if not is_wrapper or "text" in own:
        yield line, own
