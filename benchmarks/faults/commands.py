"""The real command, in a process of its own that can be starved or killed."""

import multiprocessing
import os
import pkgutil
import re
import resource
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path

PATIENCE_SECONDS = 180

_CRASH = re.compile(r'Traceback|has a bug|A request failed|"crash"')
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, f"{__package__}.loaded"])


class Command:
    def __init__(
        self,
        arguments: Sequence[object],
        variables: Mapping[str, str],
        folder: Path,
        *,
        stdin: bytes = b"",
        cue: str | None = None,
        constants: Mapping[str, object] | None = None,
        memory: int | None = None,
    ) -> None:
        """Its work begins when it opens a file with `cue` in its name.

        `constants` replace the product's own, by their dotted names, to shorten a wait.
        `memory` is how many bytes it may allocate.
        """
        self._streams = [folder / name for name in ("stdin", "stdout", "stderr")]
        for path, content in zip(self._streams, (stdin, b"", b""), strict=True):
            path.write_bytes(content)
        self._began, telling = _FORKS.Pipe(duplex=False)
        given = (list(map(str, arguments)), dict(variables), self._streams, constants or {})
        self._process = _FORKS.Process(target=_run, args=(*given, memory, cue, telling))
        self._process.start()
        self.pid = self._process.pid

    @property
    def stdout(self) -> str:
        return self._streams[1].read_text(encoding="utf-8")

    @property
    def stderr(self) -> str:
        return self._streams[2].read_text(encoding="utf-8")

    @property
    def crashes(self) -> list[str]:
        return list(filter(_CRASH.search, self.stderr.splitlines()))

    @property
    def is_running(self) -> bool:
        return self._process.is_alive()

    def wait_for_cue(self) -> None:
        ready = wait([self._began, self._process.sentinel], PATIENCE_SECONDS)
        assert self._began in ready, f"Its work never began: {self.stderr}"

    def wait(self) -> int:
        """Its exit status. Whatever went wrong, it may not hang or crash."""
        self._process.join(PATIENCE_SECONDS)
        if self.is_running:
            self.kill()
            raise AssertionError("The command hangs.")
        assert self._process.exitcode >= 0, f"It died of signal {-self._process.exitcode}."
        assert not self.crashes, self.stderr[-2000:]
        return self._process.exitcode

    def kill(self) -> bool:
        """Whether it died of the signal, and had not ended before."""
        self._process.kill()
        self._process.join()
        return self._process.exitcode == -signal.SIGKILL

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(PATIENCE_SECONDS)
        self.kill()


def _run(
    arguments: list[str],
    variables: dict[str, str],
    streams: list[Path],
    constants: Mapping[str, object],
    memory: int | None,
    cue: str | None,
    telling: Connection,
) -> None:
    from coatcheck.cli.main import main

    threading.Thread(target=_end_with_the_script, daemon=True).start()
    os.environ.clear()
    os.environ.update(variables)
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    for name, value in constants.items():
        module, _, constant = name.rpartition(".")
        assert hasattr(pkgutil.resolve_name(module), constant), name
        setattr(pkgutil.resolve_name(module), constant, value)
    if memory:
        held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (held + memory, held + memory))

    def tell_of_cue(event: str, about: tuple[object, ...]) -> None:
        if event == "open" and not telling.closed and cue in str(about[0]):
            telling.send(True)
            telling.close()

    if cue:
        sys.addaudithook(tell_of_cue)
    sys.argv = ["coatcheck", *arguments]
    main()


def _end_with_the_script() -> None:
    multiprocessing.parent_process().join()
    os._exit(1)
