"""Which of an owner's messages a search may return."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement

from coatcheck.storage.schema import messages


@dataclass(frozen=True, slots=True)
class Selection:
    start: int | None = None
    end: int | None = None
    """The first second after the period."""
    with_undated: bool = False
    """Whether a message without a time counts as inside every period."""
    topics: frozenset[str] | None = None
    mentions: tuple[tuple[str, ...], ...] = ()
    """A message must hold all the terms of one of these."""

    def conditions(self) -> list[ColumnElement[bool]]:
        """All but `mentions`, which only the keyword index can answer."""
        time = messages.c.received_at
        bounds = [] if self.start is None else [time >= self.start]
        bounds += [] if self.end is None else [time < self.end]
        if self.with_undated:
            bounds = [bound | time.is_(None) for bound in bounds]
        if self.topics is None:
            return bounds
        return [*bounds, messages.c.topic.in_(sorted(self.topics))]
