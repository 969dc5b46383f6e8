"""Whether a table is a statement, where its header is, and what its titles say."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coatcheck.errors import InvalidInput
from coatcheck.formats.dates import possible_orders
from coatcheck.formats.records import plain_name
from coatcheck.formats.rows import Choices, ReadOptions, SkippedRow, Unsettled
from coatcheck.formats.statements.cells import amount_in
from coatcheck.formats.statements.columns import (
    MONEY,
    ROLES,
    Column,
    ColumnRoles,
    chosen_layout,
    columns_of,
    find_layout,
    has_date,
)
from coatcheck.formats.statements.entries import Section, entries
from coatcheck.formats.statements.model import RawStatement, held
from coatcheck.formats.statements.words import (
    clues_in,
    read_heading,
    title_account,
    title_currency,
)
from coatcheck.formats.tables import Table, TableRow
from coatcheck.masking.cues.issuer import bank_in_title

_LONGEST_TITLE = 200
_MOST_TITLES = 100
_LEAST_KNOWN = 3
_PERIOD = re.compile(r"\b(?:period|from|to|zeitraum)\b", re.IGNORECASE)
_DIGIT_FIRST = re.compile(r"\W{0,3}\d")


def known_headings(row: TableRow) -> int:
    """How many of its cells are known as headings, if it could be a statement's header; else 0."""
    texts = [text for text in row.texts() if text]
    if len(texts) < 2 or any(map(_DIGIT_FIRST.match, texts[:2])) or has_date(row):
        return 0
    columns = [Column(0, read_heading(text), []) for text in texts]
    has_both = any(c.side for c in columns) and any(
        c.heading.says("date", "value_date") and not c.side for c in columns
    )
    return sum(column.heading.says(*ROLES) for column in columns) if has_both else 0


@dataclass(frozen=True, slots=True, repr=False)
class Start:
    """The top of a table, as it is understood."""

    header: TableRow | None
    known: int
    rows: list[TableRow]
    layout: ColumnRoles

    @property
    def is_statement(self) -> bool:
        """A list of staff or of prices has dates and money too, and is a document."""
        layout = self.layout
        dates, money = layout.roles.get("date", []), layout.money
        if not self.rows:
            return self.known >= _LEAST_KNOWN
        if not (money and (dates or "value_date" in layout.roles)):
            return False
        if all(column.heading.role for column in (*dates, *money)) or layout.is_proven:
            return True
        if sum(map(has_date, self.rows)) * 3 < len(self.rows) and not self.known:
            return False
        has_minus = any(value < 0 for value in money[0].values if value)
        if dates and not (dates[0].holds_dates or self.known or has_minus):
            return False
        if len(money) == 2 or any(column.side in ("amount", "debit") for column in money):
            return True
        is_telling = (
            self.header is None or not dates or dates[0].at == 0 or "marker" in layout.roles
        )
        return money[0].looks_like_money and (is_telling or has_minus)

    @property
    def name(self) -> str:
        """Of the layout. A header is the same in each of a bank's files, and so is their shape."""
        shape = [
            str((c.holds_dates, c.looks_like_money and c.holds_numbers))
            for c in self.layout.columns
        ]
        parts = [plain_name(text) for text in self.header.texts()] if self.header else shape
        return hashlib.sha256(",".join(parts).rstrip(",").encode()).hexdigest()[:16]


def start_of(table: Table) -> Start | None:
    top = table.top()
    known = [known_headings(row) for row in top]
    header: TableRow | None
    if any(known):
        header = top[known.index(max(known))]
    elif any(dated := [_is_entry(row) for row in top]):
        header = _unknown_header(top, dated)
        width = len(top[dated.index(True)].cells)
        first = next(n for n, row in enumerate(top) if len(row.cells) == width and has_date(row))
        top = top if header else top[first:]
    else:
        return None
    rows = top[top.index(header) + 1 :] if header else top
    # What is under a later header may be in other columns.
    rows = rows[: next((at for at, row in enumerate(rows) if known_headings(row)), len(rows))]
    return Start(header, max(known), rows, find_layout(columns_of(header, rows)))


def _is_entry(row: TableRow) -> bool:
    return len(row.cells) > 1 and any(map(amount_in, row.cells)) and has_date(row)


def _unknown_header(top: list[TableRow], dated: list[bool]) -> TableRow | None:
    """The last row of words that is as wide as the entries below it, of which it has the most."""
    above = top[: dated.index(True) + 1 + sum(dated) // 2 if any(dated) else 0]
    for at in reversed(range(len(above) - 1)):
        words = [text for text in top[at].texts() if any(map(str.isalpha, text))]
        below = [text for text in top[at + 1].texts() if text]
        is_worded = len(words) >= max(len(below) - 1, 2) and not any(map(amount_in, top[at].cells))
        if is_worded and dated[at + 1] and not has_date(top[at]) and sum(dated[:at]) < 3:
            return top[at]
    return None


def chosen_columns(start: Start, options: ReadOptions) -> tuple[str, ...]:
    return options.choices.columns or options.remembered.get(start.name, Choices()).columns


def read_table(table: Table, start: Start, format_name: str, options: ReadOptions) -> RawStatement:
    """Raises `Unsettled` if its columns cannot be told."""
    raw = RawStatement(format_name, [], start.name)
    chosen = chosen_columns(start, options)
    raw.choices = Choices(columns=chosen)
    section = Section(start.layout, None, None, None, None)
    for titles, header, rows in _parts(held(table.rows()), start):
        columns = columns_of(header, [row for row in rows if isinstance(row, TableRow)])
        layout = _chosen(columns, chosen) if chosen else _found(columns, raw)
        section = _with_titles(replace(section, layout=layout, header=header), titles, raw)
        raw.clues = raw.clues.union(*(column.heading.clues & {"card"} for column in columns))
        if any(column.heading.says("minor") for column in layout.money):
            raw.clues |= {"minor"}
        raw.rows += entries(rows, section)
    return raw


_Part = tuple[list[TableRow], TableRow | None, list[TableRow | SkippedRow]]


def _parts(rows: list[TableRow | SkippedRow], start: Start) -> Iterator[_Part]:
    """Each header with its titles and its rows. One with new headings starts afresh."""
    first = start.header or start.rows[0]
    at = next(at for at, row in enumerate(rows) if row.place == first.place)
    least = min(start.known, _LEAST_KNOWN)
    # A smaller header above the best one heads a table of its own, such as another account's.
    headers = [
        n
        for n, row in enumerate(rows)
        if isinstance(row, TableRow) and start.header
        if n == at or (least and known_headings(row) >= least)
    ]
    if not headers:
        yield _titles(rows[:at]), None, rows[at:]
    for before, this, after in zip(
        [-1, *headers], headers, [*headers[1:], len(rows)], strict=False
    ):
        header = rows[this]
        if isinstance(header, TableRow):
            above = rows[before + 1 : this]
            yield _titles(above, after_entries=before >= 0), header, rows[this + 1 : after]


def _titles(
    rows: Sequence[TableRow | SkippedRow], *, after_entries: bool = False
) -> list[TableRow]:
    titles = [row for row in rows[-_MOST_TITLES:] if isinstance(row, TableRow)]
    last_entry = max(
        (n for n, row in enumerate(titles) if after_entries and _is_entry(row)), default=-1
    )
    return titles[last_entry + 1 :]


def _with_titles(section: Section, titles: list[TableRow], raw: RawStatement) -> Section:
    """What they leave out is as it was under the header before."""
    texts = [" | ".join(filter(None, row.texts()))[: _LONGEST_TITLE * 5] for row in titles]
    short = [text[:_LONGEST_TITLE] for text in texts]
    money = [*section.layout.money, *section.layout.roles.get("balance", ())]
    currencies = [*(column.heading.currency for column in money), *map(title_currency, texts)]
    raw.clues = raw.clues.union(*(clues_in(text) & {"credit_card"} for text in short[:3]))
    for row, text in zip(titles, texts, strict=True):
        if _PERIOD.search(text):
            raw.title_dates += [
                (row.place, w) for w in text.split() if len(possible_orders(w)) == 1
            ]
    return replace(
        section,
        currency=next(filter(None, currencies), section.currency),
        account=next(filter(None, map(title_account, texts)), section.account),
        bank=next(filter(None, map(bank_in_title, short)), section.bank),
    )


def check_roles(roles: Sequence[str]) -> None:
    if not {*roles} <= {*ROLES, ""}:
        raise InvalidInput(f"A column is one of {', '.join(ROLES)}, or - to pass it over.")
    if roles and not ({*roles} & {"date", "value_date"} and {*roles} & {*MONEY}):
        raise InvalidInput("The columns must have a date, and an amount, a debit or a credit.")
    if any(roles.count(role) > 1 for role in (*MONEY, "fee", "balance")):
        raise InvalidInput("Only one column can be the amount, the debit, the fee or the like.")


def _chosen(columns: list[Column], roles: Sequence[str]) -> ColumnRoles:
    if any(roles[len(columns) :]):
        raise Unsettled(f"The table has only {len(columns)} columns. Check --columns.", "columns")
    return chosen_layout(columns, roles)


def _found(columns: list[Column], raw: RawStatement) -> ColumnRoles:
    layout = find_layout(columns)
    is_guessed = not (layout.is_proven or any(column.side for column in layout.money))
    if is_guessed and not layout.doubt and not _is_plainly_money(layout):
        layout.doubt = "No heading and no balance says that its numbers are payments."
    option = f"--columns {spelt(layout.by_position)}"
    if layout.doubt and any(column.texts for column in columns):
        raise Unsettled(
            f"{layout.doubt} Name the columns from the left, such as `{option}`. "
            "If it is no bank statement, import it with `--as documents`.",
            "columns",
        )
    if is_guessed and layout.money:
        raw.cautions.append(
            "Its columns were told from their cells, and no heading or balance confirms them. "
            f"They were read as `{option}`; import it again with others if that is wrong."
        )
    return layout


def _is_plainly_money(layout: ColumnRoles) -> bool:
    """Under a header that is otherwise understood, an unknown heading may be a temperature's."""
    amounts = [amount for column in layout.money for amount in column.amounts if amount]
    if "currency" in layout.roles or any(amount.currency for amount in amounts):
        return not any(column.heading.says("aside") for column in layout.money)
    is_understood = any(column.heading.says("aside") for column in layout.money)
    has_cents = any(amount.decimals == 2 for amount in amounts)
    is_headed = any(column.heading.says(*ROLES) for column in layout.columns)
    is_described = bool({"party", "narration"} & layout.roles.keys())
    return is_described and not is_understood and (has_cents or not is_headed)


def spelt(roles: Sequence[str]) -> str:
    """As `--columns` takes them."""
    return ",".join(role or "-" for role in roles).removesuffix(",-").rstrip(",-")
