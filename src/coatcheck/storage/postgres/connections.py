"""Connections that never wait for ever, and never take a rollback for a commit."""

import time
from collections.abc import Generator
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.conninfo import conninfo_to_dict, make_conninfo, timeout_from_conninfo
from psycopg.errors import ConnectionTimeout, InFailedSqlTransaction
from psycopg.pq import TransactionStatus
from psycopg.types.string import StrDumperUnknown

from coatcheck.errors import SettingsError
from coatcheck.storage.postgres.failures import Silent

_STATEMENT_SECONDS = 120
# After so long without an answer, a new connection tells a busy server from a hanging one.
_SUSPICION_SECONDS = 2
# Those who queued behind an attempt that timed out do not each wait for their own.
_RESPITE_SECONDS = 1

# The URL may set these otherwise.
_DEFAULTS = {
    "application_name": "coatcheck",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
    "target_session_attrs": "read-write",
}
# An audit record is on disk before its request leaves, whatever the server's default is.
_SESSION = f"""
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
    SET statement_timeout = '{_STATEMENT_SECONDS}s';
    SET lock_timeout = '30s';
    SET idle_in_transaction_session_timeout = '1h';
    SET tcp_user_timeout = '60s';
    SET jit = off
"""
# A failover or a restore brings a server that started at another time, or another database.
_LINEAGE = """
    SELECT pg_postmaster_start_time()::text, oid FROM pg_database WHERE datname = current_database()
"""


class Server:
    def __init__(self, url: str) -> None:
        self._conninfo = _conninfo(url)
        self._silent_until = 0.0

    def connect(self) -> "WatchedConnection":
        connection = self._connect()
        connection.adapters.register_dumper(str, _TextWithoutNul)
        try:
            connection.lineage = connection.execute(_LINEAGE).fetchone()
            connection.execute(_SESSION, prepare=False)
        except BaseException:
            connection.close()
            raise
        return connection

    def refuse_if_silent(self) -> None:
        if time.monotonic() < self._silent_until:
            raise Silent

    def probe(self) -> None:
        """Raises `Silent` unless the server reacts. A refusal is a sign of life too."""
        try:
            self._connect().close()
        except Silent:
            raise
        except psycopg.OperationalError:
            return

    def _connect(self) -> "WatchedConnection":
        self.refuse_if_silent()
        try:
            connection = WatchedConnection.connect(self._conninfo, autocommit=True)
        except ConnectionTimeout:
            self._silent_until = time.monotonic() + _RESPITE_SECONDS
            raise Silent from None
        connection.server = self
        return connection


class WatchedConnection(psycopg.Connection[Any]):
    """The server's own time limits are of no use when it is the server that hangs."""

    server: Server
    lineage: object
    longest_wait: float = _STATEMENT_SECONDS + 10

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().wait(self._watching(gen), *args, **kwargs)
        except Silent:
            self.close()
            raise

    def commit(self) -> None:
        # PostgreSQL would roll back, and report no error.
        if self.pgconn.transaction_status == TransactionStatus.INERROR:
            raise InFailedSqlTransaction
        super().commit()

    def _watching(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes its steps ten times a second, also when the socket is not ready."""
        began = probed = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                is_ready = yield wanted
                if not is_ready and time.monotonic() - probed > _SUSPICION_SECONDS:
                    if time.monotonic() - began > self.longest_wait:
                        raise Silent
                    self.server.probe()
                    probed = time.monotonic()
                wanted = steps.send(is_ready)
        except StopIteration as finished:
            return finished.value


class _TextWithoutNul(StrDumperUnknown):
    """No stored text has one, so an id with a NUL is not found, as in the embedded store."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


def _conninfo(url: str) -> str:
    try:
        if url.startswith(("postgresql://", "postgres://")):
            given = _DEFAULTS | conninfo_to_dict(url) | {"client_encoding": "utf8"}
            timeout_from_conninfo(given)  # type: ignore[arg-type]
            return make_conninfo("", **given)  # type: ignore[arg-type]
    except (psycopg.Error, ValueError):
        pass
    raise SettingsError(
        "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any special character in the password percent-encoded."
    )
