"""What one request did, in counts and codes, for its log line and the metrics.

The flows write to it and the HTTP edge reads it. It has no room for text.
"""

import time
from collections import Counter
from collections.abc import Awaitable, Collection, Container, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from coatcheck.audit.log import Attribution
from coatcheck.errors import Cause
from coatcheck.masking.values import PLACEHOLDER

Result = TypeVar("Result")


class Refusal(NamedTuple):
    code: str
    cause: Cause
    key_id: str | None = None


@dataclass(slots=True)
class Tally:
    request_id: str = ""
    audit_ids: list[str] = field(default_factory=list)
    """The records of what it sent to providers."""
    kinds: Counter[str] = field(default_factory=Counter)
    tokens: Mapping[str, int] = field(default_factory=dict)
    unknown_placeholders: int = 0
    error_code: str | None = None
    refusal: Refusal | None = None
    caller: Attribution | None = None
    is_dry_run: bool = False
    waited_seconds: float = 0.0
    """For a provider or for the client. The rest of its time is latency that we added."""

    async def waiting(self, other_side: Awaitable[Result]) -> Result:
        began = time.perf_counter()
        try:
            return await other_side
        finally:
            self.waited_seconds += time.perf_counter() - began

    def note_outcome(self, outcome: str, tokens: Mapping[str, int]) -> None:
        self.tokens = tokens
        self.error_code = None if outcome == "ok" else outcome

    def note_unknown(self, mentioned: Iterable[str], known: Container[str]) -> None:
        self.unknown_placeholders += sum(placeholder not in known for placeholder in mentioned)


CURRENT: ContextVar[Tally] = ContextVar("tally")


def current_tally() -> Tally:
    """Outside a request, as in the CLI, it is one that nobody reads."""
    return CURRENT.get(None) or Tally()


def placeholders_in(masked: str, kinds: Collection[str]) -> set[str]:
    return {match[0] for match in PLACEHOLDER.finditer(masked) if match["kind"] in kinds}
