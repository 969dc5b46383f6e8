"""API keys, and whom each may act for."""

import secrets
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Self

from coatcheck.errors import Forbidden, InvalidInput, NotFound, Unauthorized
from coatcheck.gateway.audit.log import Attribution
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.events import record_event
from coatcheck.gateway.flows.limits import Limits
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.storage.queries import api_keys
from coatcheck.storage.store import Transaction

DEFAULT_OWNER = "me"


class Role(StrEnum):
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
    runtime: Runtime,
    role: Role,
    owner: str | None = None,
    label: str = "",
    *,
    policy: str | None = None,
    limits: Limits | None = None,
    actor: str = "cli",
) -> NewKey:
    if role is Role.APP:
        owner = DEFAULT_OWNER if owner is None else owner
        check_identifier("An owner's name", owner)
    elif owner is not None:
        raise InvalidInput("Only an app key belongs to one owner. Leave the owner out.")
    if label:
        check_identifier("A label", label)
    if policy is not None and policy not in runtime.settings.policies:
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
    secret = f"cck_{secrets.token_urlsafe(32)}"
    with runtime.store.writing() as tx:
        api_keys.add(tx, row, secret)
        _record(tx, actor, "created", row)
    return NewKey(secret, Key.of(row))


def list_keys(runtime: Runtime) -> list[Key]:
    with runtime.store.reading() as tx:
        return [Key.of(row) for row in api_keys.every(tx)]


def revoke_key(runtime: Runtime, key_id: str, actor: str = "cli") -> Key:
    check_identifier("A key's id", key_id)
    with runtime.store.writing() as tx:
        row = api_keys.revoke(tx, key_id, int(time.time()))
        if row is None:
            raise NotFound("There is no key with that id.")
        _record(tx, actor, "revoked", row)
    return Key.of(row)


def _record(tx: Transaction, actor: str, change: str, row: api_keys.KeyRow) -> None:
    who = Attribution.of_operator(actor, "keys")
    record_event(tx, "key", who, change=change, key=row.id, role=row.role)


def authenticate(runtime: Runtime, secret: str | None) -> Key:
    if not secret:
        raise Unauthorized("Send an API key, as `Authorization: Bearer KEY` or `x-api-key: KEY`.")
    with runtime.store.reading() as tx:
        row = api_keys.find(tx, secret)
    if row is None or row.revoked_at:
        raise Unauthorized("That API key is unknown or revoked.")
    return Key.of(row)


def caller_for(runtime: Runtime, key: Key, named_owner: str | None, session: str | None) -> Caller:
    match key.role:
        case Role.AUDITOR:
            raise Forbidden("An auditor key reads masked records, and nothing else.")
        case Role.APP if named_owner not in (None, key.owner):
            raise Forbidden("An app key acts for its own owner alone.")
        case Role.SERVICE if named_owner is None:
            raise InvalidInput("A service key must name the owner in the X-Coatcheck-Owner header.")
    owner = key.owner or (DEFAULT_OWNER if named_owner is None else named_owner)
    return replace(runtime.caller(owner, key.id, session), limits=key.limits)
