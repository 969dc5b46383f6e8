"""The filters of a call: what they select, and how to say so."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal, get_args

from coatcheck.ledger.accounts import Account, Gap, Kind
from coatcheck.ledger.book import (
    WEEKDAYS,
    Assurance,
    Book,
    Omissions,
    Total,
    assurance_of,
    tally,
    unmatched_refunds,
)
from coatcheck.ledger.categories import category_called
from coatcheck.ledger.parties import party_key
from coatcheck.ledger.queries.entries import LabelType
from coatcheck.ledger.reading.facts import LARGEST, PER_UNIT, as_quantity
from coatcheck.ledger.records import UNMATCHED, Flow
from coatcheck.ledger.table import EntryFilter
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.plurals import counted
from coatcheck.prompts.formulas.quantities import (
    Arguments,
    Coverage,
    Lookup,
    Quantity,
    Result,
    amount_of,
    show,
)
from coatcheck.prompts.formulas.syntax import FormulaError

NOTHING = "none"
MOST_IDS = 100
MOST_LINES = 100

FLOW_WORDS: dict[Flow, str] = {
    "out": "payments made",
    "in": "income (no refunds)",
    "own": "transfers between own accounts and card-bill payments",
    "refund": "refunds and reversals",
}
_MOST_NAMED = 5
_MOST_GAPS_NAMED = 3
_PARTS_OF_A_WEEK = {"weekend": [5, 6], "weekday": [0, 1, 2, 3, 4]}
# So many days may pass without a payment.
_UNREMARKABLE = timedelta(days=10)
_NOTABLE_SHARE = 0.1


@dataclass
class Query:
    book: Book
    which: EntryFilter = field(default_factory=EntryFilter)
    flow: Flow | None = None
    phrases: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def read(self, arguments: Arguments) -> "Query":
        """Takes the filters, so the function must have taken its own arguments before."""
        if flow := arguments.choice("direction", FLOW_WORDS):
            self.choose_flow(flow)
        self._read_labels(arguments)
        self._read_account_kind(arguments)
        self._read_exceptions(arguments)
        self._read_kind(arguments)
        self._read_size(arguments)
        self._read_period(arguments)
        arguments.finish()
        return self

    def choose_flow(self, flow: Flow) -> None:
        self.flow, self.which = (
            flow,
            replace(self.which, flows=[flow, UNMATCHED] if flow == "refund" else [flow]),
        )

    def lookup(
        self,
        result: Result,
        entries: int,
        *,
        ids: list[str] | None = None,
        wording: str | None = None,
        subject: str | None = None,
        total: Total | None = None,
    ) -> Lookup:
        first, _ = self.book.table.span()
        if first and self.which.until and self.which.until < first:
            raise FormulaError(f"the records begin on {first}, so nothing is known of that period")
        omitted = self.book.omissions(self.which)
        if ids is None:
            ids = [entry.id for entry in self.book.entries(self.which, limit=MOST_IDS)]
        subject = subject or (FLOW_WORDS[self.flow] if self.flow else "all entries")
        description = ", ".join([subject, *self.phrases])
        coverage = Coverage(description, entries, ids, omitted.unread, len(omitted.gaps))
        if total and (assurance := self.assurance(total)):
            said = self.in_words(assurance, total)
            coverage = replace(coverage, verified=assurance.verified, assurance=said)
        return Lookup(result, coverage, wording, self.doubts(omitted))

    def assurance(self, total: Total) -> Assurance | None:
        return assurance_of(self.book, self.which, total.currencies[0]) if total.entries else None

    def in_words(self, assurance: Assurance, total: Total) -> str:
        whole = "the sum" if len(total.currencies) == 1 else f"the {total.currencies[0]}"
        said = (
            f"The banks' own balances confirm {assurance.confirmed_share}% of {whole} "
            f"({assurance.verified:,} of {counted(total.entries, 'entry')})."
        )
        if (
            self.flow != "out"
            or not assurance.uncategorised_share
            or self.which.category == "other"
        ):
            return said
        rest = " of all such spending" if self.which.category else ""
        return f"{said} {assurance.uncategorised_share}%{rest} has no category."

    def doubts(self, omitted: Omissions) -> list[str]:
        doubts = [*self.warnings, *self._doubts_of_period(), *self._doubts_of_category()]
        if not (omitted.unread or self.book.entries(EntryFilter(), limit=1)):
            doubts.append("The ledger holds no payment at all, so it knows of none to count.")
        if omitted.unread:
            doubts.append(
                f"{counted(omitted.unread, 'message')} that may be about a payment could not be "
                "read, and could change a result. See `coatcheck ledger unread`."
            )
        if gaps := sorted(omitted.gaps, key=lambda pair: -abs(pair[1].amount)):
            named = "; ".join(gap_in_words(*pair) for pair in gaps[:_MOST_GAPS_NAMED])
            doubts.append(
                f"The balances show {counted(len(gaps), 'gap')} that no entry explains, which "
                f"could change a result: {named}. See `coatcheck ledger check`."
            )
        if omitted.undated:
            doubts.append(
                f"No period counts {counted(omitted.undated, 'matching entry')} without a date."
            )
        if (refunds := unmatched_refunds(self.book, self.which)).entries:
            doubts.append(
                f"Spending is not net of {counted(refunds.entries, 'refund')} ({_sum_of(refunds)}) "
                "whose payment is not in the ledger."
            )
        return doubts

    def _read_labels(self, arguments: Arguments) -> None:
        self.which = replace(
            self.which,
            party_ids=self._label_ids("party", arguments),
            bank_ids=self._label_ids("bank", arguments),
            account_ids=self._label_ids("account", arguments),
        )

    def _label_ids(self, label_type: LabelType, arguments: Arguments) -> list[int] | None:
        wanted = arguments.text(label_type)
        return None if wanted is None else self._matching(label_type, wanted, label_type)

    def _matching(self, label_type: LabelType, wanted: str, phrase: str) -> list[int]:
        match = self.book.match(label_type, wanted)
        if not match.found:
            similar = self.book.suggestions(label_type, wanted)
            near = f"near matches: {_some(similar)}" if similar else ""
            raise FormulaError(f"no such {label_type} in the ledger", private_hint=near)
        names = list(dict.fromkeys(match.found.values()))
        found = _some(names)
        self.phrases.append(f"{phrase} {found}")
        if len({party_key(name).replace(" ", "") for name in names}) > 1:
            self.warnings.append(f"The {label_type} matched more than one, and all count: {found}.")
        if match.near:
            self.warnings.append(f"Only {found} counts, and not: {_some(match.near)}.")
        return list(match.found)

    def _read_account_kind(self, arguments: Arguments) -> None:
        if kind := arguments.choice("account_kind", get_args(Kind)):
            accounts = [a for a in self.book.accounts_in(self.which) if a.kind == kind]
            if not accounts:
                raise FormulaError(f"the ledger knows of no such {kind} account")
            labels = [label for account in accounts for label in account.spellings]
            self.which = replace(self.which, account_ids=labels)
            self.phrases.append(f"{kind} {_some([account.name for account in accounts])}")

    def _read_exceptions(self, arguments: Arguments) -> None:
        """Several are parted by commas."""
        parties: list[int] = []
        if written := arguments.text("except_party"):
            is_one = bool(self.book.match("party", written).found)
            for name in [written] if is_one else filter(None, map(str.strip, written.split(","))):
                parties += self._matching("party", name, "except party")
        words = arguments.text("except_category") or ""
        categories = [self._category(word) for word in words.split(",") if word.strip()]
        self.phrases += [f"except category {category}" for category in categories]
        self.which = replace(
            self.which, except_party_ids=tuple(parties), except_categories=tuple(categories)
        )

    def _category(self, written: str) -> str:
        if category := category_called(written, self.book.categories):
            return category
        raise FormulaError(
            "there is no such category", private_hint=f"there are {', '.join(self.book.categories)}"
        )

    def _read_kind(self, arguments: Arguments) -> None:
        if written := arguments.text("category"):
            category = self._category(written)
            self.which = replace(self.which, category=category)
            self.phrases.append(f"category {category}")
        if written := arguments.text("currency"):
            currency = resolve_currency(written, self.book.owner.currencies)
            if currency is None:
                raise FormulaError("currency must be an ISO code, such as USD")
            self._keep_currency(currency)

    def _keep_currency(self, currency: str) -> None:
        if self.which.currency not in (None, currency):
            raise FormulaError("its filters name two currencies")
        if self.which.currency is None:
            self.which = replace(self.which, currency=currency)
            self.phrases.append(f"in {currency}")

    def _read_size(self, arguments: Arguments) -> None:
        lows, highs = [], []
        if bound := self._bound("min", "at least", arguments):
            lows.append(math.ceil(bound.value))
        if bound := self._bound("over", "over", arguments):
            lows.append(math.floor(bound.value) + 1)
        if bound := self._bound("max", "at most", arguments):
            highs.append(math.floor(bound.value))
        if bound := self._bound("under", "under", arguments):
            highs.append(math.ceil(bound.value) - 1)
        self.which = replace(
            self.which, least=max(lows, default=None), most=min(highs, default=None)
        )

    def _bound(
        self, name: Literal["min", "over", "max", "under"], phrase: str, arguments: Arguments
    ) -> Quantity | None:
        """In the store's units."""
        bound = arguments.quantity(name)
        if bound is None:
            return None
        if abs(bound.value) > LARGEST:
            raise FormulaError(f"{name} is larger than any entry can be")
        if bound.currency:
            self._keep_currency(bound.currency)
        self.phrases.append(f"{phrase} {show(bound)}")
        return Quantity(bound.value * PER_UNIT)

    def _read_period(self, arguments: Arguments) -> None:
        since, until = arguments.day("since"), arguments.day("until")
        if since and until and since > until:
            raise FormulaError("since is after until")
        self.which = replace(self.which, since=since, until=until)
        bounds = [f"from {since}"] if since else []
        bounds += [f"{'to' if since else 'until'} {until}"] if until else []
        if written := arguments.text("weekday"):
            weekdays = _weekdays(written)
            self.which = replace(self.which, weekdays=weekdays)
            self.phrases.append(f"on {', '.join(f'{WEEKDAYS[day]}s' for day in weekdays)}")
        self.phrases.append(" ".join(bounds) or "all dates")

    def _doubts_of_period(self) -> Iterator[str]:
        (first, last), since, until = self.book.table.span(), self.which.since, self.which.until
        if first and until and until < first:
            yield f"The records begin on {first}, so nothing is known of that period."
        elif first and since and first - since > _UNREMARKABLE:
            yield f"The records begin on {first}, so only a part of that period is known."
        if last and since and since > last:
            yield f"The newest record is from {last}, so later payments may be missing."

    def _doubts_of_category(self) -> Iterator[str]:
        """What has no category could be of any."""
        which = self.which
        # A withdrawal always says what it is.
        if which.category in (None, "other", "cash") and not which.except_categories:
            return
        wanted = tally(self.book, which)
        unknown = tally(self.book, replace(which, category="other", except_categories=()))
        if any(size > _NOTABLE_SHARE * wanted.amounts[c] for c, size in unknown.amounts.items()):
            yield (
                f"{_sum_of(unknown)} in {counted(unknown.entries, 'entry')} has no category "
                "(`other`), and some of it could belong here."
            )


def gap_in_words(account: Account, gap: Gap) -> str:
    moved = show(as_quantity(abs(gap.amount), account.currency))
    days = " to ".join(dict.fromkeys(str(day) for day in (gap.since, gap.until) if day))
    return f"{moved} {'left' if gap.amount < 0 else 'reached'} {account.name} ({days or 'no date'})"


def _sum_of(total: Total) -> str:
    return show(amount_of([as_quantity(total.amounts[c], c) for c in total.currencies]))


def _weekdays(written: str) -> list[int]:
    days: set[int] = set()
    for word in written.lower().replace(",", " ").split():
        named = [
            at for at, name in enumerate(WEEKDAYS) if name.lower().startswith(word.rstrip("s"))
        ]
        found = _PARTS_OF_A_WEEK.get(word.rstrip("s")) or (named if len(word) > 2 else [])
        if not found:
            raise FormulaError('weekday must be days such as "Monday", "weekend" or "weekday"')
        days.update(found)
    return sorted(days)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
