"""What an import says of itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from coatcheck.errors import InvalidInput

MOST_PROBLEMS = 1000

Progress = Callable[[str, int, int | None], None]
"""Told the stage, how much is done, and how much there is if that is known."""


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    place: str | None
    """None if the whole file was refused."""
    reason: str


@dataclass(frozen=True, slots=True)
class TakenFile:
    """All but the first two are for documents."""

    name: str
    taken_as: Literal["messages", "statement", "contacts", "document"]
    format: str | None = None
    outcome: Literal["added", "replaced", "updated", "duplicate"] | None = None
    source_id: str | None = None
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
        self.problems.insert(0, Problem(name, None, str(error)))
