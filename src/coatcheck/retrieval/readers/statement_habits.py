"""What only a whole statement can tell: its decimal mark, and how it shows direction."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from coatcheck.errors import InvalidInput
from coatcheck.masking.money.numbers import THREE_DECIMALS, DecimalMark
from coatcheck.retrieval.readers.amounts import Direction, WrittenAmount
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.statement_entries import Entry

_MARKERS: dict[str, Direction] = {
    **dict.fromkeys(("dr", "d", "db", "debit", "dbit", "debited", "withdrawal", "out"), "out"),
    **dict.fromkeys(("cr", "c", "credit", "crdt", "credited", "deposit", "in"), "in"),
    **{"s": "out", "soll": "out", "h": "in", "haben": "in", "af": "out", "bij": "in"},
    **{"expense": "out", "income": "in"},
}
_MOST_CREDITS_A_DEBIT = 3
_CARD_BILL_PAID = re.compile(r"payment\W+(?:received\W+)?thank\W*you", re.IGNORECASE)


@dataclass(slots=True)
class Habits:
    marks: set[DecimalMark] = field(default_factory=set)
    ambiguous: tuple[Entry, WrittenAmount] | None = None
    marked: Counter[tuple[Direction, bool]] = field(default_factory=Counter)
    """How many amounts have each marker, with a minus and without."""
    debits: Counter[bool] = field(default_factory=Counter)
    """How many in the debit column have a minus, and how many have none."""
    first_unmarked: Entry | None = None
    signs: Counter[bool] = field(default_factory=Counter)
    """How many in a single amount column have a minus, and how many have none."""
    has_balances: bool = False
    charges_are_positive: bool = False
    """So on a card's statement that shows purchases without a minus, and its bill with one."""

    def note(self, entry: Entry) -> None:
        self.has_balances |= entry.balance is not None
        for written in filter(None, [*entry.amounts.values(), entry.balance]):
            if len(written.readings) == 1:
                self.marks.update(written.readings)
            elif written.is_ambiguous:
                self.ambiguous = self.ambiguous or (entry, written)
        if debit := entry.amounts.get("debit"):
            self.debits[debit.is_negative] += 1
        if entry.amounts.keys() == {"amount"}:
            self._note_sign(entry, entry.amounts["amount"].is_negative)

    def _note_sign(self, entry: Entry, is_negative: bool) -> None:
        if marker := _marker(entry):
            self.marked[marker, is_negative] += 1
        else:
            self.first_unmarked = self.first_unmarked or entry
        self.signs[is_negative] += 1
        if is_negative:
            self.charges_are_positive |= bool(_CARD_BILL_PAID.search(entry.narration))
        else:
            self.charges_are_positive |= "purchase" in entry.markers

    def check_direction(self) -> None:
        if self.first_unmarked and not (self.marked or self.signs[True]):
            raise InvalidInput(
                f"Nothing says whether the amount at {self.first_unmarked.place} went out or came "
                "in. Head the column Debit or Credit, add a Dr/Cr column, or give debits a minus. "
                "If it is no bank statement, import it with `--as documents`."
            )
        is_settled = self.marked or self.has_balances or self.charges_are_positive
        if not is_settled and self.signs[False] > _MOST_CREDITS_A_DEBIT * self.signs[True] > 0:
            raise InvalidInput(
                "Nearly every amount is positive, so this could be a card's purchases or an "
                "account's income. Head the column Debit for purchases, or Credit for income."
            )

    def decimal_mark(self) -> DecimalMark:
        """The mark to read 1,234 and 1.234 with."""
        if self.ambiguous is None:
            return "."
        if len(self.marks) == 1:
            return next(iter(self.marks))
        entry, written = self.ambiguous
        if not self.marks and entry.currency and entry.currency not in THREE_DECIMALS:
            return max(written.readings, key=written.size)
        raise InvalidInput(
            f"The amount at {entry.place} could have a decimal point or a decimal comma, and the "
            "file does not settle which. Save it with two decimals in every amount, or as xlsx."
        )

    def direction(self, entry: Entry) -> tuple[Direction, WrittenAmount]:
        debit, credit = entry.amounts.get("debit"), entry.amounts.get("credit")
        if debit and credit:
            raise BadRow("it has both a debit and a credit")
        if debit:  # Some banks give every debit a minus. The rarer sign reverses a debit.
            usually_negative = self.debits[True] > self.debits[False]
            return "out" if debit.is_negative == usually_negative else "in", debit
        if credit:
            return "out" if credit.is_negative else "in", credit
        amount = entry.amounts["amount"]
        if len(_markers(entry)) > 1:
            raise BadRow("it is marked as both a debit and a credit")
        marker = _marker(entry)
        if marker is None:
            return self._unmarked_direction(entry, amount), amount
        if self.marked[marker, amount.is_negative] <= self.marked[marker, not amount.is_negative]:
            raise BadRow("its sign differs from that of other rows with the same Dr/Cr marker")
        return marker, amount

    def _unmarked_direction(self, entry: Entry, amount: WrittenAmount) -> Direction:
        if self.signs[True]:
            return "out" if amount.is_negative != self.charges_are_positive else "in"
        markers = {marker for marker, _ in self.marked}
        if len(markers) == 1 and not entry.markers:  # a card's statement marks only credits
            return "out" if "in" in markers else "in"
        raise BadRow("nothing says whether its amount went out or came in")


def study(entries: Iterable[Entry]) -> Habits:
    habits = Habits()
    for entry in entries:
        habits.note(entry)
    habits.check_direction()
    return habits


def _marker(entry: Entry) -> Direction | None:
    return next(iter(markers)) if len(markers := _markers(entry)) == 1 else None


def _markers(entry: Entry) -> set[Direction]:
    if beside_amount := entry.amounts["amount"].marker:
        return {beside_amount}
    return {_MARKERS[word] for word in entry.markers if word in _MARKERS}
