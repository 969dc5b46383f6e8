"""The one way out."""

from dataclasses import dataclass

from coatcheck.gateway.egress.client import Egress
from coatcheck.ledger.ledgers import Ledgers
from coatcheck.masking.scanner import Scanner
from coatcheck.prompts.tokens import Tokens
from coatcheck.retrieval.finder import Finder
from coatcheck.settings import Settings
from coatcheck.storage.store import Store


@dataclass(frozen=True, slots=True)
class Gateway:
    """What a request needs on its way out. It is made for that request, under its key's policy."""

    settings: Settings
    store: Store
    scanner: Scanner
    finder: Finder
    ledgers: Ledgers
    tokens: Tokens
    egress: Egress
