import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter

from coatcheck.errors import InvalidInput
from coatcheck.formats.documents import model
from coatcheck.formats.documents.extraction import extract_text, read_documents
from coatcheck.formats.documents.prose import cut
from tests.support.documents import archive, docx, pdf, xlsx

CLEAN = "name,age,city\nZoë,25,Köln\nJörg,30,Zürich"


def encrypted_pdf():
    writer, data = PdfWriter(clone_from=io.BytesIO(pdf("Hidden"))), io.BytesIO()
    writer.encrypt("password")
    writer.write(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "section", "page"),
    [
        ("a.md", b"# Leave\n\nTake **ten** days.", "Leave", None),
        ("a", b"<html><script>x()</script><h1>Leave</h1><p>Take <b>ten</b> days.", "Leave", None),
        ("a.docx", docx("Leave", "Take ten days."), "Leave", "1"),
        ("a.pdf", pdf("Leave", "Take ten days."), None, "1-2"),
        ("a.txt", "Leave\r\n\r\n\r\nTake ten days. ".encode("utf-16"), None, None),
    ],
)
def test_each_format_gives_plain_text_with_its_place(name, data, section, page):
    [found] = read_documents(data, name)
    [chunk] = found.document.chunks
    assert found.document.text == "Leave\n\nTake ten days."
    assert (chunk.section, chunk.page) == (section, page)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        f"Details,,Where\n{CLEAN}".encode(),
        f"```csv\n{CLEAN}\n```\n".encode(),
        f"Staff list\n\n{CLEAN}\n".encode(),
        f"Staff list,,\nMade by hand,,\n,,\n{CLEAN}\n,,\n".encode(),
        xlsx([["Staff"], [], ["name", "age", "city"], ["Zoë", 25, "Köln"], ["Jörg", 30, "Zürich"]]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert extract_text(data, "staff.csv") == CLEAN


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(""), "scanned"),
        (encrypted_pdf(), "encrypted"),
        (b"%PDF-1.4 and no more", "damaged"),
        (docx("a", "b")[:-30], "damaged"),
        (b"\x89PNG\r\n", "PNG"),
        (b" \n", "no text"),
        (archive({"a.txt": "a" * 5_000_000}), "unpacks"),
        (archive({"b": archive({"c": archive({"d": archive({"e.txt": "x"})})})}), "nested"),
    ],
)
def test_a_file_that_cannot_be_read_names_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        extract_text(data, "file")


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_FILES", "MAX_ARCHIVE_BYTES"])
def test_an_archive_is_limited_in_count_and_size(monkeypatch, limit):
    monkeypatch.setattr(model, limit, 1)
    with pytest.raises(InvalidInput, match="archive holds over"):
        extract_text(archive({"a.txt": "a", "b.txt": "b"}), "a.zip")


def test_chunks_end_at_sentences_and_overlap():
    text = " ".join(f"This is sentence number {n} of the handbook." for n in range(80))
    spans = list(cut(text, 0, len(text)))
    assert all(text[start:end].startswith("This") and text[end - 1] == "." for start, end in spans)
    assert all(0 < one[1] - other[0] <= 120 for one, other in pairwise(spans))


@given(st.lists(st.sampled_from(["word ", "x" * 400, ". ", "\n\n", " " * 500, "。"]), max_size=60))
def test_chunks_are_bounded_and_lose_nothing(pieces):
    text = "".join(pieces)
    spans = list(cut(text, 0, len(text)))
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(0 < end - start <= 700 for start, end in spans)
    assert all(at in covered or letter.isspace() for at, letter in enumerate(text))
