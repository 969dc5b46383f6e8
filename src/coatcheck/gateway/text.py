"""Masking and unmasking any text, for callers that talk to a model themselves."""

from coatcheck.audit.log import record_event
from coatcheck.gateway.tally import current_tally, placeholders_in
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.masker import MaskedText, Masker
from coatcheck.masking.restoring.spellings import Unmasked, unmask
from coatcheck.masking.scanner import Scanner, remember_names
from coatcheck.masking.values import PLACEHOLDER
from coatcheck.masking.vault import Vault
from coatcheck.owners.owner import Caller


def mask_text(scanner: Scanner, caller: Caller, text: str, profile: Profile) -> MaskedText:
    findings = scanner.detector.detect(
        text, scanner.context(caller.owner.id, caller.owner.currencies, profile)
    )
    with scanner.store.writing() as tx:
        vault = Vault(tx, caller.scope)
        masked = Masker(vault, scanner.policy).mask(text, findings)
        vault.save()
        remember_names(tx, caller.owner.id, vault.met)
    current_tally().kinds.update(span.kind for span in masked.spans)
    return masked


def preview_masking(scanner: Scanner, caller: Caller, text: str, profile: Profile) -> MaskedText:
    """What `mask_text` would give. No placeholder is used up, and no name is remembered."""
    findings = scanner.detector.detect(
        text, scanner.context(caller.owner.id, caller.owner.currencies, profile)
    )
    with scanner.store.reading() as tx:
        return Masker(Vault(tx, caller.scope), scanner.policy).mask(text, findings)


def unmask_text(scanner: Scanner, caller: Caller, text: str) -> Unmasked:
    with scanner.store.writing() as tx:
        vault = Vault(tx, caller.scope)
        restored = unmask(text, vault, scanner.policy.kinds)
        if restored.warnings:
            mentioned = placeholders_in(text, scanner.policy.kinds)
            current_tally().note_unknown(mentioned, vault.values_of(mentioned))
        if restored.text != text:
            count = len({match[0] for match in PLACEHOLDER.finditer(text)})
            record_event(tx, "unmask", caller.attribution("unmask"), placeholders=count)
    return restored
