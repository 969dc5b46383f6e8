"""An owner, their preferences, and the caller who asks on their behalf."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from babel.core import get_global
from babel.numbers import get_territory_currencies

from coatcheck.audit.log import Attribution
from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import DateOrder
from coatcheck.masking.vault import Scope
from coatcheck.owners.limits import Limits
from coatcheck.storage import owners
from coatcheck.storage.database import Reach
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class AccountChoice:
    name: str | None = None
    closed: bool | None = None
    """None leaves it to the messages."""
    into: str | None = None
    """The account that this one is a part of."""


@dataclass(frozen=True, slots=True)
class Preferences:
    timezone: str
    """Days are counted in it."""
    currencies: tuple[str, ...] = ()
    """They settle `Rs`, `$` or `kr`; the first is also that of amounts which name none."""
    date_order: DateOrder | None = None
    share_chat: bool = False
    share_otp: bool = False
    category_rules: dict[str, str] = field(default_factory=dict)
    """Words in a party's name, and the category that they give."""
    merged_parties: dict[str, str] = field(default_factory=dict)
    """A party's key, and the name that it goes by instead."""
    accounts: dict[str, AccountChoice] = field(default_factory=dict)
    """Under an account's issuer and last digits."""


@dataclass(frozen=True, slots=True)
class Owner:
    id: int
    name: str
    alias: str
    preferences: Preferences
    is_erasing: bool = field(default=False, compare=False)
    revision: int = field(default=0, compare=False)
    """When it was read."""

    @classmethod
    def find(cls, tx: Transaction, name: str) -> Self | None:
        row = owners.find(tx, name)
        if row is None:
            return None
        preferences = msgspec.json.decode(row.preferences, type=Preferences)
        return cls(row.id, name, row.alias, preferences, row.is_erasing, row.revision)

    @classmethod
    def find_or_add(cls, tx: Transaction, name: str, timezone: str) -> Self:
        """The time zone is fixed now, so that totals do not move with the machine's."""
        if owner := cls.find(tx, name):
            return owner
        preferences = Preferences(timezone)
        row = owners.add(tx, name, msgspec.json.encode(preferences))
        return cls(row.id, name, row.alias, preferences)

    def with_preferences(self, tx: Transaction, preferences: Preferences) -> Self:
        owners.set_preferences(tx, self.id, msgspec.json.encode(preferences))
        return type(self)(self.id, self.name, self.alias, preferences)

    @property
    def zone(self) -> ZoneInfo:
        return zone_named(self.preferences.timezone)

    @property
    def currencies(self) -> tuple[str, ...]:
        """Those chosen, or else that of the time zone's country."""
        return self.preferences.currencies or _currencies_in(self.preferences.timezone)

    def today(self) -> date:
        return datetime.now(self.zone).date()

    def seconds_between(
        self, since: date | None, until: date | None
    ) -> tuple[int | None, int | None]:
        """The first second of `since`, and the first after `until`."""

        def midnight(day: date) -> int:
            return int(datetime.combine(day, time.min, self.zone).timestamp())

        end = midnight(until + timedelta(days=1)) if until and until < date.max else None
        return midnight(since) if since else None, end


@cache
def _currencies_in(timezone: str) -> tuple[str, ...]:
    return tuple(get_territory_currencies(str(get_global("zone_territories").get(timezone, ""))))


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InvalidInput("That time zone is not known. Use a name like Asia/Kolkata.") from None


@dataclass(frozen=True, slots=True)
class Caller:
    owner: Owner
    actor: str
    """A key's id, or "cli"."""
    scope_alias: str
    session: str | None = None
    limits: Limits = field(default_factory=Limits)
    is_tool: bool = False
    """It may get back only what it sent, and what its policy adds."""

    @property
    def scope(self) -> Scope:
        return Scope(self.owner.id, self.session)

    def reach(self, *, is_durable: bool = True) -> Reach:
        """Of a request's writes. A key with a limit is counted by one writer at a time."""
        is_counted = self.limits.requests_per_minute or self.limits.monthly_tokens
        return Reach(
            frozenset([self.owner.alias, *([self.actor] if is_counted else [])]), is_durable
        )

    def attribution(self, route: str) -> Attribution:
        return Attribution(self.owner.id, self.owner.alias, self.actor, route, self.scope_alias)
