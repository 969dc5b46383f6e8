import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from coatcheck.formats.files import read_file
from coatcheck.formats.sources import HeldFile
from tests.support.documents import archive
from tests.support.statements import rows_of

SECONDS = 784_913_166
MOMENT = datetime(2025, 11, 15, 15, 26, 6, tzinfo=UTC)


@pytest.fixture
def phone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "sms #1.db", isolation_level=None)) as database:
        database.executescript(
            """
            PRAGMA journal_mode = WAL;
            CREATE TABLE handle (id);
            CREATE TABLE message (text, attributedBody, date, handle_id DEFAULT 1,
                is_from_me DEFAULT 0, associated_message_type DEFAULT 0, error DEFAULT 0);
            INSERT INTO handle VALUES ('AX-BANK(smsft)');
            """
        )
        yield database


@pytest.fixture
def rows(tmp_path, options):
    return lambda folder=tmp_path: rows_of(read_file(folder / "sms #1.db", options))


def add(database, **columns):
    marks = ", ".join("?" * len(columns))
    database.execute(
        f"INSERT INTO message ({', '.join(columns)}) VALUES ({marks})", [*columns.values()]
    )


def archived(text):
    data = text.encode()
    length = bytes([len(data)]) if len(data) < 128 else b"\x81" + len(data).to_bytes(2, "little")
    return b"\x04\x0bstreamtyped\x84\x84\x08NSString\x01\x94\x84\x01+" + length + data + b"\x86\x84"


@pytest.mark.parametrize("date", [SECONDS, SECONDS * 10**9 + 999_999_999])
def test_dates_are_seconds_or_nanoseconds(phone, rows, date):
    add(phone, text="hi", date=date)
    [row] = rows()
    assert (row.received_at, row.sender, row.id) == (MOMENT, "AX-BANK", None)


@pytest.mark.parametrize("text", ["₹5 paid", "long " * 99 + "end"], ids=["short", "long"])
def test_text_is_taken_from_the_attributed_body(phone, rows, text):
    add(phone, attributedBody=archived(f"\ufffc{text}"))
    assert rows()[0].text == text


def test_reactions_are_left_out_and_failures_are_skipped(phone, rows):
    add(phone, text="Liked “hi”", associated_message_type=2001)
    add(phone, text="sent", is_from_me=1)
    add(phone, text="lost", is_from_me=1, error=22)
    sent, lost = rows()
    assert sent.outgoing
    assert (lost.place, lost.reason) == ("message 3", "it failed to send")


@pytest.mark.parametrize("suffixes", [[""], ["", "-wal"]])
def test_a_copy_is_read_with_its_log_and_is_left_as_it_was(phone, rows, tmp_path, suffixes):
    add(phone, text="in the file")
    phone.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    add(phone, text="in the log")
    (copy := tmp_path / "copy").mkdir()
    for suffix in suffixes:
        shutil.copy(tmp_path / f"sms #1.db{suffix}", copy)
    before = {path: path.read_bytes() for path in copy.iterdir()}

    assert [row.text for row in rows(copy)] == ["in the file", "in the log"][: len(suffixes)]
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


def test_another_database_is_refused(refusal):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE notes (text)")
        assert "not an iPhone's sms.db" in refusal(database.serialize())


def test_a_damaged_database_is_refused(refusal):
    assert "damaged" in refusal(b"SQLite format 3\x00" + b"\xff" * 500)


@pytest.fixture
def database_and_log(phone, tmp_path):
    add(phone, text="in the file")
    phone.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for number in range(3):
        add(phone, text=f"in the log {number} " + "long " * 900)
    return [(tmp_path / f"sms #1.db{suffix}").read_bytes() for suffix in ("", "-wal")]


def test_a_database_without_its_log_says_so(database_and_log, cautions, options):
    assert "sms.db-wal" in cautions(database_and_log[0])
    assert "sms.db-wal" in list(read_file(HeldFile("", database_and_log[0]), options))[-1].text


def test_an_upload_takes_the_two_end_to_end_or_zipped(database_and_log, options):
    database, log = database_and_log
    for content in (database + log, archive({"sms.db": database, "sms.db-wal": log})):
        texts = [row.text[:12] for row in read_file(HeldFile("", content), options)]
        assert texts == ["in the file", "in the log 0", "in the log 1", "in the log 2"]


def test_a_log_is_applied_up_to_its_last_whole_transaction(database_and_log, options):
    database, log = database_and_log
    for damaged in (log[:-100], log[:-1] + bytes([log[-1] ^ 1])):
        assert len(list(read_file(HeldFile("", database + damaged), options))) == 3
