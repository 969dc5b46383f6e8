"""The categories of the ledger."""

from typing import Final

CATEGORIES: Final[tuple[str, ...]] = (
    "food",  # Restaurants and delivery.
    "groceries",
    "transport",
    "fuel",
    "shopping",
    "bills",
    "airtime",  # And data bundles.
    "rent",
    "health",
    "education",
    "entertainment",
    "travel",
    "cash",
    "loans",
    "insurance",
    "investments",
    "fees",
    "salary",
    "interest",
    "transfers",  # To and from people.
    "other",
)
