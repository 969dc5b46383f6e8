"""`coatcheck serve` as a real process, with its log."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.gateway import wait_until

MAIN = "from coatcheck.gateway.edges.cli.main import main; main()"


class Served:
    """It starts at once, and `url` waits for it, so that several can start together."""

    def __init__(self, log_file, *flags, prelude="", **settings):
        self._log_file = log_file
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

    def client(self, key, verify=False, **headers):
        """It keeps to one connection, and so to one worker."""
        limits = httpx.Limits(max_connections=1, keepalive_expiry=None)
        headers |= {"x-api-key": key}
        self._clients.append(
            httpx.Client(
                base_url=self.url, headers=headers, timeout=60, verify=verify, limits=limits
            )
        )
        return self._clients[-1]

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
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def total(scrape, name, **labels):
    return sum(
        sample.value
        for family in text_string_to_metric_families(scrape.raise_for_status().text)
        for sample in family.samples
        if sample.name == f"coatcheck_{name}" and labels.items() <= sample.labels.items()
    )
