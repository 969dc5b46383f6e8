"""`coatcheck serve` as a real process, with its log."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from signal import SIGCONT, SIGKILL, SIGSTOP

import httpx
from prometheus_client.parser import text_string_to_metric_families

from coatcheck.audit.log import record_of
from coatcheck.audit.queries import audit
from tests.support.gateway import wait_until

MAIN = "from coatcheck.cli.main import main; main()"


class Served:
    """It starts at once, and `url` waits for it, so that several can start together."""

    def __init__(self, log_file, *flags, prelude="", **settings):
        self._log_file = log_file
        self._worker_count = settings.get("workers", 1)
        usual = {name: v for name, v in os.environ.items() if not name.startswith("COATCHECK_")}
        given = {"embedding_model": "none", "timezone": "Asia/Kolkata"} | settings
        variables = {f"COATCHECK_{name.upper()}": str(v) for name, v in given.items() if v}
        with log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", f"{prelude}\n{MAIN}", "serve", "--port", "0", *flags],
                env=usual | variables | {"TMPDIR": str(log_file.parent)},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._clients = []

    @property
    def log(self):
        return self._log_file.read_text()

    @property
    def lines(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1]]

    @property
    def url(self):
        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"serving on (\S+)", self.log)

        return wait_until(announced)[1]

    @property
    def workers(self):
        """The ids of the processes that answer requests."""

        def started():
            return [ln["pid"] for ln in self.lines if ln["message"] == "A worker has started."]

        assert self.url
        if self._worker_count == 1:
            return [self.process.pid]
        wait_until(lambda: len(started()) >= self._worker_count)
        return list(filter(is_running, started()))

    def client(self, key, **headers):
        headers = {"x-api-key": key} | headers
        self._clients.append(
            httpx.Client(base_url=self.url, headers=headers, timeout=120, verify=False)
        )
        return self._clients[-1]

    def client_of(self, worker, key, **headers):
        """The other workers are held still while it connects."""
        client, others = self.client(key, **headers), set(self.workers) - {worker}
        for pid in others:
            os.kill(pid, SIGSTOP)
        wait_until(lambda: all(_state_of(pid) == "T" for pid in others))
        client.get("/healthz")
        for pid in others:
            os.kill(pid, SIGCONT)
        return client

    def line_of(self, response):
        wanted = {"request_id": response.headers["x-coatcheck-request-id"], "message": "request"}
        return wait_until(lambda: [ln for ln in self.lines if wanted.items() <= ln.items()])[0]

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def close(self):
        for client in self._clients:
            client.close()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, SIGKILL)
        self.process.wait()


def is_running(pid):
    """A zombie is not, whether or not anything reaps it."""
    return _state_of(pid) not in ("Z", None)


def _state_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]


def audit_records(services, record_type):
    with services.store.reading() as tx:
        return [record_of(tx, row) for row in list(audit.records(tx, types=[record_type]))]


def total(scrape, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(scrape.raise_for_status().text)
        for sample in family.samples
        if sample.name == f"coatcheck_{name}" and labels.items() <= sample.labels.items()
    )
