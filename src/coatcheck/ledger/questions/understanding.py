"""From an English question to calls of the ledger's functions, if every word is accounted for."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Literal

from coatcheck.ledger.book import Book
from coatcheck.ledger.categories import CATEGORY_WORDS
from coatcheck.ledger.parties import party_key
from coatcheck.ledger.questions import grammar
from coatcheck.ledger.questions.periods import (
    COUNT,
    Period,
    Remaining,
    count_of,
    find_periods,
    plain,
)
from coatcheck.ledger.reading.bills import SERVICES
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.money.currencies import resolve_currency

Given = dict[str, str]
Form = Literal["plain", "compare", "add", "share", "whether", "unknown"]

_LONGEST_NAME_WORDS = 8
_SHORTEST = len("how much?")
_NUMBER = r"\d{1,12}(?:,\d\d)*(?:,\d{3})*(?:\.\d\d?)?"
_SIGN = r"[^\s\d\0]{1,7}"
_PICKS = ("largest", "smallest", "latest", "earliest")
_INCOME = {"salary", "interest"}


class _NotUnderstood(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Understood:
    form: Form
    """How the calls' results make the answer."""
    calls: list[tuple[str, Given]]


def understand(question: str, book: Book, today: date) -> Understood | None:
    try:
        return _Reader(grammar.tidied(plain(question)), book, today).read()
    except _NotUnderstood:
        return None


def known_parties(text: str, book: Book) -> list[tuple[int, int]]:
    """Where a text in lower case names parties of the ledger, the longest names first."""
    known, rest, found = book.names("party").by_key, Remaining(text), []
    for length in range(_LONGEST_NAME_WORDS, 0, -1):
        words = rest.words()
        for first, last in zip(words, words[length - 1 :], strict=False):
            start, end = first.start(), last.end()
            name = rest.text[start:end]
            if "\0" not in name and party_key(name) in known and _may_be_name(name, text[:start]):
                rest.cross_out(start, end)
                found.append((start, end))
    return sorted(found)


def _may_be_name(words: str, before: str) -> bool:
    """A misread party such as "payment" must not swallow the question's own words."""
    if words in CATEGORY_WORDS or grammar.is_own_word(words):
        return False
    is_small = words.split()[-1] in grammar.FILLER or words.split()[0] in grammar.FILLER - {"the"}
    return not is_small or (
        " " not in words
        and bool(re.search(r"\b(?:pay|paid|to|from) $", before))
        and words not in grammar.PRONOUNS
    )


@dataclass
class _Reader:
    question: str
    book: Book
    today: date
    given: Given = field(default_factory=dict)
    subjects: dict[str, list[Given]] = field(default_factory=dict)
    """Of each kind, such as periods or parties, those that it names. One kind may have two."""
    party_at: int | None = None

    def __post_init__(self) -> None:
        self.rest = Remaining(self.question)

    def read(self) -> Understood:
        periods = find_periods(self.question, self.today)
        for period in periods:
            self.rest.cross_out(period.start, period.end)
            self._note("period", _bounds(period))
        # First, since a name may hold any word: "Food Bazaar", "Paper and Pine".
        for start, end in known_parties(self.rest.text, self.book):
            self._take_party(start, end)
        if self._has(grammar.RECURRING):
            return self._about_recurring()
        if self._has(grammar.BILLS):
            return self._about_bills()
        if self.rest.take(grammar.DECLINED):
            self._finish("card payment payments recently get got which when show list")
            return Understood("plain", [("declined", self._one("period"))])
        if self._has(grammar.BALANCE):
            return self._about_balance()
        if re.search(grammar.NOT_YET, self.rest.text):
            raise _NotUnderstood
        return self._about_net() if self._has(grammar.NET) else self._about_payments(periods)

    def _has(self, pattern: str) -> bool:
        return bool(Remaining(self.rest.text).take(pattern))

    def _set(self, name: str, value: object) -> None:
        if self.given.setdefault(name, str(value)) != str(value):
            raise _NotUnderstood

    def _note(self, kind: str, given: Given) -> None:
        if given not in (noted := self.subjects.setdefault(kind, [])):
            noted.append(given)

    def _is_excepted(self, start: int) -> bool:
        return bool(re.search(rf"\b(?:{grammar.EXCEPT}) ", self.question[:start]))

    def _take_party(self, start: int, end: int) -> None:
        self.rest.cross_out(start, end)
        self._note_named("party", self.question[start:end], start)
        self.party_at = self.party_at or start

    def _note_named(self, kind: str, name: str, start: int) -> None:
        if self._is_excepted(start):
            earlier = self.given.get(f"except_{kind}")
            self.given[f"except_{kind}"] = f"{earlier},{name}" if earlier else name
        else:
            self._note(kind, {kind: name})

    def _one(self, *kinds: str) -> Given:
        """The arguments, for a function that takes one subject of each of these kinds at most."""
        if self.subjects.keys() - {*kinds} or any(len(each) > 1 for each in self.subjects.values()):
            raise _NotUnderstood
        return self.given | {k: v for each in self.subjects.values() for k, v in each[0].items()}

    def _finish(self, harmless: str = "", *, takes_name: bool = False) -> None:
        """All that is left must mean nothing, or be names."""
        allowed = grammar.FILLER | {*harmless.split()}
        runs = groupby(self.rest.words(), key=lambda word: word[0] not in allowed)
        for is_left, words in ((key, list(run)) for key, run in runs):
            if is_left and not takes_name:
                raise _NotUnderstood
            stretch = self.rest.text[words[0].start() : words[-1].end()] if is_left else ""
            for name in re.finditer(r"[^\0\s,](?:[^\0,]*[^\0\s,])?", stretch):
                self._read_name(name[0], *(words[0].start() + edge for edge in name.span()))

    def _read_name(self, name: str, start: int, end: int) -> None:
        before, words = self.question[:start], name.split()
        if before.endswith(" in ") or re.search(r"(?:over|under|than) [\d,.]+k? ?$", before):
            self._set("currency", self._currency(name))
            return
        is_strange = not any(is_ordinary(word) or not word[0].isalpha() for word in words)
        keys = [party_key(party) for party in self.book.match("party", name).found.values()]
        # "on coffee" names a thing, even if some party has that word in its name.
        rests = [
            key.removeprefix(party_key(name)) for key in keys if key.startswith(party_key(name))
        ]
        is_known = any(len(rest) <= 4 or not before.endswith((" on ", " for ")) for rest in rests)
        is_payee = re.search(r"\b(?:at|to|from|pay|paid) $", before)
        if not (is_known or (is_strange and keys) or (is_payee and (is_strange or keys))):
            raise _NotUnderstood
        self._take_party(start, end)

    def _currency(self, sign: str) -> str:
        if currency := resolve_currency(sign, self.book.owner.currencies):
            return currency
        raise _NotUnderstood

    def _read_categories(self) -> None:
        own = {name: name for name in self.book.categories}
        words = CATEGORY_WORDS | own | {name.removesuffix("s"): name for name in own}
        if self.book.owner.currencies[:1] in (("USD",), ("CAD",)):
            words["gas"] = "fuel"
        longest_first = sorted(words.keys() - grammar.NO_CATEGORIES, key=len, reverse=True)
        named = [(m.start(), words[w]) for w in longest_first for m in self.rest.take(re.escape(w))]
        for start, category in sorted(named):
            self._note_named("category", category, start)

    def _read_account(self) -> None:
        for match in self.rest.take(grammar.ACCOUNT_NUMBER):
            self._set("account", match["digits"])
        for match in self.rest.take(grammar.ACCOUNT):
            before = [word for word in self.rest.words() if word.end() < match.start()][-3:]
            names = (self.rest.text[word.start() : match.start()].strip() for word in before)
            for name in names:
                if name.split()[0] not in grammar.FILLER and self.book.match("bank", name).found:
                    self._set("bank", name)
                    self.rest.take(re.escape(name))
                    break
            if match["card"]:
                self._set("account_kind", "card")

    def _about_bills(self) -> Understood:
        is_past = self._has(grammar.PAST)
        is_open = self.rest.take(grammar.UNPAID) and not self._has(r"did i|was my")
        if self.rest.take(grammar.CARD_BILL):
            self._set("account_kind", "card")
            for word in self.rest.words():
                if word[0] not in grammar.FILLER and self.book.match("bank", word[0]).found:
                    self._take_party(*word.span())
        for service, words in SERVICES.items():
            if self.rest.take(words):
                self._set("service", service)
        self.rest.take(r"bills?")
        self._read_categories()
        is_latest = self.rest.take(r"last|latest|most recent|recent|current")
        wants_count = self.rest.take(r"how many")
        is_late = self.rest.take(r"overdue|past due|late|missed")
        self._finish(grammar.OF_BILLS, takes_name=True)
        given = self._one("period", "party", "category")
        is_one = given.keys() & {"party", "service", "account_kind", "category"}
        if is_late or not is_one:
            if is_latest or (is_past and not (is_open or is_late)):
                raise _NotUnderstood
            given["status"] = "overdue" if is_late else "unpaid"
        elif "since" in given and is_past:
            # "November's bill" may have come, have been due or have been paid then.
            since = date.fromisoformat(given.pop("since"))
            until = date.fromisoformat(given.get("until", str(self.today))) + timedelta(days=31)
            given |= {"status": "all", "since": str(since), "until": str(until)}
        else:
            given |= {"status": "all", "limit": "2"}
        listing = ("bills", given)
        total = ("bills", given | {"show": "count" if wants_count else "amount"})
        return Understood("plain", [listing] if given["status"] == "all" else [listing, total])

    def _about_recurring(self) -> Understood:
        for status, words in grammar.STATUSES.items():
            if self.rest.take(words):
                self._set("status", status)
        if self.rest.take(r"streaming(?: services?)?"):
            self._note("category", {"category": "entertainment"})
        if self.rest.take(r"subscriptions?|subs|memberships?|subscribed") and not self.subjects.get(
            "party"
        ):
            self._set("kind", "subscription")
        if self.rest.take(grammar.PAYDAY):
            self._note("category", {"category": "salary"})
        wants_count = self.rest.take(r"how many")
        self._read_categories()
        self._finish(grammar.OF_RECURRING, takes_name=True)
        given = self._one("party", "category")
        if "party" in given:
            given = {"party": given["party"], "status": "all"}
        if given.keys() & {"party", "status"} or given.get("category") == "salary":
            return Understood("plain", [("recurring", given)])
        shown = given | {"show": "count" if wants_count else "amount"}
        return Understood("plain", [("recurring", given), ("recurring", shown)])

    def _about_balance(self) -> Understood:
        if self.rest.take(grammar.LIMIT_LEFT):
            self._set("account_kind", "card")
        self.rest.take(grammar.BALANCE)
        self._read_account()
        left = " ".join(
            w[0]
            for w in self.rest.words()
            if w[0] not in grammar.FILLER | {*grammar.OF_BALANCES.split()}
        )
        if left and self.book.match("bank", left).found and self.rest.take(re.escape(left)):
            self._set("bank", left)
        self._finish(grammar.OF_BALANCES)
        given = self._one("period")
        since, until = given.pop("since", None), given.get("until")
        if since and since != until and not self._has("end"):
            raise _NotUnderstood
        calls = [("balance", given)]
        if not (
            given.keys() & {"bank", "account", "account_kind"} or self._has("savings|checking")
        ):
            calls.append(("balance", given | {"show": "amount"}))
        return Understood("plain", calls)

    def _about_net(self) -> Understood:
        self.rest.take(grammar.NET)
        self._finish("how much did manage managed end up")
        given = self._one("period")
        totals = [("total", given | {"direction": way}) for way in ("in", "out")]
        return Understood("plain", [("net", given), *totals])

    def _about_payments(self, periods: list[Period]) -> Understood:
        self.rest.take(grammar.EXCEPT)
        self._read_sizes()
        is_comparison = bool(self.rest.take(grammar.COMPARISON))
        for words, days in grammar.WEEKDAYS.items():
            if self.rest.take(words) and not self._has(r"which|what day"):
                self._note("weekday", {"weekday": days})
        if self._has(grammar.TO_THE_CARD):
            raise _NotUnderstood
        self._read_account()
        asks_fees = bool(self.rest.take(grammar.FEES))
        if self.rest.take(grammar.WITHDRAWING):
            self.rest.take(r"(?:in )?cash|(?:the |an? )?atms?")
            self._note("category", {"category": "cash"})
        function = self._read_function()
        self._read_categories()
        if not function and periods and self.subjects.keys() & {"category", "party"}:
            function = "total"  # "Groceries last month"
        verbs = self._read_direction()
        is_picking = function in (*_PICKS, "list", "breakdown", "whether")
        try:
            self._finish(grammar.OF_PICKS if is_picking else "", takes_name=True)
        except _NotUnderstood:
            return self._unknown_subject(function)
        self._settle_direction(verbs)
        if asks_fees:
            return self._about_fees(function)
        if is_comparison and len(periods) == 1 and not self._pair():
            self.subjects["period"].insert(0, self._present_like(periods[0]))
        return self._assembled(function, is_comparison=is_comparison)

    def _unknown_subject(self, function: str) -> Understood:
        """For "on pets", the answer is that the ledger cannot tell."""
        left = [word[0] for word in self.rest.words() if word[0] not in grammar.FILLER]
        is_subject = len(left) == 1 and re.search(
            rf"\bspen\w+ on {re.escape(left[0])}\b", self.question
        )
        if function != "total" or not is_subject or self.subjects.keys() - {"period"}:
            raise _NotUnderstood
        return Understood("unknown", [])

    def _read_sizes(self) -> None:
        for name, words in grammar.SIZES.items():
            amount = rf"(?P<sign>{_SIGN})? ?(?P<number>{_NUMBER})(?P<thousand>k)?"
            for match in self.rest.take(rf"(?:{words}) {amount}(?![.,]\d)"):
                # "Did I spend more than 500" is about a total, and not about each payment.
                if re.search(grammar.TOTAL_THRESHOLD, self.question[: match.start()]):
                    raise _NotUnderstood
                size = Decimal(match["number"].replace(",", ""))
                self._set(name, size * 1000 if match["thousand"] else size)
                if match["sign"]:
                    self._set("currency", self._currency(match["sign"]))

    def _read_function(self) -> str:
        asked = [*self._read_rankings(), *self._read_groups()]
        if self.rest.take(grammar.SHARE):
            asked.append("share")
        asks_total = self.rest.take(grammar.TOTAL)
        asks_list = self.rest.take(grammar.LIST)
        for function, words in reversed(grammar.MEASURES.items()):
            if self.rest.take(words):
                asked.append(function)
        asked = list(dict.fromkeys(asked))
        says_total = any("how much" not in match[0] for match in asks_total)
        if len(asked) > 1 or (says_total and {*asked} & {*_PICKS, "list"}):
            raise _NotUnderstood
        if asked or asks_total or asks_list:
            return asked[0] if asked else "total" if asks_total else "list"
        openings = (
            name for name, words in grammar.OPENINGS.items() if re.match(words, self.question)
        )
        return next(openings, "total" if self._has(grammar.SUMMED) else "")

    def _read_rankings(self) -> list[str]:
        """Which month or party has the most, and the few that are largest or latest."""
        if re.search(grammar.WHERE_IT_GOES, self.question):
            self.rest.take(r"where|go|goes|going|gone|went|(?:the )?most(?:ly)?|what")
            self.given |= {"by": "category", "direction": "out"}
            return ["breakdown"]
        ranks = (order for order, words in grammar.RANKS.items() if self._has(words))
        groups = (by for by, words in grammar.GROUPS.items() if self._has(words))
        counted = (
            rf"(?:{grammar.COUNTED}) (?P<count>{COUNT})|(?P<first>{COUNT}) (?:{grammar.COUNTED})"
        )
        limits = [
            count_of(m["count"] or m["first"]) for m in Remaining(self.rest.text).take(counted)
        ]
        if (order := next(ranks, None)) and (by := next(groups, None)):
            self.rest.take(rf"{counted}|{grammar.RANKS[order]}|{grammar.GROUPS[by]}")
            self.given |= {"by": by, "order": order, "limit": str(limits[0] if limits else 3)}
            return ["breakdown"]
        for match in self.rest.take(counted):
            is_recent = re.search("last|latest|recent", match[0])
            self.given |= {"order": "latest" if is_recent else "largest", "limit": str(limits[0])}
            return ["list"]
        return []

    def _read_groups(self) -> list[str]:
        is_mean = self._has(grammar.MEAN) or re.match(grammar.HABIT, self.question)
        for by, words in grammar.PER.items():
            if self.rest.take(words):
                is_period = by in ("day", "week", "month", "year")
                if is_mean and is_period:
                    self.rest.take(grammar.MEAN)
                    self._set("per", by)
                    return ["average"]
                self._set("by", by)
                return ["breakdown"]
        if (
            self.rest.take(r"break ?down|break|down|summary|summari[sz]e|split")
            and "by" not in self.given
        ):
            self._set("by", "category")
            return ["breakdown"]
        return []

    def _read_direction(self) -> list[re.Match[str]]:
        verbs = []
        if re.search(grammar.THINGS_MADE, self.question):
            self.rest.take("make|made")
        if self.party_at and re.search(r"^(?:did|has) $", self.question[: self.party_at]):
            verbs = self.rest.take(r"(?:get|got|been) paid")  # The party, and not the owner.
            self.given |= {"direction": "out"} if verbs else {}
        for direction, words in grammar.DIRECTIONS:
            for match in self.rest.take(words):
                is_neutral = re.fullmatch(grammar.PAYMENTS, match[0])
                # "Was I paid my salary", "did I get a refund": the noun has said it.
                is_implied = self.given.get("direction") == "refund" and direction == "in"
                if not (is_neutral or is_implied):
                    self._set("direction", direction)
                verbs.append(match)
        return verbs

    def _settle_direction(self, verbs: list[re.Match[str]]) -> None:
        before_party = self.question[: self.party_at or 0]
        is_from_party = before_party.endswith("from ") and not re.search(
            grammar.BUYING, before_party
        )
        for verb in verbs:
            # "How much did Ravi pay?" and "did Ravi get?" are not about the owner's verb.
            is_subject = (
                re.search(r"\b(?:did|has|does) $", before_party)
                and len(before_party) < verb.start()
            )
            if is_subject and not re.search(r" me(?: back)?$|refund|charge|cost|. paid", verb[0]):
                raise _NotUnderstood
        if self.given.get("direction") == "out" and is_from_party:
            raise _NotUnderstood
        categories = {each["category"] for each in self.subjects.get("category", ())}
        if categories & _INCOME:
            self._set("direction", "in")
        elif "direction" not in self.given and (verbs or categories or "by" in self.given):
            self._set("direction", "in" if is_from_party else "out")
        elif "direction" not in self.given and not re.search(grammar.ANY_ENTRY, self.question):
            is_plain = "party" not in self.subjects or len(self.subjects["party"]) > 1
            if is_plain:
                self._set("direction", "out")

    def _about_fees(self, function: str) -> Understood:
        if function not in ("total", "whether"):
            raise _NotUnderstood
        given = self._one("period") | {"direction": "out"}
        return Understood(
            "add", [("total", given | {"category": "fees"}), ("total", given | {"fees": "only"})]
        )

    def _present_like(self, period: Period) -> Given:
        """In "more than last month", that month is compared with this one."""
        days = (period.until - period.since).days if period.since and period.until else -1
        unit = next((u for u, lengths in grammar.LENGTHS.items() if days + 1 in lengths), None)
        if unit is None or not period.until or period.until >= self.today:
            raise _NotUnderstood
        return _bounds(find_periods(unit, self.today)[0])

    def _pair(self) -> list[Given]:
        pairs = [each for each in self.subjects.values() if len(each) > 1]
        if len(pairs) > 1 or (pairs and len(pairs[0]) > 2):
            raise _NotUnderstood
        return pairs[0] if pairs else []

    def _assembled(self, function: str, *, is_comparison: bool) -> Understood:
        pair = self._pair()
        self.subjects = {kind: each for kind, each in self.subjects.items() if each is not pair}
        given = self._one(*self.subjects)
        if pair:
            function = (
                "total" if function in ("", "whether", "list") and is_comparison else function
            )
            is_sum = not is_comparison and " and " in self.question and function == "total"
            if function not in ("total", "count") or not (is_comparison or is_sum):
                raise _NotUnderstood
            return Understood(
                "add" if is_sum else "compare", [(function, given | one) for one in pair]
            )
        if (
            is_comparison
            or not function
            or not (given.keys() - {"direction"} or len(self.question) > _SHORTEST)
        ):
            raise _NotUnderstood
        if function == "share":
            whole = {k: v for k, v in given.items() if k not in ("category", "party", "weekday")}
            if whole == given:
                raise _NotUnderstood
            return Understood("share", [("total", given), ("total", whole)])
        if function == "whether":
            return Understood("whether", [("list", given)])
        return Understood("plain", [self._as_meant(function, given)])

    def _as_meant(self, function: str, given: Given) -> tuple[str, Given]:
        """In "what is my rent?" the present one is meant, and not all that was ever paid."""
        is_timeless = not given.keys() & {"since", "until"}
        is_price = re.match(grammar.PRICE, self.question) and "total" not in self.question
        if not (
            function == "total"
            and is_timeless
            and is_price
            and given.keys() & {"party", "category"}
        ):
            return function, given
        return (
            ("average", given | {"per": "month"}) if "spen" in self.question else ("latest", given)
        )


def _bounds(period: Period) -> Given:
    bounds = {"since": period.since, "until": period.until}
    return {name: str(day) for name, day in bounds.items() if day}
