"""A message a line, or a raw retrieval log."""

from collections.abc import Iterator
from dataclasses import replace

from coatcheck.prompts.cleaning import LoggedMessage, split_log, starts_log_record
from coatcheck.retrieval.readers.decoding import TextFile
from coatcheck.retrieval.readers.records import read_record
from coatcheck.retrieval.readers.rows import ReadOptions, Row

_LINES_TO_JUDGE_BY = 20


def is_log(text: TextFile) -> bool:
    lines = [line for line in text.head.split("\n") if line.strip()][:_LINES_TO_JUDGE_BY]
    prefixed = [starts_log_record(line) for line in lines]
    return any(prefixed[:1]) or sum(prefixed) > 1


def read_log(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    """A record's timestamp says when the message was retrieved, so the message has no date."""
    return (_row(message, options) for message in split_log(text.lines()))


def read_lines(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    # One line at a time, so that a line that looks like a log's does not swallow those after it.
    for number, line in enumerate(text.lines(), start=1):
        for message in split_log([line]):
            yield _row(replace(message, line=number), options)


def _row(message: LoggedMessage, options: ReadOptions) -> Row:
    record = {"text": message.text, "sender": message.sender}
    return read_record(record, f"line {message.line}", options)
