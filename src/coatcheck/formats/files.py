"""Reads any file of messages. Its content tells its format; its name is never looked at."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from coatcheck.errors import InvalidInput
from coatcheck.formats import sources
from coatcheck.formats.contacts import holds_contacts
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.json_files import is_json, read_json
from coatcheck.formats.phone_backups import is_xml, read_iphone_database, read_xml_backup
from coatcheck.formats.records import read_record
from coatcheck.formats.rows import ReadOptions, Row, count_repeats
from coatcheck.formats.sources import Source, first_bytes, open_archive, open_messages, open_source
from coatcheck.formats.table_files import read_delimited, read_sheets, refuse_unknown_table
from coatcheck.formats.tables import (
    candidate_tables,
    check_workbook_size,
    is_workbook,
    workbook_tables,
)
from coatcheck.prompts.cleaning import LoggedMessage, split_log, starts_log_record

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


def read_messages(path: Source, options: ReadOptions) -> Iterator[Row]:
    """Every message of the file, and a `SkippedRow` for each row that is left out.

    A file that cannot be read at all raises `InvalidInput` in place of the first row.
    The error does not name the file: the caller knows whether it may.
    """
    with open_source(path) as stream:
        yield from count_repeats(_read(path, stream, options), options.zone)


def _read(path: Source, stream: IO[bytes], options: ReadOptions) -> Iterator[Row]:
    head = first_bytes(stream)
    if head.startswith(sources.SQLITE):
        return read_iphone_database(path, options)
    if head.startswith(sources.ZIP):
        return _read_archive(stream, options)
    if head.startswith(sources.OLD_OFFICE):
        return read_sheets(workbook_tables(stream), options)
    return _read_text(TextFile(stream), options)


def _read_archive(stream: IO[bytes], options: ReadOptions) -> Iterator[Row]:
    with open_archive(stream) as archive:
        if is_workbook(archive):
            check_workbook_size(archive)
            yield from read_sheets(workbook_tables(stream), options)
            return
        with open_messages(archive) as member:
            if first_bytes(member).startswith((*sources.ZIP, sources.SQLITE)):
                raise InvalidInput("This file cannot be read inside a ZIP file. Unpack it first.")
            yield from _read_text(TextFile(member), options)


def _read_text(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    if not any(chunk.strip() for chunk in text.chunks()):
        raise InvalidInput("The file is empty. Export the messages again.")
    if text.head.lstrip().startswith("```"):
        raise InvalidInput("The file begins with a Markdown code fence. Remove the ``` lines.")
    if is_json(text):
        return read_json(text, options)
    if is_xml(text):
        return read_xml_backup(text, options)
    if holds_contacts(text):
        raise InvalidInput(
            "This file holds contacts, not messages. Import it as a file of its own."
        )
    tables = candidate_tables(text)
    if rows := read_delimited(tables, options):
        return rows
    if is_log(text):
        return read_log(text, options)
    refuse_unknown_table(tables)
    return read_lines(text, options)
