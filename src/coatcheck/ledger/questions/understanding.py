"""From an English question to an answer by the ledger alone, if every word is accounted for."""

import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from coatcheck.ledger.book import Book
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.ledger.parties import party_key
from coatcheck.ledger.questions.periods import COUNT, Remaining, count_of, find_periods, plain
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.values import Value
from coatcheck.owners.owner import Owner
from coatcheck.prompts.formulas.calculation import Calculation, work_out
from coatcheck.prompts.plurals import counted
from coatcheck.storage.store import Store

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


_LONGEST_NAME_WORDS = 8
_NUMBER = r"\d{1,12}(?:,\d\d)*(?:,\d{3})*(?:\.\d\d?)?"
_SIGN = r"[^\s\d\0]{1,7}"
_ACCOUNT = r"(?:account|a/c|card)(?: ending)?(?: in| with)? [x*]*(?P<digits>\d{3,4})"
_PICKS = ("largest", "smallest", "latest", "earliest")


class _NotUnderstood(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Understood:
    function: str
    arguments: dict[str, str]


def understand(question: str, book: Book, today: date) -> Understood | None:
    try:
        return _Reader(plain(question), book).read(today)
    except _NotUnderstood:
        return None


@dataclass
class _Reader:
    question: str
    book: Book
    arguments: dict[str, str] = field(default_factory=dict)
    party_at: int | None = None
    says_payment: bool = False

    def __post_init__(self) -> None:
        self.rest = Remaining(self.question)

    def read(self, today: date) -> Understood:
        if re.search(NOT_YET, self.question):
            raise _NotUnderstood
        self._read_period(today)
        self._read_known_party()
        self._read_filters()
        function = self._read_function()
        verbs = self._read_direction()
        self._read_last_name(function)
        self._settle_direction(function, verbs)
        return Understood(function, self.arguments)

    def _set(self, name: str, value: object) -> None:
        if self.arguments.setdefault(name, str(value)) != str(value):
            raise _NotUnderstood

    def _read_period(self, today: date) -> None:
        periods = find_periods(self.question, today)
        if len(periods) > 1:
            raise _NotUnderstood
        for period in periods:
            self.rest.cross_out(period.start, period.end)
            bounds = {"since": period.since, "until": period.until}
            self.arguments |= {name: str(day) for name, day in bounds.items() if day}

    def _read_known_party(self) -> None:
        """First, since a name may hold any word: "Food Bazaar", "Paper and Pine"."""
        known = self.book.names("party").by_key
        words = self.rest.words()
        for length in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            for first, last in zip(words, words[length - 1 :], strict=False):
                name = self.rest.text[first.start() : last.end()]
                if _may_be_name(name) and party_key(name) in known:
                    self._take_party(first.start(), last.end())
                    return

    def _take_party(self, start: int, end: int) -> None:
        self._set("party", self.question[start:end])
        self.rest.cross_out(start, end)
        self.party_at = start

    def _read_filters(self) -> None:
        for match in self.rest.take(_ACCOUNT):
            self._set("account", match["digits"])
        for name, words in SIZES.items():
            amount = rf"(?P<sign>{_SIGN})? ?(?P<number>{_NUMBER})(?P<thousand>k)?"
            for match in self.rest.take(rf"(?:{words}) {amount}(?![.,]\d)"):
                size = Decimal(match["number"].replace(",", ""))
                self._set(name, size * 1000 if match["thousand"] else size)
                if match["sign"]:
                    self._set("currency", self._currency(match["sign"]))
        for words in sorted(CATEGORY_WORDS, key=len, reverse=True):
            if self.rest.take(words):
                self._set("category", CATEGORY_WORDS[words])

    def _currency(self, sign: str) -> str:
        if currency := resolve_currency(sign, self.book.owner.currencies):
            return currency
        raise _NotUnderstood

    def _read_function(self) -> str:
        asked = self._read_lists()
        asks_total = self.rest.take(TOTAL)
        asks_list = self.rest.take(LIST)
        for function, words in reversed(MEASURES.items()):
            if self.rest.take(words):
                asked.append(function)
        says_total = any("how much" not in match[0] for match in asks_total)
        if len(asked) > 1 or (says_total and asked and asked[0] in (*_PICKS, "list", "average")):
            raise _NotUnderstood
        if asked or asks_total or asks_list:
            return asked[0] if asked else "total" if asks_total else "list"
        if re.match(r"what(?: did| have| was| is|'s)", self.question):
            return "total"
        raise _NotUnderstood

    def _read_lists(self) -> list[str]:
        asked = []
        for by, words in GROUPINGS.items():
            if self.rest.take(words):
                self._set("by", by)
                asked.append("breakdown")
        orders = rf"(?P<order>last|latest|top|biggest|largest) (?P<count>{COUNT})"
        for match in self.rest.take(orders):
            self._set("order", "latest" if match["order"] in ("last", "latest") else "largest")
            self._set("limit", count_of(match["count"]))
            asked.append("list")
        return asked

    def _read_direction(self) -> list[re.Match[str]]:
        verbs = []
        for direction, words in DIRECTIONS:
            for match in self.rest.take(words):
                self._set("direction", direction)
                verbs.append(match)
        return verbs

    def _read_last_name(self, function: str) -> None:
        """The words that are left must be one name: a bank's, a currency's or a party's."""
        self.says_payment = bool(self.rest.take(PAYMENTS))
        holder = self.rest.take(r"(?:bank )?accounts?|bank")
        allowed = FILLER | (PICKING_WORDS if function in _PICKS else set())
        left = [word for word in self.rest.words() if word[0] not in allowed]
        if not left:
            return
        start, end = left[0].start(), left[-1].end()
        name, before = self.rest.text[start:end], self.question[:start]
        if "\0" in name or len(left) > _LONGEST_NAME_WORDS:
            raise _NotUnderstood
        if (holder or function == "balance") and self.book.match("bank", name).found:
            self._set("bank", name)
        elif before.endswith(" in ") or before.rstrip()[-1:].isdigit():
            self._set("currency", self._currency(name))
        elif not holder and re.search(r"\b(?:at|to|from|on|pay|paid|send|sent) $", before):
            self._read_unknown_party(start, end, [word[0] for word in left])
        else:
            raise _NotUnderstood

    def _read_unknown_party(self, start: int, end: int, words: list[str]) -> None:
        # "on coffee" names a thing, even if some party has that word in its name.
        if any(is_ordinary(word) or not word[0].isalpha() for word in words):
            raise _NotUnderstood
        self._take_party(start, end)

    def _settle_direction(self, function: str, verbs: list[re.Match[str]]) -> None:
        before_party = self.question[: self.party_at or 0]
        is_from_party = before_party.endswith("from ")
        for verb in verbs:
            # "How much did Ravi pay?" and "did Ravi get?" are not about the owner's verb.
            is_subject = self.party_at is not None and self.party_at < verb.start()
            if is_subject and not (verb[0].endswith(" me") or "refund" in verb[0]):
                raise _NotUnderstood
        if self.arguments.get("direction") == "out" and is_from_party:
            raise _NotUnderstood
        if self.arguments.get("category") in ("salary", "interest") and not verbs:
            self._set("direction", "in")
        if self.says_payment:
            self.arguments.setdefault("direction", "in" if is_from_party else "out")
        if function == "balance":
            if set(self.arguments) - {"bank", "account", "currency", "until"}:
                raise _NotUnderstood
        elif "direction" not in self.arguments and "transaction" not in self.question:
            raise _NotUnderstood


def _may_be_name(words: str) -> bool:
    """A misread party such as "payment" must not swallow the question's own words."""
    if "\0" in words or words.split()[-1] in FILLER:
        return False
    own = [*MEASURES.values(), *(pattern for _, pattern in DIRECTIONS)]
    own += [PAYMENTS, TOTAL, *CATEGORY_WORDS]
    return not any(re.fullmatch(pattern, words) for pattern in own)


_TOTALS = {"out": "You spent", "in": "You received", "refund": "You were refunded"}
_OPENINGS = {
    "count": "The count is",
    "average": "The average is",
    "largest": "The largest is",
    "smallest": "The smallest is",
    "latest": "The latest is",
    "earliest": "The earliest is",
    "balance": "Last known balance:",
}
_NAMES = ("party", "bank", "account")


@dataclass(frozen=True, slots=True)
class LocalAnswer:
    text: str
    calculation: Calculation
    warnings: list[str]


def answer_locally(question: str, store: Store, owner: Owner) -> LocalAnswer | None:
    with store.reading() as tx:
        request = understand(question, Book(tx, owner), owner.today())
    if request is None:
        return None
    # Names go in as placeholders, so that no character of theirs is read as part of the formula.
    values = {
        f"#{name}_1": Value(name, request.arguments[name])
        for name in _NAMES
        if name in request.arguments
    }
    written = (
        f"{name}=#{name}_1" if name in _NAMES else f'{name}="{value}"'
        for name, value in request.arguments.items()
    )
    formula = f"{request.function}({', '.join(written)})"
    worked = work_out(formula, values, ledger_functions(store, owner))
    return LocalAnswer(_wording(request, worked.calculation), worked.calculation, worked.warnings)


def _wording(request: Understood, calculation: Calculation) -> str:
    if calculation.result is None:
        return f"That cannot be worked out: {calculation.error}."
    coverage = calculation.covers[0]
    if not coverage.entries:
        sentence = "No entry matches."
    elif request.function in ("list", "breakdown"):
        sentence = calculation.result
    else:
        total = _TOTALS.get(request.arguments.get("direction", ""), "The total is")
        sentence = f"{_OPENINGS.get(request.function, total)} {calculation.result}."
    entries = counted(coverage.entries, "entry")
    grounds = f"Local answer, from {entries}: {coverage.description}."
    return "\n".join(filter(None, (sentence, grounds, coverage.assurance)))
