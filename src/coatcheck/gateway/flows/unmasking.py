"""The one flow that may read a whole scope's values."""

from coatcheck.gateway.flows.runtime import Caller, Runtime
from coatcheck.masking.restoring.exact import Unmasked, unmask
from coatcheck.masking.vault import Vault


def unmask_text(runtime: Runtime, caller: Caller, text: str) -> Unmasked:
    with runtime.store.reading() as tx:
        return unmask(text, Vault(tx, caller.scope), runtime.policy.kinds)
