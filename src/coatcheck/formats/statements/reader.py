"""A statement's rows as messages, once its dates, decimals, signs and balances are settled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision

from coatcheck.errors import InvalidInput
from coatcheck.formats.dates import possible_orders, read_date, settle_date_order
from coatcheck.formats.decoding import message_text
from coatcheck.formats.rows import (
    BadRow,
    BalanceKind,
    Caution,
    Choices,
    IncomingMessage,
    ReadOptions,
    Row,
    SkippedRow,
    Statement,
    StatementLine,
    Unsettled,
)
from coatcheck.formats.statements.balances import Figures, check_balances, steps_of
from coatcheck.formats.statements.cells import WrittenAmount
from coatcheck.formats.statements.model import RawStatement, StatementRow
from coatcheck.formats.statements.signs import Signs, is_card_bill
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.money.numbers import THREE_DECIMALS, DecimalMark

_ZERO = Decimal(0)
_SHORT_DATE = re.compile(r"(\d\d)([-/.])(\d\d)\2(\d\d)(?![\d])")
_LEAST_SEEN_AS_CENTS = 100


def read_statements(
    raws: Sequence[RawStatement], options: ReadOptions
) -> Iterator[Statement | Caution]:
    """Raises before the first one if any can be read in more than one way."""
    for raw in raws:
        _put_years_first(raw.sound_rows)
    dates = [date for raw in raws for date in _dates(raw)]
    try:
        options = settle_date_order(dates, options)
    except Unsettled:
        orders = (options.remembered.get(raw.layout, Choices()).date_order for raw in raws)
        if not (order := next(filter(None, orders), None)):
            raise
        options = replace(options, date_order=order)
        raws[0].choices = replace(raws[0].choices, date_order=order)
    statements = [_Reader(raw, options).statement() for raw in raws]
    if not any(statement.rows for statement in statements):
        raise InvalidInput("This is a statement, but it holds no transaction. Check its period.")
    yield from (statement for statement in statements if statement.rows)
    yield from map(Caution, dict.fromkeys(text for raw in raws for text in raw.cautions))


def _put_years_first(rows: list[StatementRow]) -> None:
    """In 25-11-03 the year is the number that stays while the other end varies."""
    found = [(row, match) for row in rows if (match := _SHORT_DATE.match(row.date))]
    firsts, lasts = ({int(match[part]) for _, match in found} for part in (1, 4))
    if found and max(firsts) - min(firsts) <= 1 and len(lasts) > len(firsts) + 1:
        for row, match in found:
            row.date, row.value_date = f"20{row.date}".replace(match[2], "-", 2), ""


def _dates(raw: RawStatement) -> Iterator[tuple[str, str]]:
    orders = set()
    for row in raw.sound_rows:
        orders.add(possible_orders(row.date))
        yield row.place, row.date
        if len(possible_orders(row.value_date)) == 1:
            yield row.place, row.value_date
    if orders - {()} == {("day-first", "month-first")}:
        yield from raw.title_dates


@cache
def _decimals_of(code: str) -> int:
    """ISO 4217's. Babel gives none for a few currencies whose coins have gone out of use."""
    return 3 if code in THREE_DECIMALS else get_currency_precision(code)


class _Reader:
    def __init__(self, raw: RawStatement, options: ReadOptions) -> None:
        self._raw, self._options, self._rows = raw, options, raw.sound_rows
        self._remembered = options.remembered.get(raw.layout or raw.format, Choices())
        self._used = replace(
            options.choices,
            columns=raw.choices.columns,
            date_order=options.choices.date_order or raw.choices.date_order,
        )
        self._written = [
            amount
            for row in self._rows
            for amount in (*row.amounts.values(), row.fee, row.balance)
            if amount
        ]
        self._marks = {mark for a in self._written if len(a.readings) == 1 for mark in a.readings}
        self._has_whole = any(a.decimals == 0 and not a.is_ambiguous for a in self._written)
        self._name_currency()
        self._settle_units()
        self._moments = list(map(self._moment, self._rows))
        self._figures = list(map(self._figures_of, self._rows))
        self._by_account: dict[object, list[int]] = defaultdict(list)
        for index, row in enumerate(self._rows):
            self._by_account[row.account, row.currency].append(index)

    def statement(self) -> Statement:
        rises, includes_fees = self._steps()
        signs = Signs(self._raw, rises, self._used.positive, self._remembered.positive)
        if signs.used_memory:
            self._used = replace(self._used, positive=signs.positive)
        lines = self._lines(signs, includes_fees)
        reconciles = self._reconcile(lines, rises, signs.is_card)
        read = {
            id(row): self._row(at, lines[at]) for at, row in enumerate(self._rows) if at in lines
        }
        rows = [row if isinstance(row, SkippedRow) else read.get(id(row)) for row in self._raw.rows]
        self._tell_of_memory()
        layout = self._raw.layout or self._raw.format
        return Statement(list(filter(None, rows)), self._raw.format, layout, reconciles, self._used)

    def _name_currency(self) -> None:
        """A sign such as $ gives way to the importer's word, and a code does not."""
        if not any(row.currency for row in self._rows) and not self._used.currency:
            self._used = replace(self._used, currency=self._remembered.currency)
        for row in self._rows if self._used.currency else ():
            if len(row.currency or "") != 3:
                row.currency = self._used.currency

    def _decimals(self, row: StatementRow) -> int | None:
        usual = self._options.currencies
        code = resolve_currency(row.currency, usual) if row.currency else next(iter(usual), None)
        return _decimals_of(code) if code else None

    def _settle_units(self) -> None:
        if not self._raw.layout or any(a.decimals or a.is_ambiguous for a in self._written):
            if self._used.minor_units and any(amount.decimals for amount in self._written):
                raise InvalidInput("Its amounts have decimals, so leave out --minor-units.")
            return
        if self._used.minor_units is None:
            self._used = replace(self._used, minor_units=self._remembered.minor_units)
        is_told = self._used.minor_units is not None or "minor" in self._raw.clues
        sizes = (
            a.size(".")
            for row in self._rows
            if self._decimals(row) != 0
            for a in row.amounts.values()
        )
        if not is_told and max(sizes, default=0) >= _LEAST_SEEN_AS_CENTS:
            self._raw.cautions.append(
                "No amount has decimals, and they were read as whole units. If they are cents, "
                "import it again with `--minor-units`."
            )

    def _size(self, amount: WrittenAmount | None, row: StatementRow) -> Decimal:
        if amount is None:
            return _ZERO
        size = amount.size(self._mark(amount, row) if amount.is_ambiguous else ".")
        is_headed = "minor" in self._raw.clues and not amount.decimals
        if is_headed if self._used.minor_units is None else self._used.minor_units:
            decimals = self._decimals(row)
            size = size.scaleb(-2 if decimals is None else -decimals)
        whole, _, fraction = f"{size:f}".partition(".")
        return Decimal(f"{whole}.{fraction.rstrip('0'):0<2}")  # 450, 450.0 and 450.000 are one.

    def _mark(self, amount: WrittenAmount, row: StatementRow) -> DecimalMark:
        """The one to read 1,234 or 1.234 with."""
        as_thousands, decimals = max(amount.readings, key=amount.size), self._decimals(row)
        if self._used.decimal_mark:
            return self._used.decimal_mark
        if decimals == 0 and row.currency:
            return as_thousands
        if len(self._marks) == 1:
            return next(iter(self._marks))
        if decimals == 3 and (as_thousands == "," or row.currency == "TND"):
            return min(amount.readings, key=amount.size)
        if not self._marks and decimals != 3 and (decimals is not None or self._has_whole):
            return as_thousands
        if mark := self._remembered.decimal_mark:
            self._used = replace(self._used, decimal_mark=mark)
            return mark
        raise Unsettled(
            f"The amount at {row.place} could have a decimal point or a decimal comma, and the "
            "file does not settle which. Give `--decimal-mark .` or `--decimal-mark ,`.",
            "decimal_mark",
        )

    def _moment(self, row: StatementRow) -> datetime | BadRow | None:
        try:
            return read_date(row.date, self._options)
        except BadRow as problem:
            return problem

    def _figures_of(self, row: StatementRow) -> Figures:
        balance = self._size(row.balance, row) if row.balance else None
        if row.balance and balance and (row.balance.is_negative or row.balance.marker == "out"):
            balance = -balance
        size = self._size(next(iter(row.amounts.values()), None), row)
        return Figures(size, self._size(row.fee, row), balance)

    def _is_backwards(self, places: list[int]) -> bool:
        moments = [m for at in places if isinstance(m := self._moments[at], datetime)]
        return bool(moments) and moments[0] > moments[-1]

    def _steps(self) -> tuple[dict[int, bool], bool]:
        rises, includes_fees = {}, False
        for places in self._by_account.values():
            figures = [self._figures[at] for at in places]
            steps = steps_of(figures, is_backwards=self._is_backwards(places))
            if steps.is_proof:
                rises.update({places[at]: has_risen for at, has_risen in steps.rises.items()})
                includes_fees |= steps.includes_fees
        return rises, includes_fees

    def _lines(self, signs: Signs, includes_fees: bool) -> dict[int, StatementLine | BadRow]:
        """Under the index of each row that has an amount."""
        fees = Counter(row.fee.is_negative for row in self._rows if row.fee)
        lines: dict[int, StatementLine | BadRow] = {}
        is_card = signs.is_card
        for at, row in enumerate(self._rows):
            if not row.amounts:
                continue
            try:
                direction = signs.direction(row)
            except BadRow as problem:
                lines[at] = problem
                continue
            amount, fee, _ = self._figures[at]
            # A fee with the rarer sign is given back.
            is_returned = row.fee and fees[row.fee.is_negative] < fees[not row.fee.is_negative]
            if bool(is_returned) != includes_fees and fee < amount:
                amount += fee if direction == "in" else -fee
            lines[at] = StatementLine(
                *(direction, amount, row.narration, row.currency, None, row.reference),
                *(row.account, row.bank),
                fee=fee if fee and not is_returned else None,
                transaction_id=row.transaction_id,
                is_own=row.is_own or (is_card and direction == "in" and is_card_bill(row)),
            )
        return lines

    def _reconcile(
        self, lines: dict[int, StatementLine | BadRow], rises: dict[int, bool], is_card: bool
    ) -> bool | None:
        """Gives each line its balance too."""
        sound = {at: line for at, line in lines.items() if isinstance(line, StatementLine)}
        rising = sum(rises.get(at) == (line.direction == "out") for at, line in sound.items())
        stated = [figures.balance for figures in self._figures]
        is_debt = rising * 2 > len(rises)
        if is_debt:
            stated = [balance and -balance for balance in stated]
        is_positive = sum(b > 0 for b in stated if b) * 2 > sum(map(bool, stated))
        kind: BalanceKind = "held"
        if is_card or is_debt:
            kind = "available" if is_positive and not is_debt else "owed"
        agreeing = differing = 0
        for places in self._by_account.values():
            checked = check_balances(
                [sound[at].move if at in sound else _ZERO for at in places],
                [stated[at] for at in places],
                is_backwards=self._is_backwards(places),
            )
            agreeing, differing = agreeing + checked.agreeing, differing + checked.differing
            for at, balance in zip(places, checked.balances, strict=True):
                if at in sound:
                    lines[at] = replace(sound[at], balance=balance, balance_kind=kind)
        if differing:
            self._raw.cautions.append(
                f"Its rows do not add up to its balances in {differing:,} of "
                f"{agreeing + differing:,} places. `coatcheck ledger check` lists the gaps."
            )
        return not differing if agreeing or differing else None

    def _row(self, at: int, line: StatementLine | BadRow) -> Row:
        row, moment = self._rows[at], self._moments[at]
        if isinstance(line, BadRow):
            return SkippedRow(row.place, str(line))
        if not isinstance(moment, datetime):
            return SkippedRow(row.place, str(moment or "it has no date"))
        try:
            text = message_text(_sentence(line, self._figures[at].balance))
        except BadRow as problem:
            return SkippedRow(row.place, str(problem))
        return IncomingMessage(row.place, text, received_at=moment, statement=line)

    def _tell_of_memory(self) -> None:
        given = asdict(self._options.choices)
        if recalled := [name for name, value in asdict(self._used).items() if value != given[name]]:
            options = ", ".join(f"`--{name.replace('_', '-')}`" for name in recalled)
            self._raw.cautions.append(
                "It was read as an earlier file with the same layout was. If that is wrong for "
                f"this one, import it again with its own {options}."
            )


def _sentence(line: StatementLine, balance: Decimal | None) -> str:
    """The same words however the file was saved. The balance is that which the row states."""
    currency = f"{line.currency} " if line.currency else ""
    verb = "debited" if line.direction == "out" else "credited"
    parts = [f"Statement: {currency}{line.amount:,f} {verb}", line.narration.rstrip(". ")]
    if line.fee:
        parts.append(f"Fee {currency}{line.fee:,f}")
    if reference := line.reference:
        # A spreadsheet drops the zeros before a number.
        parts.append(f"Ref {reference.lstrip('0') if reference.isdigit() else reference}")
    if balance is not None:
        parts.append(f"Balance {currency}{balance:,f}")
    return ". ".join(filter(None, parts))
