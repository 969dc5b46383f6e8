"""From a file's bytes to its documents. Nothing is written to disk, and nothing is fetched."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZipFile, ZipInfo

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats import sources
from coatcheck.formats.contacts import holds_contacts
from coatcheck.formats.decoding import TextFile, mend_surrogates
from coatcheck.formats.documents import markup, model, tables
from coatcheck.formats.documents.content_folder import FOLDER_NAME, Contents, read_contents
from coatcheck.formats.documents.markup import is_word_document, word_blocks
from coatcheck.formats.documents.model import Incoming, Unread
from coatcheck.formats.documents.prose import Block, clean_name, one_line, prose_document
from coatcheck.formats.documents.tables import delimited_layout
from coatcheck.formats.files import is_log, standard_reader
from coatcheck.formats.json_files import is_json
from coatcheck.formats.sources import (
    Source,
    check_member,
    database_with_log,
    first_bytes,
    open_archive,
    open_source,
    refusing_damage,
)
from coatcheck.formats.table_files import holds_messages_or_payments
from coatcheck.formats.tables import (
    candidate_tables,
    check_workbook_size,
    is_workbook,
    workbook_tables,
)
from coatcheck.formats.xml import is_xml
from coatcheck.masking.structure.labels import label_of
from coatcheck.masking.values import MONEY_KINDS

READABLE = "text, Markdown, HTML, CSV, xlsx, PDF, DOCX or ZIP"

_TABLE_SUFFIXES = (".csv", ".tsv")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_PLAIN_SUFFIXES = ("", ".txt")
_PDF_HEADER_REACH = 1024
_OTHER_OFFICE_PARTS = {
    "ppt/presentation.xml",
    "content.xml",
    "xl/workbook.bin",
    "Index/Document.iwa",
}
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
_OLD_WORD = "WordDocument".encode("utf-16-le")


@dataclass(slots=True)
class _Allowance:
    """What is left for an archive and all the archives inside it."""

    size: int
    files: int

    def take(self, members: list[ZipInfo]) -> None:
        self.size -= sum(member.file_size for member in members)
        self.files -= len(members)
        if self.size < 0 or self.files < 0:
            raise TooLarge(
                f"The archive holds over {model.MAX_ARCHIVE_FILES:,} files, or unpacks to over "
                f"{model.MAX_ARCHIVE_BYTES >> 20} MB. Unpack it and import the folder."
            )


def extract_text(data: bytes, name: str) -> str:
    """All the text of a file. Raises `InvalidInput` with the cause if a file cannot be read."""
    texts = []
    for found in read_documents(data, name):
        if isinstance(found, Unread):
            raise InvalidInput(f"A file in the archive cannot be read. {found.reason}")
        texts.append(found.document.text)
        model.check_length(sum(map(len, texts)))
    return "\n\n".join(texts)


def read_documents(data: bytes, name: str) -> Iterator[Incoming | Unread]:
    """One for each sheet of a workbook and each file of an archive, or else just one.

    Raises `InvalidInput`, which does not name the file, if none of it can be read.
    """
    allowance = _Allowance(model.MAX_ARCHIVE_BYTES, model.MAX_ARCHIVE_FILES)
    return _read(data, clean_name(name), allowance, depth=1)


def read_posted_text(text: str, title: str) -> Incoming:
    """A title such as `staff.csv` or `faq.md` tells its format, as a file's name would."""
    model.check_length(len(text))
    if not one_line(title):
        raise InvalidInput("The title is empty.")
    return _read_text(mend_surrogates(text).encode(), clean_name(title))


def _is_pdf(data: bytes) -> bool:
    """Readers allow a few bytes before the header, but a text may also just mention it."""
    head = data[:_PDF_HEADER_REACH]
    return head.lstrip().startswith(b"%PDF-") or (b"%PDF-" in head and b"%%EOF" in data[-64:])


def is_hidden(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)


def text_format(text: TextFile, name: str) -> str:
    """By content where that tells. Only a name can tell Markdown or a ragged table from text."""
    suffix = PurePosixPath(name).suffix.lower()
    if markup.is_html(text.head) or suffix in _HTML_SUFFIXES:
        return "HTML"
    if suffix in _MARKDOWN_SUFFIXES:
        return "Markdown"
    if suffix in _TABLE_SUFFIXES:
        return "CSV"
    if suffix not in _PLAIN_SUFFIXES:
        return "text"
    if markup.has_markdown_title(text.head):
        return "Markdown"
    layout = tables.delimited_layout(text)
    return "CSV" if layout and layout.is_plainly_a_table else "text"


def _read(data: bytes, name: str, allowance: _Allowance, depth: int) -> Iterator[Incoming | Unread]:
    model.check_file_size(len(data))
    if data.startswith(sources.ZIP):
        with open_archive(io.BytesIO(data)) as archive:
            if is_word_document(archive):
                yield Incoming(prose_document(name, word_blocks(archive)), "DOCX")
            elif is_workbook(archive):
                check_workbook_size(archive)
                yield from _read_workbook(data, name)
            else:
                yield from _read_archive(archive, name, allowance, depth)
    elif data.startswith(sources.OLD_OFFICE):
        if _ENCRYPTED_OFFICE in data:
            raise InvalidInput("The Office file is encrypted. Save a copy without its password.")
        if _OLD_WORD in data:
            raise InvalidInput("This is a Word 97 document. Save it as DOCX.")
        yield from _read_workbook(data, name)
    elif _is_pdf(data):
        from coatcheck.formats.documents.pdf import read_pdf

        yield read_pdf(data, name)
    else:
        yield _read_text(data, name)


def _read_text(data: bytes, name: str) -> Incoming:
    try:
        file = TextFile(io.BytesIO(data))
    except InvalidInput:
        kind = sources.unreadable_kind(data[:_PDF_HEADER_REACH]) or "binary or damaged data"
        raise InvalidInput(f"This is {kind}. A document must be {READABLE}.") from None
    format_name = text_format(file, name)
    if format_name == "CSV" and (layout := tables.delimited_layout(file)):
        has_commas = layout.table.separator == ","
        return tables.read_table(layout, name, format_name, "." if has_commas else None)
    text = "".join(file.chunks())
    if format_name == "HTML":
        return Incoming(prose_document(name, markup.html_blocks(text)), format_name)
    if format_name == "Markdown":
        return Incoming(prose_document(name, markup.markdown_blocks(text)), format_name)
    model.check_length(len(text))
    pages = text.split("\f")
    blocks = (Block(page, n if len(pages) > 1 else None) for n, page in enumerate(pages, start=1))
    return Incoming(prose_document(name, blocks), format_name)


def _read_workbook(data: bytes, name: str) -> Iterator[Incoming]:
    layouts = list(filter(None, map(tables.layout_of, workbook_tables(io.BytesIO(data)))))
    if not layouts:
        raise InvalidInput("It holds no text.")
    for layout in layouts:
        sheet = name if len(layouts) == 1 else clean_name(f"{name}/{layout.table.title}")
        yield tables.read_table(layout, sheet, "xlsx", ".")


def _read_archive(
    archive: ZipFile, name: str, allowance: _Allowance, depth: int
) -> Iterator[Incoming | Unread]:
    if _OTHER_OFFICE_PARTS & set(archive.namelist()):
        raise InvalidInput("This kind of Office file cannot be read. Save it as PDF, DOCX or xlsx.")
    if depth > model.MAX_ARCHIVE_DEPTH:
        raise TooLarge(f"Archives are nested over {model.MAX_ARCHIVE_DEPTH} deep. Unpack it.")
    members = [m for m in archive.infolist() if not (m.is_dir() or is_hidden(m.filename))]
    if not members:
        raise InvalidInput("The archive is empty.")
    allowance.take(members)
    if root := _content_folder_root(members):
        files = {m.filename.removeprefix(root): _unpack(archive, m) for m in members}
        yield from read_contents(Contents.of(files))
        return
    for member in members:
        inner = clean_name(f"{name}/{member.filename}")
        try:
            yield from _read(_unpack(archive, member), inner, allowance, depth + 1)
        except InvalidInput as error:
            yield Unread(inner, str(error))


def _content_folder_root(members: list[ZipInfo]) -> str | None:
    root = f"{FOLDER_NAME}/"
    return root if all(member.filename.startswith(root) for member in members) else None


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    check_member(member)
    model.check_file_size(member.file_size)
    with refusing_damage(), archive.open(member) as stream:
        return stream.read(member.file_size + 1)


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
    if head.startswith(sources.ZIP):
        if is_packed:
            return True
        with open_archive(stream) as archive:
            if not is_workbook(archive):
                return _holds_documents(archive)
            check_workbook_size(archive)
        return not holds_messages_or_payments(workbook_tables(stream))
    if head.startswith(sources.OLD_OFFICE):
        return not holds_messages_or_payments(workbook_tables(stream))
    if head.lstrip().startswith(b"%PDF-") and not is_packed:
        from coatcheck.formats.statements.pdf import may_be_a_statement

        return not may_be_a_statement(stream)
    return b"%PDF-" in head[:1024] or _is_written_document(TextFile(stream), name)


def _holds_documents(archive: ZipFile) -> bool:
    files = [m for m in archive.infolist() if not (m.is_dir() or is_hidden(m.filename))]
    if any(PurePosixPath(member.filename).name == "messages.ndjson" for member in files):
        return False
    if (database_with_log(archive) or b"").startswith(sources.SQLITE):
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
    if is_json(text) or is_xml(text) or is_log(text) or standard_reader(text):
        return False
    if format_name == "Markdown":
        return not holds_messages_or_payments(candidate_tables(text))
    layout = delimited_layout(text) if format_name == "CSV" else None
    if not (layout and layout.is_plainly_a_table):
        return False
    if holds_contacts(text):
        return _is_more_than_contacts(layout.first.texts())
    return not holds_messages_or_payments(candidate_tables(text))


def _is_more_than_contacts(headings: list[str]) -> bool:
    """An address book has names alone or with ways to reach them, and no money."""
    kinds = {label_of(heading).kind for heading in headings} - {"person"}
    return bool(kinds & MONEY_KINDS) or (bool(kinds) and not kinds & {"phone", "email"})
