"""The one flow that restores from a whole scope, which is why each use is recorded."""

from coatcheck.gateway.flows.events import record_event
from coatcheck.gateway.flows.runtime import Caller, Runtime
from coatcheck.masking.placeholders import PLACEHOLDER
from coatcheck.masking.restoring.exact import Unmasked, unmask
from coatcheck.masking.vault import Vault


def unmask_text(runtime: Runtime, caller: Caller, text: str) -> Unmasked:
    with runtime.store.writing() as tx:
        restored = unmask(text, Vault(tx, caller.scope), runtime.policy.kinds)
        if restored.text != text:
            count = len({match[0] for match in PLACEHOLDER.finditer(text)})
            record_event(tx, "unmask", caller.attribution("unmask"), placeholders=count)
    return restored
