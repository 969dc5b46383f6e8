"""Input that is far over each stated limit: it must be refused, quickly and in little memory."""

import io
import json
import random
import struct
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from benchmarks.faults.site import Site
from tests.support.documents import archive, pdf, unpacked, xlsx

MEGABYTE = 1 << 20
MEMORY_CAP = 768 * MEGABYTE
"""Beyond what the loaded libraries take."""


def _repeated(piece: bytes, megabytes: float) -> bytes:
    return piece * int(megabytes * MEGABYTE / len(piece))


def _stored(files: dict[str, bytes]) -> bytes:
    return archive(files, zipfile.ZIP_STORED)


def _word(body: bytes) -> bytes:
    markup = b'<w:document xmlns:w="w"><w:body>%s</w:body></w:document>' % body
    return _stored({"word/document.xml": markup})


def _understated(method: int) -> bytes:
    """A gigabyte that says it is a kilobyte."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method, compresslevel=1) as it, it.open("a", "w") as member:
        for _ in range(1024):
            member.write(bytes(MEGABYTE))
    return data.getvalue().replace(struct.pack("<I", 1 << 30), struct.pack("<I", 1024))


def _sheet(rows: str) -> bytes:
    sheet = f"<worksheet><sheetData><row><c><v>1</v></c></row>{rows}</sheetData></worksheet>"
    return archive(unpacked(xlsx([])) | {"xl/worksheets/sheet1.xml": sheet})


def _nested(depth: int) -> bytes:
    return archive({"a.zip": _nested(depth - 1), "b.png": b"\x89PNG"}) if depth else b"# Deep"


def _chat(content: object) -> dict[str, Any]:
    return {"json": {"model": "m", "messages": [{"role": "user", "content": content}]}}


def _addresses(count: int) -> str:
    chance = random.Random(1)
    return "\n".join(f"u{chance.getrandbits(40):x}@example.org" for _ in range(count))


def _unannounced(megabytes: int) -> dict[str, Iterator[bytes]]:
    return {"content": (b" " * MEGABYTE for _ in range(megabytes))}


# By file name: how to make it, and words of its refusal.
FILES: dict[str, tuple[Callable[[], bytes], str]] = {
    "long-message.json": (lambda: b'{"text": "%s"}' % _repeated(b"a ", 5), "10,000"),
    "long-line.txt": (lambda: _repeated(b"a ", 100), "long"),
    "long-record.json": (lambda: b'[{"text": "%s"}]' % _repeated(b"a ", 100), "16 MB"),
    "long-tag.xml": (lambda: b'<smses><sms body="%s"/></smses>' % _repeated(b"a ", 100), "long"),
    "deep.json": (lambda: b"[" * MEGABYTE, "deep"),
    "wide-row.csv": (lambda: b"sender,text\n" + _repeated(b"a,", 15), "500"),
    "tall-row.csv": (lambda: b'sender,text\nAX,"' + b"a\n" * 20_000, "quote"),
    "bomb.zip": (lambda: archive({"a.txt": bytes(100 * MEGABYTE)}), "200 times"),
    "understated.zip": (lambda: _understated(zipfile.ZIP_DEFLATED), "damaged"),
    "understated-bzip2.zip": (lambda: _understated(zipfile.ZIP_BZIP2), "Unpack it"),
    "crowded.zip": (lambda: _stored({f"{n}.md": b"a" for n in range(60_000)}), "10,000 files"),
    "nested.zip": (lambda: _nested(6), "3 deep"),
    "far-cell.xlsx": (lambda: _sheet('<row><c r="XFD999999"><v>1</v></c></row>'), "cells"),
    "far-spaced-cell.xlsx": (lambda: _sheet('<row><c r = "XFD999999"><v>1</v></c></row>'), "cells"),
    "far-row.xlsx": (
        lambda: _sheet(f'<row r="999999">{"<c><v>1</v></c>" * 9000}</row>'), "cells"
    ),
    "large.pdf": (lambda: pdf("a") + bytes(200 * MEGABYTE), "128 MB"),
    "many-pages.pdf": (lambda: pdf(*["a"] * 20_000), "5,000 pages"),
    "long.md": (lambda: _repeated(b"# Title\n\nSome *words*.\n\n", 100), "4,000,000"),
    "long-table.csv": (lambda: b"Team,Town\n" + _repeated(b"Audit,Pune\n", 100), "4,000,000"),
    "large.html": (lambda: _repeated(b"<p>Some words.</p>", 100), "64 MB"),
    "long.html": (lambda: _repeated(b"<p>Some words.</p>", 60), "2,000,000 tags"),
    "large.docx": (lambda: _word(_repeated(b" ", 100)), "64 MB"),
    "long.docx": (lambda: _word(_repeated(b"<w:p><w:t>Word</w:t></w:p>", 60)), "2,000,000 tags"),
}  # fmt: skip

# By what is wrong: the route, how to make the request, and words of its refusal.
REQUESTS: dict[str, tuple[str, Callable[[], dict[str, Any]], str]] = {
    "a large body": ("/v1/mask", lambda: {"content": b" " * 20 * MEGABYTE}, "16 MB"),
    "a body of unknown size": ("/v1/chat/completions", lambda: _unannounced(1024), "16 MB"),
    "a large upload": ("/v1/import?name=a", lambda: _unannounced(1024), "256 MB"),
    "a deep body": ("/v1/sms", lambda: {"content": b'{"messages":' + b"[" * MEGABYTE}, "deep"),
    "many messages": ("/v1/sms", lambda: {"json": {"messages": [{}] * 4_000_000}}, "1,000"),
    "a long question": ("/v1/ask", lambda: {"json": {"question": "a " * 5_000_000}}, "4,000"),
    "a long query": ("/v1/search", lambda: {"json": {"query": "a " * 5_000_000}}, "4,000"),
    "a long text": ("/v1/mask", lambda: {"json": {"text": "a " * 5_000_000}}, "4,000,000"),
    "a long chat": ("/v1/chat/completions", lambda: _chat("a " * 5_000_000), "4,000,000"),
    "deep chat": ("/v1/chat/completions", lambda: _chat(json.loads("[" * 200 + "]" * 200)), "100"),
    "many values": (
        "/v1/chat/completions",
        lambda: _chat([{"type": "text", "text": it} for it in _addresses(200_000).split()]),
        "50,000",
    ),
    "many in one text": ("/v1/chat/completions", lambda: _chat(_addresses(51_000)), "50,000"),
    "deepest chat": ("/v1/chat/completions", lambda: {"content": b'{"a":' * MEGABYTE}, "100 deep"),
    "many parts": ("/api/rag/upload", lambda: {"files": [("file", ("a", b"a"))] * 5000}, "parts"),
    "much metadata": (
        "/api/rag/ingest",
        lambda: {"json": {"title": "a", "text": "a", "metadata": {"a": "a" * MEGABYTE}}},
        "16 KB",
    ),
}  # fmt: skip


def oversized_files(site: Site, names: Iterable[str] = FILES) -> dict[str, float]:
    """The seconds that each took to be refused."""
    site.settings["embedding_model"] = "none"
    site.run("keys", "list")
    seconds = {}
    for name in names:
        make, words = FILES[name]
        (path := site.folder / name).write_bytes(make())
        began = time.monotonic()
        command = site.start("import", path, memory=MEMORY_CAP)
        try:
            command.wait()
        except AssertionError as crash:
            raise AssertionError(f"{name}: {crash}") from None
        seconds[name] = time.monotonic() - began
        said = " ".join((command.stdout + command.stderr).replace(name, "").split())
        assert words in said, f"{name}: {said[:300]}"
        path.unlink()
    return seconds


def oversized_requests(site: Site, names: Iterable[str] = REQUESTS) -> dict[str, float]:
    site.settings["embedding_model"] = "none"
    seconds = {}
    with site.serving(memory=MEMORY_CAP) as server:
        for name in names:
            route, make, words = REQUESTS[name]
            response = server.client.post(route, **make())
            assert response.is_client_error, f"{name}: {response.text[:300]}"
            assert words in response.text, f"{name}: {response.text[:300]}"
            seconds[name] = response.elapsed.total_seconds()
    assert not site.provider.seen
    return seconds


def each_limit(site: Site, most_seconds: float = 10) -> str:
    seconds = oversized_files(site) | oversized_requests(site)
    slowest = sorted(seconds, key=seconds.__getitem__, reverse=True)[:3]
    named = ", ".join(f"{name} in {seconds[name]:.1f} s" for name in slowest)
    assert max(seconds.values()) <= most_seconds, f"Refused too slowly: {named}"
    return f"{len(seconds)} inputs were refused within {MEMORY_CAP >> 20} MB; the slowest: {named}"
