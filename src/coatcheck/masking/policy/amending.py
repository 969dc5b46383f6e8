"""The operator's policy with the terms that an admin has stored."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.policy.rules import Policy
from coatcheck.masking.queries import policy_terms
from coatcheck.storage.store import Transaction


class TermRule(StrEnum):
    ALWAYS = "always_mask"
    NEVER = "never_mask"


def amend(tx: Transaction, policy: Policy) -> Policy:
    """With today's terms in place of any that it had. Where two rules disagree, masking wins."""
    original, terms = policy.original or policy, policy_terms.every(tx)
    if not terms:
        return original
    added = {rule: [term.text for term in terms if term.rule == rule] for rule in TermRule}
    always = (*original.always_mask, *added[TermRule.ALWAYS])
    always_keys = set(map(name_key, always))
    never = (
        *(text for text in original.never_mask if name_key(text) not in always_keys),
        *(text for text in added[TermRule.NEVER] if not holds_any(text, always_keys)),
    )
    version = _version(original, [term.id for term in terms])
    return replace(
        original, always_mask=always, never_mask=never, version=version, original=original
    )


def amended_version(tx: Transaction, policy: Policy) -> str:
    """The version that `amend` would give, cheaply enough to ask at every request."""
    return _version(policy.original or policy, policy_terms.ids(tx))


def holds_any(text: str, keys: Iterable[str]) -> bool:
    words = f" {name_key(text)} "
    return any(f" {key} " in words for key in keys)


def _version(original: Policy, term_ids: Sequence[str]) -> str:
    """From the terms' random ids: an auditor sees it, and could test a guess against their text."""
    if not term_ids:
        return original.version
    digest = hashlib.sha256(" ".join(sorted(term_ids)).encode()).hexdigest()
    return f"{original.version}+{digest[:12]}"
