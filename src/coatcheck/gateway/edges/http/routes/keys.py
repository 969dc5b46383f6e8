"""API keys, for an admin."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct

from coatcheck.gateway.edges.http.access import TheRuntime, actor_of
from coatcheck.gateway.edges.http.failures import documented
from coatcheck.gateway.flows import keys
from coatcheck.gateway.flows.limits import Limits


class KeyRequest(Struct, forbid_unknown_fields=True):
    role: keys.Role
    owner: str | None = None
    label: str = ""
    policy: str | None = None
    models: tuple[str, ...] = ()
    requests_per_minute: int | None = None


@post("/keys", tags=["keys"], responses=documented(), sync_to_thread=True)
def create_key(data: JSONBody[KeyRequest], runtime: TheRuntime, scope: Scope) -> keys.NewKey:
    """Create a key. Its secret is in this reply, and nowhere else."""
    limits = Limits(data.models, data.requests_per_minute)
    return keys.create_key(
        runtime,
        data.role,
        data.owner,
        data.label,
        policy=data.policy,
        limits=limits,
        actor=actor_of(scope),
    )


@get("/keys", tags=["keys"], responses=documented(), sync_to_thread=True)
def list_keys(runtime: TheRuntime) -> list[keys.Key]:
    """List the keys, without their secrets."""
    return keys.list_keys(runtime)


@delete("/keys/{key_id:str}", tags=["keys"], responses=documented(404), sync_to_thread=True)
def revoke_key(key_id: FromPath[str], runtime: TheRuntime, scope: Scope) -> None:
    """Revoke a key, at once and for good."""
    keys.revoke_key(runtime, key_id, actor_of(scope))


ROUTES: list[ControllerRouterHandler] = [create_key, list_keys, revoke_key]
