"""Checking one account's entries against the balances that its messages state.

Messages that follow one another to the cent form a run. Runs are joined by their balances, and not
by their times, so a message may come late and a statement may list a day backwards. What is left
between two runs is a gap.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coatcheck.storage.ordering import NULL

Integers = NDArray[np.int64]

_MOST_DAYS_LATE: Final = 7
# Of the entries without a balance around a gap: how many are tried, and how many together.
_NEAREST: Final = 8
_MOST_TOGETHER: Final = 3


class Moves(NamedTuple):
    """An account's rows in the order of their times. Any value may be `NULL`."""

    days: Integers
    moves: Integers
    """What each did to the balance; unknown for a payment in another currency."""
    balances: Integers


@dataclass(slots=True)
class Run:
    first: int
    last: int
    """The rows that open and close it."""
    opening: int
    closing: int
    start: int
    end: int
    """The earliest and the latest of its rows."""


class Unexplained(NamedTuple):
    before: int
    after: int
    """The rows between which the balance moved."""
    amount: int


@dataclass(frozen=True, slots=True)
class Reconciliation:
    verified: NDArray[np.bool_]
    gaps: list[Unexplained]
    closing_row: int | None


def reconcile(account: Moves) -> Reconciliation:
    runs, verified = runs_of(account)
    has_move = (account.moves != 0) & (account.balances == NULL)
    loose: list[int] = np.flatnonzero(has_move & ~verified).tolist()
    # As lists, since numpy is slow to give single values.
    days, moves = (account.days.tolist(), account.moves.tolist()) if len(runs) > 1 else ([], [])
    sizes = np.abs(account.moves[has_move & (account.moves != NULL)])
    reach = _MOST_TOGETHER * int(sizes.max(initial=0))
    gaps, current = [], runs[0] if runs else None
    for run in runs[1:]:
        if current is None or _is_stray(run, current, days):
            # The balance went on as if these had not happened.
            gaps.append(Unexplained(run.start, run.end, run.opening - run.closing))
            continue
        amount, explaining = _explain(days, moves, loose, reach, current, run)
        if explaining:
            verified[explaining] = True
        verified[run.first] = amount == 0
        gaps.append(Unexplained(current.last, run.first, amount or 0))
        current = run
    gaps = [gap for gap in gaps if gap.amount]
    return Reconciliation(verified, gaps, current.last if current else None)


def runs_of(account: Moves) -> tuple[list[Run], NDArray[np.bool_]]:
    """The runs, the earliest first, and which rows they verify."""
    is_known = account.moves != NULL
    moves = np.where(is_known, account.moves, 0)
    stating = np.flatnonzero(account.balances != NULL)
    verified = np.zeros(len(moves), dtype=bool)
    if not len(stating):
        return [], verified
    closings = account.balances[stating]
    openings = closings - moves[stating]
    unstated = np.cumsum(np.where(account.balances == NULL, moves, 0))[stating]
    adds_up = closings[:-1] + np.diff(unstated) == openings[1:]
    follows = adds_up | (closings[:-1] == openings[1:])
    verified[stating[1:][follows]] = True
    next_stating = np.searchsorted(stating, np.arange(len(moves)))
    verified |= np.concatenate([[False], adds_up, [False]])[next_stating]
    verified &= is_known

    starts = np.flatnonzero(np.concatenate([[True], ~follows]))
    ends = np.append(starts[1:], len(stating)) - 1
    columns = stating[starts], stating[ends], openings[starts], closings[ends]
    runs = [
        Run(first, last, opening, closing, first, last)
        for first, last, opening, closing in zip(*(c.tolist() for c in columns), strict=True)
    ]
    return _joined(runs, account.days.tolist(), verified), verified


def _joined(runs: list[Run], days: list[int], verified: NDArray[np.bool_]) -> list[Run]:
    openings = {run.opening for run in runs}
    by_closing: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        if run.closing in openings:
            by_closing[run.closing].append(run)
    kept = []
    for previous, run in zip([runs[0], *runs], runs, strict=False):
        if not by_closing.get(run.opening):
            kept.append(run)
            continue
        # A sparse account's last message is long ago, and a round balance recurs by chance.
        first_day = min(days[previous.start], days[previous.end], days[run.first])
        first_day = max(first_day, days[max(run.first - 2, 0)]) - _MOST_DAYS_LATE
        fitting = [
            other
            for other in by_closing.get(run.opening, ())
            if other is not run
            and first_day <= days[other.last] <= days[run.first] + _MOST_DAYS_LATE
        ]
        if not fitting:
            kept.append(run)
            continue
        earlier = min(fitting, key=lambda other: abs(other.last - run.first))
        verified[run.first] = True
        by_closing[earlier.closing] = [r for r in by_closing[earlier.closing] if r is not earlier]
        by_closing[run.closing] = [earlier if r is run else r for r in by_closing[run.closing]]
        earlier.last, earlier.closing = run.last, run.closing
        earlier.start, earlier.end = min(earlier.start, run.start), max(earlier.end, run.end)
    return sorted(kept, key=lambda run: run.start)


def _is_stray(run: Run, current: Run, days: list[int]) -> bool:
    """Whether it stands amid a run that goes on without it."""
    is_loop = run.opening == run.closing and run.first != run.last
    return run.end < current.end or (is_loop and days[run.end] <= days[current.end])


def _explain(
    days: list[int], moves: list[int], loose: list[int], reach: int, before: Run, after: Run
) -> tuple[int | None, list[int]]:
    """What is left of the change between two runs, and the rows that explain it if nothing is.

    Those are taken out of `loose`. None if a payment in another currency could explain anything.
    `reach` is the most that the rows which are tried together could come to.
    """
    change = after.opening - before.closing
    start, end = bisect_left(loose, before.last), bisect_left(loose, after.first)
    between = loose[start:end]
    sizes = [moves[row] for row in between]
    if moves[after.first] == NULL or NULL in sizes:
        return None, []
    left = change - sum(sizes)
    if abs(left) > reach and abs(change) > reach:
        return left, []
    since, until = days[before.last] - _MOST_DAYS_LATE, days[after.first] + _MOST_DAYS_LATE
    around = [
        row
        for row in loose[max(start - _NEAREST // 2, 0) : end + _NEAREST // 2]
        if moves[row] != NULL and since <= days[row] <= until
    ]
    rows = _adding_up(moves, between, around, change, left) if left else between
    for row in rows or ():
        del loose[bisect_left(loose, row)]
    return (left, []) if rows is None else (0, rows)


def _adding_up(
    moves: list[int], between: list[int], around: list[int], change: int, left: int
) -> list[int] | None:
    """One of them may have come too early or too late, or be of another account."""
    inside = set(between)
    for row in around:
        if moves[row] == (-left if row in inside else left):
            return sorted(inside ^ {row})
    nearest = around[:_NEAREST]
    sizes = [moves[row] for row in nearest]
    for count in range(1, min(_MOST_TOGETHER, len(nearest)) + 1):
        if change in (sums := list(map(sum, combinations(sizes, count)))):
            return list(list(combinations(nearest, count))[sums.index(change)])
    return None
