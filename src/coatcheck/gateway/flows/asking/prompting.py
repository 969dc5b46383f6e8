"""The quick half of building a prompt, inside its transaction: placeholders and the budget."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from coatcheck.gateway.flows.asking.drafting import Draft
from coatcheck.gateway.flows.asking.shortlisting import holds_blocked
from coatcheck.gateway.flows.documents.blocks import (
    Blocks,
    fitting_excerpts,
    is_blocked,
    mask_blocks,
)
from coatcheck.gateway.flows.documents.excerpts import Excerpt
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.masker import MaskedText, Masker
from coatcheck.masking.placeholders import PLACEHOLDER, Masked
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.prompts.budget import fitting
from coatcheck.prompts.message_format import user_prompt
from coatcheck.prompts.plurals import counted
from coatcheck.retrieval.search.hybrid import Hit
from coatcheck.storage.store import Transaction

# Of the budget, what documents may take if messages match as well.
_SHARE_BESIDE_MESSAGES = 2 / 3


@dataclass(frozen=True, slots=True)
class Prompt:
    text: Masked
    tokens: int
    hits: list[Hit]
    blocks: Blocks
    values: dict[str, Value]
    """All that the reply may restore."""
    kinds: Counter[str]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class _Parts:
    question: MaskedText
    messages: list[MaskedText]
    blocks: Blocks
    text: Masked


def compose(runtime: Runtime, tx: Transaction, scope: Scope, draft: Draft) -> tuple[Prompt, Vault]:
    """The vault holds the prompt's new placeholders, unsaved."""
    allowed = [i for i, m in enumerate(draft.messages) if not holds_blocked(runtime, m.findings)]
    sendable = [e for e in draft.grounds.excerpts if not is_blocked(e, runtime.policy)]
    budget = draft.grounds.budget

    # Sizes come from trials, so that what is left out uses up no numbers.
    def fits(excerpts: Sequence[Excerpt]) -> bool:
        trial = _mask(runtime, Vault(tx, scope), draft, [], excerpts)
        room = budget * _SHARE_BESIDE_MESSAGES if allowed else budget
        return runtime.count_tokens(trial.text) <= room

    excerpts = fitting_excerpts(sendable, fits)
    chosen, vault = allowed, Vault(tx, scope)
    masked = _mask(runtime, vault, draft, chosen, excerpts)
    if (tokens := runtime.count_tokens(masked.text)) > budget:
        texts = [message.text for message in masked.messages]
        fit = fitting(
            masked.question.text, texts, budget, runtime.count_tokens, masked.blocks.texts
        )
        chosen, vault = [allowed[position] for position in fit], Vault(tx, scope)
        masked = _mask(runtime, vault, draft, chosen, excerpts)
        tokens = runtime.count_tokens(masked.text)

    text, blocks = masked.text, masked.blocks
    sent = draft.history.placeholders | {match[0] for match in PLACEHOLDER.finditer(text)}
    parts = (masked.question, *masked.messages)
    kinds = Counter(span.kind for part in parts for span in part.spans)
    warnings = [
        *_warnings(draft, len(allowed), len(chosen), budget),
        *_document_warnings(draft, len(sendable), len(excerpts)),
    ]
    prompt = Prompt(
        text=text,
        tokens=tokens,
        hits=[draft.found.hits[index] for index in chosen],
        blocks=blocks,
        values=vault.values_of(sent),
        kinds=kinds + blocks.kinds,
        warnings=list(dict.fromkeys(warnings)),
    )
    return prompt, vault


def _mask(
    runtime: Runtime, vault: Vault, draft: Draft, chosen: Sequence[int], excerpts: Sequence[Excerpt]
) -> _Parts:
    """Messages come first: they know whether a name is a receiver or a sender."""
    masker = Masker(vault, runtime.policy, draft.spellings.in_message)
    messages = masker.mask_all((draft.messages[i].text, draft.messages[i].findings) for i in chosen)
    draft.spellings.forget_documents()
    blocks = mask_blocks(Masker(vault, runtime.policy, draft.spellings.in_document), excerpts)
    masker = Masker(vault, runtime.policy, draft.spellings.in_question)
    question = masker.mask(draft.question.text, draft.question.findings)
    text = user_prompt(question.text, [message.text for message in messages], blocks.texts)
    return _Parts(question, messages, blocks, text)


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
    if not (draft.messages or draft.found.has_more or draft.grounds.excerpts):
        warnings.append(f"No {draft.subject} matches the question.")
    return warnings


def _document_warnings(draft: Draft, sendable: int, chosen: int) -> list[str]:
    grounds = draft.grounds
    warnings = list(grounds.warnings)
    if blocked := len(grounds.excerpts) - sendable:
        warnings.append(f"The policy blocks {counted(blocked, 'matching chunk')}, left out whole.")
    if chosen < sendable or grounds.is_partial:
        warnings.append(
            f"The documents' text does not all fit in {grounds.budget:,} tokens: the prompt holds "
            f"{counted(chosen, 'chunk')}. A formula over a column still covers every row."
        )
    return warnings
