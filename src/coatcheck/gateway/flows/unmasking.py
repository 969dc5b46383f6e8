"""The one flow that restores from a whole scope, which is why each use is recorded."""

from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.events import record_event
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.masking.placeholders import PLACEHOLDER
from coatcheck.masking.restoring.exact import Unmasked, unmask
from coatcheck.masking.vault import Vault


def unmask_text(runtime: Runtime, caller: Caller, text: str) -> Unmasked:
    with runtime.store.writing() as tx:
        vault = Vault(tx, caller.scope)
        restored = unmask(text, vault, runtime.policy.kinds)
        if restored.warnings:
            mentioned = placeholders_in(text, runtime.policy.kinds)
            current_tally().note_unknown(mentioned, vault.values_of(mentioned))
        if restored.text != text:
            count = len({match[0] for match in PLACEHOLDER.finditer(text)})
            record_event(tx, "unmask", caller.attribution("unmask"), placeholders=count)
    return restored
