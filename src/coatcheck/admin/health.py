"""Fetching what Coatcheck needs, and saying what works."""

import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, cast

from coatcheck.admin.keys import list_keys
from coatcheck.admin.services import Services
from coatcheck.audit.proof import verify_log
from coatcheck.errors import CoatcheckError
from coatcheck.gateway.egress.client import fetch_vocabulary
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.name_models import fetch_name_models
from coatcheck.masking.policy import load_policy
from coatcheck.owners.queries.api_keys import FORGED
from coatcheck.prompts.tokens import read_vocabulary
from coatcheck.retrieval.embedders import fetch_embedder, fetch_reranker
from coatcheck.retrieval.finder import NO_EMBEDDINGS
from coatcheck.settings import Settings
from coatcheck.storage.embedded import check_every_page
from coatcheck.storage.mark import Progress
from coatcheck.storage.master_key import MasterKey

if TYPE_CHECKING:
    from coatcheck.storage.postgres.database import PostgresDatabase

State = Literal["ok", "limited", "broken"]

_ESTIMATED = "Token counts are an estimate that errs high"
_KEYWORDS = "Search works by keyword only"


@dataclass(frozen=True, slots=True)
class Check:
    part: str
    state: State
    detail: str


def set_up(settings: Settings, announce: Callable[[str], None]) -> Iterator[Check]:
    """The only flow that downloads. What is already there is not asked for again."""
    model = settings.embedding_model
    if model != NO_EMBEDDINGS:
        announce(f"Embedding model {model}")
        yield _fetch("embeddings", lambda: fetch_embedder(model), _KEYWORDS)
    if reranker := settings.rerank_model:
        announce(f"Reranking model {reranker}")
        yield _fetch("reranking", lambda: fetch_reranker(reranker), "Unset rerank_model to search")
    announce("Token vocabulary cl100k_base")
    yield _fetch("tokens", fetch_vocabulary, _ESTIMATED)
    for policy in map(load_policy, filter(None, (settings.policy, *settings.policies.values()))):
        if policy.name_models:
            announce("The policy's name models")
            yield Check("name models", "ok", ", ".join(fetch_name_models(policy)))


def _fetch(part: str, fetch: Callable[[], object], without: str) -> Check:
    try:
        fetch()
    except Exception as error:  # Hub clients raise many kinds, and Coatcheck works without either.
        cause = str(error) if isinstance(error, CoatcheckError) else type(error).__name__
        return Check(part, "limited", f"Not fetched: {cause}. {without}.")
    return Check(part, "ok", "Ready.")


def examine(settings: Settings) -> Iterator[Check]:
    """Connects to nothing but the database, not even to the provider."""
    try:
        services = Services(settings)
    except CoatcheckError as error:
        yield Check("store and policy", "broken", str(error))
        return
    checks = {
        "store": _postgres if settings.database_url else _embedded,
        "master key": _master_key,
        "mark": _mark,
        "API keys": _api_keys,
        "audit log": _audit_log,
        "masking": _masking,
        "embeddings": _embeddings,
        "documents": _documents,
        "tokens": _tokens,
        "provider": _provider,
    }
    for part, check in checks.items():
        try:
            yield Check(part, *check(services))
        except CoatcheckError as error:
            yield Check(part, "broken", str(error))
    services.close()


def _embedded(services: Services) -> tuple[State, str]:
    with services.store.reading() as tx:
        check_every_page(tx.db)
    return "ok", f"Encrypted, in {services.settings.home}."


def _postgres(services: Services) -> tuple[State, str]:
    found = cast("PostgresDatabase", services.store.database).examine()
    what = f"`{found.name}` in PostgreSQL {found.version}, with pgvector {found.pgvector_version}."
    if not found.syncs_to_disk:
        return "limited", f"{what} With fsync off, a power cut can lose audit records."
    if not found.is_local_or_encrypted:
        return "limited", f"{what} The connection has no TLS. Add sslmode=verify-full to the URL."
    return "ok", what


def _master_key(services: Services) -> tuple[State, str]:
    path = services.settings.master_key_path
    if (key := MasterKey(path)).is_in_keychain:
        return "ok", f"In {key}. `coatcheck master-key save FILE` writes a recovery copy."
    if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        return "limited", f"Others can read {path}. Run `chmod 600` on it."
    if path.parent == services.settings.home and not services.settings.database_url:
        return "ok", (
            f"In the file {path}, beside the database. `coatcheck master-key to-keychain` or "
            "COATCHECK_MASTER_KEY_FILE keeps it elsewhere."
        )
    return "ok", f"In the file {path}."


def _mark(services: Services) -> tuple[State, str]:
    if (mark := services.store.mark) and mark.advance(Progress()):
        return "ok", f"{mark.path}."
    return "limited", (
        f"{services.settings.home} cannot be written, so a store that goes back in time may not "
        "be noticed. Give COATCHECK_HOME a folder that lasts."
    )


def _api_keys(services: Services) -> tuple[State, str]:
    keys = list_keys(services.store)
    if forged := [key.id for key in keys if key.label == FORGED]:
        return (
            "broken",
            f"Changed in the database, and so refused: {', '.join(forged)}. Revoke each.",
        )
    return "ok", f"{sum(not key.revoked_at for key in keys):,} not revoked."


def _audit_log(services: Services) -> tuple[State, str]:
    verified = verify_log(services.store)
    return "ok", " ".join([f"{verified.records:,} records verify.", *verified.losses])


def _masking(services: Services) -> tuple[State, str]:
    scanner = services.scanner()
    scanner.detector.detect("Paid Rs 10 to Asha Rao", Context())
    return "ok", f"Policy {scanner.policy.version}."


def _embeddings(services: Services) -> tuple[State, str]:
    if services.finder.embedder:
        return "ok", f"{services.finder.embedder.name}."
    if services.settings.embedding_model == NO_EMBEDDINGS:
        return "limited", f"Switched off. {_KEYWORDS}."
    return "limited", f"The model is missing. {_KEYWORDS}. Run `coatcheck setup`."


def _documents(services: Services) -> tuple[State, str]:
    settings = services.settings
    if settings.web_search and not settings.tavily_api_key:
        return "limited", "Web search is on, but COATCHECK_TAVILY_API_KEY is not set."
    switches = {
        "Routing": services.finder.routing,
        "Reranking": settings.rerank_model and services.finder.search,
        "Web search": settings.web_search,
    }
    return "ok", " ".join(f"{name} is {'on' if it else 'off'}." for name, it in switches.items())


def _tokens(services: Services) -> tuple[State, str]:
    if read_vocabulary():
        return "ok", "Counted by tiktoken."
    return "limited", f"The vocabulary is missing. {_ESTIMATED}. Run `coatcheck setup`."


def _provider(services: Services) -> tuple[State, str]:
    if upstream := upstream_for_asking(services.settings):
        return "ok", f"{upstream.model} at {upstream.base_url} (not called)."
    return "limited", (
        "None is set, so only the ledger answers. Set COATCHECK_OPENAI_API_KEY, "
        "COATCHECK_ANTHROPIC_API_KEY or COATCHECK_OPENAI_BASE_URL."
    )
