"""How functions over local data, such as the ledger's, are passed in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from coatcheck.prompts.formulas.quantities import Amount

Result = Amount | str | bool


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a result rests on."""

    description: str
    entries: int
    ids: list[str] = field(default_factory=list)
    """The messages behind it, newest first. A long list is cut; `entries` never is."""
    unread: int = 0
    """Messages that look like payments, could not be read, and could change the result."""
    gaps: int = 0
    """Moves of a balance in its period that no entry explains."""
    verified: int = 0
    """Of the entries of a total, those that the banks' own balances confirm."""
    assurance: str | None = None
    """For a total: how much of it is confirmed, and how much has no category."""


@dataclass(frozen=True, slots=True)
class Lookup:
    result: Result
    coverage: Coverage
    wording: str | None = None
    """A fuller way to say the result, used when the call is the whole formula."""
    warnings: list[str] = field(default_factory=list)


# Takes a call's named arguments, and raises FormulaError if it has no answer.
LookupFunction = Callable[[Mapping[str, Result]], Lookup]
