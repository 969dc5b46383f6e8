"""A period of the log. Its days are UTC's, and both ends count."""

from dataclasses import dataclass
from datetime import date

from coatcheck.gateway.flows.days import check_days
from coatcheck.storage.queries import audit
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Period:
    since: date | None = None
    until: date | None = None

    def sequences(self, tx: Transaction) -> tuple[int, int]:
        check_days(self.since, self.until)
        # Every time of a day sorts before that day followed by a letter later than "T".
        end = f"{self.until}U" if self.until else None
        return audit.sequences_between(tx, str(self.since) if self.since else None, end)
