"""Saying what went wrong. The driver's own message is not passed on: it can quote anything."""

import psycopg

from coatcheck.errors import DiskFault, StoreError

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
