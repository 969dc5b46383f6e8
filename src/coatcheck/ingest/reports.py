"""What an import tells: its progress, and what came in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import Unsettled

MOST_PROBLEMS = 1000

TakenAs = Literal["messages", "statement", "contacts", "document"]

Progress = Callable[[str, int, int | None], None]
"""Told the stage, how much is done, and how much there is if that is known."""


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    place: str | None
    """None if the whole file was refused."""
    reason: str
    choice: str | None = None
    """The option or parameter that would settle how to read the file."""


@dataclass(frozen=True, slots=True)
class StatementSummary:
    """All that a file has of one account in one currency, also the rows that were known."""

    account: str
    bank: str | None
    currency: str | None
    since: date
    until: date
    rows: int
    money_in: Decimal
    money_out: Decimal
    fees: Decimal
    reconciles: bool | None
    """None if it states too few balances to tell."""


@dataclass(frozen=True, slots=True)
class TakenFile:
    name: str
    taken_as: TakenAs
    format: str | None = None
    import_id: str | None = None
    statements: list[StatementSummary] = field(default_factory=list)
    outcome: Literal["added", "replaced", "updated", "duplicate"] | None = None
    source_id: str | None = None
    """This and the rest are for documents."""
    project: str | None = None
    doc_type: str | None = None
    chunks: int = 0
    new_chunks: int = 0
    """Those that its project, type and version did not hold yet."""
    retired: list[str] = field(default_factory=list)
    """The ids of the sources that it replaced."""


@dataclass
class Counts:
    added: int = 0
    duplicates: int = 0
    skipped: int = 0


@dataclass
class ImportReport(Counts):
    """A message counts as one, and so does a document."""

    contacts: int = 0
    refused_files: int = 0
    files: list[TakenFile] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, problem: Problem) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(problem)

    def refuse(self, name: str, error: InvalidInput) -> None:
        self.refused_files += 1
        choice = error.choice if isinstance(error, Unsettled) else None
        self.problems.insert(0, Problem(name, None, str(error), choice))
