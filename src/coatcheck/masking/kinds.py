"""The kinds of placeholder, and the families within which one spelling keeps one placeholder."""

from typing import Final

NAME_KINDS: Final = frozenset({"receiver", "sender", "person", "term"})
MONEY_KINDS: Final = frozenset({"amount", "balance"})

# Text that looks like a placeholder but cannot stand for itself.
LITERAL: Final = "literal"
# Dates and clock times are recognised so that they stay readable, unless policy masks them.
DATE: Final = "date"

BUILT_IN_KINDS: Final = frozenset(
    {*NAME_KINDS, *MONEY_KINDS, LITERAL, DATE}
    | {"refid", "account", "card", "upi", "phone", "email", "otp", "id"}
    | {"address", "url", "ip", "secret", "number"}
)

# What the name of any kind looks like, the user's own included.
KIND_PATTERN: Final = "[a-z]{2,20}"


def family_of(kind: str) -> str:
    """A name keeps its first placeholder in any later role, so all names are one family."""
    return "name" if kind in NAME_KINDS else kind
