"""Always-mask and never-mask terms, for an admin."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct

from coatcheck.gateway.edges.http.access import TheRuntime, actor_of
from coatcheck.gateway.edges.http.failures import documented
from coatcheck.gateway.flows import terms
from coatcheck.masking.policy.amending import TermRule
from coatcheck.storage.queries.policy_terms import Term


class TermRequest(Struct, forbid_unknown_fields=True):
    rule: TermRule
    text: str


@post("/terms", tags=["masking"], responses=documented(), sync_to_thread=True)
def add_term(data: JSONBody[TermRequest], runtime: TheRuntime, scope: Scope) -> Term:
    """Add a term to the policy, for every owner, from the next request on."""
    return terms.add_term(runtime, data.rule, data.text, actor_of(scope))


@get("/terms", tags=["masking"], responses=documented(), sync_to_thread=True)
def list_terms(runtime: TheRuntime) -> list[Term]:
    """List the terms that were added. Those of the policy file are not among them."""
    return terms.list_terms(runtime)


@delete("/terms/{term_id:str}", tags=["masking"], responses=documented(404), sync_to_thread=True)
def remove_term(term_id: FromPath[str], runtime: TheRuntime, scope: Scope) -> None:
    """Remove a term."""
    terms.remove_term(runtime, term_id, actor_of(scope))


ROUTES: list[ControllerRouterHandler] = [add_term, list_terms, remove_term]
