"""Every word that a question may use and still be answered without a model."""

from coatcheck.ledger.categories.catalogue import CATEGORIES

# Patterns for the ledger function that a question asks for. Two of them are one too many.
MEASURES = {
    "count": r"how many(?: times)?|how often|number of",
    "average": r"(?:on )?average|avg",
    "largest": r"biggest|largest|highest|most expensive|costliest",
    "smallest": r"smallest|lowest|cheapest",
    "latest": r"most recent|latest|last(?: time)?",
    "earliest": r"first|earliest",
    "balance": r"(?:(?:current|available|latest|last|account|bank) )*balances?",
}
TOTAL = r"how much(?: money)?|(?:in )?total|sum|altogether"
LIST = r"list|show(?: me)?"
GROUPINGS = {
    "category": r"(?:by|per|(?:in|for|on) each) categor(?:y|ies)",
    "month": r"(?:by|per|(?:in |for )?each) month|monthly|month by month",
    "party": r"(?:by|per|(?:at |to |from )?each) (?:party|merchant|payee|sender|person)",
}

# Tried in this order, since "paid me" holds "paid".
DIRECTIONS = (
    ("refund", r"(?:(?:get|got|receive|received) (?:back )?(?:in |as )?)?refund(?:s|ed)?"),
    ("in", r"(?:pay|paid|send|sent|give|gave|given)(?: to)? me|(?:get|got|was i|been) paid"),
    ("in", r"receiv(?:e|ed)|earn(?:ed|ings)?|income|credited|credits|get|got|came in|come in"),
    ("out", r"spen(?:d|t|ding|ds)|pay|paid|send|sent|give|gave|expenses?|purchases?|debit(?:ed|s)"),
)
# Goes out, unless the question says otherwise.
PAYMENTS = r"payments?"
# These turn "pay" into something that has not happened.
NOT_YET = r"\b(?:to (?:pay|spend|send|be|get|receive|give)|do i (?:get|receive))\b"

CATEGORY_WORDS = {
    category: category for category in CATEGORIES if category not in ("other", "fees")
} | {
    "restaurants": "food",
    "eating out": "food",
    "dining": "food",
    "grocery": "groceries",
    "petrol": "fuel",
    "transportation": "transport",
    "utilities": "bills",
    "healthcare": "health",
    "medical": "health",
    "loan": "loans",
    "emi": "loans",
    "emis": "loans",
    "investment": "investments",
    "cash withdrawals": "cash",
}
# "Paid in cash" is not about withdrawals.
del CATEGORY_WORDS["cash"]

SIZES = {
    "over": r"over|above|more than|greater than|larger than|bigger than",
    "under": r"under|below|less than|smaller than",
    "min": r"at least",
    "max": r"at most",
}

FILLER = frozenset(
    """a all amount an are as at breakdown can could did do ever far for from had has have i in is
    it made make me money my of on overall please s single so tell the there to transaction
    transactions ve was were what whats you""".split()
)
# They ask for one entry's day or party, so they fit only a function that picks entries.
PICKING_WORDS = frozenset({"when", "who", "where", "which"})
