"""The console's logins, and what a browser keeps sealed."""

import hmac
import secrets
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass

import msgspec

from coatcheck.admin.keys import Key, Role, authenticate, in_force
from coatcheck.errors import Cause, Forbidden, Unauthorized
from coatcheck.owners.owner import Caller
from coatcheck.owners.queries import api_keys
from coatcheck.storage import owners
from coatcheck.storage.keyring import BrokenSeal
from coatcheck.storage.store import Store, Transaction

LOGIN_SECONDS = 8 * 3600

_PURPOSE = "console login"
_ENDED = "This login has ended. Log in again."


@dataclass(frozen=True, slots=True)
class Login:
    cookie: str
    csrf_token: str


@dataclass(frozen=True, slots=True)
class _Claims:
    """The cookie holds them sealed. The store knows only that the login has not ended."""

    key_id: str
    expires_at: int | float
    csrf_token: str


def log_in(store: Store, secret: str, seconds: int = LOGIN_SECONDS) -> Login:
    key = authenticate(store, secret)
    if key.role in (Role.PROXY, Role.FORWARDER):
        refusal = Forbidden(f"A {key.role} key has no page in the console. Log in with another.")
        refusal.key_id = key.id
        raise refusal
    expires_at, token = int(time.time()) + seconds, secrets.token_urlsafe(32)
    with store.writing() as tx:
        api_keys.add_login(tx, token, expires_at)
    sealed = store.cipher.seal(_PURPOSE, msgspec.json.encode(_Claims(key.id, expires_at, token)))
    return Login(urlsafe_b64encode(sealed).decode().rstrip("="), token)


def log_out(store: Store, csrf_token: str) -> None:
    with store.writing() as tx:
        api_keys.remove_login(tx, csrf_token)


def key_of_login(store: Store, login: Login) -> Key:
    """Reading needs the token too: a browser sends a host's cookies to every port of that host."""
    try:
        plain = store.cipher.unseal(_PURPOSE, urlsafe_b64decode(f"{login.cookie}=="))
    except (ValueError, BrokenSeal):
        raise Unauthorized(_ENDED, Cause.LOGIN) from None
    claims = msgspec.json.decode(plain, type=_Claims)
    with store.reading() as tx:
        row = api_keys.by_id(tx, claims.key_id)
        if claims.expires_at <= time.time() or not api_keys.has_login(tx, claims.csrf_token):
            raise Unauthorized(_ENDED, Cause.LOGIN)
    key = in_force(row)
    if not hmac.compare_digest(login.csrf_token.encode(), claims.csrf_token.encode()):
        raise Forbidden("The request lacks this login's CSRF token. Log in again.", Cause.LOGIN)
    return key


def _keepsake_purpose(tx: Transaction, caller: Caller) -> str:
    return f"keepsake {caller.actor} {caller.owner.id} {owners.revision(tx, caller.owner.id)}"


def seal_keepsake(store: Store, caller: Caller, text: str) -> str:
    """For a browser to keep. It opens for this key alone, until anything of the owner is erased."""
    with store.reading() as tx:
        sealed = tx.cipher.seal(_keepsake_purpose(tx, caller), text.encode("utf-8", "replace"))
    return urlsafe_b64encode(sealed).decode()


def open_keepsake(store: Store, caller: Caller, sealed: str) -> str | None:
    with store.reading() as tx:
        try:
            return tx.cipher.unseal(
                _keepsake_purpose(tx, caller), urlsafe_b64decode(sealed)
            ).decode()
        except (ValueError, BrokenSeal):
            return None


def owner_names(store: Store) -> list[str]:
    with store.reading() as tx:
        return sorted(owners.names_by_alias(tx).values())
