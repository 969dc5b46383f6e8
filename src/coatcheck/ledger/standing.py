"""Where the owner stands: accounts, bills, and how far the balances bear the ledger out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

from coatcheck.errors import InvalidInput, NotFound
from coatcheck.ledger.accounts import Account, Kind
from coatcheck.ledger.bills import LedgerBill, bills_of
from coatcheck.ledger.book import Book
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import UnreadMessage, check_name, unread_messages
from coatcheck.ledger.reading.facts import as_decimal
from coatcheck.ledger.recurring import Recurring, recurring_of
from coatcheck.ledger.table import EntryFilter
from coatcheck.owners.owner import AccountChoice, Caller, Owner
from coatcheck.prompts.formulas.quantities import UNKNOWN_CURRENCY


@dataclass(frozen=True, slots=True)
class LedgerAccount:
    """Money is a decimal string."""

    id: str
    name: str
    kind: Kind
    currency: str | None
    balance: str | None
    """The money held: null for a credit card, a closed account, or one that never stated it."""
    as_of: date | None
    stale: bool
    closed: bool
    merged: bool
    """The owner has merged another account into it."""
    owed: str | None
    limit_left: str | None
    entries: int
    verified: int


@dataclass(frozen=True, slots=True)
class LedgerGap:
    account: str
    since: date | None
    until: date | None
    amount: str
    """Negative if money left the account."""
    currency: str | None


@dataclass(frozen=True, slots=True)
class DoubtfulWording:
    count: int
    example: UnreadMessage
    """The newest."""


@dataclass(frozen=True, slots=True)
class LedgerCheck:
    entries: int
    verified: int
    gaps: list[LedgerGap]
    doubts: list[DoubtfulWording]
    """The most frequent first."""
    non_payments: dict[str, int]
    """How many messages hold money and move none, by what they are."""


@dataclass(frozen=True, slots=True)
class AccountChange:
    """None leaves it as it is. An empty name or `into` undoes the earlier choice."""

    name: str | None = None
    closed: bool | None = None
    into: str | None = None


def list_accounts(ledgers: Ledgers, caller: Caller) -> list[LedgerAccount]:
    with ledgers.open(caller.owner) as (_, book):
        return [_described(account, book.owner.today()) for account in book.accounts.all]


def list_bills(ledgers: Ledgers, caller: Caller) -> list[LedgerBill]:
    with ledgers.open(caller.owner) as (_, book):
        return bills_of(book)


def list_recurring(
    ledgers: Ledgers, caller: Caller, *, with_ended: bool = False
) -> list[Recurring]:
    with ledgers.open(caller.owner) as (_, book):
        return [each for each in recurring_of(book) if each.active or with_ended]


def check_ledger(ledgers: Ledgers, caller: Caller) -> LedgerCheck:
    with ledgers.open(caller.owner) as (tx, book):
        by_wording: dict[str, list[int]] = defaultdict(list)
        doubts = book.page(EntryFilter(["unread"]))
        for row_id, doubt in doubts.items():
            by_wording[doubt.wording or doubt.id].append(row_id)
        groups = sorted(by_wording.values(), key=len, reverse=True)
        examples = unread_messages(tx, book, {group[0]: doubts[group[0]] for group in groups})
        gaps = [
            LedgerGap(a.id, g.since, g.until, as_decimal(g.amount, a.currency), _currency(a))
            for a in book.accounts.all
            for g in a.gaps
        ]
        non_payments: Counter[str] = Counter()
        for part in book.table.sums(EntryFilter(["notice"]), "category"):
            non_payments[part.group] += part.count
        verified = book.table.sums(EntryFilter(), among=book.accounts.verified)
        return LedgerCheck(
            entries=book.table.count(EntryFilter()),
            verified=sum(part.count for part in verified),
            gaps=sorted(gaps, key=lambda gap: gap.until or date.min, reverse=True),
            doubts=list(map(DoubtfulWording, map(len, groups), examples)),
            non_payments=dict(non_payments.most_common()),
        )


def change_account(
    ledgers: Ledgers, caller: Caller, account_id: str, change: AccountChange
) -> list[LedgerAccount]:
    """Name it, close it, or merge it into another. Gives all accounts as they then are."""
    if change == AccountChange():
        raise InvalidInput("Give the account a name, close or reopen it, or merge it into another.")
    if change.name:
        check_name(change.name)
    with ledgers.open(caller.owner) as (_, book):
        account = _named(book, account_id)
        into = _named(book, change.into) if change.into else None
    if into is account:
        raise InvalidInput("Those are one account already.")
    if into and account.runs and into.runs and account.currency != into.currency:
        raise InvalidInput("Accounts whose balances are in two currencies cannot be merged.")
    with ledgers.store.writing() as tx:
        owner = Owner.find(tx, caller.owner.name) or caller.owner
        choices = _with_change(owner.preferences.accounts, account, change, into)
        owner.with_preferences(tx, replace(owner.preferences, accounts=choices))
    return list_accounts(ledgers, caller)


def _with_change(
    before: dict[str, AccountChoice], account: Account, change: AccountChange, into: Account | None
) -> dict[str, AccountChoice]:
    choices = dict(before)
    for key in {spelling.key for spelling in account.spellings.values()}:
        choice, is_head = choices.get(key, AccountChoice()), key == account.head.key
        if change.name is not None:
            choice = replace(choice, name=change.name if is_head and change.name else None)
        if change.closed is not None:
            choice = replace(choice, closed=change.closed if is_head else None)
        if change.into == "" or (into and is_head):
            choice = replace(choice, into=into.head.key if into else None)
        choices[key] = choice
    return {key: choice for key, choice in choices.items() if choice != AccountChoice()}


def _named(book: Book, wanted: str) -> Account:
    found = book.accounts.matching(wanted)
    if len(found) > 1:
        raise InvalidInput("More than one account is called that. Give its id.")
    if not found:
        raise NotFound("There is no such account. `coatcheck ledger accounts` lists them.")
    return found[0]


def _described(account: Account, today: date) -> LedgerAccount:
    standing, is_closed, sums = account.standing(), account.is_closed, {}
    if standing and not is_closed:
        amount = -standing.amount if account.balance_kind == "owed" else standing.amount
        sums[account.balance_kind] = as_decimal(amount, account.currency)
    return LedgerAccount(
        id=account.id,
        name=account.name,
        kind=account.kind,
        currency=_currency(account),
        balance=sums.get("held"),
        as_of=standing and standing.as_of,
        stale=standing is not None and not is_closed and standing.is_stale(today),
        closed=is_closed,
        merged=account.choice.into is not None,
        owed=sums.get("owed"),
        limit_left=sums.get("available"),
        entries=len(account.table.where(account.rows, "status", "counted")),
        verified=len(account.table.where(account.verified_rows, "status", "counted")),
    )


def _currency(account: Account) -> str | None:
    return None if account.currency == UNKNOWN_CURRENCY else account.currency
