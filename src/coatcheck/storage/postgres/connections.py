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

from coatcheck.errors import DiskFault, SettingsError, StoreError

# Saying what went wrong. The driver's own message is not passed on: it can quote anything.
_UNREACHABLE = "PostgreSQL cannot be reached"
_READ_ONLY = "the server is a standby, or read-only"
_FULL = "the server has no connection to spare"
_DISK_FULL, _DISK_ERROR = "the disk is full", "the disk reported an error"

# By SQLSTATE, or by its first two characters.
_BY_STATE = {
    "08": _UNREACHABLE,
    "25006": _READ_ONLY,
    "25P03": "a transaction lay idle for too long, and the server ended it",
    "3F000": "the search path names no schema that this role can use",
    "42501": "this role lacks a privilege. It must own Coatcheck's tables, and may create more",
    "42P07": "it holds another program's tables. Give Coatcheck a database of its own",
    "53100": _DISK_FULL,
    "53200": "the server is out of memory",
    "53300": _FULL,
    "55P03": "another program has kept it locked for too long",
    "57014": "a statement took too long, or was cancelled",
    "57": "the server is stopping or starting",
    "58": _DISK_ERROR,
    "XX": "the server reports damage or an internal error",
}
# A failure to connect has no SQLSTATE.
_BY_WORDS = {
    "authentication failed": "the server refused the user name or the password",
    "no password supplied": "the server wants a password",
    "pg_hba.conf": "the server's pg_hba.conf does not admit this connection",
    "certificate": "a TLS certificate is missing or does not verify",
    "does not support ssl": "the server does not offer TLS",
    "does not exist": "the server has no such database or role",
    "permission denied for": "this role may not connect to it",
    "too many": _FULL,
    "slots are reserved": _FULL,
    "read-only": _READ_ONLY,
    "invalid ": "an option in DATABASE_URL is not valid",
}


class Silent(psycopg.OperationalError):
    """The server neither answers nor hangs up."""


def unusable(cause: str) -> StoreError:
    kind = DiskFault if cause in (_DISK_FULL, _DISK_ERROR) else StoreError
    return kind(f"The database cannot be used: {cause}.")


def read_only() -> StoreError:
    return unusable(_READ_ONLY)


def explain(error: BaseException) -> StoreError:
    if isinstance(error, Silent):
        return unusable("PostgreSQL does not answer")
    if state := getattr(error, "sqlstate", None):
        return unusable(_BY_STATE.get(state) or _BY_STATE.get(state[:2]) or f"SQLSTATE {state}")
    if isinstance(error, psycopg.OperationalError):
        said = str(error).lower()
        return unusable(next((c for words, c in _BY_WORDS.items() if words in said), _UNREACHABLE))
    return unusable(type(error).__name__)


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
