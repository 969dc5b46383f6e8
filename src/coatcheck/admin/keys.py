"""API keys, whom each may act for, and the console's logins."""

import hmac
import secrets
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Self

import msgspec

from coatcheck.admin.services import Services
from coatcheck.audit.log import Attribution, record_event
from coatcheck.errors import Forbidden, InvalidInput, NotFound, Unauthorized, check_identifier
from coatcheck.owners.owner import Caller, Limits
from coatcheck.owners.queries import api_keys
from coatcheck.storage import owners
from coatcheck.storage.keyring import BrokenSeal
from coatcheck.storage.store import Store, Transaction

DEFAULT_OWNER = "me"
KEY_PREFIX = "cck_"


class Role(StrEnum):
    PROXY = "proxy"
    FORWARDER = "forwarder"
    APP = "app"
    SERVICE = "service"
    AUDITOR = "auditor"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Key:
    id: str
    role: Role
    owner: str | None
    label: str
    created_at: datetime
    revoked_at: datetime | None
    policy: str | None
    """One of the settings' `policies`, in place of the general one."""
    limits: Limits

    @classmethod
    def of(cls, row: api_keys.KeyRow) -> Self:
        created = datetime.fromtimestamp(row.created_at, UTC)
        revoked = datetime.fromtimestamp(row.revoked_at, UTC) if row.revoked_at else None
        limits = Limits(tuple((row.models or "").split()), row.requests_per_minute)
        role = Role(row.role)
        return cls(row.id, role, row.owner, row.label, created, revoked, row.policy, limits)


@dataclass(frozen=True, slots=True)
class NewKey:
    key: str
    """The secret. Only its keyed hash is stored, so it cannot be shown again."""
    details: Key


def create_key(
    services: Services,
    role: Role,
    owner: str | None = None,
    label: str = "",
    *,
    policy: str | None = None,
    limits: Limits | None = None,
    actor: str = "cli",
) -> NewKey:
    if role in (Role.APP, Role.PROXY, Role.FORWARDER):
        owner = DEFAULT_OWNER if owner is None else owner
        check_identifier("An owner's name", owner)
    elif owner is not None:
        raise InvalidInput(
            "Only an app, proxy or forwarder key belongs to one owner. Leave the owner out."
        )
    if label:
        check_identifier("A label", label)
    if policy is not None and policy not in services.settings.policies:
        raise InvalidInput(
            "There is no such policy. Name its file under `policies` in the settings."
        )
    limits = limits or Limits()
    limits.check()
    row = api_keys.KeyRow(
        f"key_{secrets.token_hex(6)}",
        role,
        owner,
        label,
        int(time.time()),
        policy=policy,
        models=" ".join(limits.models) or None,
        requests_per_minute=limits.requests_per_minute,
    )
    secret = f"{KEY_PREFIX}{secrets.token_urlsafe(32)}"
    with services.store.writing() as tx:
        api_keys.add(tx, row, secret)
        _record(tx, actor, "created", row)
    return NewKey(secret, Key.of(row))


def list_keys(store: Store) -> list[Key]:
    with store.reading() as tx:
        return [Key.of(row) for row in api_keys.every(tx)]


def revoke_key(store: Store, key_id: str, actor: str = "cli") -> Key:
    check_identifier("A key's id", key_id)
    with store.writing() as tx:
        row = api_keys.revoke(tx, key_id, int(time.time()))
        if row is None:
            raise NotFound("There is no key with that id.")
        _record(tx, actor, "revoked", row)
    return Key.of(row)


def _record(tx: Transaction, actor: str, change: str, row: api_keys.KeyRow) -> None:
    who = Attribution.of_operator(actor, "keys")
    record_event(tx, "key", who, change=change, key=row.id, role=row.role)


def authenticate(store: Store, secret: str | None) -> Key:
    if not secret:
        raise Unauthorized("Send an API key, as `Authorization: Bearer KEY` or `x-api-key: KEY`.")
    with store.reading() as tx:
        row = api_keys.find(tx, secret)
    if row is None or row.revoked_at:
        raise Unauthorized("That API key is unknown or revoked.")
    return Key.of(row)


def caller_for(
    services: Services, key: Key, named_owner: str | None, session: str | None
) -> Caller:
    match key.role:
        case Role.AUDITOR:
            raise Forbidden("An auditor key reads masked records, and nothing else.")
        case Role.APP | Role.PROXY | Role.FORWARDER if named_owner not in (None, key.owner):
            raise Forbidden("This key acts for its own owner alone.")
        case Role.SERVICE if named_owner is None:
            raise InvalidInput("A service key must name the owner in the X-Coatcheck-Owner header.")
    owner = key.owner or (DEFAULT_OWNER if named_owner is None else named_owner)
    is_tool = key.role is Role.PROXY
    if is_tool and session is not None:  # Any reply in a session can restore all of its values.
        session = f"{key.id}/{session}"
    return replace(services.caller(owner, key.id, session), limits=key.limits, is_tool=is_tool)


# Console logins. The browser keeps them, sealed, so every worker can read one.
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


def log_in(store: Store, secret: str, seconds: int = LOGIN_SECONDS) -> Login:
    key = authenticate(store, secret)
    if key.role in (Role.PROXY, Role.FORWARDER):
        raise Forbidden(f"A {key.role} key has no page in the console. Log in with another.")
    claims = _Claims(key.id, time.time() + seconds, secrets.token_urlsafe(32))
    with store.reading() as tx:
        sealed = tx.cipher.seal(_PURPOSE, msgspec.json.encode(claims))
    return Login(urlsafe_b64encode(sealed).decode().rstrip("="), claims.csrf_token)


def key_of_login(store: Store, login: Login) -> Key:
    """Reading needs the token too: a browser sends a host's cookies to every port of that host."""
    with store.reading() as tx:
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
