"""Which way each row's money went, by what only the whole statement can tell."""

import re
from collections import Counter
from typing import Final

from coatcheck.formats.rows import BadRow, Direction, Unsettled
from coatcheck.formats.statements.model import RawStatement, StatementRow
from coatcheck.formats.statements.words import clues_in, marked_directions
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import Cue

_OTHER: Final[dict[Direction, Direction]] = {"out": "in", "in": "out"}
CARD_BILL_PAID = re.compile(r"(?:payment|pymt)\W+(?:received\W+)?thank\W*you", re.IGNORECASE)
_MOST_WORDED_ROWS = 200
_CHOICE = "Give `--positive out` if amounts without a minus were spent, or else `--positive in`."


def is_card_bill(row: StatementRow) -> bool:
    """For a credit that is known to be a card's."""
    return "card_bill" in clues_in(" ".join([row.narration[:200], *row.markers]))


class Signs:
    """Raises `Unsettled` where the signs could mean either.

    `rises` has the rows that the balance bears out, by their index among the raw's sound rows.
    """

    def __init__(
        self,
        raw: RawStatement,
        rises: dict[int, bool],
        chosen: Direction | None,
        remembered: Direction | None,
    ) -> None:
        rows = raw.sound_rows
        self._clues = raw.clues
        self._cautions = raw.cautions
        self._rows = [row for row in rows if row.amounts.keys() == {"amount"}]
        self._rises = {id(rows[index]): has_risen for index, has_risen in rises.items()}
        self._negative = [row for row in self._rows if _is_negative(row)]
        self._positive = [row for row in self._rows if not _is_negative(row)]
        self._debits = Counter(r.amounts["debit"].is_negative for r in rows if "debit" in r.amounts)
        self._words = self._marker_words()
        self._marked = Counter((self._marker(row), _is_negative(row)) for row in self._rows)
        self.used_memory = False
        self.positive = chosen or (self._settle(remembered) if raw.layout else "in")
        """None if markers or balances tell each row's way, and not its sign."""

    @property
    def is_card(self) -> bool:
        incoming = self._negative if self.positive == "out" else self._positive
        is_told = self.positive == "out" and bool(incoming) and not self._words
        is_paid = any(CARD_BILL_PAID.search(row.narration) for row in incoming)
        return "credit_card" in self._clues or is_told or is_paid

    def direction(self, row: StatementRow) -> Direction:
        debit, credit = row.amounts.get("debit"), row.amounts.get("credit")
        if debit and credit:
            raise BadRow("it has both a debit and a credit")
        if debit:  # Some banks give every debit a minus. The rarer sign reverses a debit.
            return (
                "out" if debit.is_negative == (self._debits[True] > self._debits[False]) else "in"
            )
        if credit:
            return "out" if credit.is_negative else "in"
        if "fee" in row.amounts:
            return "out"
        if self.positive and not row.amounts["amount"].marker:
            return _OTHER[self.positive] if _is_negative(row) else self.positive
        return self._unsigned_direction(row)

    def _unsigned_direction(self, row: StatementRow) -> Direction:
        if len(self._markers(row)) > 1:
            raise BadRow("it is marked as both a debit and a credit")
        if marker := self._marker(row):
            if self._usual_sign(marker) != _is_negative(row):
                raise BadRow("its sign differs from that of other rows with the same Dr/Cr marker")
            return marker
        ways = {marker for marker, _ in self._marked if marker}
        if len(ways) == 1 and not row.markers:  # A card's statement marks only its credits.
            return _OTHER[ways.pop()]
        if id(row) in self._rises:
            return "in" if self._rises[id(row)] != ("credit_card" in self._clues) else "out"
        if self._rises and not ways and (way := _way_by_words(row)):
            return way
        raise BadRow("nothing says whether its amount went out or came in")

    def _marker_words(self) -> dict[str, Direction]:
        """Those that are known, and those that always go with one way of the balance."""
        words = {word for row in self._rows for word in row.markers}
        known = marked_directions(words)
        if known.keys() == words or self._negative:
            return known
        seen = {
            (w, self._rises[id(r)]) for r in self._rows if id(r) in self._rises for w in r.markers
        }
        learnt: dict[str, Direction] = {
            word: "in" if has_risen else "out"
            for word, has_risen in seen
            if (word, not has_risen) not in seen
        }
        if len(words) == 2 and len(learnt) == 1:
            learnt |= {word: _OTHER[next(iter(learnt.values()))] for word in words - learnt.keys()}
        return learnt | known

    def _markers(self, row: StatementRow) -> set[Direction]:
        if beside_amount := row.amounts["amount"].marker:
            return {beside_amount}
        return {self._words[word] for word in row.markers if word in self._words}

    def _marker(self, row: StatementRow) -> Direction | None:
        return next(iter(markers)) if len(markers := self._markers(row)) == 1 else None

    def _usual_sign(self, marker: Direction | None) -> bool | None:
        """Whether most amounts with this marker have a minus."""
        lead = self._marked[marker, True] - self._marked[marker, False]
        return lead > 0 if lead else None

    def _settle(self, remembered: Direction | None) -> Direction | None:
        if not self._rows:
            return None
        if any(marker for marker, _ in self._marked):
            return self._by_markers()
        if not self._negative and self._rises:
            return None
        if way := self._by_evidence():
            return way
        if remembered and len(self._negative) <= len(self._positive):
            self.used_memory = True
            return remembered
        return self._by_numbers()

    def _by_markers(self) -> Direction | None:
        """Signs that agree with the markers tell more: a debit with the other sign is a refund."""
        outwards, inwards = self._usual_sign("out"), self._usual_sign("in")
        if outwards is not False and inwards is not True and self._negative:
            return "in"
        is_opposed = inwards or self._marked[None, True]
        return "out" if outwards is not True and inwards is not False and is_opposed else None

    def _by_evidence(self) -> Direction | None:
        is_mostly_positive = len(self._positive) > len(self._negative)
        if any(CARD_BILL_PAID.search(row.narration) for row in self._negative):
            return "out"
        if is_mostly_positive and "credit_card" in self._clues:
            return "out"
        if not self._negative:
            return None
        against = (self._rises.get(id(row)) == _is_negative(row) for row in self._rows)
        if sum(against) * 2 > len(self._rises):  # The balance falls by an amount without a minus.
            return "out" if is_mostly_positive else "in"
        if any(row.amounts["amount"].has_plus for row in self._positive):
            return "in"
        if is_mostly_positive and self._has_bills and "card" in self._clues:
            return "out"
        return "in" if self._words_say_account() or (self._rises and not self._has_bills) else None

    @property
    def _has_bills(self) -> bool:
        """Most amounts with a minus could be payments to a card, or its refunds."""
        rows = self._negative[:_MOST_WORDED_ROWS]
        return sum(is_card_bill(row) or _way_by_words(row) == "in" for row in rows) * 2 >= len(rows)

    def _words_say_account(self) -> bool:
        positive = Counter(map(_way_by_words, self._positive[:_MOST_WORDED_ROWS]))
        return positive["in"] > 2 * positive["out"] and positive["in"] * 4 >= positive.total()

    def _by_numbers(self) -> Direction:
        positive, negative = len(self._positive), len(self._negative)
        if not negative:
            raise Unsettled(
                f"Nothing says whether the amount at {self._rows[0].place} went out or came in. "
                f"{_CHOICE} If it is no bank statement, import it with `--as documents`.",
                "positive",
            )
        if positive >= 2 * negative or (positive > negative and self._has_bills):
            raise Unsettled(
                "Most amounts are positive, so this could be a card's purchases or an account's "
                f"income. {_CHOICE}",
                "positive",
            )
        if positive > negative or (positive == negative and self._has_bills):
            self._cautions.append(
                "Amounts without a minus were read as money that came in. If it is a card's "
                "statement, import it again with `--positive out`."
            )
        return "in"


def _is_negative(row: StatementRow) -> bool:
    return row.amounts["amount"].is_negative


def _way_by_words(row: StatementRow) -> Direction | None:
    words = CuedText(" ".join([row.narration[:200], *row.markers]), ())
    is_in = words.has(Cue.CAME_IN, Cue.INCOMING, Cue.EARNINGS, Cue.REFUND)
    is_out = words.has(Cue.WENT_OUT, Cue.OUTGOING)
    return None if is_in == is_out else "in" if is_in else "out"
