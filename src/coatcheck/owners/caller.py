"""Who asks, for whom, and what their key may ask of providers."""

import math
import re
import time
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from coatcheck.audit.log import Attribution
from coatcheck.errors import Forbidden, InvalidInput, RateLimited
from coatcheck.masking.vault import Scope
from coatcheck.owners.owner import Owner
from coatcheck.owners.queries import api_keys
from coatcheck.storage.store import Transaction

_SECOND = 1_000_000
_MINUTE = 60 * _SECOND
_MOST_PER_MINUTE = 1_000_000
_MODEL_PATTERN = re.compile(r"[!-~]{1,200}")


@dataclass(frozen=True, slots=True)
class Limits:
    models: tuple[str, ...] = ()
    """Names, in which `*` stands for anything. With none, every model is allowed."""
    requests_per_minute: int | None = None

    def __str__(self) -> str:
        rate = [f"{self.requests_per_minute}/min"] if self.requests_per_minute else []
        return ", ".join([*rate, *self.models])

    def check(self) -> None:
        if not all(map(_MODEL_PATTERN.fullmatch, self.models)):
            raise InvalidInput("A model is named by 1 to 200 ASCII characters, with no space.")
        if self.requests_per_minute is not None and not (
            0 < self.requests_per_minute <= _MOST_PER_MINUTE
        ):
            raise InvalidInput(f"Requests per minute must be from 1 to {_MOST_PER_MINUTE:,}.")

    def allows(self, model: str) -> bool:
        return not self.models or any(fnmatchcase(model, pattern) for pattern in self.models)

    def check_model(self, model: str) -> None:
        if not self.allows(model):
            raise Forbidden(f"This key may use only these models: {', '.join(self.models)}.")

    def check_rate(self, tx: Transaction, key_id: str) -> None:
        """Refuses early, before a request costs any work."""
        if self.requests_per_minute:
            _paid_up_after_one_more(tx, key_id, self.requests_per_minute)

    def count_request(self, tx: Transaction, key_id: str) -> None:
        """The count is in the store, so that all processes agree on it."""
        if self.requests_per_minute:
            paid_up_at = _paid_up_after_one_more(tx, key_id, self.requests_per_minute)
            api_keys.set_paid_up_at(tx, key_id, paid_up_at)


def _paid_up_after_one_more(tx: Transaction, key_id: str, per_minute: int) -> int:
    """A leaky bucket: each request costs its share of a minute, and a key may owe one minute."""
    now = time.time_ns() // 1000
    paid_up_at = max(api_keys.paid_up_at(tx, key_id), now) + _MINUTE // per_minute
    if (excess := paid_up_at - now - _MINUTE) > 0:
        wait = math.ceil(excess / _SECOND)
        raise RateLimited(f"This key may make {per_minute} requests a minute. Wait {wait} s.", wait)
    return paid_up_at


@dataclass(frozen=True, slots=True)
class Caller:
    owner: Owner
    actor: str
    """A key's id, or "cli"."""
    scope_alias: str
    session: str | None = None
    limits: Limits = field(default_factory=Limits)

    @property
    def scope(self) -> Scope:
        return Scope(self.owner.id, self.session)

    def attribution(self, route: str) -> Attribution:
        return Attribution(self.owner.id, self.owner.alias, self.actor, route, self.scope_alias)
