"""A checked policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from coatcheck.masking.kinds import BUILT_IN_KINDS, DATE


class Action(StrEnum):
    MASK = "mask"
    KEEP = "keep"
    REDACT = "redact"
    BLOCK = "block"


@dataclass(frozen=True)
class Policy:
    actions: Mapping[str, Action] = field(default_factory=dict)
    link_hosts: frozenset[str] = frozenset()
    """Hosts whose links may hold restored values."""
    version: str = "default"
    """Changes whenever the policy does; audit records carry it."""

    @property
    def kinds(self) -> frozenset[str]:
        return BUILT_IN_KINDS

    def action_for(self, kind: str) -> Action:
        return self.actions.get(kind, Action.KEEP if kind == DATE else Action.MASK)
