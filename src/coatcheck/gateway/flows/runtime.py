"""The long-lived parts that flows share.

Each is built, and its library imported, on first use: listing keys should not load a model.
"""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

from tzlocal import get_localzone_name

from coatcheck.errors import InvalidInput, NotFound, SettingsError
from coatcheck.gateway.audit.log import Attribution
from coatcheck.gateway.audit.reading import header_of
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.erasure.expiry import use_session
from coatcheck.gateway.flows.events import record_event
from coatcheck.gateway.settings import Settings
from coatcheck.masking.name_book import NameBook
from coatcheck.masking.policy.amending import amend, amended_version
from coatcheck.masking.policy.loading import load_policy
from coatcheck.masking.policy.rules import Policy
from coatcheck.prompts.tokens import CountTokens, load_encoding, token_counter
from coatcheck.retrieval.owner import Owner, zone_named
from coatcheck.storage.opening import open_store
from coatcheck.storage.queries import audit, vault
from coatcheck.storage.store import Store, Transaction

if TYPE_CHECKING:
    from tiktoken import Encoding

    from coatcheck.gateway.egress.sending import Egress
    from coatcheck.ingest.analysis import Analyser
    from coatcheck.ledger.categories.similarity import SimilarityCategories
    from coatcheck.masking.detection.detector import Detector
    from coatcheck.retrieval.documents.routing import Routing
    from coatcheck.retrieval.search.embedders import Embedder
    from coatcheck.retrieval.search.hybrid import HybridSearch

NO_EMBEDDINGS = "none"


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.policy = load_policy(settings.policy) if settings.policy else Policy()
        self._named_policies = {name: load_policy(p) for name, p in settings.policies.items()}
        self._under: dict[str, Runtime] = {}
        url = settings.database_url.get_secret_value() if settings.database_url else None
        self.store = open_store(settings.home, settings.master_key_path, url)
        self.name_book = NameBook()
        record_policy(self.store, self.policy, self._named_policies)
        self._amended: dict[str, Runtime] = {}
        with self.store.reading() as tx:
            self.policy = amend(tx, self.policy)

    def close(self) -> None:
        self.store.close()

    def warm_up(self) -> None:
        """Build everything now, so that a fault stops the start and no request pays for it."""
        from coatcheck.masking.detection.detector import load_word_lists

        _ = self.routing, self.detector, self.analyser, self.search, self.count_tokens, self.egress
        for name in self._named_policies:
            _ = self.under(name).detector
        load_word_lists()

    def under(self, policy_name: str | None) -> "Runtime":
        """The same store and parts, with one of the named policies in place of the general one."""
        if policy_name is None:
            return self
        if policy_name not in self._named_policies:
            raise SettingsError(f"The settings name no policy `{policy_name}` under `policies`.")
        if policy_name not in self._under:
            twin = copy(self)
            twin.policy = self._named_policies[policy_name]
            vars(twin).pop("detector", None)
            self._under[policy_name] = twin
        return self._under[policy_name]

    def caller(self, owner_name: str, actor: str, session: str | None = None) -> Caller:
        """An owner exists from the first time that it is named."""
        check_identifier("An owner's name", owner_name)
        if session is not None:
            check_identifier("A session's name", session)
        with self.store.reading() as tx:
            owner = Owner.find(tx, owner_name)
        if owner is None:
            with self.store.writing() as tx:
                owner = Owner.find_or_add(tx, owner_name, self._timezone())
        alias = vault.scope_alias(vault.scope_lookup(self.store.cipher, owner.id, session))
        if session is not None:
            use_session(self.store, owner.id, session, self.settings.session_days)
        return Caller(owner, actor, alias, session)

    def known_caller(self, owner_name: str, actor: str) -> Caller:
        check_identifier("An owner's name", owner_name)
        with self.store.reading() as tx:
            if Owner.find(tx, owner_name) is None:
                raise NotFound("There is no owner of that name.")
        return self.caller(owner_name, actor)

    def with_current_terms(self) -> "Runtime":
        """Under the terms that are stored now. A twin, so that one request sees one policy."""
        original = (self.policy.original or self.policy).version
        latest = self._amended.get(original, self)
        with self.store.reading() as tx:
            if latest.policy.version != amended_version(tx, self.policy):
                latest = copy(self)
                latest.policy = amend(tx, self.policy)
                vars(latest).pop("detector", None)
                self._amended[original] = latest
        return latest

    def _timezone(self) -> str:
        if self.settings.timezone:
            return zone_named(self.settings.timezone).key
        try:
            return zone_named(get_localzone_name() or "UTC").key
        except (LookupError, ValueError, OSError, InvalidInput):
            return "UTC"

    @cached_property
    def detector(self) -> "Detector":
        from coatcheck.masking.detection.detector import Detector

        return Detector(self.policy, timeout_seconds=self.settings.masking_timeout)

    @cached_property
    def embedder(self) -> "Embedder | None":
        from coatcheck.retrieval.search.embedders import load_embedder

        name = self.settings.embedding_model
        return None if name == NO_EMBEDDINGS else load_embedder(name)

    @cached_property
    def search(self) -> "HybridSearch":
        from coatcheck.retrieval.search.hybrid import HybridSearch
        from coatcheck.retrieval.search.reranking import Reranker

        name = self.settings.rerank_model
        return HybridSearch(self.embedder, Reranker(name) if name else None)

    @cached_property
    def routing(self) -> "Routing | None":
        from coatcheck.retrieval.documents.routing import load_routing

        return load_routing(self.settings.routing) if self.settings.routing else None

    @cached_property
    def analyser(self) -> "Analyser":
        from coatcheck.ingest.analysis import Analyser

        return Analyser()

    @cached_property
    def similarity(self) -> "SimilarityCategories | None":
        from coatcheck.ledger.categories.similarity import SimilarityCategories

        return SimilarityCategories(self.embedder.embed) if self.embedder else None

    @cached_property
    def encoding(self) -> "Encoding | None":
        return load_encoding()

    @cached_property
    def count_tokens(self) -> CountTokens:
        return token_counter(self.encoding)

    @cached_property
    def egress(self) -> "Egress":
        from coatcheck.gateway.egress.sending import Egress

        return Egress(self.settings.provider_timeout)


def record_policy(store: Store, policy: Policy, named: Mapping[str, Policy]) -> None:
    """Whenever a process starts under other policies than the last ones recorded."""
    versions = {"policy": policy.version, "named": {n: p.version for n, p in named.items()}}

    def have_changed(tx: Transaction) -> bool:
        last = audit.last_record(tx, "policy")
        recorded = header_of(last) if last else {"policy": Policy().version, "named": {}}
        return any(recorded.get(field) != value for field, value in versions.items())

    with store.reading() as tx:
        if not have_changed(tx):
            return
    with store.writing() as tx:
        if have_changed(tx):
            record_event(tx, "policy", Attribution.of_operator("settings", "start"), **versions)
