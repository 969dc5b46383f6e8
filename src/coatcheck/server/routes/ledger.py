"""The ledger, and the owner's preferences."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from litestar import Response, Router, delete, get, patch, post
from litestar.di import NamedDependency, Provide
from litestar.params import FromQuery, JSONBody, QueryParameter
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct, field
from msgspec.structs import asdict

from coatcheck.formats.rows import DateOrder
from coatcheck.ingest import preferences
from coatcheck.ledger import listing, standing, syncing
from coatcheck.ledger.accounts import Kind
from coatcheck.ledger.bills import LedgerBill
from coatcheck.ledger.book import By
from coatcheck.ledger.listing import as_csv
from coatcheck.ledger.reading.facts import Direction
from coatcheck.ledger.records import Correction, Flow
from coatcheck.ledger.recurring import Recurring
from coatcheck.owners.owner import Preferences
from coatcheck.server.access import TheCaller, TheIntake, TheLedgers
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import Limit, Offset, RoutedId, as_download, id_after


class CorrectionRequest(Struct, forbid_unknown_fields=True):
    direction: Direction | None = None
    amount: Decimal | None = None
    currency: str | None = None
    party: str | None = None
    category: str | None = None
    day: date | None = field(default=None, name="date")
    is_refund: bool | None = None
    excluded: bool | None = None
    separate: bool | None = None
    whole_wording: bool = False


class AccountRequest(Struct, forbid_unknown_fields=True):
    account: str
    name: str | None = None
    closed: bool | None = None
    into: str | None = None


class Corrected(Struct):
    entry: listing.LedgerEntry | None


class MergeRequest(Struct, forbid_unknown_fields=True):
    party: str
    into: str | None


class CategoryRule(Struct, forbid_unknown_fields=True):
    words: str
    category: str | None


class PreferencesRequest(Struct, forbid_unknown_fields=True):
    timezone: str | None = None
    currencies: tuple[str, ...] | None = None
    date_order: DateOrder | None = None
    share_chat: bool | None = None
    share_otp: bool | None = None


def provide_filters(
    direction: FromQuery[Flow | None] = None,
    party: FromQuery[str | None] = None,
    bank: FromQuery[str | None] = None,
    account: FromQuery[str | None] = None,
    category: FromQuery[str | None] = None,
    currency: FromQuery[str | None] = None,
    since: FromQuery[date | None] = None,
    until: FromQuery[date | None] = None,
    account_kind: FromQuery[Kind | None] = None,
    except_party: FromQuery[str | None] = None,
    except_category: FromQuery[str | None] = None,
    weekday: FromQuery[str | None] = None,
    least: Annotated[Decimal | None, QueryParameter(name="min")] = None,
    most: Annotated[Decimal | None, QueryParameter(name="max")] = None,
    over: FromQuery[Decimal | None] = None,
    under: FromQuery[Decimal | None] = None,
    with_refunds: FromQuery[bool] = False,
) -> listing.Filters:
    return listing.Filters(
        *(direction, party, bank, account, category, currency, since, until, account_kind),
        *(except_party, except_category, weekday, least, most, over, under, with_refunds),
    )


@get("/ledger", responses=documented(), sync_to_thread=True)
def list_entries(
    ledgers: TheLedgers,
    caller: TheCaller,
    filters: NamedDependency[listing.Filters],
    limit: Limit = 100,
    offset: Offset = 0,
) -> listing.EntryPage:
    """List entries, the newest first."""
    return listing.list_entries(ledgers, caller, filters, limit, offset)


@get("/ledger/summary", responses=documented(), sync_to_thread=True)
def summary(
    ledgers: TheLedgers,
    caller: TheCaller,
    filters: NamedDependency[listing.Filters],
    by: FromQuery[By] = "category",
) -> listing.Summary:
    """Totals, each currency apart. Spending is net of refunds, and fees are left out."""
    return listing.summarise(ledgers, caller, filters, by)


@get("/ledger/export", media_type="text/csv", responses=documented(), sync_to_thread=True)
def export(
    ledgers: TheLedgers, caller: TheCaller, filters: NamedDependency[listing.Filters]
) -> Response[str]:
    """Every matching entry, as CSV that is safe to open in a spreadsheet."""
    entries = listing.export_entries(ledgers, caller, filters).entries
    return Response(as_csv(entries), headers=as_download("ledger.csv"))


@get("/ledger/unread", responses=documented(), sync_to_thread=True)
def unread(
    ledgers: TheLedgers, caller: TheCaller, limit: Limit = 100, offset: Offset = 0
) -> list[listing.UnreadMessage]:
    """The messages that hold money and could not be read, each with the reason."""
    return listing.list_unread(ledgers, caller, limit, offset)


@get("/ledger/accounts", responses=documented(), sync_to_thread=True)
def list_accounts(ledgers: TheLedgers, caller: TheCaller) -> list[standing.LedgerAccount]:
    """The accounts, each with its last balance. The most used comes first."""
    return standing.list_accounts(ledgers, caller)


@patch("/ledger/accounts", responses=documented(404), sync_to_thread=True)
def change_account(
    data: JSONBody[AccountRequest], ledgers: TheLedgers, caller: TheCaller
) -> list[standing.LedgerAccount]:
    """Name an account, close it, or merge it `into` another. An empty string undoes either."""
    change = standing.AccountChange(data.name, data.closed, data.into)
    return standing.change_account(ledgers, caller, data.account, change)


@get("/ledger/check", responses=documented(), sync_to_thread=True)
def check(ledgers: TheLedgers, caller: TheCaller) -> standing.LedgerCheck:
    """The gaps between the balances and the entries, and the doubts by wording."""
    return standing.check_ledger(ledgers, caller)


@get("/ledger/bills", responses=documented(), sync_to_thread=True)
def bills(ledgers: TheLedgers, caller: TheCaller) -> list[LedgerBill]:
    """The bills that messages announced, the latest due first, and whether each is paid."""
    return standing.list_bills(ledgers, caller)


@get("/ledger/recurring", responses=documented(), sync_to_thread=True)
def recurring(
    ledgers: TheLedgers, caller: TheCaller, with_ended: FromQuery[bool] = False
) -> list[Recurring]:
    """Subscriptions, rent, instalments and salary, the next one first."""
    return standing.list_recurring(ledgers, caller, with_ended=with_ended)


@get("/ledger/changes", responses=documented(), sync_to_thread=True)
def changes(
    ledgers: TheLedgers, caller: TheCaller, cursor: FromQuery[str | None] = None, limit: Limit = 100
) -> syncing.EntryChanges:
    """The entries that were added, changed or removed since the cursor; with none, all."""
    return syncing.entry_changes(ledgers, caller, cursor, limit)


@get("/ledger/entries/{message_id:path}", responses=documented(404), sync_to_thread=True)
def fetch_entry(
    message_id: RoutedId, scope: Scope, ledgers: TheLedgers, caller: TheCaller
) -> syncing.EntryWithMessages:
    """One entry with its messages, by the id of any of them."""
    return syncing.fetch_entry(ledgers, caller, id_after("/entries/", scope))


@get("/ledger/corrections", responses=documented(), sync_to_thread=True)
def corrections(ledgers: TheLedgers, caller: TheCaller) -> list[syncing.CorrectedMessage]:
    """The messages that were corrected or excluded."""
    return syncing.list_corrections(ledgers.store, caller)


@get("/ledger/categories", responses=documented(), sync_to_thread=True)
def categories(ledgers: TheLedgers, caller: TheCaller) -> list[str]:
    """With the owner's own, which a rule or a correction adds."""
    return listing.list_categories(ledgers, caller)


@get("/ledger/merges", responses=documented())
async def list_merges(caller: TheCaller) -> list[MergeRequest]:
    """The parties that count as others."""
    return [MergeRequest(*pair) for pair in caller.owner.preferences.merged_parties.items()]


@get("/ledger/category-rules", responses=documented())
async def list_rules(caller: TheCaller) -> list[CategoryRule]:
    """The words that give a party its category."""
    return [CategoryRule(*pair) for pair in caller.owner.preferences.category_rules.items()]


@patch("/ledger/entries/{message_id:path}", responses=documented(404), sync_to_thread=True)
def correct(
    message_id: RoutedId,
    scope: Scope,
    data: JSONBody[CorrectionRequest],
    ledgers: TheLedgers,
    caller: TheCaller,
) -> Corrected:
    """Correct an entry, or enter a message that was not read; with `whole_wording`, all like it."""
    fields, entry_id = asdict(data), id_after("/entries/", scope)
    whole = fields.pop("whole_wording")
    change = Correction(**fields)
    return Corrected(listing.correct_entry(ledgers, caller, entry_id, change, whole_wording=whole))


@delete("/ledger/corrections/{message_id:path}", responses=documented(404), sync_to_thread=True)
def undo_correction(
    message_id: RoutedId, scope: Scope, ledgers: TheLedgers, caller: TheCaller
) -> None:
    """Drop a message's corrections."""
    listing.correct_entry(ledgers, caller, id_after("/corrections/", scope), None)


@post("/ledger/merges", status_code=200, responses=documented(404), sync_to_thread=True)
def merge(data: JSONBody[MergeRequest], ledgers: TheLedgers, caller: TheCaller) -> Preferences:
    """Count one party as another. A null `into` parts them again."""
    return preferences.merge_party(ledgers, caller, data.party, data.into)


@post("/ledger/category-rules", status_code=200, responses=documented(), sync_to_thread=True)
def set_category(
    data: JSONBody[CategoryRule], ledgers: TheLedgers, caller: TheCaller
) -> Preferences:
    """Give every party whose name holds `words` a category. A null one drops the rule."""
    return preferences.set_category_rule(ledgers, caller, data.words, data.category)


@get("/preferences", responses=documented())
async def show_preferences(caller: TheCaller) -> Preferences:
    """The owner's time zone, currencies, sharing and rules."""
    return caller.owner.preferences


@patch("/preferences", responses=documented(), sync_to_thread=True)
def change_preferences(
    data: JSONBody[PreferencesRequest], intake: TheIntake, caller: TheCaller
) -> Preferences:
    """A new time zone, currency or date order rebuilds the ledger before this returns."""
    return preferences.change_preferences(
        intake, caller, preferences.PreferenceChange(**asdict(data))
    )


ROUTES: list[ControllerRouterHandler] = [
    Router(
        "/",
        route_handlers=[
            *(list_entries, summary, export, unread, correct, undo_correction),
            *(list_accounts, change_account, check, bills, recurring, changes, fetch_entry),
            *(corrections, categories, list_merges, list_rules),
            *(merge, set_category, show_preferences, change_preferences),
        ],
        dependencies={"filters": Provide(provide_filters, sync_to_thread=False)},
        tags=["ledger"],
    )
]
