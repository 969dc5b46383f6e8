"""One installation, driven as its operator would: through the command and the routes."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx

from benchmarks.faults.commands import PATIENCE_SECONDS, Command
from benchmarks.faults.provider import Provider


@dataclass(frozen=True)
class Serving:
    command: Command
    client: httpx.Client


class Site:
    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder = folder
        self.home = folder / "home"
        self.provider = Provider()
        self.settings = {
            "home": self.home,
            "openai_base_url": f"{self.provider.url}/v1",
            "timezone": "Asia/Kolkata",
            **settings,
        }

    def close(self) -> None:
        self.provider.close()

    def start(self, *arguments: object, **options: Any) -> Command:
        # Of the caller's own settings, none may name a real store or provider.
        others = {name: it for name, it in os.environ.items() if not name.startswith("COATCHECK_")}
        ours = {f"COATCHECK_{name.upper()}": str(it) for name, it in self.settings.items()}
        return Command(arguments, others | ours, Path(tempfile.mkdtemp(dir=self.folder)), **options)

    def run(self, *arguments: object, **options: Any) -> str:
        """What it prints."""
        command = self.start(*arguments, **options)
        assert command.wait() == 0, f"`{arguments[0]}` failed: {command.stderr}{command.stdout}"
        return command.stdout

    def refusal(self, *arguments: object, **options: Any) -> str:
        """Why it fails."""
        command = self.start(*arguments, **options)
        assert command.wait() != 0, f"`{arguments[0]}` did not fail: {command.stdout[:500]}"
        return " ".join((command.stderr + command.stdout).split())

    @cached_property
    def key(self) -> str:
        return self.run("keys", "create", "--role", "admin").strip()

    @contextmanager
    def serving(self, **options: Any) -> Iterator[Serving]:
        headers = {"authorization": f"Bearer {self.key}"}
        command = self.start("serve", "--port", 0, **options)
        try:
            with httpx.Client(
                base_url=_address_of(command),
                headers=headers,
                timeout=PATIENCE_SECONDS,
                limits=httpx.Limits(max_connections=None, keepalive_expiry=1),
                trust_env=False,
                verify=False,
            ) as client:
                client.get("/healthz").raise_for_status()
                yield Serving(command, client)
        finally:
            command.stop()
        assert not command.crashes, command.crashes


def _address_of(server: Command) -> str:
    while not (found := re.search(r"http://127\.0\.0\.1:\d+(?=\D)", server.stderr)):
        assert server.is_running, f"The server did not start: {server.stderr}"
        time.sleep(0.01)
    return found[0]
