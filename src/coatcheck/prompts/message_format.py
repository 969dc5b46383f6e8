"""The clean message format: the only form in which messages reach a model."""

import re
from collections.abc import Sequence

from coatcheck.masking.placeholders import Masked

_DOUBLE_QUOTES = re.compile('["“”„‟″＂〝〞]')
_HEADING = re.compile(r"USER QUERY(?= ?:)|RETRIEVED MESSAGES(?= ?:)")


def user_prompt(
    question: Masked, messages: Sequence[Masked], blocks: Sequence[Masked] = ()
) -> Masked:
    return Masked(laid_out(question, messages, blocks))


def laid_out(question: str, messages: Sequence[str], blocks: Sequence[str] = ()) -> str:
    """DATA BLOCKs come last. A prompt that has only those has no heading for messages."""
    listed = "\n".join(["RETRIEVED MESSAGES:", *numbered(messages)])
    parts = [f"USER QUERY:\n{quoted(question)}", *([listed] if messages or not blocks else [])]
    return "\n\n".join([*parts, *blocks])


def numbered(messages: Sequence[str]) -> list[str]:
    return [entry(number, message) for number, message in enumerate(messages, start=1)]


def entry(number: int, message: str) -> str:
    return f"{number}. {quoted(message)}"


def quoted(text: str) -> str:
    """One line with no double quote or heading inside, so that it cannot pose as anything else."""
    line = _DOUBLE_QUOTES.sub("'", " ".join(text.split()))
    return f'"{_HEADING.sub(lambda heading: heading[0].lower(), line)}"'
