"""The memory and time that reading a file takes, in each format that can be large.

python -m benchmarks.file_reading 100000 1000000
"""

import argparse
import csv
import json
import resource
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path
from xml.sax.saxutils import quoteattr

from benchmarks.inbox import Inbox
from coatcheck.formats.files import read_file
from coatcheck.formats.rows import IncomingMessage, ReadOptions

Messages = Iterator[dict[str, str]]

_APPLE_EPOCH = 978_307_200


def json_lines(path: Path, messages: Messages) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(message) + "\n" for message in messages)


def json_on_one_line(path: Path, messages: Messages) -> None:
    with path.open("w") as file:
        file.write('{"messages": [' + json.dumps(next(messages)))
        file.writelines("," + json.dumps(message) for message in messages)
        file.write("]}")


def xml_backup(path: Path, messages: Messages) -> None:
    with path.open("w") as file:
        file.write("<?xml version='1.0' encoding='UTF-8'?>\n<smses>\n")
        for m in messages:
            fields = f"address={quoteattr(m['sender'])} body={quoteattr(m['text'])}"
            file.write(f'<sms {fields} date="{_seconds(m)}000" type="1" />\n')
        file.write("</smses>\n")


def csv_table(path: Path, messages: Messages) -> None:
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, ["id", "sender", "received_at", "text"])
        table.writeheader()
        table.writerows(messages)


def sms_db(path: Path, messages: Messages) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE message (text, date, is_from_me)")
        rows = ((m["text"], _seconds(m) - _APPLE_EPOCH) for m in messages)
        database.executemany("INSERT INTO message VALUES (?, ?, 0)", rows)


def zipped(path: Path, messages: Messages) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("messages.ndjson", "w") as file,
    ):
        for m in messages:
            row = {"address": m["sender"], "body": m["text"], "date": _seconds(m), "type": "1"}
            file.write(json.dumps(row).encode() + b"\n")


def _seconds(message: dict[str, str]) -> int:
    return int(datetime.fromisoformat(message["received_at"]).replace(tzinfo=UTC).timestamp())


def write(form: Callable[[Path, Messages], None], path: Path, size: int) -> None:
    form(path, Inbox(size).messages())


def read(path: Path) -> str:
    began = time.process_time()
    count = sum(isinstance(row, IncomingMessage) for row in read_file(path, ReadOptions(UTC)))
    each = (time.process_time() - began) / count * 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{count:>10,} messages {peak:6.1f} MB at most {each:5.0f} µs each"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    sizes = parser.parse_args().sizes
    # A new process for each step, so that a peak is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for form in (json_lines, json_on_one_line, xml_backup, csv_table, sms_db, zipped):
            for size in sizes:
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, "export")
                    fresh.submit(write, form, path, size).result()
                    print(f"{form.__name__:17}{fresh.submit(read, path).result()}", flush=True)


if __name__ == "__main__":
    main()
