"""Reads any file of messages or payments. Its content tells its format, and never its name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import IO

from coatcheck.errors import InvalidInput
from coatcheck.formats import sources
from coatcheck.formats.contacts import holds_contacts
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.json_files import is_json, read_json
from coatcheck.formats.phone_backups import read_iphone_database, read_xml_backup
from coatcheck.formats.records import read_record
from coatcheck.formats.rows import Found, ReadOptions, Row, count_repeats
from coatcheck.formats.sources import (
    HeldFile,
    Source,
    database_with_log,
    first_bytes,
    open_archive,
    open_messages,
    open_source,
)
from coatcheck.formats.statements.camt import is_camt, read_camt
from coatcheck.formats.statements.model import RawStatement
from coatcheck.formats.statements.ofx import is_ofx, read_ofx
from coatcheck.formats.statements.qif import is_qif, read_qif
from coatcheck.formats.statements.reader import read_statements
from coatcheck.formats.statements.swift import is_swift, read_swift
from coatcheck.formats.table_files import (
    Preview,
    preview_of,
    read_delimited,
    read_sheets,
    refuse_unknown_table,
)
from coatcheck.formats.tables import (
    candidate_tables,
    check_workbook_size,
    is_workbook,
    workbook_tables,
)
from coatcheck.formats.xml import is_xml
from coatcheck.prompts.cleaning import LoggedMessage, split_log, starts_log_record

_LINES_TO_JUDGE_BY = 20
_PACKED = "This file cannot be read inside a ZIP file. Unpack it first."
_STANDARDS = ((is_ofx, read_ofx), (is_camt, read_camt), (is_qif, read_qif), (is_swift, read_swift))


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


def read_file(path: Source, options: ReadOptions) -> Iterator[Found]:
    """Every message and statement of the file, and a `SkippedRow` for each row that is left out.

    A file that cannot be read at all raises `InvalidInput` in place of the first row.
    The error does not name the file: the caller knows whether it may.
    """
    with open_source(path) as stream:
        yield from count_repeats(_read(path, stream, options), options.zone)


def _read(path: Source, stream: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    head = first_bytes(stream)
    if head.startswith(sources.SQLITE):
        return read_iphone_database(path, options)
    if head.startswith(sources.ZIP):
        return _read_archive(stream, options)
    if head.startswith(sources.OLD_OFFICE):
        return read_sheets(workbook_tables(stream), options)
    if head.lstrip().startswith(b"%PDF-"):
        from coatcheck.formats.statements.pdf import read_pdf_statement

        return read_statements([read_pdf_statement(stream, options)], options)
    return _read_text(TextFile(stream, options.choices.encoding), options)


def _read_archive(stream: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    with open_archive(stream) as archive:
        if is_workbook(archive):
            check_workbook_size(archive)
            yield from read_sheets(workbook_tables(stream), options)
        elif database := database_with_log(archive):
            yield from read_iphone_database(HeldFile("", database), options)
        else:
            with open_messages(archive) as member:
                if first_bytes(member).startswith((*sources.ZIP, sources.SQLITE)):
                    raise InvalidInput(_PACKED)
                yield from _read_text(TextFile(member, options.choices.encoding), options)


def standard_reader(text: TextFile) -> Callable[[TextFile], Iterator[RawStatement]] | None:
    return next((read for is_it, read in _STANDARDS if is_it(text)), None)


def _read_text(text: TextFile, options: ReadOptions) -> Iterator[Found]:
    if not any(chunk.strip() for chunk in text.chunks()):
        raise InvalidInput("The file is empty. Export the messages again.")
    if text.head.lstrip().startswith("```"):
        raise InvalidInput("The file begins with a Markdown code fence. Remove the ``` lines.")
    if read_standard := standard_reader(text):
        return read_statements(list(read_standard(text)), options)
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


def preview_file(path: Source, options: ReadOptions) -> Preview:
    """Raises `InvalidInput` unless it is a table that could be a statement."""
    with open_source(path) as stream:
        head = first_bytes(stream)
        if head.startswith(sources.ZIP):
            with open_archive(stream) as archive:
                check_workbook_size(archive)
        if head.startswith((*sources.ZIP, sources.OLD_OFFICE)):
            return preview_of(workbook_tables(stream), options)
        return preview_of(candidate_tables(TextFile(stream, options.choices.encoding)), options)
