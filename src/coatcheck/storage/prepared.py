"""Statements for the paths that every request or every message takes.

SQLAlchemy takes some 100 µs to build and run a statement that the database answers in five.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Final, TypeVar

from sqlalchemy import BindParameter, ClauseElement, Dialect, bindparam
from sqlalchemy.sql.compiler import SQLCompiler

from coatcheck.storage.store import Transaction

T = TypeVar("T")


def batched(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


Row = tuple[Any, ...]

KEYS: Final[BindParameter[Any]] = bindparam("keys", expanding=True)
"""Write `column.in_(KEYS)`, and run the statement with `among`."""

_MOST_KEYS = 256


@dataclass(frozen=True, slots=True)
class _Compiled:
    sql: str
    constants: Mapping[str, object]
    key_names: Sequence[str]
    order: Sequence[str] | None
    """None if the driver takes values by name."""

    def bind(self, values: Mapping[str, object]) -> Any:
        if self.constants:
            values = {**self.constants, **values}
        return values if self.order is None else tuple(map(values.__getitem__, self.order))


class Prepared:
    """Compiled once for each database, and run on the driver's own cursor.

    Nothing is converted on the way, so it is for bytes, text and integers, and not for dates.
    An insert takes the `columns` that are named, or else all of its table's.
    """

    def __init__(self, statement: ClauseElement, columns: Sequence[str] | None = None) -> None:
        self._statement = statement
        self._columns = columns
        self._compiled: dict[tuple[str, int], _Compiled] = {}

    def rows(self, tx: Transaction, **values: object) -> list[Row]:
        return self._fetch(tx, self._for(tx), values)

    def first(self, tx: Transaction, **values: object) -> Row | None:
        return next(iter(self.rows(tx, **values)), None)

    def among(self, tx: Transaction, keys: Iterable[object], **values: object) -> list[Row]:
        """For any number of keys. Their order is not kept."""
        rows = []
        for batch in batched(keys, _MOST_KEYS):
            # Filled up to a power of two, so that the driver has few statements to remember.
            count = 1 << (len(batch) - 1).bit_length()
            compiled = self._for(tx, count)
            filled = batch + batch[-1:] * (count - len(batch))
            values.update(zip(compiled.key_names, filled, strict=True))
            rows += self._fetch(tx, compiled, values)
        return rows

    def run(self, tx: Transaction, **values: object) -> None:
        compiled = self._for(tx)
        _cursor(tx).execute(compiled.sql, compiled.bind(values))

    def run_each(self, tx: Transaction, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            compiled = self._for(tx)
            _cursor(tx).executemany(compiled.sql, list(map(compiled.bind, rows)))

    def _fetch(self, tx: Transaction, query: _Compiled, values: Mapping[str, object]) -> list[Row]:
        rows: list[Row] = _cursor(tx).execute(query.sql, query.bind(values)).fetchall()
        return rows

    def _for(self, tx: Transaction, key_count: int = 0) -> _Compiled:
        dialect = tx.db.dialect
        if (compiled := self._compiled.get((dialect.name, key_count))) is None:
            compiled = self._compiled[dialect.name, key_count] = self._compile(dialect, key_count)
        return compiled

    def _compile(self, dialect: Dialect, key_count: int) -> _Compiled:
        compiler = self._statement.compile(dialect=dialect, column_keys=self._columns)
        if not isinstance(compiler, SQLCompiler):
            raise TypeError("Only a query can be prepared.")
        given = [name for bind, name in compiler.bind_names.items() if bind.required]
        keys = {KEYS.key: [None] * key_count} if key_count else {}
        expanded = compiler.construct_expanded_state(dict.fromkeys(given) | keys)
        key_names = expanded.parameter_expansion.get(KEYS.key, [])
        varying = {*given, *key_names}
        constants = {name: v for name, v in expanded.parameters.items() if name not in varying}
        return _Compiled(expanded.statement, constants, key_names, expanded.positiontup)


def _cursor(tx: Transaction) -> Any:
    return tx.db.connection.cursor()
