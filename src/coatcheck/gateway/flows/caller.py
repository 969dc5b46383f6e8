"""Who asks, and for whom."""

from dataclasses import dataclass, field

from coatcheck.gateway.audit.log import Attribution
from coatcheck.gateway.flows.limits import Limits
from coatcheck.masking.vault import Scope
from coatcheck.retrieval.owner import Owner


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
