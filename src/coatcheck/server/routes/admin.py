"""The operator's routes: health, keys, terms and erasure."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from litestar import Response, delete, get, patch, post
from litestar.datastructures import State
from litestar.params import FromPath, JSONBody
from litestar.types import ControllerRouterHandler, Scope
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from coatcheck.admin import erasure, keys, terms
from coatcheck.admin.erasure import Forgotten
from coatcheck.admin.export import export_owner
from coatcheck.masking.queries.policy_terms import Term
from coatcheck.masking.scanner import TermRule
from coatcheck.server.access import (
    SECURITY,
    TheCaller,
    TheLedgers,
    TheScanner,
    TheServices,
    TheStore,
    actor_of,
    may_scrape,
)
from coatcheck.server.failures import documented
from coatcheck.server.routes.parts import lines_download


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok"] = "ok"


@get("/healthz", tags=["operations"])
async def healthz() -> Health:
    """The process is up. The database is not asked."""
    return Health()


@get("/readyz", tags=["operations"], responses={503: documented()[503]})
async def readyz(state: State) -> Health:
    """The database can be used, and the server is not shutting down. Otherwise, 503."""
    if obstacle := await state.readiness.obstacle():
        raise obstacle
    return Health()


@get(
    "/metrics",
    tags=["operations"],
    guards=[may_scrape],
    security=SECURITY,
    responses=documented(),
    media_type="text/plain",
)
async def metrics(state: State) -> Response[str]:
    """For Prometheus, with an admin key or with the `metrics_key` of the settings."""
    text = state.metrics.render(is_ready=await state.readiness.obstacle() is None)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4.removesuffix("; charset=utf-8"))


ROUTES: list[ControllerRouterHandler] = [healthz, readyz, metrics]


class KeyRequest(Struct, forbid_unknown_fields=True):
    role: keys.Role
    owner: str | None = None
    label: str = ""
    policy: str | None = None
    models: tuple[str, ...] = ()
    requests_per_minute: int | None = None
    monthly_tokens: int | None = None
    expires: date | None = None


class KeyChange(Struct, forbid_unknown_fields=True):
    label: str | UnsetType = UNSET
    policy: str | UnsetType | None = UNSET
    models: tuple[str, ...] | UnsetType = UNSET
    requests_per_minute: int | UnsetType | None = UNSET
    monthly_tokens: int | UnsetType | None = UNSET
    expires: date | UnsetType | None = UNSET


@post("/keys", tags=["keys"], responses=documented(), sync_to_thread=True)
def create_key(data: JSONBody[KeyRequest], services: TheServices, scope: Scope) -> keys.NewKey:
    """Create a key. Its secret is in this reply, and nowhere else."""
    fields = asdict(data)
    role, owner = fields.pop("role"), fields.pop("owner")
    return keys.create_key(services, role, owner, keys.KeyChoices(**fields), actor_of(scope))


@get("/keys", tags=["keys"], responses=documented(), sync_to_thread=True)
def list_keys(store: TheStore, state: State) -> list[keys.Key]:
    """List the keys, with their use and without their secrets."""
    state.last_uses.save()
    return keys.list_keys(store)


@patch("/keys/{key_id:str}", tags=["keys"], responses=documented(404), sync_to_thread=True)
def change_key(
    key_id: FromPath[str], data: JSONBody[KeyChange], services: TheServices, scope: Scope
) -> keys.Key:
    """Change what is given. Null takes a limit off."""
    changes = {name: value for name, value in asdict(data).items() if value is not UNSET}
    return keys.change_key(services, key_id, changes, actor_of(scope))


@delete("/keys/{key_id:str}", tags=["keys"], responses=documented(404), sync_to_thread=True)
def revoke_key(key_id: FromPath[str], store: TheStore, scope: Scope) -> None:
    """Revoke a key, at once and for good."""
    keys.revoke_key(store, key_id, actor_of(scope))


KEY_ROUTES: list[ControllerRouterHandler] = [create_key, list_keys, change_key, revoke_key]


class TermRequest(Struct, forbid_unknown_fields=True):
    rule: TermRule
    text: str


@post("/terms", tags=["masking"], responses=documented(), sync_to_thread=True)
def add_term(data: JSONBody[TermRequest], scanner: TheScanner, scope: Scope) -> Term:
    """Add a term to the policy, for every owner, from the next request on."""
    return terms.add_term(scanner, data.rule, data.text, actor_of(scope))


@get("/terms", tags=["masking"], responses=documented(), sync_to_thread=True)
def list_terms(store: TheStore) -> list[Term]:
    """List the terms that were added. Those of the policy file are not among them."""
    return terms.list_terms(store)


@delete("/terms/{term_id:str}", tags=["masking"], responses=documented(404), sync_to_thread=True)
def remove_term(term_id: FromPath[str], scanner: TheScanner, scope: Scope) -> None:
    """Remove a term."""
    terms.remove_term(scanner, term_id, actor_of(scope))


TERM_ROUTES: list[ControllerRouterHandler] = [add_term, list_terms, remove_term]


class ForgetRequest(Struct, forbid_unknown_fields=True):
    what: erasure.What
    which: str
    dry_run: bool = False


@get(
    "/export",
    tags=["rights"],
    media_type="application/x-ndjson",
    responses=documented(),
    sync_to_thread=True,
)
def export_everything(ledgers: TheLedgers, caller: TheCaller) -> Response[str]:
    """All of the owner's data, unmasked, as JSON Lines."""
    return lines_download(export_owner(ledgers, caller), "coatcheck.jsonl")


@post("/forget", tags=["rights"], status_code=200, responses=documented(404), sync_to_thread=True)
def forget(data: JSONBody[ForgetRequest], ledgers: TheLedgers, caller: TheCaller) -> Forgotten:
    """Erase for good. `which` is the message's id, the value, or the session's or owner's name.

    With `dry_run`, it only tells what would go. `matched` is false if nothing held it.
    """
    if data.dry_run:
        return erasure.preview(ledgers.store, caller, data.what, data.which)
    return erasure.forget(ledgers, caller, data.what, data.which)


RIGHTS_ROUTES: list[ControllerRouterHandler] = [export_everything, forget]
