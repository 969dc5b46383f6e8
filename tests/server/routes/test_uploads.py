import io
import json
import sqlite3
import zipfile
from contextlib import closing

import openpyxl

from coatcheck.server.routes import imports as uploads
from tests.support.gateway import events_of
from tests.support.inbox import PAYMENTS


def iphone_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE message (text, date, is_from_me);
            INSERT INTO message VALUES ('Paid Rs 40 to Ilse Varga', 780000000, 0);
        """)
    return path.read_bytes()


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Date", "Narration", "Debit", "Credit"])
    book.active.append(["2025-11-20", "CORNER SHOP", 120, None])
    book.save(saved)
    return saved.getvalue()


def zipped(text):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("messages.txt", text)
    return saved.getvalue()


def test_progress_is_streamed_and_then_the_report(gateway):
    app = gateway.client()
    body, name = json.dumps([*PAYMENTS, {}]), {"X-Coatcheck-Filename": "zo%C3%AB.json"}

    *steps, (last, report) = events_of(app.post("/v1/import", content=body, headers=name))

    assert steps[0] == ("progress", {"stage": "Reading messages", "done": 2, "total": None})
    assert (last, report["added"], report["skipped"]) == ("done", 2, 1)
    assert report["problems"][0]["source"] == "zoë.json"
    assert app.get("/v1/ledger").json()["total"] == 2


def test_each_kind_of_file_is_read_from_memory(gateway, tmp_path):
    app, database = gateway.client(), iphone_database(tmp_path / "sms.db")
    files = [
        ("added", database),
        ("added", workbook()),
        ("added", zipped("Paid Rs 12 to Tomas Reyl")),
        ("contacts", b"BEGIN:VCARD\nVERSION:3.0\nFN:Wilhelmina Oakhurst\nEND:VCARD\n"),
        ("refused_files", b""),
        ("refused_files", database[:17]),
        ("refused_files", database[:200]),
        ("refused_files", b"\0" * (17 << 20)),
    ]

    for count, content in files:
        name, report = events_of(app.post("/v1/import", content=content))[-1]
        assert (name, report.get(count)) == ("done", 1), report


def test_a_file_over_the_limit_is_refused_whether_or_not_it_says_its_size(gateway, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_FILE_BYTES", 1000)
    app = gateway.client()

    for content in (b"x" * 1001, iter([b"x" * 600] * 2)):
        refusal = app.post("/v1/import", content=content)
        assert refusal.status_code == 413
        assert "coatcheck import" in refusal.json()["error"]["message"]


def test_a_doubt_is_settled_by_a_parameter_and_the_import_is_undone(gateway):
    app, content = gateway.client(), "Date,Description,Amount\n2026-11-03,FERN BOOKS,12.00\n"

    [problem] = events_of(app.post("/v1/import", content=content))[-1][1]["problems"]
    assert problem["choice"] == "positive"
    preview = app.post("/v1/import/preview", content=content).json()
    assert preview["columns"] == ["date", "narration", "amount"]
    assert preview["rows"] == [["2026-11-03", "FERN BOOKS", "12.00"]]

    [file] = events_of(app.post("/v1/import?positive=out", content=content))[-1][1]["files"]
    assert file["statements"][0]["money_out"] == "12.00"
    assert [each["id"] for each in app.get("/v1/imports").json()] == [file["import_id"]]
    path = f"/v1/imports/{file['import_id']}"
    assert gateway.client(owner="another").delete(path).status_code == 404
    assert app.delete(path).json() == {"messages": 1, "documents": 0}
    assert app.delete(path).status_code == 404
