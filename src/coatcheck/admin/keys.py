"""API keys, and whom each may act for."""

import secrets
import time
from calendar import timegm
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any, Self

from coatcheck.admin.services import Services
from coatcheck.audit import log
from coatcheck.errors import (
    Cause,
    Forbidden,
    InvalidInput,
    NotFound,
    Unauthorized,
    check_identifier,
)
from coatcheck.owners.limits import Limits
from coatcheck.owners.owner import Caller
from coatcheck.owners.queries import api_keys
from coatcheck.settings import Settings
from coatcheck.storage.store import Store, Transaction

DEFAULT_OWNER = "me"
KEY_PREFIX = "cck_"

_DAY = 86_400
_UNKNOWN = "That API key is unknown or revoked."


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
    expires: date | None
    """The last day on which it works, in UTC."""
    last_used_at: datetime | None = None
    tokens_this_month: int = 0

    @classmethod
    def of(cls, row: api_keys.KeyRow, use: api_keys.KeyUse | None = None) -> Self:
        def moment(seconds: int | None) -> datetime | None:
            return datetime.fromtimestamp(seconds, UTC) if seconds else None

        created, end = datetime.fromtimestamp(row.created_at, UTC), moment(row.expires_at)
        models = tuple((row.models or "").split())
        return cls(
            *(row.id, Role(row.role), row.owner, row.label, created, moment(row.revoked_at)),
            policy=row.policy,
            limits=Limits(models, row.requests_per_minute, row.monthly_tokens),
            expires=end and end.date(),
            last_used_at=moment(use.used_at) if use else None,
            tokens_this_month=use.tokens if use else 0,
        )


@dataclass(frozen=True, slots=True)
class KeyChoices:
    """What an admin sets, and may change later."""

    label: str = ""
    policy: str | None = None
    models: tuple[str, ...] = ()
    requests_per_minute: int | None = None
    monthly_tokens: int | None = None
    expires: date | None = None

    def applied_to(self, row: api_keys.KeyRow, settings: Settings) -> api_keys.KeyRow:
        if self.label:
            check_identifier("A label", self.label)
        if self.policy is not None and self.policy not in settings.policies:
            raise InvalidInput(
                "There is no such policy. Name its file under `policies` in the settings."
            )
        Limits(self.models, self.requests_per_minute, self.monthly_tokens).check()
        end = timegm(self.expires.timetuple()) + _DAY - 1 if self.expires else None
        if end and end != row.expires_at and end < time.time():
            raise InvalidInput("That last day has passed. To end a key now, revoke it.")
        return replace(
            row,
            label=self.label,
            policy=self.policy,
            models=" ".join(self.models) or None,
            requests_per_minute=self.requests_per_minute,
            monthly_tokens=self.monthly_tokens,
            expires_at=end,
        )


@dataclass(frozen=True, slots=True)
class NewKey:
    key: str
    """The secret. Only its keyed hash is stored, so it cannot be shown again."""
    details: Key


def create_key(
    services: Services,
    role: Role,
    owner: str | None = None,
    choices: KeyChoices | None = None,
    actor: str = "cli",
) -> NewKey:
    if role in (Role.APP, Role.PROXY, Role.FORWARDER):
        owner = DEFAULT_OWNER if owner is None else owner
        check_identifier("An owner's name", owner)
    elif owner is not None:
        raise InvalidInput(
            "Only an app, proxy or forwarder key belongs to one owner. Leave the owner out."
        )
    key_id, secret = f"key_{secrets.token_hex(6)}", f"{KEY_PREFIX}{secrets.token_urlsafe(32)}"
    with services.store.writing() as tx:
        lookup = api_keys.lookup_of(tx, secret)
        row = api_keys.KeyRow(key_id, lookup, role, owner, "", int(time.time()))
        row = (choices or KeyChoices()).applied_to(row, services.settings)
        api_keys.add(tx, row)
        _record(tx, actor, "created", row)
    return NewKey(secret, Key.of(row))


def list_keys(store: Store) -> list[Key]:
    with store.reading() as tx:
        uses = api_keys.uses(tx)
        return [Key.of(row, uses[row.id]) for row in api_keys.every(tx)]


def change_key(
    services: Services, key_id: str, changes: Mapping[str, Any], actor: str = "cli"
) -> Key:
    """`changes` has some of the fields of `KeyChoices`."""
    with services.store.writing() as tx:
        key = Key.of(row := _row_with_id(tx, key_id))
        if key.revoked_at:
            raise InvalidInput("That key is revoked, for good.")
        present = KeyChoices(key.label, key.policy, **asdict(key.limits), expires=key.expires)
        row = replace(present, **changes).applied_to(row, services.settings)
        api_keys.save(tx, row)
        _record(tx, actor, "changed", row)
        return Key.of(row, api_keys.uses(tx)[row.id])


def revoke_key(store: Store, key_id: str, actor: str = "cli") -> Key:
    with store.writing() as tx:
        row = _row_with_id(tx, key_id)
        label = "" if row.label == api_keys.FORGED else row.label
        row = replace(row, label=label, revoked_at=row.revoked_at or int(time.time()))
        api_keys.save(tx, row)
        log.record_act(tx, _record(tx, actor, "revoked", row), row.id)
    return Key.of(row)


def _row_with_id(tx: Transaction, key_id: str) -> api_keys.KeyRow:
    check_identifier("A key's id", key_id)
    if row := api_keys.by_id(tx, key_id):
        return row
    raise NotFound("There is no key with that id.")


def _record(tx: Transaction, actor: str, change: str, row: api_keys.KeyRow) -> str:
    """Not its label, which may name a person."""
    key, who = Key.of(row), log.Attribution.of_operator(actor, "keys")
    given = {"policy": key.policy, "limits": str(key.limits), "expires": key.expires}
    details = {name: str(value) for name, value in given.items() if value}
    return log.append(tx, "key", who, {"change": change, "key": row.id, "role": row.role} | details)


def authenticate(store: Store, secret: str | None) -> Key:
    if not secret:
        raise Unauthorized("Send an API key, as `Authorization: Bearer KEY` or `x-api-key: KEY`.")
    with store.reading() as tx:
        return in_force(api_keys.find(tx, secret))


def in_force(row: api_keys.KeyRow | None) -> Key:
    if row is None:
        raise Unauthorized(_UNKNOWN)
    key = Key.of(row)
    if row.revoked_at:
        refusal = Unauthorized(_UNKNOWN, Cause.REVOKED)
    elif row.expires_at and row.expires_at < int(time.time()):
        refusal = Unauthorized(f"That API key expired after {key.expires}.", Cause.EXPIRED)
    else:
        return key
    refusal.key_id = key.id
    raise refusal


class LastUses:
    """Saved now and then, so that a request which only reads waits for no write."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._times: dict[str, int] = {}

    def note(self, key: Key) -> None:
        self._times[key.id] = int(time.time())

    def save(self) -> None:
        if self._times:
            with self._store.writing() as tx:
                times, self._times = self._times, {}
                api_keys.note_uses(tx, times.copy())


def caller_for(
    services: Services, key: Key, named_owner: str | None, session: str | None
) -> Caller:
    match key.role:
        case Role.AUDITOR:
            raise Forbidden("An auditor key reads masked records, and nothing else.")
        case Role.APP | Role.PROXY | Role.FORWARDER if named_owner not in (None, key.owner):
            raise Forbidden("This key acts for its own owner alone.", Cause.OWNER)
        case Role.SERVICE if named_owner is None:
            raise InvalidInput("A service key must name the owner in the X-Coatcheck-Owner header.")
    owner = key.owner or (DEFAULT_OWNER if named_owner is None else named_owner)
    is_tool = key.role is Role.PROXY
    if is_tool and session is not None:  # Any reply in a session can restore all of its values.
        session = f"{key.id}/{session}"
    return replace(services.caller(owner, key.id, session), limits=key.limits, is_tool=is_tool)
