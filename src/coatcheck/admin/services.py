"""Putting the parts together, for the command and the server. Each feature is given its own."""

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from tzlocal import get_localzone_name

from coatcheck.admin import recovery
from coatcheck.admin.sessions import use_session
from coatcheck.errors import InvalidInput, NotFound, check_identifier
from coatcheck.masking.policy import Policy, load_policy
from coatcheck.masking.queries import vault
from coatcheck.masking.scanner import Policies, Scanner
from coatcheck.owners.owner import Caller, Owner, zone_named
from coatcheck.prompts.tokens import Tokens
from coatcheck.retrieval.finder import Finder
from coatcheck.settings import Settings
from coatcheck.storage.opening import open_store

if TYPE_CHECKING:
    from coatcheck.gateway.egress.client import Egress
    from coatcheck.gateway.exchange import Gateway
    from coatcheck.ingest.inbox import Intake
    from coatcheck.ledger.ledgers import Ledgers


class Services:
    """Each part is built, and its libraries imported, on first use."""

    def __init__(self, settings: Settings) -> None:
        general = load_policy(settings.policy) if settings.policy else Policy()
        named = {name: load_policy(path) for name, path in settings.policies.items()}
        self.settings = settings
        self.store = open_store(settings)
        self.finder = Finder(self.store, settings)
        self.tokens = Tokens()
        recovery.recover(self.store)
        self.redo_lost_acts()
        self.policies = Policies(self.store, general, named, settings.masking_timeout)

    def close(self) -> None:
        self.store.close()

    def redo_lost_acts(self) -> None:
        for written, act in recovery.lost_acts(self.store).items():
            if act.erasure:
                from coatcheck.admin.erasure import erase_again

                erase_again(self.ledgers, act.subject, act.erasure)
            else:
                recovery.revoke_again(self.store, act.subject)
            if self.store.mark:
                self.store.mark.drop([written])

    def warm_up(self) -> None:
        """Build everything now, so that a fault stops the start and no request pays for it."""
        from coatcheck.masking.detection.detector import load_word_lists

        _ = self.finder.routing, self.finder.search, self.ledgers.analyser, self.tokens.count
        for name in (None, *self.settings.policies):
            _ = self.gateway(name).scanner.detector
        self.egress.new_client("")
        import_module("coatcheck.retrieval.index.faiss")
        load_word_lists()

    def scanner(self, policy: str | None = None) -> Scanner:
        return self.policies.scanner(policy)

    def gateway(self, policy: str | None = None) -> "Gateway":
        from coatcheck.gateway.exchange import Gateway

        parts = self.scanner(policy), self.finder, self.ledgers, self.tokens, self.egress
        return Gateway(self.settings, self.store, *parts)

    def intake(self, policy: str | None = None) -> "Intake":
        from coatcheck.ingest.inbox import Intake

        return Intake(self.store, self.scanner(policy), self.finder, self.ledgers)

    @cached_property
    def ledgers(self) -> "Ledgers":
        from coatcheck.ledger.ledgers import Ledgers

        return Ledgers(self.finder)

    @cached_property
    def egress(self) -> "Egress":
        from coatcheck.gateway.egress.client import Egress

        return Egress(self.settings.provider_timeout)

    def caller(self, owner_name: str, actor: str, session: str | None = None) -> Caller:
        """An owner exists from the first time that it is named."""
        check_identifier("An owner's name", owner_name)
        if session is not None:
            check_identifier("A session's name", session)
        with self.store.reading() as tx:
            owner = Owner.find(tx, owner_name)
        if owner and owner.is_erasing:
            from coatcheck.admin.erasure import finish_erasure

            finish_erasure(self.ledgers, owner)
            return self.caller(owner_name, actor, session)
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

    def _timezone(self) -> str:
        if self.settings.timezone:
            return zone_named(self.settings.timezone).key
        try:
            return zone_named(get_localzone_name() or "UTC").key
        except (LookupError, ValueError, OSError, InvalidInput):
            return "UTC"
