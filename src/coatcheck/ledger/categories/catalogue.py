"""The categories of the ledger."""

from typing import Final

CATEGORIES: Final[tuple[str, ...]] = (
    "food",  # Restaurants and delivery.
    "groceries",
    "transport",
    "fuel",
    "shopping",
    "bills",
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
    "other",
)
