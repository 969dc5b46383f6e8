"""The quick half of building a prompt, inside its transaction: placeholders and the budget."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from coatcheck.gateway.flows.asking.drafting import Draft, Passage
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.masker import MaskedText, Masker
from coatcheck.masking.placeholders import PLACEHOLDER, Masked
from coatcheck.masking.policy.rules import Action
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.prompts.budget import fitting
from coatcheck.prompts.message_format import user_prompt
from coatcheck.prompts.plurals import counted
from coatcheck.retrieval.search.hybrid import Hit
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Prompt:
    text: Masked
    hits: list[Hit]
    values: dict[str, Value]
    """All that the reply may restore."""
    kinds: Counter[str]
    warnings: list[str]


def compose(runtime: Runtime, tx: Transaction, scope: Scope, draft: Draft) -> tuple[Prompt, Vault]:
    """The vault holds the prompt's new placeholders, unsaved."""
    allowed = [i for i, passage in enumerate(draft.messages) if not _is_blocked(runtime, passage)]
    # Sizes come from a trial, so that a message which is left out uses up no numbers.
    question, messages = _mask(runtime, Vault(tx, scope), draft, allowed)
    budget = runtime.settings.token_budget
    fit = fitting(question.text, [m.text for m in messages], budget, runtime.count_tokens)
    chosen = [allowed[position] for position in fit]

    vault = Vault(tx, scope)
    question, messages = _mask(runtime, vault, draft, chosen)
    text = user_prompt(question.text, [message.text for message in messages])
    sent = draft.history.placeholders | {match[0] for match in PLACEHOLDER.finditer(text)}
    prompt = Prompt(
        text=text,
        hits=[draft.found.hits[index] for index in chosen],
        values=vault.values_of(sent),
        kinds=Counter(span.kind for part in (question, *messages) for span in part.spans),
        warnings=_warnings(draft, len(allowed), len(chosen), budget),
    )
    return prompt, vault


def _is_blocked(runtime: Runtime, passage: Passage) -> bool:
    kinds = {finding.kind for finding in passage.findings}
    return any(runtime.policy.action_for(kind) is Action.BLOCK for kind in kinds)


def _mask(
    runtime: Runtime, vault: Vault, draft: Draft, chosen: Sequence[int]
) -> tuple[MaskedText, list[MaskedText]]:
    """Messages come first: they know whether a name is a receiver or a sender."""
    masker = Masker(vault, runtime.policy, draft.spellings.in_message)
    messages = [masker.mask(draft.messages[i].text, draft.messages[i].findings) for i in chosen]
    masker = Masker(vault, runtime.policy, draft.spellings.in_question)
    return masker.mask(draft.question.text, draft.question.findings), messages


def _warnings(draft: Draft, allowed: int, chosen: int, budget: int) -> list[str]:
    warnings = [*draft.found.warnings, *draft.history.warnings]
    if blocked := len(draft.messages) - allowed:
        warnings.append(
            f"The policy blocks {counted(blocked, 'matching message')}, left out whole."
        )
    if chosen < allowed or draft.found.has_more:
        warnings.append(
            f"More messages match than fit in {budget:,} tokens: the prompt holds {chosen}, and "
            "the rest were left out. Ledger totals still cover them all."
        )
    if not draft.messages:
        warnings.append("No message matches the question.")
    return warnings
