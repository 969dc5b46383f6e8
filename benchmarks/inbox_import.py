"""`coatcheck import` of a generated inbox, against embedding each of its messages.

python -m benchmarks.inbox_import 100000 1000000
python -m benchmarks.inbox_import 100000 --keep FOLDER    # FOLDER/100000 is then its data folder
python -m benchmarks.inbox_import 100000 --serving        # how long a server's writes wait
"""

import argparse
import json
import os
import pty
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import httpx
import numpy as np

from benchmarks.inbox import Inbox
from benchmarks.servers import COATCHECK, gateway
from coatcheck.retrieval.embedders import DEFAULT_MODEL, load_embedder

ZONE = "Asia/Kolkata"

_STAGE = re.compile(rb"Reading messages|Settling the ledger|Embedding")
_SAMPLE = 1024
_BATCH = 32


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Of the largest process."""
    stages: Counter[str]
    counts: dict[str, int]


def write_inbox(size: int, export: Path) -> None:
    with export.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(message) + "\n" for message in Inbox(size).messages())


def run_import(export: Path, home: Path) -> Run:
    """With a terminal for standard error: the stages are timed by the progress that it shows."""
    variables = {"COATCHECK_HOME": str(home), "COATCHECK_TIMEZONE": ZONE, "TERM": "xterm"}
    screen, terminal = pty.openpty()
    began = last = time.perf_counter()
    command = [*COATCHECK, "import", str(export), "--json"]
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command, env=os.environ | variables, stdout=output, stderr=terminal
        )
        os.close(terminal)
        stage, stages = "Starting", Counter[str]()
        with suppress(OSError):  # How Linux says that the other end has closed.
            while shown := os.read(screen, 1 << 16):
                now = time.perf_counter()
                stages[stage], last = stages[stage] + now - last, now
                stage = found[-1].decode() if (found := _STAGE.findall(shown)) else stage
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        os.close(screen)
        if status:
            raise SystemExit(f"The import failed: {' '.join(command)}")
        output.seek(0)
        counts = json.load(output)
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, stages, counts)


def bare_rate(size: int) -> float:
    """Messages a second: the product's model and threads, in batches padded to their longest."""
    embedder = load_embedder(DEFAULT_MODEL)
    if embedder is None:
        raise SystemExit("The embedding model is missing. Run `coatcheck setup`.")
    tokenizer, session = embedder._tokenizer, embedder._session
    texts = [message["text"] for message in islice(Inbox(size).messages(), _SAMPLE)]
    began = time.process_time()
    for start in range(0, len(texts), _BATCH):
        encoded = [tokenizer.encode(text) for text in texts[start : start + _BATCH]]
        for encoding in encoded:
            encoding.pad(max(map(len, encoded)))
        ids = np.array([encoding.ids for encoding in encoded])
        mask = np.array([encoding.attention_mask for encoding in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        session.run(None, inputs)
    return len(texts) / (time.process_time() - began)


def measure(size: int, folder: Path, keep: Path | None) -> Run:
    export, home = folder / "inbox.jsonl", (keep or folder) / str(size)
    if home.exists():
        raise SystemExit(f"{home} exists already.")
    write_inbox(size, export)
    # The faster of two samples, lest a slow minute of the machine flatter the import.
    bare_before = bare_rate(size)
    run = run_import(export, home)
    added, bare = run.counts["added"], max(bare_before, bare_rate(size))
    again = run_import(export, home)
    if added < size or again.counts["duplicates"] != added:
        raise SystemExit(f"It added {added:,} of {size:,}, and then {again.counts['added']:,}.")
    stages = ", ".join(f"{name} {spent / run.seconds:.0%}" for name, spent in run.stages.items())
    print(
        f"{size:,} messages in {run.seconds:.1f} s: {added / run.seconds:,.0f} a second, "
        f"against {bare:,.0f} for embedding each: {added / run.seconds / bare:.1f}x\n"
        f"  CPU {run.cpu_seconds:.1f} s ({added / run.cpu_seconds / bare:.1f}x by CPU time); "
        f"peak memory {run.megabytes:,.0f} MB; the same file again {again.seconds:.1f} s\n"
        f"  {stages}",
        flush=True,
    )
    return run


def measure_serving(size: int, folder: Path) -> None:
    """Each request stores a new placeholder, so it needs the write lock."""
    export, home, waits = folder / "inbox.jsonl", folder / "home", []
    write_inbox(size, export)
    with (
        gateway(home, "http://127.0.0.1", timezone=ZONE) as server,
        httpx.Client(headers={"x-api-key": server.key}, timeout=60, trust_env=False) as client,
        ThreadPoolExecutor(1) as background,
    ):
        importing = background.submit(run_import, export, home)
        while not importing.done():
            body, began = {"text": f"Paid Rs {1000 + len(waits)}"}, time.perf_counter()
            client.post(f"{server.url}/v1/mask", json=body).raise_for_status()
            waits.append((time.perf_counter() - began) * 1000)
            time.sleep(0.2)
    print(
        f"{size:,} messages in {importing.result().seconds:.1f} s, beside {len(waits):,} requests: "
        f"median {statistics.median(waits):.0f} ms, 95% within "
        f"{statistics.quantiles(waits, n=20)[-1]:.0f} ms, longest {max(waits):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--serving", action="store_true")
    given = parser.parse_args()
    seconds = {}
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as folder:
            if given.serving:
                measure_serving(size, Path(folder))
                continue
            seconds[size] = measure(size, Path(folder), given.keep).seconds
        if tenth := seconds.get(size // 10):
            print(f"  {seconds[size] / tenth:.1f}x the time of {size // 10:,}")


if __name__ == "__main__":
    main()
