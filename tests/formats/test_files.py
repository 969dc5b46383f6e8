import io
import json
import os
import random
import tracemalloc
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.errors import InvalidInput
from coatcheck.formats.contacts import is_contacts_file
from coatcheck.formats.files import read_file

TEXT = "₹500 paid 😀\nBal ₹900"
PROVIDER_ROW = {"_id": "3", "address": "+101", "date": "1763220366558", "type": "1", "body": TEXT}
TERMUX_ROW = {
    **{"threadid": 4, "type": "inbox", "sender": "Asha Rao", "address": "+101", "number": "+101"},
    **{"received": "2025-11-15 20:56:06", "body": TEXT, "_id": 3},
}
MMS_ROW = {
    **{"_id": "3", "date": "1763220366", "msg_box": "1", "__sender_address": {"address": "+101"}},
    "__parts": [{"ct": "image/png"}, {"ct": "text/plain", "text": TEXT}],
}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


EXPORTS = {
    "Android provider": json.dumps([PROVIDER_ROW | {"date": 1763220366558, "type": 1}]),
    "Termux": json.dumps([TERMUX_ROW], indent=2),
    "Termux by thread": json.dumps({"4": [TERMUX_ROW]}, indent=2),
    "Import/Export": zipped({"messages.ndjson": json.dumps(PROVIDER_ROW), "data/PART_1": "x"}),
    "Import/Export MMS": zipped({"messages.ndjson": json.dumps(MMS_ROW) + "\n"}),
    "Import/Export v1 MMS": json.dumps([{key.lstrip("_"): v for key, v in MMS_ROW.items()}]),
    "Backup & Restore": '<smses><sms address="+101" date="1763220366558" type="1" '
    'body="₹500 paid &#55357;&#56832;&#10;Bal ₹900" contact_name="(Unknown)"/></smses>',
    "iMazing": "Chat Session,Message Date,Type,Sender ID,Text\r\n"
    'Asha,2025-11-15 20:56:06,Incoming,+101,"₹500 paid 😀\r\nBal ₹900"\r\n',
}


@pytest.mark.parametrize("app", EXPORTS)
def test_every_app_gives_the_same_text_sender_and_instant(read, app):
    [row] = read(EXPORTS[app])
    moment = datetime(2025, 11, 15, 15, 26, 6, tzinfo=UTC)
    assert (row.text, row.sender, row.received_at, row.outgoing) == (TEXT, "+101", moment, False)


def test_termux_names_the_contact_but_not_the_owner(read):
    received, sent = read(json.dumps([TERMUX_ROW, TERMUX_ROW | {"type": "sent", "sender": "You"}]))
    assert received.contact_name == "Asha Rao"
    assert (sent.sender, sent.contact_name, sent.outgoing) == ("+101", None, True)


@pytest.mark.parametrize(
    "line",
    [
        "[2025-11-15] Rs 500 paid",
        "[1] Rs 500 paid",
        "<#> 4821 is your code",
        "{Bank} Rs 500 paid",
        '"Rs 500" was paid',
        "Dear customer, Rs 1,200 was paid, on 15/11/2025, thanks",
    ],
)
def test_a_line_that_only_looks_like_another_format_is_a_message(outline, line):
    assert outline(f"{line}\n\n{line}\n") == [line, line]


def test_a_logs_timestamp_is_not_when_the_message_came(read):
    prefix = "[ 2025-11-15 20:56:06,558 ] 58 root - INFO - "
    [row] = read(f"{prefix}\nSMS from Bank: Rs 5\npaid\n{prefix}Distance: 1.277\n")
    assert (row.place, row.sender, row.text) == ("line 2", "Bank", "Rs 5\npaid")
    assert row.received_at is None


def test_one_line_like_a_logs_does_not_swallow_the_rest(outline):
    assert outline("one\nINFO - two\nthree\n") == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "PDF is damaged"),
        (b"\x89PNG\r\n", "a PNG image"),
        (b"\xff\xd8\xff\xe0", "a JPEG image"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"```json\n[]\n```", "code fence"),
        (random.Random(1).randbytes(2_000), "encrypted export"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Office file"),
        (zipped({"word/document.xml": ""}), "Word document"),
        (zipped({"a.txt": "a", "b.txt": "b"}), "no messages.ndjson"),
        (zipped({"messages.ndjson": " " * 5_000_000}), "200 times its size"),
        (EXPORTS["Import/Export"][:-30], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_by_kind(refusal, content, kind):
    assert kind in refusal(content)


def test_a_workbook_with_a_far_off_cell_is_refused_before_it_is_loaded(refusal, workbook):
    assert "cells" in refusal(workbook([["text"], *[[]] * 1_000, {"XFD": "far"}]))


@pytest.mark.parametrize(("name", "cause"), [("missing", "no such file"), (".", "folder")])
def test_a_path_that_is_no_file_is_refused(tmp_path, options, name, cause):
    with pytest.raises(InvalidInput, match=cause):
        next(read_file(tmp_path / name, options))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/fd")
def test_a_pipe_is_read_and_is_not_emptied_by_a_look_for_contacts(options):
    reading, writing = os.pipe()
    os.write(writing, EXPORTS["Import/Export"])
    os.close(writing)
    path = Path(f"/dev/fd/{reading}")
    assert not is_contacts_file(path)
    assert [row.text for row in read_file(path, options)] == [TEXT]
    os.close(reading)


@pytest.mark.parametrize(
    ("start", "row", "end"),
    [
        ('{"messages": [', '{"text": "%s"},', "]}"),
        ("", '{"text": "%s"}\n', ""),
        ("id,text\n", "1,%s\n", ""),
        ("<smses>", '<sms body="%s"/>', "</smses>"),
        ("", "%s\n", ""),
    ],
)
def test_a_file_is_never_held_in_memory(save, options, start, row, end):
    path = save(start + row % ("x" * 2_000) * 2_000 + end)
    tracemalloc.start()
    count = sum(len(row.text) == 2_000 for row in read_file(path, options))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 2_000
    assert peak < path.stat().st_size / 2


@given(st.sampled_from(list(EXPORTS.values())), st.integers(0, 300), st.binary(max_size=4))
def test_a_damaged_export_is_read_or_refused_but_never_crashes(read, export, at, damage):
    data = export.encode() if isinstance(export, str) else export
    try:
        rows = read(data[:at] + damage + data[at + 2 :])
    except InvalidInput:
        rows = []
    assert all(row.place for row in rows)
