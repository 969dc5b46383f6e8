"""An admin's always-mask and never-mask terms. They hold for every owner."""

import secrets
from datetime import UTC, datetime

from coatcheck.audit.log import Attribution, record_event
from coatcheck.errors import InvalidInput, NotFound, TooLarge, check_identifier
from coatcheck.masking.detection.known_names import term_key
from coatcheck.masking.policy import Policy
from coatcheck.masking.queries import policy_terms
from coatcheck.masking.queries.policy_terms import Term
from coatcheck.masking.scanner import Scanner, TermRule, amend, amended_version, holds_any
from coatcheck.storage.store import Store, Transaction

MOST_TERMS = 1000


def list_terms(store: Store) -> list[Term]:
    with store.reading() as tx:
        return policy_terms.every(tx)


def add_term(scanner: Scanner, rule: TermRule, text: str, actor: str) -> Term:
    text = " ".join(text.split())
    check_identifier("A term", text)
    now = datetime.now(UTC).replace(microsecond=0)
    term = Term(f"trm_{secrets.token_hex(8)}", rule, text, now)
    with scanner.store.writing() as tx:
        if len(policy_terms.ids(tx)) >= MOST_TERMS:
            raise TooLarge(f"There are {MOST_TERMS:,} terms already. Put more in the policy file.")
        before = amend(tx, scanner.policy)
        _check_against(before, rule, text)
        policy_terms.add(tx, term)
        _record(tx, actor, before, change="added", term=term.id, rule=rule)
    return term


def remove_term(scanner: Scanner, term_id: str, actor: str) -> None:
    check_identifier("A term's id", term_id)
    with scanner.store.writing() as tx:
        before = amend(tx, scanner.policy)
        rule = policy_terms.remove(tx, term_id)
        if rule is None:
            raise NotFound("There is no term with that id.")
        _record(tx, actor, before, change="removed", term=term_id, rule=rule)


def _check_against(policy: Policy, rule: TermRule, text: str) -> None:
    key, always_keys = term_key(text), set(map(term_key, policy.always_mask))
    if not key:
        raise InvalidInput("A term needs a letter or a digit.")
    if key in always_keys or key in policy.never_mask_keys:
        listed = "always" if key in always_keys else "never"
        raise InvalidInput(f"The policy already says to {listed} mask that term.")
    if rule is TermRule.NEVER and holds_any(text, always_keys):
        raise InvalidInput("That term holds another, which the policy says to always mask.")


def _record(tx: Transaction, actor: str, before: Policy, **details: str) -> None:
    who, version = Attribution.of_operator(actor, "terms"), amended_version(tx, before)
    record_event(tx, "term", who, policy=version, replaces=before.version, **details)
