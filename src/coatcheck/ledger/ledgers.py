"""Opening an owner's ledger, once it is up to date with their messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from coatcheck.ledger.book import Book
from coatcheck.ledger.queries import entries
from coatcheck.ledger.queries.readings import EVERY_ORIGIN, ReadingRows
from coatcheck.ledger.settling import SHORT_STEP, settle
from coatcheck.owners.owner import Owner
from coatcheck.retrieval.finder import Finder
from coatcheck.storage.store import Transaction

if TYPE_CHECKING:
    from coatcheck.ledger.analysis import Analyser


class Ledgers:
    def __init__(self, finder: Finder) -> None:
        self.store = finder.store
        self._finder = finder

    @cached_property
    def analyser(self) -> "Analyser":
        from coatcheck.ledger.analysis import Analyser  # It loads Presidio.

        return Analyser(self._finder.embedder)

    @contextmanager
    def open(self, owner: Owner) -> Iterator[tuple[Transaction, Book]]:
        self.bring_up_to_date(owner)
        with self.store.reading() as tx:
            yield tx, Book(tx, Owner.find(tx, owner.name) or owner)

    def bring_up_to_date(self, owner: Owner) -> None:
        """After an upgrade, this reads every message again."""
        with self.store.reading() as tx:
            is_outdated = EVERY_ORIGIN in ReadingRows(tx, owner.id).unlearnt()
        if is_outdated:
            self.analyser.reread(self.store, owner)
        settle(self.store, owner, step=SHORT_STEP)

    def tidy(self, owner: Owner) -> None:
        """After a change that may have left a party, bank or account without entries."""
        self.bring_up_to_date(owner)
        with self.store.reading() as tx:
            state = entries.EntryRows(tx, owner.id).state()
            unused = entries.unused_labels(tx, owner.id)
        if unused:
            with self.store.writing() as tx:
                if entries.EntryRows(tx, owner.id).state() != state:
                    unused = entries.unused_labels(tx, owner.id)
                entries.remove_labels(tx, unused)
