"""A request with thousands of values must not keep the one write lock from all the others."""

from collections.abc import Callable, Sequence
from functools import partial

from coatcheck.gateway.flows.proxy.masking import MaskedRequest
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.store import Store, Transaction

MOST_VALUES_AT_ONCE = 1000


def mask_ahead(store: Store, scope: Scope, mask: Callable[[Vault], MaskedRequest]) -> MaskedRequest:
    """Masks without the lock, after saving the new placeholders in short transactions.

    The trial comes first, so that a request which the policy blocks stores nothing.
    """
    while True:
        with store.reading() as tx:
            vault = Vault(tx, scope)
            masked = mask(vault)
        if not vault.unsaved:
            return masked
        for batch in batched(vault.unsaved, MOST_VALUES_AT_ONCE):
            store.write_together(partial(_save, scope, batch))


def _save(scope: Scope, unsaved: Sequence[tuple[str, Value]], tx: Transaction) -> None:
    vault = Vault(tx, scope)
    vault.adopt(unsaved)
    vault.save()
