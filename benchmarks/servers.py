"""Real servers for benchmarks, each in a process of its own on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

COATCHECK = (sys.executable, "-c", "from coatcheck.cli.main import main; main()")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    key: str = "sk-demo"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: Sequence[str], port: int, variables: Mapping[str, str]) -> Iterator[int]:
    """Yields the process's id once it listens."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | dict(variables), **quiet) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    raise SystemExit(f"It did not start: {' '.join(command)}")
                time.sleep(0.05)
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def gateway(home: Path, provider_url: str, **settings: str) -> Iterator[Server]:
    """`coatcheck serve` with default settings, and a key for the owner `me`."""
    given = {"home": str(home), "openai_base_url": f"{provider_url}/v1", **settings}
    variables = {f"COATCHECK_{name.upper()}": value for name, value in given.items()}
    making = [*COATCHECK, "keys", "create", "--role", "app"]
    made = subprocess.run(making, env=os.environ | variables, capture_output=True, check=True)
    port = free_port()
    with running([*COATCHECK, "serve", "--port", str(port)], port, variables) as pid:
        yield Server(port, pid, made.stdout.decode().strip())


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
