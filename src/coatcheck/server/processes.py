"""Starting a server: its checks, its certificate, and the workers that it keeps alive."""

import logging
import multiprocessing
import os
import socket
import ssl
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from multiprocessing.connection import Connection
from pathlib import Path
from signal import SIG_IGN, SIGINT, SIGTERM, signal

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from coatcheck.admin.keys import list_keys
from coatcheck.admin.services import Services
from coatcheck.errors import CoatcheckError, SettingsError, describe_crash
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.server.logs import logging_as_json
from coatcheck.server.monitoring import SHARED_FOLDER_VARIABLE
from coatcheck.settings import Settings

# Keeping several workers alive on one socket. This process holds no model and no store.
_SECONDS_BETWEEN_LOOKS = 0.1
# After a worker that could not start, as while the database is down.
_SECONDS_BETWEEN_TRIES = 5
_SECONDS_TO_EXIT = 10

_log = logging.getLogger("coatcheck")
# A server says this once its log is in JSON.
logging.getLogger("coatcheck.admin.recovery").addHandler(logging.NullHandler())


def supervise(settings: Settings, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    signals: list[int] = []
    for number in (SIGINT, SIGTERM):
        signal(number, lambda number, _: signals.append(number))
    with (
        tempfile.TemporaryDirectory(prefix="coatcheck-metrics-") as counts,
        logging_as_json(settings.log_level),
    ):
        os.environ[SHARED_FOLDER_VARIABLE] = counts
        workers = [_WorkerProcess(settings, listener) for _ in range(settings.workers)]
        try:
            while not (signals or _have_started(workers)):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            if not signals:
                on_ready()
            while not signals:
                workers = [worker.or_successor() for worker in workers]
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        finally:
            listener.close()  # Or new clients would wait in its queue for nobody.
            _stop(workers, settings.shutdown_delay + settings.drain_seconds + _SECONDS_TO_EXIT)


class _WorkerProcess:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.has_started = False
        self.failure: str | None = None
        self._given = settings, listener
        self._next_try = 0.0
        self._reports, reporter = multiprocessing.Pipe(duplex=False)
        # Not forked: threads and database connections do not survive that.
        spawning = multiprocessing.get_context("spawn")
        self.process = spawning.Process(target=_work, args=(settings, listener, reporter))
        with reporter:
            self.process.start()

    def hear(self) -> None:
        if self.has_started or self.failure or not self._reports.poll():
            return
        with self._reports:
            try:
                self.failure = self._reports.recv()
            except EOFError:
                self.failure = "A worker died while it started. Is there enough memory?"
        self.has_started = self.failure is None
        self._next_try = time.monotonic() + (_SECONDS_BETWEEN_TRIES if self.failure else 0)

    def or_successor(self) -> "_WorkerProcess":
        is_alive = self.process.is_alive()
        self.hear()
        if is_alive or time.monotonic() < self._next_try:
            return self
        cause = self.failure or f"Its exit code was {self.process.exitcode}."
        _log.error("Worker %d has ended, and is replaced. %s", self.process.pid, cause)
        return _WorkerProcess(*self._given)


def _have_started(workers: list[_WorkerProcess]) -> bool:
    for worker in workers:
        worker.hear()
        if worker.failure:
            raise CoatcheckError(worker.failure)
    return all(worker.has_started for worker in workers)


def _stop(workers: list[_WorkerProcess], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for worker in workers:
        worker.process.terminate()
    for worker in workers:
        worker.process.join(max(deadline - time.monotonic(), 0))
        worker.process.kill()


def _work(settings: Settings, listener: socket.socket, reporter: Connection) -> None:
    """A worker reports once: nothing when it serves, or why it cannot."""

    def report(failure: str | None = None) -> None:
        with suppress(OSError):
            reporter.send(failure)

    signal(SIGINT, SIG_IGN)  # Until it serves, the supervisor answers Ctrl+C for it.
    try:
        from coatcheck.server.worker import serve

        with closing(Services(settings)) as services:
            serve(services, listener, report)
    except Exception as error:
        is_expected = isinstance(error, CoatcheckError)
        report(str(error) if is_expected else f"Coatcheck has a bug ({describe_crash(error)}).")
        raise SystemExit(1) from None


# Checking a certificate and its key. OpenSSL's own errors name neither file nor cause.
_NOTICE = timedelta(days=14)


def check_tls(settings: Settings) -> list[str]:
    """Raises unless the files can serve. Returns what the operator should know."""
    cert_file, key_file = settings.tls_cert, settings.tls_key
    if cert_file is None and key_file is None:
        return []
    if cert_file is None or key_file is None:
        raise SettingsError("TLS needs both a certificate and its key: --tls-cert and --tls-key.")
    certificate = _certificate_in(cert_file)
    _check_key(key_file)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert_file, key_file)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise SettingsError(
                f"{key_file} is not the key of the first certificate in {cert_file}."
            ) from None
        raise SettingsError(f"OpenSSL refuses {cert_file}: {error.reason}.") from None
    end, now = certificate.not_valid_after_utc, datetime.now(UTC)
    if end - now > _NOTICE:
        return []
    return [f"The TLS certificate {'expired' if end < now else 'expires'} on {end:%Y-%m-%d}."]


def _certificate_in(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(_read(path, "certificate"))
    except ValueError:
        raise SettingsError(f"{path} holds no certificate in PEM form.") from None


def _check_key(path: Path) -> None:
    try:
        load_pem_private_key(_read(path, "key"), None)
    except TypeError:
        raise SettingsError(
            f"The TLS key {path} has a passphrase. `openssl pkey` writes a copy without one."
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise SettingsError(f"{path} holds no private key in PEM form.") from None


def _read(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SettingsError(f"The TLS {what} {path} cannot be read: {error.strerror}.") from None


_PLAIN_HTTP = (
    "This is plain HTTP beyond loopback, and raw messages cross it. "
    "Give --tls-cert and --tls-key, or put TLS in front."
)
_NO_KEY = (
    "There is no API key yet. To log in, make one and paste it into the console: "
    "coatcheck keys create --role admin"
)


def run_server(settings: Settings, announce: Callable[[str], None]) -> None:
    """Returns after SIGTERM or SIGINT, once the requests in progress have ended."""
    upstream_for_asking(settings)  # A wrong choice of provider stops the start.
    cautions = check_tls(settings)
    with closing(Services(settings)) as services:
        if all(key.revoked_at for key in list_keys(services.store)):
            cautions.append(_NO_KEY)
        if settings.workers == 1:
            from coatcheck.server.worker import serve

            services.warm_up()
            with _listen(settings) as listener:
                serve(services, listener, _greeter(settings, listener, cautions, announce))
            return
    with _listen(settings) as listener:
        supervise(settings, listener, _greeter(settings, listener, cautions, announce))


def _listen(settings: Settings) -> socket.socket:
    host, port = settings.host, settings.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _greeter(
    settings: Settings,
    listener: socket.socket,
    cautions: list[str],
    announce: Callable[[str], None],
) -> Callable[[], None]:
    host, (bound, port, *_) = settings.host, listener.getsockname()
    scheme = "https" if settings.tls_cert else "http"
    address = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    news = f"Coatcheck is serving on {address} and its console is at {address}/console"
    if not (settings.tls_cert or ip_address(bound).is_loopback):
        cautions = [_PLAIN_HTTP, *cautions]

    def greet() -> None:
        """A person gets plain words. A program gets JSON, like the rest of the log."""
        (announce if sys.stderr.isatty() else _log.info)(news)
        for caution in cautions:
            (announce if sys.stderr.isatty() else _log.warning)(caution)

    return greet
