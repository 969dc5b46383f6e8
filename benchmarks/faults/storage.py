"""A disk that fills up, and a database that another program keeps locked."""

import errno
import fcntl
import json
import os
import resource
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from benchmarks.faults.site import Serving, Site
from benchmarks.faults.traffic import KINDS, SENDING, Traffic, message_ids
from benchmarks.inbox import Inbox

_UNAVAILABLE = "503 store_unavailable"
_MOST_ROUNDS_IN_WHAT_IS_LEFT = 200
# In the write-ahead log's index, as https://sqlite.org/walformat.html has it.
_WRITERS_LOCK_BYTE = 120
_LOCK_WAIT = "coatcheck.storage.embedded.LOCK_WAIT_SECONDS"


def full_disk(site: Site) -> str:
    """Needs the right to mount a tmpfs."""
    traffic, inbox = Traffic(site), site.folder / "inbox.jsonl"
    inbox.write_text("\n".join(map(json.dumps, Inbox(300).messages())))
    commands = (("import", inbox), ("rotate-key",), ("backup", site.home / "backup"))
    with _small_disk(site.home):
        with site.serving() as server:
            error = _refuses_and_recovers(site, traffic, server, _filled(site.home))
        with _filled(site.home):
            for arguments in commands:
                said = site.refusal(*arguments)
                assert "full" in said or "No space" in said, f"`{arguments[0]}` said: {said}"
        for arguments in commands:
            site.run(*arguments)
        assert "full" in error, error
        assert len(message_ids(site, "me")) > 300
        return f"{error} It recovered without a restart; {traffic.check()}"


def failing_writes(site: Site) -> str:
    traffic = Traffic(site)
    with site.serving() as server:
        error = _refuses_and_recovers(site, traffic, server, _files_limited(server.command.pid))
    return f"{error} It recovered without a restart; {traffic.check()}"


def locked_database(site: Site, requests: int = 120, lock_wait: int = 30) -> str:
    """However many wait, each is refused after one wait, and health checks are not held up."""
    traffic = Traffic(site)
    kinds = [KINDS[number % len(KINDS)] for number in range(requests)]
    with site.serving(constants={_LOCK_WAIT: lock_wait}) as server:
        traffic.send_each(server.client)
        sent_before, began, slowest_check = len(site.provider.seen), time.monotonic(), 0.0
        with ThreadPoolExecutor(requests) as threads, _locked(site.home):
            waiting = [threads.submit(traffic.send, server.client, kind) for kind in kinds]
            while wait(waiting, timeout=0.2).not_done:
                waited = time.monotonic() - began
                assert waited < lock_wait + 15, "Requests queue for a wait of their own each."
                for route in ("/healthz", "/readyz"):
                    checked = server.client.get(route, timeout=10)
                    slowest_check = max(slowest_check, checked.elapsed.total_seconds())
            seconds = time.monotonic() - began
            assert len(site.provider.seen) == sent_before, "A request left, and was not logged."
        # A value that is known already can be masked without a write.
        errors = {it.result() for kind, it in zip(kinds, waiting, strict=True) if kind != "mask"}
        assert all(it and _UNAVAILABLE in it and "locked" in it for it in errors), errors
        traffic.send_each(server.client)
    return (
        f"{requests} requests at once were refused within {seconds:.0f} s, and a health check took "
        f"{slowest_check:.2f} s at most. It recovered without a restart; {traffic.check()}"
    )


def _refuses_and_recovers(
    site: Site, traffic: Traffic, server: Serving, fault: AbstractContextManager[None]
) -> str:
    traffic.send_each(server.client)
    with fault:
        for _ in range(_MOST_ROUNDS_IN_WHAT_IS_LEFT):
            sent_before = len(site.provider.seen)
            errors = [traffic.send(server.client, kind) for kind in (*SENDING, "sms")]
            assert all("store_unavailable" in error for error in errors if error), errors
            if all(errors) and len(site.provider.seen) == sent_before:
                break
        assert all(error and error.startswith(_UNAVAILABLE) for error in errors), errors
        assert server.client.get("/healthz").is_success
        assert "disk" in server.client.get("/readyz").text, "It says that it is ready."
        assert server.client.get("/v1/ledger").is_success, "What only reads should go on."
    traffic.send_each(server.client)
    assert server.client.get("/readyz").is_success
    return str(errors[0])


class NotPermitted(Exception):
    """This user cannot bring the fault about."""


@contextmanager
def _small_disk(folder: Path) -> Iterator[None]:
    folder.mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]
    if subprocess.run(mounting, capture_output=True, check=False).returncode:
        raise NotPermitted("this user may not mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(small_disk: Path) -> Iterator[None]:
    ballast = small_disk / "ballast"
    with ballast.open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def _files_limited(pid: int) -> Iterator[None]:
    """The process can write nothing past the first 64 KB of any file."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1 << 16, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    """Takes the lock that any other writer would."""
    descriptor = os.open(home / "coatcheck.db-shm", os.O_RDWR)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX, 1, _WRITERS_LOCK_BYTE)
        yield
    finally:
        os.close(descriptor)
