"""What a reminder or a card's statement says is to be paid: how much, to whom, and by when."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, timedelta
from typing import Final

from coatcheck.formats.dates import possible_orders, read_date
from coatcheck.formats.rows import BadRow, DateOrder, ReadOptions
from coatcheck.ledger.categories import category_by_words
from coatcheck.ledger.reading.facts import Bill, Payment, Reading
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.lexicon.cues import Cue
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.values import NAME_KINDS

_MONTH = r"[^\W\d_]{3,10}\.?"
_DATE = re.compile(
    rf"""(?<![\w/.,-])
        (?: (?P<whole> \d{{4}}-\d\d-\d\d
              | \d\d? ([-/.]) \d\d? \2 (?:\d{{4}}|\d\d)
              | \d\d? (?:st|nd|rd|th)? [-/ ]? {_MONTH} (?: ,?[ ]20\d\d | [-/']? (?:20)?\d\d )
              | {_MONTH} [ ] \d\d? (?:st|nd|rd|th)? ,? [ ] 20\d\d )
          | \d\d?/\d\d?
          | \d\d? (?:st|nd|rd|th)? (?:[ ]of|[ ]de)? [-/ ]? {_MONTH}
          | (?=({_MONTH}[ ]\d\d?(?:st|nd|rd|th)?\b)) )
        (?![\d/]|[.,]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_SOON = re.compile(r"(?i)\b(?:(?P<today>today)|tomorrow|in (?P<days>\d\d?) days?)\b")
_MINIMUM = re.compile(r"(?i)\b(?:m[ií]n(?:im\w+)?|mindest\w*|миним\w+|asgari|mad)\b")
_PENALTY = re.compile(r"(?i)\b(?:late|penalty|limit|after due|last payment)\b")
_HEADING = re.compile(r"([A-Z][\w&]*(?: [A-Z&][\w&]*){0,2}?)(?: Alert| Msg| Message)?: ")
_NUMBERED = re.compile(r"\.? ?(?i:no|num|number|id)\b")
_NO_NAME = re.compile(
    r"(?i:\b(?:reminder|alert|notice|urgent|important|dear|hi|hello|bill|payment|due)\b)"
    r"|\b(?:STOP|HELP)\b|\w\.[a-z]{2,3}$"
)
SERVICES: Final = {
    "electricity": r"electric(?:ity)?|power|energy",
    "water": r"water",
    "gas": r"gas",
    "internet": r"internet|broadband|wi-?fi|fib(?:re|er)\w*",
    "phone": r"(?:mobile |cell ?)?phone|mobile|wireless|postpaid",
}
_NEAR_ITS_CUE: Final = 30
_DAYS_OVERDUE, _DAYS_AHEAD = 60, 75


def read_bill(
    message: CuedText, reading: Reading, origin: str, received: date | None, order: DateOrder | None
) -> Bill | None:
    """For a message in which nothing moved. An offer expires too, but is not owed."""
    is_owed = message.has(Cue.DUE) and not (
        message.has(Cue.OFFER) and not message.has(Cue.BILL, Cue.OWED)
    )
    is_planned = message.has(Cue.FUTURE) and message.has(Cue.RECURRING, Cue.BILL)
    is_request = message.has(Cue.REQUEST) and not message.has(Cue.BILL, Cue.OWED, Cue.RECURRING)
    if not (is_owed or is_planned) or is_request or message.has(Cue.CAME_IN, Cue.REFUND):
        return None
    total, minimum = _sums(message)
    due = _due(message, received, order)
    if total is None or not (due or message.has(Cue.BILL, Cue.OWED, Cue.RECURRING)):
        return None
    money, least = (None if at is None else message.money_at(at) for at in (total, minimum))
    if not (money and money.value):
        return None
    named = _biller(message)
    # A mandate names the card that it will be charged to.
    is_card = (message.holds("card") or message.has(Cue.CARD, Cue.CREDIT_CARD)) and (
        minimum is not None or (is_owed and not (named and message.places("receiver")))
    )
    party = (reading.bank or named) if is_card else (named or reading.bank)
    category = category_by_words(Payment("out", money.value, None, named), message.tokens)
    return Bill(
        amount=money.value,
        currency=money.currency,
        party=party or origin.upper() or None,
        origin=origin,
        is_by_bank=reading.bank is not None and named is not None,
        due=due,
        minimum=least.value if least and minimum != total else None,
        service=None if is_card else _service(message.text),
        card=(reading.account or "") if is_card else None,
        category=None if is_card or category == "transfers" else category,
    )


def _service(text: str) -> str | None:
    return next(
        (s for s, words in SERVICES.items() if re.search(rf"(?i)\b(?:{words})\b", text)), None
    )


def _sums(message: CuedText) -> tuple[int | None, int | None]:
    """The places of the whole amount and of the least that may be paid."""
    totals: list[int] = []
    minimums: list[int] = []
    end = 0
    for place in message.places("amount", "balance", in_asides=True):
        token, money = message.tokens[place], message.money_at(place)
        label, end = message.text[max(end, token.start - 40) : token.start], token.end
        is_held = message.follows(place, Cue.BALANCE, 2) and not message.follows(place, Cue.OWED, 3)
        if _MINIMUM.search(label):
            minimums.append(place)
        elif money and not _PENALTY.search(label) and not (is_held and totals):
            totals.append(place)
    return next(iter(totals or minimums), None), next(iter(minimums), None)


def _biller(message: CuedText) -> str | None:
    """The name that it gives, unless that is the reader's."""
    if (heading := _HEADING.match(message.text)) and not _NO_NAME.search(heading[1]):
        return heading[1]
    places = [p for p in message.places(*NAME_KINDS) if not message.follows(p, Cue.GREETING, 2)]
    # What a number follows is its label: "Cons No 1700".
    places = [p for p in places if not _NUMBERED.match(message.text, message.tokens[p].end)]
    names = {place: message.value_at(place) for place in places}
    names = {place: name for place, name in names.items() if not _NO_NAME.search(name)}
    paid = [names[place] for place in message.places("receiver") if place in names]
    others = [name for name in names.values() if not (name.islower() or is_ordinary(name))]
    return next(iter(paid or others), None)


def _due(message: CuedText, received: date | None, order: DateOrder | None) -> date | None:
    """The first day that follows a word such as "due"; or else the latest that it names."""
    cues = [message.tokens[hit.last].end for hit in message.hits(Cue.DUE, Cue.FUTURE)]
    days = [
        (match.start(), day)
        for match in _DATE.finditer(message.text)
        if (day := _day(match[3] or match[0], bool(match["whole"]), received, order))
    ]
    if received and not days and (soon := _SOON.search(message.text)):
        return received + timedelta(int(soon["days"] or not soon["today"]))
    coming = [(at, day) for at, day in days if not received or day > received] or days
    cued = (day for at, day in coming if any(-3 <= at - cue <= _NEAR_ITS_CUE for cue in cues))
    return next(cued, max((day for _, day in coming), default=None))


def _day(
    written: str, has_year: bool, received: date | None, order: DateOrder | None
) -> date | None:
    """Of the days that it may mean, the nearest to the day when the message came."""
    if received is None:
        meanings = set(_meanings([written], order)) if has_year else set()
        return meanings.pop() if len(meanings) == 1 else None
    joint = "/" if "/" in written else " "
    years = range(received.year - 1, received.year + 2)
    spelt = [written] if has_year else [f"{written}{joint}{year}" for year in years]
    days = (
        day
        for day in _meanings(spelt, order)
        if -_DAYS_OVERDUE <= (day - received).days <= _DAYS_AHEAD
    )
    return min(days, key=lambda day: (day < received, abs(day - received)), default=None)


def _meanings(spellings: list[str], order: DateOrder | None) -> Iterator[date]:
    for written in spellings:
        orders = possible_orders(written)
        for each in [order] if order in orders else orders or [None]:
            with suppress(BadRow):
                if moment := read_date(written, ReadOptions(UTC, each)):
                    yield moment.date()
