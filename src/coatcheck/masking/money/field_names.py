"""In data and code, money has no currency sign: only the name of its field gives it away."""

from collections.abc import Sequence

_MONEY_WORDS = frozenset(
    "amount amounts amt balance balances price prices cost fee fees salary wage wages income "
    "bonus rent subtotal debit credit payment refund".split()
)
_NOT_MONEY_WORDS = frozenset(
    "id ids number no count date day year time card score account rate percent".split()
)


def money_kind_of(words: Sequence[str], figure: str) -> str | None:
    """From the lower-case words of a field's name. A bare `total` is as often a count."""
    if not words or words[-1] in _NOT_MONEY_WORDS:
        return None
    if _MONEY_WORDS.isdisjoint(words) and not (words[-1] == "total" and "." in figure):
        return None
    return "balance" if "balance" in words else "amount"
