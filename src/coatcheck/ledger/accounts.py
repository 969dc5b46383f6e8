"""The owner's accounts: which spellings are one account, and what each holds.

They are worked out from the entries whenever those change, and never stored.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import combinations
from typing import Final, Literal, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from coatcheck.formats.rows import BalanceKind
from coatcheck.ledger.reading.facts import Instrument, NonPayment
from coatcheck.ledger.reconciling import Integers, Moves, Reconciliation, Run, reconcile, runs_of
from coatcheck.ledger.table import EntryTable
from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.lexicon.banks import wallet_names
from coatcheck.owners.owner import AccountChoice
from coatcheck.storage.ordering import NULL

Kind = Literal["bank", "card", "wallet", "cash"]

CASH: Final = "cash"
STALE_AFTER_DAYS: Final = 45
_LEAST_DIGITS: Final = 3
_MOST_COMPARED: Final = 12
_LEAST_GAIN: Final = 2
_MOST_DAYS_BETWEEN_SPELLINGS: Final = 45


class Spelling(NamedTuple):
    """What one message says of its account. A part that it does not give is empty."""

    bank: str
    sender: str
    """For a statement, its series."""
    digits: str
    instrument: Instrument | Literal[""]
    currency: str
    balance_kind: BalanceKind | Literal[""]
    is_statement: bool

    @classmethod
    def parse(cls, label: str) -> Self:
        return cls(*msgspec.json.decode(label))

    @property
    def label(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def key(self) -> str:
        """What the owner's choices are kept under."""
        return f"{self.bank or self.sender} {self.digits}".strip() or CASH

    @property
    def issuers(self) -> set[str]:
        return {self.bank.casefold(), self.sender} - {""} or {""}


class Gap(NamedTuple):
    """The balance moved by this much more than the entries say, in the store's units."""

    since: date | None
    until: date | None
    amount: int


class Standing(NamedTuple):
    """A stated balance, in the store's units, and the row id of its message."""

    amount: int
    as_of: date | None
    row_id: int

    def is_stale(self, today: date) -> bool:
        return self.as_of is not None and (today - self.as_of).days > STALE_AFTER_DAYS


@dataclass(eq=False)
class Account:
    table: EntryTable
    spellings: dict[int, Spelling]
    """Under their labels' ids, the most telling first."""
    rows: Integers
    """Its places in the table, in the order of their times."""
    id: str = ""
    choice: AccountChoice = field(default_factory=AccountChoice)

    @property
    def head(self) -> Spelling:
        return next(iter(self.spellings.values()))

    @property
    def bank(self) -> str:
        return next((s.bank for s in self.spellings.values() if s.bank), "")

    @property
    def is_unnamed(self) -> bool:
        """No message says where the money is kept."""
        return not any(
            s.bank or s.digits or s.balance_kind or s.is_statement for s in self.spellings.values()
        )

    @property
    def kind(self) -> Kind:
        head, instruments = self.head, {s.instrument for s in self.spellings.values()}
        if self.is_unnamed:
            return "cash"
        if self.bank in wallet_names() or not (head.digits or self.bank or head.is_statement):
            return "wallet"
        if not head.digits:
            return "card" if head.instrument == "credit card" else "bank"
        is_card = head.balance_kind in ("available", "owed") or not instruments & {"account", ""}
        return "card" if is_card else "bank"

    @property
    def balance_kind(self) -> BalanceKind:
        """What a credit card's messages call a balance is a limit, even where they name no card."""
        is_credit = any(s.instrument == "credit card" for s in self.spellings.values())
        stated = self.head.balance_kind or "held"
        return "available" if stated == "held" and is_credit and self.kind == "card" else stated

    @property
    def name(self) -> str:
        if self.choice.name or self.is_unnamed:
            return self.choice.name or "Cash or unnamed"
        digits = self.head.digits and f"…{self.head.digits}"
        return f"{self.bank or self.head.sender} {digits}".strip() or "Wallet"

    @property
    def currency(self) -> str | None:
        return self.head.currency or None

    @property
    def is_closed(self) -> bool:
        if self.choice.closed is not None:
            return self.choice.closed
        recent = self.table.where(self.rows, "status", "counted")[-1:]
        closures = self.table.where(self.rows, "category", NonPayment.CLOSURE)[-1:]
        days = self.table.columns["day"]
        return len(closures) > 0 and bool(np.all(days[recent] <= days[closures[0]]))

    def standing(self, until: date | None = None) -> Standing | None:
        moves, row = self.moves, self._reconciled.closing_row
        if until:
            count = int(np.searchsorted(moves.days, until.toordinal(), side="right"))
            row = reconcile(Moves(*(column[:count] for column in moves))).closing_row
        if row is None:
            return None
        row_id = int(self.table.columns["message_id"][self.rows[row]])
        return Standing(int(moves.balances[row]), self._day(row), row_id)

    def moved_since(self, standing: Standing, until: date | None = None) -> int:
        """By the entries that came after it, and stated no balance."""
        moves, row_ids = self.moves, self.table.columns["message_id"][self.rows]
        is_later = np.arange(len(row_ids)) > np.flatnonzero(row_ids == standing.row_id)[0]
        is_later &= (moves.balances == NULL) & (moves.moves != NULL) & ~self._reconciled.verified
        return int(moves.moves[is_later & (moves.days <= (until or date.max).toordinal())].sum())

    @cached_property
    def gaps(self) -> list[Gap]:
        days = self.moves.days.tolist()
        dates = {day: None if day == NULL else date.fromordinal(day) for day in set(days)}
        return [
            Gap(dates[days[min(before, after)]], dates[days[max(before, after)]], amount)
            for before, after, amount in self._reconciled.gaps
        ]

    @property
    def verified_rows(self) -> Integers:
        return self.rows[self._reconciled.verified]

    @cached_property
    def moves(self) -> Moves:
        """Only balances of one kind and currency can be compared."""
        head, table, rows = self.head, self.table, self.rows
        alike = [
            label_id
            for label_id, s in self.spellings.items()
            if (s.currency, s.balance_kind) == (head.currency, head.balance_kind)
        ]
        moves = table.columns["move"][rows]
        is_foreign = ~table.is_among("currency", [head.currency, None], rows) & (moves != 0)
        return Moves(
            table.columns["day"][rows],
            np.where(is_foreign, NULL, moves),
            np.where(
                table.is_among("account_id", alike, rows), table.columns["balance"][rows], NULL
            ),
        )

    @cached_property
    def runs(self) -> list[Run]:
        return runs_of(self.moves)[0]

    @cached_property
    def _reconciled(self) -> Reconciliation:
        return reconcile(self.moves)

    def _day(self, row: int) -> date | None:
        day = int(self.moves.days[row])
        return None if day == NULL else date.fromordinal(day)


class Accounts:
    """All of one owner's, for one state of the table. The most used comes first."""

    def __init__(
        self, table: EntryTable, labels: Mapping[int, str], choices: Mapping[str, AccountChoice]
    ) -> None:
        self._table = table
        self._rows = table.rows_by_account()
        self._spellings = {label_id: Spelling.parse(labels[label_id]) for label_id in self._rows}
        accounts = [self._account(group) for group in self._by_digits()]
        for joining in (_by_balances, self._by_sums, _by_issuer):
            pairs = joining(sorted(accounts, key=_precedence))
            accounts = [self._whole(_by_name(group)) for group in _joined(accounts, pairs)]
        accounts = list(map(self._whole, _joined(accounts, _by_choice(accounts, choices))))
        self.all = sorted(accounts, key=lambda a: (-len(a.rows), a.head))
        self.by_label: dict[Hashable, Account] = {
            label_id: a for a in self.all for label_id in a.spellings
        }
        for account in self.all:
            chosen = [choices[s.key] for s in account.spellings.values() if s.key in choices]
            name = next((choice.name for choice in chosen if choice.name), None)
            closed = next((choice.closed for choice in chosen if choice.closed is not None), None)
            into = next((choice.into for choice in chosen if choice.into), None)
            account.choice = AccountChoice(name, closed, into)
        _give_ids(self.all)

    @cached_property
    def verified(self) -> NDArray[np.bool_]:
        """For each row of the table."""
        verified = np.zeros(len(self._table.columns["message_id"]), dtype=bool)
        for account in self.all:
            verified[account.verified_rows] = True
        return verified

    def of_entries(self, row_ids: Collection[int]) -> dict[int, tuple[Account, bool]]:
        """Each one's account, and whether it is verified, under its message's row id."""
        columns, labels = self._table.columns, list(self._table.codes.get("account_id", {}))
        rows = np.flatnonzero(np.isin(columns["message_id"], list(row_ids)))
        found = (columns["message_id"][rows], columns["account_id"][rows], self.verified[rows])
        return {
            row_id: (self.by_label[labels[code]], is_verified)
            for row_id, code, is_verified in zip(*(part.tolist() for part in found), strict=True)
            if labels[code] is not None
        }

    def matching(self, wanted: str) -> list[Account]:
        """By id or name; else by the last digits of any of its spellings."""
        key, digits = name_key(wanted), "".join(filter(str.isdigit, wanted))[-4:]
        named = [a for a in self.all if key in (name_key(a.id), name_key(a.name))]
        return named or [
            account
            for account in self.all
            if any(_is_one_number(digits, s.digits) for s in account.spellings.values())
        ]

    def _by_digits(self) -> list[list[int]]:
        """Each spelling joins the first that it could be a spelling of."""
        groups: dict[str, list[list[int]]] = defaultdict(list)
        for label_id in sorted(self._spellings, key=self._rank):
            spelling = self._spellings[label_id]
            near = groups[spelling.digits[-_LEAST_DIGITS:]]
            fitting = [g for g in near if _may_spell(spelling, self._spellings[g[0]])]
            fitting.sort(key=lambda group: self._spellings[group[0]].currency != spelling.currency)
            if fitting:
                fitting[0].append(label_id)
            else:
                near.append([label_id])
        return [group for near in groups.values() for group in near]

    def _by_sums(self, accounts: Sequence[Account]) -> Iterator[tuple[Account, Account]]:
        """Those whose balances add up better together: each has the other's missing entries."""
        stating = sorted((a for a in accounts if a.runs), key=lambda a: -len(a.rows))
        for whole, part in combinations(sorted(stating[:_MOST_COMPARED], key=_precedence), 2):
            if len(whole.runs) + len(part.runs) > 2 and _may_be_one(part, whole):
                apart = len(whole.verified_rows) + len(part.verified_rows)
                gain = len(self._whole([whole, part]).verified_rows) - apart
                if gain >= max(_LEAST_GAIN, min(len(part.runs), len(whole.runs)) / 3):
                    yield part, whole

    def _rank(self, label_id: int) -> tuple[bool, bool, int, int, Spelling]:
        s = self._spellings[label_id]
        is_app = s.bank in wallet_names()
        return not s.balance_kind, is_app, -len(s.digits), -len(self._rows[label_id]), s

    def _account(self, label_ids: Iterable[int]) -> Account:
        spellings = {label_id: self._spellings[label_id] for label_id in label_ids}
        rows = np.concatenate([self._rows[label_id] for label_id in spellings])
        return Account(self._table, spellings, self._table.in_time_order(rows))

    def _whole(self, group: Sequence[Account]) -> Account:
        """The first gives it its name, unless only the others state balances."""
        if len(group) == 1:
            return group[0]
        ranked = sorted(group, key=lambda account: not account.head.balance_kind)
        return self._account(label_id for account in ranked for label_id in account.spellings)


def _joined(
    accounts: list[Account], pairs: Iterable[tuple[Account, Account]]
) -> list[list[Account]]:
    """The first of a pair is a spelling of the second, which comes first in their group."""
    groups = {account: [account] for account in accounts}
    for part, whole in pairs:
        if (taken := groups[part]) is not (taking := groups[whole]):
            taking += taken
            groups |= dict.fromkeys(taken, taking)
    return [group for account, group in groups.items() if group[0] is account]


def _by_name(group: list[Account]) -> list[Account]:
    """A number names the account only if it is in much of it. Else it is somebody else's."""
    size = sum(len(account.rows) for account in group)
    is_wallet = any(account.bank in wallet_names() and account.runs for account in group)
    is_numbered = any(a.head.digits and 2 * len(a.rows) >= size and a.runs for a in group)
    unnumbered = [a for a in group if not a.head.digits and a.runs and not a.head.is_statement]
    first = unnumbered if is_wallet or not is_numbered else []
    return first + sorted((a for a in group if a not in first), key=_precedence)


def _is_one_number(first: str, second: str) -> bool:
    """Banks show three digits or four."""
    shorter, longer = sorted((first, second), key=len)
    return bool(shorter) and (
        shorter == longer or (len(shorter) >= _LEAST_DIGITS and longer.endswith(shorter))
    )


def _may_spell(spelling: Spelling, head: Spelling) -> bool:
    if spelling.balance_kind and spelling.currency != head.currency:
        return False
    if not spelling.issuers.isdisjoint(head.issuers):
        is_credit = [s.instrument == "credit card" for s in (spelling, head)]
        return _is_one_number(spelling.digits, head.digits) or not (
            spelling.digits or head.digits or is_credit[0] != is_credit[1]
        )
    # A bank has several senders, and an app names the account that it drew on.
    banks = {spelling.bank, head.bank} - wallet_names() - {""}
    return (
        len(banks) < 2
        and len(head.digits) > _LEAST_DIGITS
        and _is_one_number(spelling.digits, head.digits)
    )


def _issuers(account: Account) -> set[str]:
    return {issuer for spelling in account.spellings.values() for issuer in spelling.issuers}


def _by_balances(accounts: Sequence[Account]) -> Iterator[tuple[Account, Account]]:
    """Those whose balances carry on where the other's leave off, as a debit card's do."""
    closings: dict[int, list[tuple[Account, int]]] = defaultdict(list)
    openings = {run.opening for account in accounts for run in account.runs if run.opening}
    for account in accounts:
        for run in (run for run in account.runs if run.closing in openings):
            closings[run.closing].append((account, int(account.moves.days[run.last])))
    places = {account: place for place, account in enumerate(accounts)}
    links: Counter[tuple[int, ...]] = Counter()
    for account in accounts:
        for run in (run for run in account.runs if run.opening in closings):
            day = int(account.moves.days[run.first])
            others = {
                other
                for other, closed in closings[run.opening]
                if other is not account and abs(day - closed) <= _MOST_DAYS_BETWEEN_SPELLINGS
            }
            links.update(tuple(sorted((places[account], places[other]))) for other in others)
    for pair, count in sorted(links.items()):
        whole, part = (accounts[place] for place in pair)
        if 3 * count >= min(len(part.runs), len(whole.runs)) and _may_be_one(part, whole):
            yield part, whole


def _precedence(account: Account) -> tuple[bool, bool, int, Spelling]:
    """Of the spellings of one account, that by which its owner knows it comes first."""
    return not account.head.digits, account.kind == "card", -len(account.rows), account.head


def _may_be_one(first: Account, second: Account) -> bool:
    one, other = first.head, second.head
    if (one.currency, one.balance_kind) != (other.currency, other.balance_kind):
        return False
    if not _issuers(first).isdisjoint(_issuers(second)):
        return True
    differ = len({first.bank, second.bank} - {""}) > 1 or bool(one.digits and other.digits)
    return (one.is_statement or other.is_statement) and not differ


def _by_issuer(accounts: Sequence[Account]) -> Iterator[tuple[Account, Account]]:
    """Those with no balances of their own to speak of, where their issuer has one account."""
    by_issuer: dict[str, list[Account]] = defaultdict(list)
    for account in accounts:
        for issuer in _issuers(account):
            by_issuer[issuer].append(account)
    joined: set[Account] = set()
    for _, siblings in sorted(by_issuer.items()):
        for part, whole in _within_issuer(siblings):
            joined.add(part)
            yield part, whole
    unnamed = [a for a in accounts if a.is_unnamed and a not in joined]
    yield from ((account, unnamed[0]) for account in unnamed[1:])


def _within_issuer(siblings: Sequence[Account]) -> Iterator[tuple[Account, Account]]:
    for wallet in [a for a in siblings if a.kind == "wallet" and a.runs and not a.head.digits][:1]:
        # The numbers that a wallet shows are those of other people's phones, cards and meters.
        for other in siblings:
            is_apart = len(other.verified_rows) or (
                other.runs and other.currency != wallet.currency
            )
            if other is not wallet and not is_apart and len(other.rows) <= len(wallet.rows):
                yield other, wallet
        return
    numbered = [account for account in siblings if account.head.digits]
    for account in siblings:
        instrument = account.head.instrument
        if instrument == "debit card" or not account.head.digits:
            kind = "card" if instrument == "credit card" else "bank"
            wholes = [a for a in numbered if a.kind == kind and a is not account]
            wholes = wholes or (numbered if not account.head.digits else [])
            if (
                len(wholes) == 1
                and (not account.runs or not wholes[0].runs)
                and any(_issuers(account))
            ):
                yield account, wholes[0]


def _by_choice(
    accounts: Sequence[Account], choices: Mapping[str, AccountChoice]
) -> Iterator[tuple[Account, Account]]:
    by_key = {
        s.key: a for a in sorted(accounts, key=_precedence)[::-1] for s in a.spellings.values()
    }
    for key, choice in choices.items():
        if key in by_key and choice.into in by_key:
            yield by_key[key], by_key[choice.into or ""]


def _give_ids(accounts: Sequence[Account]) -> None:
    """Its last digits where they are enough, since that is what a person would type."""
    sharing = Counter(account.head.digits for account in accounts)
    taken: Counter[str] = Counter()
    for account in sorted(accounts, key=lambda account: account.head):
        head = account.head
        issuer = "-".join(name_key(account.bank or head.sender).split()) or account.kind
        name = f"{issuer}-{head.digits}".rstrip("-")
        if account.is_unnamed or (head.digits and sharing[head.digits] == 1):
            name = head.digits or CASH
        taken[name] += 1
        account.id = name if taken[name] == 1 else f"{name}-{taken[name]}"
