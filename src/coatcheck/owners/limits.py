"""What a key may use: which models, how often, and how many tokens. The counts are in the store,
so that all processes agree on them."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from time import time_ns

from coatcheck.errors import BudgetSpent, Cause, Forbidden, InvalidInput, RateLimited
from coatcheck.owners.queries import api_keys
from coatcheck.plurals import counted
from coatcheck.storage.store import Transaction

_SECOND = 1_000_000
_MINUTE = 60 * _SECOND
_MOST_PER_MINUTE = 1_000_000
_MOST_TOKENS = 10**15
_MODEL_PATTERN = re.compile(r"[!-~]{1,200}")


@dataclass(frozen=True, slots=True)
class Limits:
    models: tuple[str, ...] = ()
    """Names, in which `*` stands for anything. With none, every model is allowed."""
    requests_per_minute: int | None = None
    monthly_tokens: int | None = None
    """In and out together, in a calendar month of UTC."""

    def __str__(self) -> str:
        rate = [f"{self.requests_per_minute}/min"] if self.requests_per_minute else []
        budget = [f"{self.monthly_tokens:,} tokens/month"] if self.monthly_tokens else []
        return ", ".join([*rate, *budget, *self.models])

    def check(self) -> None:
        if not all(map(_MODEL_PATTERN.fullmatch, self.models)):
            raise InvalidInput("A model is named by 1 to 200 ASCII characters, with no space.")
        for what, given, most in (
            ("Requests per minute", self.requests_per_minute, _MOST_PER_MINUTE),
            ("Monthly tokens", self.monthly_tokens, _MOST_TOKENS),
        ):
            if given is not None and not 0 < given <= most:
                raise InvalidInput(f"{what} must be from 1 to {most:,}.")

    def allows(self, model: str) -> bool:
        return not self.models or any(fnmatchcase(model, pattern) for pattern in self.models)

    def check_model(self, model: str) -> None:
        if not self.allows(model):
            allowed = ", ".join(self.models)
            raise Forbidden(f"This key may use only these models: {allowed}.", Cause.MODEL)

    def check_use(self, tx: Transaction, key_id: str) -> None:
        """Refuses early, before a request costs any work."""
        self._check_budget(tx, key_id)
        if self.requests_per_minute:
            _paid_up_after_one_more(tx, key_id, self.requests_per_minute)

    def count_request(self, tx: Transaction, key_id: str, tokens: int) -> int:
        """Returns the tokens that it has set aside, so that requests under way count too."""
        self._check_budget(tx, key_id)
        if self.requests_per_minute:
            paid_up_at = _paid_up_after_one_more(tx, key_id, self.requests_per_minute)
            api_keys.set_paid_up_at(tx, key_id, paid_up_at)
        if not self.monthly_tokens:
            return 0
        api_keys.add_tokens(tx, key_id, tokens)
        return tokens

    def _check_budget(self, tx: Transaction, key_id: str) -> None:
        if self.monthly_tokens and api_keys.tokens_this_month(tx, key_id) >= self.monthly_tokens:
            now = datetime.now(UTC)
            later = now.replace(day=1) + timedelta(days=31)
            renewal = datetime(later.year, later.month, 1, tzinfo=UTC)
            raise BudgetSpent(
                f"This key has used its {self.monthly_tokens:,} tokens for this month. It has new "
                f"ones on {renewal.date()}, or an admin can raise its budget.",
                math.ceil((renewal - now).total_seconds()),
            )


def _paid_up_after_one_more(tx: Transaction, key_id: str, per_minute: int) -> int:
    """A leaky bucket: each request costs its share of a minute, and a key may owe one minute."""
    now = time_ns() // 1000
    paid_up_at = max(api_keys.paid_up_at(tx, key_id), now) + _MINUTE // per_minute
    if (excess := paid_up_at - now - _MINUTE) > 0:
        wait = math.ceil(excess / _SECOND)
        raise RateLimited(
            f"This key may make {counted(per_minute, 'request')} a minute. Wait {wait} s.", wait
        )
    return paid_up_at
