"""Choosing the messages that fit a prompt."""

from collections.abc import Sequence

from coatcheck.errors import TooLarge
from coatcheck.masking.placeholders import Masked
from coatcheck.prompts.message_format import entry, user_prompt
from coatcheck.prompts.tokens import CountTokens


def fitting(
    question: Masked,
    messages: Sequence[Masked],
    budget: int,
    count: CountTokens,
    blocks: Sequence[Masked] = (),
) -> list[int]:
    """The positions of the messages to send, best first. Each is in whole or left out."""
    used = count(user_prompt(question, []))
    if used > budget:
        raise TooLarge(f"The question alone is over the budget of {budget:,} tokens. Shorten it.")
    used += sum(count(f"\n\n{block}") for block in blocks)
    chosen: list[int] = []
    for position, message in enumerate(messages):
        cost = count("\n" + entry(len(chosen) + 1, message))
        if used + cost <= budget:
            chosen.append(position)
            used += cost
    return chosen
