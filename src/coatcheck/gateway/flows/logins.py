"""Console logins. The browser keeps them, sealed, so every worker can read one."""

import hmac
import secrets
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass

import msgspec

from coatcheck.errors import Forbidden, Unauthorized
from coatcheck.gateway.flows.keys import Key, authenticate
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.storage.cipher import BrokenSeal
from coatcheck.storage.queries import api_keys, owners

LOGIN_SECONDS = 8 * 3600

_PURPOSE = "console login"
_ENDED = "This login has ended. Log in again."


@dataclass(frozen=True, slots=True)
class Login:
    cookie: str
    csrf_token: str


@dataclass(frozen=True, slots=True)
class _Claims:
    key_id: str
    expires_at: float
    csrf_token: str


def log_in(runtime: Runtime, secret: str, seconds: int = LOGIN_SECONDS) -> Login:
    key = authenticate(runtime, secret)
    claims = _Claims(key.id, time.time() + seconds, secrets.token_urlsafe(32))
    with runtime.store.reading() as tx:
        sealed = tx.cipher.seal(_PURPOSE, msgspec.json.encode(claims))
    return Login(urlsafe_b64encode(sealed).decode().rstrip("="), claims.csrf_token)


def key_of_login(runtime: Runtime, login: Login) -> Key:
    """Reading needs the token too: a browser sends a host's cookies to every port of that host."""
    with runtime.store.reading() as tx:
        try:
            plain = tx.cipher.unseal(_PURPOSE, urlsafe_b64decode(f"{login.cookie}=="))
        except (ValueError, BrokenSeal):
            raise Unauthorized(_ENDED) from None
        claims = msgspec.json.decode(plain, type=_Claims)
        row = api_keys.by_id(tx, claims.key_id)
    if row is None or row.revoked_at or claims.expires_at <= time.time():
        raise Unauthorized(_ENDED)
    if not hmac.compare_digest(login.csrf_token.encode(), claims.csrf_token.encode()):
        raise Forbidden("The request lacks this login's CSRF token. Log in again.")
    return Key.of(row)


def owner_names(runtime: Runtime) -> list[str]:
    with runtime.store.reading() as tx:
        return sorted(owners.names_by_alias(tx).values())
