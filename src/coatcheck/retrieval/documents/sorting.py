"""Whether a file is a document, or something for the readers of messages."""

from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile

from coatcheck.errors import InvalidInput
from coatcheck.masking.kinds import MONEY_KINDS
from coatcheck.retrieval.documents.extraction import is_hidden, text_format
from coatcheck.retrieval.documents.formats.tabular import delimited_layout
from coatcheck.retrieval.documents.formats.word import is_word_document
from coatcheck.retrieval.documents.headings import kind_under
from coatcheck.retrieval.readers import signatures
from coatcheck.retrieval.readers.archives import check_member, open_archive
from coatcheck.retrieval.readers.contacts import holds_contacts
from coatcheck.retrieval.readers.csv_tables import candidate_tables
from coatcheck.retrieval.readers.decoding import TextFile
from coatcheck.retrieval.readers.json_files import is_json
from coatcheck.retrieval.readers.plain_lines import is_log
from coatcheck.retrieval.readers.sources import Source, first_bytes, open_source
from coatcheck.retrieval.readers.table_files import has_known_header, may_be_a_statement
from coatcheck.retrieval.readers.tables import Table
from coatcheck.retrieval.readers.workbooks import check_workbook_size, is_workbook, workbook_tables
from coatcheck.retrieval.readers.xml_backups import is_xml


def is_document(path: Source) -> bool:
    """Only if it plainly holds no messages. Plain text could be either, and so could a pipe."""
    if isinstance(path, Path) and not path.is_file():
        return False
    try:
        with open_source(path) as stream:
            return _is_document(stream, path.name, is_packed=False)
    except InvalidInput:
        return False  # The readers of messages meet the same fault, and report it.


def _is_document(stream: IO[bytes], name: str, *, is_packed: bool) -> bool:
    head = first_bytes(stream)
    if head.startswith(signatures.ZIP):
        if is_packed:
            return True
        with open_archive(stream) as archive:
            if not is_workbook(archive):
                return _holds_documents(archive)
            check_workbook_size(archive)
        return _are_other_tables(workbook_tables(stream))
    if head.startswith(signatures.OLD_OFFICE):
        return _are_other_tables(workbook_tables(stream))
    return b"%PDF-" in head[:1024] or _is_written_document(TextFile(stream), name)


def _holds_documents(archive: ZipFile) -> bool:
    files = [m for m in archive.infolist() if not (m.is_dir() or is_hidden(m.filename))]
    if any(PurePosixPath(member.filename).name == "messages.ndjson" for member in files):
        return False
    if len(files) != 1 or is_word_document(archive):
        return bool(files)
    check_member(files[0])
    with archive.open(files[0]) as member:
        return _is_document(member, files[0].filename, is_packed=True)


def _is_written_document(text: TextFile, name: str) -> bool:
    format_name = text_format(text, name)
    if format_name == "HTML":
        return True
    if is_json(text) or is_xml(text) or is_log(text):
        return False
    if format_name == "Markdown":
        return not has_known_header(candidate_tables(text))
    layout = delimited_layout(text) if format_name == "CSV" else None
    if not (layout and layout.is_plainly_a_table):
        return False
    if holds_contacts(text):
        return _is_more_than_contacts(layout.first.texts())
    return _are_other_tables(candidate_tables(text))


def _is_more_than_contacts(headings: list[str]) -> bool:
    """An address book has names alone or with ways to reach them, and no money."""
    kinds = set(map(kind_under, headings)) - {"person"}
    return bool(kinds & MONEY_KINDS) or (bool(kinds) and not kinds & {"phone", "email"})


def _are_other_tables(tables: list[Table]) -> bool:
    """A statement whose header is not understood must be refused, not kept out of the ledger."""
    return not (has_known_header(tables) or may_be_a_statement(tables))
