"""The errors that callers are told of, and the checks of input that several features share.

CoatcheckError
├── InvalidInput      the caller's request or file
│   └── TooLarge
├── NotFound
├── Unauthorized      no key, or an unknown one
├── Forbidden         a key whose role does not allow this
├── RateLimited       a key that has used up its requests for now
│   └── BudgetSpent   or its tokens for the month
├── Blocked           the policy forbids sending this text
├── MaskingFailed     detection did not finish, so nothing was sent
├── SettingsError     the operator's settings, policy or models
├── StoreError
│   └── KeyProblem
├── ShuttingDown
├── AuditBroken
└── ProviderError
    └── ProviderTimeout
"""

import traceback
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import ClassVar


class Cause(StrEnum):
    """Why a request was refused, for the audit log. An error's message is never logged."""

    POLICY = "policy"
    MEDIA = "media"
    MASKING = "masking"
    SIZE = "size"
    RATE = "rate"
    BUDGET = "budget"
    MODEL = "model"
    PROVIDER = "provider"
    UNSUPPORTED = "unsupported"
    INVALID = "invalid"
    ROUTE = "route"
    ROLE = "role"
    OWNER = "owner"
    ORIGIN = "origin"
    UNKNOWN_KEY = "unknown_key"
    REVOKED = "revoked"
    EXPIRED = "expired"
    LOGIN = "login"


# Every failure that Coatcheck expects. A message names the cause and never quotes private text.
class CoatcheckError(Exception):
    """`code` is stable: programs may branch on it."""

    code: ClassVar[str] = "internal_error"
    cause: Cause | None = None
    """Only a refusal has one."""
    key_id: str | None = None
    """Of a key that was refused before it was let in."""

    def __init__(self, message: str, cause: Cause | None = None) -> None:
        super().__init__(message)
        self.cause = cause or self.cause


class InvalidInput(CoatcheckError):
    code = "invalid_input"
    cause = Cause.INVALID


class TooLarge(InvalidInput):
    code = "too_large"
    cause = Cause.SIZE


class NotFound(CoatcheckError):
    code = "not_found"


class Unauthorized(CoatcheckError):
    code = "unauthorized"
    cause = Cause.UNKNOWN_KEY


class Forbidden(CoatcheckError):
    code = "forbidden"
    cause = Cause.ROLE


class RateLimited(CoatcheckError):
    code = "rate_limited"
    cause = Cause.RATE

    def __init__(self, message: str, wait_seconds: int) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds


class BudgetSpent(RateLimited):
    code = "budget_spent"
    cause = Cause.BUDGET


class Blocked(CoatcheckError):
    code = "blocked_by_policy"
    cause = Cause.POLICY


class MaskingFailed(CoatcheckError):
    code = "masking_failed"
    cause = Cause.MASKING


class SettingsError(CoatcheckError):
    code = "bad_settings"


class StoreError(CoatcheckError):
    code = "store_unavailable"


class DiskFault(StoreError):
    """The database's disk is full, or failing."""


class KeyProblem(StoreError):
    code = "bad_master_key"


class ShuttingDown(CoatcheckError):
    code = "shutting_down"


class AuditBroken(CoatcheckError):
    code = "audit_broken"


@dataclass(frozen=True, slots=True)
class SentPrompt:
    """The masked prompt of a question that got no answer, and its audit record."""

    prompt: str
    audit_id: str


class ProviderError(CoatcheckError):
    code = "provider_error"
    sent: SentPrompt | None = None


class ProviderUnreachable(ProviderError):
    """It got nothing, so trying again costs nothing."""


class ProviderTimeout(ProviderError):
    code = "provider_timeout"


def describe_crash(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"


_LONGEST_NAME = 200


def check_days(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise InvalidInput("`since` is after `until`.")


def check_identifier(what: str, name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise InvalidInput(
            f"{what} must be 1 to {_LONGEST_NAME} printable characters, with no space at an end."
        )
