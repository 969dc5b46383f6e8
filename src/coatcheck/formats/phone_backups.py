"""The backups of phones: the XML of Android's apps, and an iPhone's `sms.db`."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.records import read_record
from coatcheck.formats.rows import CUT_SHORT, Caution, ReadOptions, Row, SkippedRow
from coatcheck.formats.sources import Source
from coatcheck.formats.write_ahead import expects_log, with_log_applied
from coatcheck.formats.xml import XmlTag, refuse_entities, tags

_OTHER_ROOTS = {
    "calls": "This is a backup of calls. Import the backup of messages, sms-….xml.",
    "html": "This is a web page. If it holds a statement, save it from a spreadsheet as xlsx.",
    "table": "This is a web page. If it holds a statement, save it from a spreadsheet as xlsx.",
    "workbook": "This is an Excel 2003 XML workbook. Save it as xlsx or CSV.",
}
_NOT_A_BACKUP = (
    "This XML is not from SMS Backup & Restore, and is no OFX or CAMT statement. Export it again."
)
_DAMAGED = "its XML is damaged, or far longer than a message"
_FROM_ADDRESS = "137"
_MAX_MMS_TAGS = 1_000


def read_xml_backup(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    _check_root(text)
    mms: list[XmlTag] = []
    is_closed, last_line = False, 1
    for tag in tags(text.chunks()):
        if mms and tag.name in ("sms", "mms", "/mms", "/smses"):
            yield _read_mms(mms, options)
            mms = []
        if tag.name == "sms":
            yield _read_sms(tag, options)
        elif tag.name == "mms" or (tag.name in ("part", "addr") and 0 < len(mms) < _MAX_MMS_TAGS):
            mms.append(tag)
        is_closed = tag.name == "/smses" or (tag.name == "smses" and "/>" in tag.source)
        last_line = tag.line
    if not is_closed:
        yield SkippedRow(f"after line {last_line}", CUT_SHORT)


def _check_root(text: TextFile) -> None:
    refuse_entities(text)
    root = next((tag.name.lower() for tag in tags(iter([text.head]))), "")
    if root != "smses":
        raise InvalidInput(_OTHER_ROOTS.get(root, _NOT_A_BACKUP))


def _read_sms(tag: XmlTag, options: ReadOptions) -> Row:
    place, attributes = f"line {tag.line}", tag.attributes()
    if attributes is None:
        return SkippedRow(place, _DAMAGED)
    return read_record(attributes, place, options)


def _read_mms(mms: list[XmlTag], options: ReadOptions) -> Row:
    place = f"line {mms[0].line}"
    found: dict[str, list[dict[str, str]]] = {"mms": [], "part": [], "addr": []}
    for tag in mms:
        if (attributes := tag.attributes()) is None:
            return SkippedRow(place, _DAMAGED)
        found[tag.name].append(attributes)
    record: dict[str, object] = {**found["mms"][0], "parts": found["part"]}
    # In a group, the element's own address lists every member.
    for address in found["addr"]:
        if address.get("type") != _FROM_ADDRESS:
            record.setdefault("recipient_addresses", [address])
        elif record.get("msg_box") != "2":
            record["address"] = address.get("address")
    return read_record(record, place, options)


_APPLE_EPOCH = 978_307_200  # 2001-01-01
_MAX_SECONDS = 10**11  # a larger date is in nanoseconds
_NO_LOG = (
    "This sms.db came without its sms.db-wal, which may hold the newest messages. "
    "If the backup has one, import the two together."
)
_REACTIONS = range(1000, 4000)
_REQUIRED = {"text", "date", "is_from_me"}
_OPTIONAL = ("attributedBody", "associated_message_type", "item_type", "error")
_HANDLE = "(SELECT id FROM handle WHERE handle.ROWID = message.handle_id)"
# Messages adds its spam filter's verdict to the sender: "AX-HDFCBK(smsft)".
_FILTER_VERDICT = re.compile(r"\((?:sms\w{1,8}|filtered)\)$")
# In the archive, the first string follows its class and the type code "+".
_ARCHIVED_STRING = re.compile(rb"NS(?:Mutable)?String.{1,40}?\x84\x01\+", re.DOTALL)
_LENGTH_WIDTHS = {b"\x81": 2, b"\x82": 4}


def read_iphone_database(path: Source, options: ReadOptions) -> Iterator[Row | Caution]:
    """An upload may be the database with its write-ahead log after it."""
    if isinstance(path, Path) and not path.is_file():
        raise InvalidInput("A database cannot be read from a pipe. Name the file itself.")
    last_row, lacks_log = None, False
    try:
        if isinstance(path, Path):
            with path.open("rb") as file:
                lacks_log = expects_log(file.read(100)) and not Path(f"{path}-wal").exists()
            database = _connect(path.resolve())
        else:
            image, has_log = with_log_applied(path.content)
            lacks_log = expects_log(path.content) and not has_log
            database = sqlite3.connect(":memory:", check_same_thread=False)
            database.deserialize(image)
        with closing(database):
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            for row in database.execute(_query(database)):
                last_row = row["number"]
                if (row["associated_message_type"] or 0) not in _REACTIONS and not row["item_type"]:
                    yield read_record(_record(row), f"message {last_row}", options)
    except (sqlite3.Error, UnicodeDecodeError):
        if last_row is None:
            raise InvalidInput(
                "The database is damaged or locked. Copy it again, with its -wal file."
            ) from None
        yield SkippedRow(f"after message {last_row}", "the database is damaged from here on")
    if lacks_log:
        yield Caution(_NO_LOG)


def _connect(path: Path) -> sqlite3.Connection:
    """Opens it so that SQLite reads its write-ahead log, and makes no file beside it."""
    has_log = Path(f"{path}-wal").exists()
    is_copy_with_log = has_log and not Path(f"{path}-shm").exists()
    if is_copy_with_log:
        # Without locks and in exclusive mode, the log's index is kept in memory.
        access = "mode=ro&vfs=" + ("win32-none" if os.name == "nt" else "unix-none")
    else:
        access = "mode=ro" if has_log else "immutable=1"
    database = sqlite3.connect(f"{path.as_uri()}?{access}", uri=True, check_same_thread=False)
    if is_copy_with_log:
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _query(database: sqlite3.Connection) -> str:
    """Columns came and went between versions of iOS."""
    listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = {row["name"] for row in listed}
    columns = {row["name"] for row in database.execute("PRAGMA table_info(message)")}
    if "message" not in tables or not columns >= _REQUIRED:
        raise InvalidInput(
            "This SQLite database is not an iPhone's sms.db. In a backup, that is the file "
            "3d/3d0d7e5fb2ce288813306e4d4636395e047a3d28."
        )
    optional = ", ".join(name if name in columns else f"NULL AS {name}" for name in _OPTIONAL)
    address = _HANDLE if "handle" in tables and "handle_id" in columns else "NULL"
    return (
        f"SELECT ROWID AS number, text, date, is_from_me, {optional}, {address} AS address "  # noqa: S608 - our own names
        "FROM message ORDER BY ROWID"
    )


def _record(row: sqlite3.Row) -> dict[str, object]:
    date, address = row["date"], row["address"]
    if date and isinstance(date, int | float):
        date = _APPLE_EPOCH + (date // 10**9 if date > _MAX_SECONDS else date)
    outgoing_box = "failed" if row["error"] else "sent"
    return {
        "body": row["text"] or _archived_text(row["attributedBody"]),
        "address": _FILTER_VERDICT.sub("", address) if isinstance(address, str) else address,
        "date": date,
        "type": outgoing_box if row["is_from_me"] else "inbox",
    }


def _archived_text(archive: object) -> str | None:
    """The string of an NSAttributedString in Apple's typedstream format."""
    if not isinstance(archive, bytes) or not (marker := _ARCHIVED_STRING.search(archive)):
        return None
    rest = archive[marker.end() :]
    width = _LENGTH_WIDTHS.get(rest[:1], 0)
    length = int.from_bytes(rest[1 : 1 + width] if width else rest[:1], "little")
    text = rest[1 + width : 1 + width + length]
    return text.decode("utf-8", "replace") if len(text) == length else None
