"""The local time of `ask` on a real server, against a bare embedding and search, and its memory.

    python -m benchmarks.inbox_asking 100000 [--home FOLDER]

A folder that exists must hold the generated inbox of that size. The memory is read from Linux's
/proc, after the questions, and after more of them, searches and proxied requests from sixteen
clients at once.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from decimal import Decimal
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from benchmarks.inbox import Inbox
from benchmarks.inbox_import import run_import
from benchmarks.inbox_questions import Asked, varied_questions
from benchmarks.proxy.texts import Texts
from benchmarks.servers import Server, gateway
from coatcheck.retrieval.embedders import DEFAULT_MODEL, load_embedder

WARM_UP = 10
AT_ONCE = 16
_PIECE = re.compile(r".{1,12}", re.DOTALL)


class Provider(BaseHTTPRequestHandler):
    """Streams `reply` at once, with the question's first placeholder in place of the `?`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    reply = "Noted."

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        first = re.search(r"#[a-z]+_\d+", request["messages"][-1]["content"])
        said = self.reply.replace("?", first[0] if first else "")
        if request.get("stream"):
            deltas = [{"delta": {"content": piece}} for piece in _PIECE.findall(said)]
            events = [json.dumps({"choices": [delta]}) for delta in deltas]
            kind, body = "text/event-stream", "".join(f"data: {e}\n\n" for e in [*events, "[DONE]"])
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": said}}
            kind, body = "application/json", json.dumps({"choices": [choice]})
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def provider() -> Iterator[str]:
    ThreadingHTTPServer.request_queue_size = 2 * AT_ONCE
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def call(server: Server, path: str, body: object) -> Any:
    headers = {"authorization": f"Bearer {server.key}", "content-type": "application/json"}
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", path, json.dumps(body), headers)
        response = connection.getresponse()
        if response.status != 200:
            raise SystemExit(f"{path} gave {response.status}: {response.read()[:300]!r}")
        return json.load(response)


def ask(server: Server, asked: Asked) -> tuple[float, bool]:
    """The seconds from request to reply, and whether the answer is the known truth."""
    Provider.reply = asked.reply
    began = time.perf_counter()
    answer = call(server, "/v1/ask", {"question": asked.question})
    seconds = time.perf_counter() - began
    (calculation,) = answer["calculations"]
    got = {
        f["currency"]: Decimal(f["value"]) for f in calculation["figures"] if Decimal(f["value"])
    }
    if got != asked.truth:
        print(f"  wrong: {asked.question} {calculation['error'] or got} for {asked.truth}")
    return seconds, got == asked.truth


def bare_times(size: int, questions: Sequence[Asked]) -> list[tuple[float, float]]:
    """The seconds to embed each question, and to search one vector for each message."""
    embedder = load_embedder(DEFAULT_MODEL)
    if embedder is None:
        raise SystemExit("Run `coatcheck setup` first.")
    index, chance = faiss.IndexFlatIP(embedder.embed(["a"]).shape[1]), np.random.default_rng(1)
    index.add(chance.random((size, index.d), dtype=np.float32))
    times = []
    for asked in questions:
        began = time.perf_counter()
        vector = embedder.embed([asked.question])
        embedded = time.perf_counter()
        index.search(vector, 10)
        times.append((embedded - began, time.perf_counter() - embedded))
    return times


def use_otherwise(server: Server, questions: Sequence[Asked]) -> None:
    Provider.reply, texts, work = "Noted: ?.", Texts(), []
    for turn, asked in enumerate(questions):
        said = {"role": "user", "content": texts.new(1 if turn % 10 else 16)}
        work.append(("/v1/chat/completions", {"model": "gpt-4o-mini", "messages": [said]}))
        work.append(("/v1/search", {"query": asked.question}))
        work.append(("/v1/ask", {"question": asked.question}))
    # With no write between them, these fill the page cache of each connection.
    work += [("/v1/search", {"query": asked.question, "limit": 1000}) for asked in questions]
    with ThreadPoolExecutor(AT_ONCE) as clients:
        list(clients.map(lambda request: call(server, *request), work))


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> str:
    sizes = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    now, peak = (int(sizes[name]) * 1024 / 1e6 for name in ("VmRSS", "VmHWM"))
    return f"{now:.0f} MB resident, {peak:.0f} MB at the peak"


def measure(size: int, home: Path, questions: Sequence[Asked]) -> None:
    with provider() as url, gateway(home, url) as server:
        first, *_ = [ask(server, asked)[0] for asked in questions[:WARM_UP]]
        before = cpu_seconds(server.pid)
        seconds, right = zip(*(ask(server, asked) for asked in questions[WARM_UP:]), strict=True)
        cpu = (cpu_seconds(server.pid) - before) / len(seconds)
        embedding, search = map(statistics.median, zip(*bare_times(size, questions), strict=True))
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        print(f"{size:,} messages, {len(seconds)} different questions, {sum(right)} exact")
        print(f"ask: median {median * 1e3:.1f} ms, p95 {slow * 1e3:.1f} ms, first {first:.1f} s")
        print(f"the server's CPU time: {cpu * 1e3:.1f} ms a question")
        print(f"bare: embedding {embedding * 1e3:.1f} ms + flat search {search * 1e3:.1f} ms")
        print(f"ratio: {median / (embedding + search):.2f}")
        print(f"after asking: {megabytes(server.pid)}", flush=True)
        use_otherwise(server, questions)
        print(f"after all use: {megabytes(server.pid)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int)
    parser.add_argument("--home", type=Path, help="a data folder to use, or to make and keep")
    parser.add_argument("--questions", type=int, default=200)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        inbox, export = Inbox(given.size), Path(folder, "inbox.jsonl")
        with export.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(message) + "\n" for message in inbox.messages())
        home = given.home or Path(folder, "home")
        if not home.exists():
            run_import(export, home)
        measure(given.size, home, varied_questions(inbox, WARM_UP + given.questions))


if __name__ == "__main__":
    main()
