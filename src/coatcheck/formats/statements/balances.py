"""What a statement's balances tell of its rows. Arithmetic needs no language."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

_LEAST_SHARE = 0.6


class Figures(NamedTuple):
    """A row's amount and fee without their signs, and the balance after it."""

    size: Decimal
    fee: Decimal
    balance: Decimal | None


class Steps(NamedTuple):
    rises: dict[int, bool]
    """For each row by whose size the balance moved, whether it rose."""
    compared: int
    includes_fees: bool
    """The balance moves by the amount alone, where there is a fee too."""

    @property
    def is_proof(self) -> bool:
        return len(self.rises) >= max(_LEAST_SHARE * self.compared, min(self.compared, 2), 1)


def steps_of(rows: Sequence[Figures], *, is_backwards: bool) -> Steps:
    """A statement may list the newest row first. `is_backwards` decides if both ways fit."""
    orders = [range(len(rows)), range(len(rows))[::-1]]
    both = [_steps(rows, order) for order in (orders[::-1] if is_backwards else orders)]
    return max(both, key=lambda steps: len(steps.rises))


def _steps(rows: Sequence[Figures], order: range) -> Steps:
    rises, compared, fees_within = {}, 0, 0
    for before, at in pairwise(order):
        (size, fee, balance), earlier = rows[at], rows[before].balance
        if balance is None or earlier is None or not size:
            continue
        compared += 1
        change = balance - earlier
        if size in (abs(change), abs(change + fee)):
            rises[at] = change + fee > 0 if abs(change) != size else change > 0
            fees_within += (1 if abs(change) == size else -1) if fee else 0
    return Steps(rises, compared, fees_within > 0)


class Checked(NamedTuple):
    balances: list[Decimal | None]
    """With those filled in that follow from the stated ones."""
    agreeing: int
    differing: int


def check_balances(
    moves: Sequence[Decimal], stated: Sequence[Decimal | None], *, is_backwards: bool
) -> Checked:
    """A row that states a balance alone has a move of zero."""
    forwards, backwards = _check(moves, stated), _check(moves[::-1], stated[::-1])
    backwards = backwards._replace(balances=backwards.balances[::-1])
    both = [backwards, forwards] if is_backwards else [forwards, backwards]
    return max(both, key=lambda checked: checked.agreeing)


def _check(moves: Sequence[Decimal], stated: Sequence[Decimal | None]) -> Checked:
    balances, agreeing = list(stated), 0
    known = [(at, balance) for at, balance in enumerate(stated) if balance is not None]
    for (start, opening), (end, closing) in pairwise(known):
        running = list(accumulate(moves[start + 1 : end + 1], initial=opening))
        if running[-1] == closing:
            agreeing += 1
            balances[start : end + 1] = running
    # A balance that stands alone is also that of the rows beside it, so the ledger sees any gap.
    for at, balance in known:
        if not moves[at] and at > 0 and balances[at - 1] is None:
            balances[at - 1] = balance
    for at, balance in known:
        if not moves[at] and at + 1 < len(moves) and balances[at + 1] is None:
            balances[at + 1] = balance + moves[at + 1]
    return Checked(balances, agreeing, max(len(known) - 1, 0) - agreeing)
