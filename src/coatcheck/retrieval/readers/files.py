"""Reads any file of messages. Its content tells its format; its name is never looked at."""

from collections.abc import Iterator
from typing import IO

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.readers import signatures
from coatcheck.retrieval.readers.archives import open_archive, open_messages
from coatcheck.retrieval.readers.contacts import holds_contacts
from coatcheck.retrieval.readers.csv_tables import candidate_tables
from coatcheck.retrieval.readers.decoding import TextFile
from coatcheck.retrieval.readers.iphone import read_iphone_database
from coatcheck.retrieval.readers.json_files import is_json, read_json
from coatcheck.retrieval.readers.plain_lines import is_log, read_lines, read_log
from coatcheck.retrieval.readers.repeats import count_repeats
from coatcheck.retrieval.readers.rows import ReadOptions, Row
from coatcheck.retrieval.readers.sources import Source, first_bytes, open_source
from coatcheck.retrieval.readers.table_files import (
    read_delimited,
    read_sheets,
    refuse_unknown_table,
)
from coatcheck.retrieval.readers.workbooks import check_workbook_size, is_workbook, workbook_tables
from coatcheck.retrieval.readers.xml_backups import is_xml, read_xml_backup


def read_messages(path: Source, options: ReadOptions) -> Iterator[Row]:
    """Every message of the file, and a `SkippedRow` for each row that is left out.

    A file that cannot be read at all raises `InvalidInput` in place of the first row.
    The error does not name the file: the caller knows whether it may.
    """
    with open_source(path) as stream:
        yield from count_repeats(_read(path, stream, options), options.zone)


def _read(path: Source, stream: IO[bytes], options: ReadOptions) -> Iterator[Row]:
    head = first_bytes(stream)
    if head.startswith(signatures.SQLITE):
        return read_iphone_database(path, options)
    if head.startswith(signatures.ZIP):
        return _read_archive(stream, options)
    if head.startswith(signatures.OLD_OFFICE):
        return read_sheets(workbook_tables(stream), options)
    return _read_text(TextFile(stream), options)


def _read_archive(stream: IO[bytes], options: ReadOptions) -> Iterator[Row]:
    with open_archive(stream) as archive:
        if is_workbook(archive):
            check_workbook_size(archive)
            yield from read_sheets(workbook_tables(stream), options)
            return
        with open_messages(archive) as member:
            if first_bytes(member).startswith((*signatures.ZIP, signatures.SQLITE)):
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
