"""An owner's entries as columns in memory.

SQL takes tens of milliseconds to add 100,000 entries up, even from a covering index.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from coatcheck.storage.ordering import NULL, first_in_order


@dataclass(frozen=True, slots=True)
class EntryFilter:
    """None means any. Every bound is included, and money is in ten-thousandths."""

    statuses: Collection[str] | None = ("counted",)
    flows: Collection[str] | None = None
    since: date | None = None
    until: date | None = None
    only_undated: bool = False
    party_ids: Collection[int] | None = None
    bank_ids: Collection[int] | None = None
    account_ids: Collection[int] | None = None
    category: str | None = None
    currency: str | None = None
    least: int | None = None
    most: int | None = None
    weekdays: Collection[int] | None = None
    """Monday is 0."""
    except_party_ids: Collection[int] = ()
    except_categories: Collection[str] = ()

    def choices(self) -> Iterator[tuple[str, Collection[Any]]]:
        """Each column that must hold one of some values."""
        for name, choices in (
            ("status", self.statuses),
            ("flow", self.flows),
            ("party_id", self.party_ids),
            ("bank_id", self.bank_ids),
            ("account_id", self.account_ids),
            ("category", None if self.category is None else [self.category]),
            ("currency", None if self.currency is None else [self.currency]),
        ):
            if choices is not None:
                yield name, choices

    def ranges(self) -> Iterator[tuple[str, Any, Any]]:
        """Each column that has a lower bound, an upper one, or both."""
        for name, low, high in (("day", self.since, self.until), ("amount", self.least, self.most)):
            if (low, high) != (None, None):
                yield name, low, high


Order = Literal["latest", "earliest", "largest", "smallest"]
Grouping = Literal["party_id", "bank_id", "account_id", "category", "day"]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# These columns hold a small number for each of their values.
_CODED = ("status", "flow", "currency", "category", "party_id", "bank_id", "account_id")
_NUMERIC = ("message_id", "day", "received_at", "amount", "fee", "balance", "move")


@dataclass(frozen=True, slots=True)
class Subtotal:
    group: Any
    flow: str
    currency: str
    amount: int
    fee: int
    count: int


def _no_rows() -> dict[str, NDArray[Any]]:
    coded: dict[str, NDArray[Any]] = {name: np.empty(0, np.int32) for name in _CODED}
    return coded | {name: np.empty(0, np.int64) for name in _NUMERIC}


@dataclass(frozen=True, slots=True)
class EntryTable:
    """It never changes, so threads may share it. Entries are named by their messages' row ids."""

    columns: Mapping[str, NDArray[Any]] = field(default_factory=_no_rows)
    codes: Mapping[str, Mapping[Hashable, int]] = field(default_factory=dict)
    _used: dict[str, list[Any]] = field(default_factory=dict, init=False)

    def updated(self, blocks: Iterable[Mapping[str, Sequence[Any]]]) -> "EntryTable":
        """With these entries added, or in place of those of the same messages."""
        codes = {name: dict(self.codes.get(name, {})) for name in _CODED}
        new = [_encoded(block, codes) for block in blocks]
        if not new:
            return self
        written = np.concatenate([block["message_id"] for block in new])
        stays = ~np.isin(self.columns["message_id"], written)
        columns = {
            name: np.concatenate([old[stays], *(block.pop(name) for block in new)])
            for name, old in self.columns.items()
        }
        return EntryTable(columns, codes)

    def count(self, which: EntryFilter) -> int:
        return len(self._rows(which))

    def used(self, name: str) -> list[Any]:
        """The values that payments have in a column. Each `ask` wants them, so they are kept."""
        if name not in self._used:
            codes = np.flatnonzero(np.bincount(self.columns[name][self._rows(EntryFilter())]))
            self._used[name] = list(map(list(self.codes.get(name, ())).__getitem__, codes))
        return self._used[name]

    def sums(
        self, which: EntryFilter, by: Grouping | None = None, among: Flags | None = None
    ) -> list[Subtotal]:
        rows = self._rows(which)
        rows = rows if among is None else rows[among[rows]]
        if not len(rows):
            return []
        coded = [self._coded(name, rows) for name in ("flow", "currency", *([by] if by else []))]
        values = [its for its, _ in coded]
        shape = [len(its) for its in values]
        cells = np.ravel_multi_index([codes for _, codes in coded], shape)
        counts = np.bincount(cells)
        used = np.flatnonzero(counts)
        amounts, fees = (_added(self.columns[n][rows], cells, used) for n in ("amount", "fee"))
        flows, currencies, *groups = (
            [its[code] for code in codes.tolist()]
            for its, codes in zip(values, np.unravel_index(used, shape), strict=True)
        )
        group = groups[0] if groups else [None] * len(used)
        return list(map(Subtotal, group, flows, currencies, amounts, fees, counts[used].tolist()))

    def first(self, which: EntryFilter, order: Order, limit: int | None = None) -> list[int]:
        return self._in_order(self._rows(which), order, limit)

    def values(self, which: EntryFilter, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        """These columns of each entry, the earliest first. A day is its ordinal."""
        rows = self.in_time_order(self._rows(which))

        def column(name: str) -> list[Any]:
            held: list[Any] = self.columns[name][rows].tolist()
            known = list(self.codes.get(name, ()))
            return [known[code] for code in held] if name in _CODED else held

        return zip(*map(column, names), strict=True)

    def span(self) -> tuple[date | None, date | None]:
        """The days of the first and the last message that holds money."""
        days = self.columns["day"][self.columns["day"] != NULL]
        if not len(days):
            return None, None
        return date.fromordinal(int(days.min())), date.fromordinal(int(days.max()))

    def rows_by_account(self) -> dict[int, Integers]:
        """Under the id of each spelling."""
        codes = self.columns["account_id"]
        parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))
        found = zip(self.codes.get("account_id", {}), parts, strict=False)
        return {label: rows for label, rows in found if isinstance(label, int) and len(rows)}

    def in_time_order(self, rows: Integers) -> Integers:
        return rows[
            np.lexsort([self.columns[n][rows] for n in ("message_id", "received_at", "day")])
        ]

    def where(self, rows: Integers, name: str, value: Hashable) -> Integers:
        return rows[self.is_among(name, [value], rows)]

    def is_among(
        self, name: str, choices: Collection[Hashable], rows: Integers | None = None
    ) -> Flags:
        codes = self.codes.get(name, {})
        column = self.columns[name] if rows is None else self.columns[name][rows]
        return np.isin(column, [codes[c] for c in choices if c in codes], kind="sort")

    def _coded(self, name: str, rows: Integers) -> tuple[list[Any], NDArray[Any]]:
        """The values that a column may have, and each row's index among them."""
        if name != "day":
            return list(self.codes[name]), self.columns[name][rows]
        days, codes = np.unique(self.columns[name][rows], return_inverse=True)
        return [None if day == NULL else date.fromordinal(day) for day in days.tolist()], codes

    def _rows(self, which: EntryFilter) -> Integers:
        chosen = np.ones(len(self.columns["message_id"]), dtype=bool)
        for name, choices in which.choices():
            chosen &= self.is_among(name, choices)
        for name, low, high in which.ranges():
            if name == "day":
                low, high = low and low.toordinal(), high and high.toordinal()
            chosen &= self.columns[name] >= (NULL + 1 if low is None else low)
            if high is not None:
                chosen &= self.columns[name] <= high
        days = self.columns["day"]
        if which.only_undated:
            chosen &= days == NULL
        if which.weekdays is not None:
            chosen &= (days != NULL) & np.isin((days - 1) % 7, list(which.weekdays))
        for name, left_out in (
            ("party_id", which.except_party_ids),
            ("category", which.except_categories),
        ):
            if left_out:
                chosen &= ~self.is_among(name, left_out)
        return np.flatnonzero(chosen)

    def _in_order(self, rows: Integers, order: Order, limit: int | None = None) -> list[int]:
        """Entries without a day come last. Of equal amounts, the latest comes first."""
        days, times, ids = (self.columns[n][rows] for n in ("day", "received_at", "message_id"))
        if order == "earliest":
            keys = [np.where(days == NULL, -NULL, days), times, ids]
        else:
            keys = [-days, -times, -ids]
        if order in ("largest", "smallest"):
            keys.insert(0, self.columns["amount"][rows] * (-1 if order == "largest" else 1))
        return list(ids[first_in_order(keys, limit)].tolist())


def _encoded(
    block: Mapping[str, Sequence[Any]], codes: Mapping[str, dict[Hashable, int]]
) -> dict[str, NDArray[Any]]:
    values = dict(block) | {"day": [day and day.toordinal() for day in block["day"]]}
    columns: dict[str, NDArray[Any]] = {}
    for name, its in codes.items():
        columns[name] = np.array([its.setdefault(v, len(its)) for v in values[name]], np.int32)
    for name in _NUMERIC:
        columns[name] = np.array([NULL if v is None else v for v in values[name]], np.int64)
    return columns


def _added(values: Integers, cells: Integers, used: Integers) -> list[int]:
    """The sum in each used cell. Halves are added apart, since 64 bits would overflow unnoticed."""
    highs, lows = np.zeros((2, used[-1] + 1), np.int64)
    np.add.at(highs, cells, values >> 32)
    np.add.at(lows, cells, values & 0xFFFFFFFF)
    halves = zip(highs[used].tolist(), lows[used].tolist(), strict=True)
    return [(high << 32) + low for high, low in halves]
