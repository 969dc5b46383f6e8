"""Masking any text, for callers that talk to a model themselves."""

from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.tally import current_tally
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.masker import MaskedText, Masker
from coatcheck.masking.name_book import names_in, remember_names
from coatcheck.masking.vault import Vault


def context_for(runtime: Runtime, caller: Caller, profile: Profile) -> Context:
    with runtime.store.reading() as tx:
        names = runtime.name_book.names_of(tx, caller.owner.id)
    return Context(profile, currencies=caller.owner.currencies, names=names)


def mask_text(runtime: Runtime, caller: Caller, text: str, profile: Profile) -> MaskedText:
    findings = runtime.detector.detect(text, context_for(runtime, caller, profile))
    with runtime.store.writing() as tx:
        vault = Vault(tx, caller.scope)
        masked = Masker(vault, runtime.policy).mask(text, findings)
        vault.save()
        remember_names(tx, caller.owner.id, names_in(text, findings))
    current_tally().kinds.update(span.kind for span in masked.spans)
    return masked


def preview_masking(runtime: Runtime, caller: Caller, text: str, profile: Profile) -> MaskedText:
    """What `mask_text` would give. No placeholder is used up, and no name is remembered."""
    findings = runtime.detector.detect(text, context_for(runtime, caller, profile))
    with runtime.store.reading() as tx:
        return Masker(Vault(tx, caller.scope), runtime.policy).mask(text, findings)
