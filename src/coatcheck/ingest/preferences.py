"""Changing an owner's choices, and redoing what follows from them."""

from dataclasses import asdict, dataclass, replace

from coatcheck.errors import InvalidInput, NotFound
from coatcheck.formats.rows import DateOrder
from coatcheck.ingest.inbox import Intake
from coatcheck.ledger.book import Book
from coatcheck.ledger.categories import category_to_give
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.ledger.listing import check_currency, check_name
from coatcheck.ledger.parties import party_key
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.owners.owner import Caller, Owner, Preferences, zone_named
from coatcheck.storage.store import Transaction

_MOST_RULES = 5000


@dataclass(frozen=True, slots=True)
class PreferenceChange:
    """None leaves a preference as it is."""

    timezone: str | None = None
    currencies: tuple[str, ...] | None = None
    date_order: DateOrder | None = None
    share_chat: bool | None = None
    share_otp: bool | None = None


def change_preferences(intake: Intake, caller: Caller, change: PreferenceChange) -> Preferences:
    if change.timezone is not None:
        zone_named(change.timezone)
    for currency in change.currencies or ():
        check_currency(currency)
    given = {name: value for name, value in asdict(change).items() if value is not None}
    with intake.store.writing() as tx:
        owner = _current(tx, caller)
        owner = owner.with_preferences(tx, replace(owner.preferences, **given))
    if given.keys() & {"timezone", "currencies", "date_order"}:
        from coatcheck.ingest.imports import reindex  # It loads the models.

        reindex(intake, replace(caller, owner=owner))
    return owner.preferences


def set_category_rule(
    ledgers: Ledgers, caller: Caller, words: str, category: str | None
) -> Preferences:
    """Every party whose name holds `words` gets the category. None drops the rule."""
    check_name(words)
    if category is not None:
        category = category_to_give(category)
    with ledgers.store.writing() as tx:
        owner = _current(tx, caller)
        rules = _with_rule(owner.preferences.category_rules, words, category)
        preferences = _apply(tx, owner, replace(owner.preferences, category_rules=rules))
    ledgers.tidy(caller.owner)
    return preferences


def merge_party(ledgers: Ledgers, caller: Caller, party: str, into: str | None) -> Preferences:
    """`party` goes by the name `into` from now on. None parts them again."""
    check_name(party)
    ledgers.bring_up_to_date(caller.owner)
    with ledgers.store.writing() as tx:
        owner = _current(tx, caller)
        merged = owner.preferences.merged_parties
        if into is not None:
            check_name(into)
            _require_party(Book(tx, owner), party)
            # Every name points straight at its last one, so merges form no chain and no cycle.
            into = next((new for old, new in merged.items() if _same(old, into)), into)
            merged = {old: into if _same(new, party) else new for old, new in merged.items()}
        merged = _with_rule(merged, party, into)
        preferences = _apply(tx, owner, replace(owner.preferences, merged_parties=merged))
    ledgers.tidy(caller.owner)
    return preferences


def _require_party(book: Book, party: str) -> None:
    known = [*book.names("party").by_id.values(), *book.owner.preferences.merged_parties]
    if not any(_same(name, party) for name in known):
        raise NotFound(
            "The ledger has no party of exactly that name. `ledger summary --by party` lists them."
        )


def _with_rule(rules: dict[str, str], name: str, value: str | None) -> dict[str, str]:
    others = {old: kept for old, kept in rules.items() if not _same(old, name)}
    if len(others) >= _MOST_RULES:
        raise InvalidInput(f"An owner may have {_MOST_RULES:,} rules of one kind.")
    return others if value is None else others | {name: value}


def _same(first: str, second: str) -> bool:
    return party_key(first) == party_key(second)


def _current(tx: Transaction, caller: Caller) -> Owner:
    return Owner.find(tx, caller.owner.name) or caller.owner


def _apply(tx: Transaction, owner: Owner, preferences: Preferences) -> Preferences:
    ReadingRows(tx, owner.id).unsettle_all()
    return owner.with_preferences(tx, preferences).preferences
