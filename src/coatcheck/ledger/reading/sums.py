"""The amounts of a message: which one moved, what it cost, and what is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.findings import Money
from coatcheck.masking.lexicon.cues import DIRECTED, NOUNS, VERBS, Cue, Hit


@dataclass(frozen=True, slots=True)
class Sum:
    place: int
    money: Money
    sign: int
    """-1 or 1 if it is written with a minus or a plus, or with Dr or Cr; otherwise 0."""
    is_bracketed: bool


@dataclass(frozen=True, slots=True)
class Sums:
    moved: list[Sum]
    fees: list[Sum]
    balances: list[Sum]
    limits_left: list[Sum]
    debts: list[Sum]


def sort_sums(message: CuedText) -> Sums:
    """Whole limits, dues, points, and amounts that a footer quotes are left out."""
    sums = Sums([], [], [], [], [])
    unmoved = message.aside.union(*(hit.places for hit in message.hits(Cue.TALLY)))
    counted = {place for hit in message.hits(Cue.POINTS) for place in hit.places}
    for place in message.places("amount", "balance", in_asides=True):
        if (money := message.money_at(place)) is None or (place in counted and not money.sign):
            continue
        token = message.tokens[place]
        before = message.text[max(token.start - 30, 0) : token.start]
        found = Sum(place, money, message.sign_at(place), before.rfind("(") > before.rfind(")"))
        if message.follows(place, Cue.DEBT, 2):
            sums.debts.append(found)
        elif message.follows(place, Cue.OWED, 2):
            continue
        elif money.role == "limit":
            if message.follows(place, Cue.AVAILABLE, 4):
                sums.limits_left.append(found)
        # The masker knows no labels in the scripts that join their words.
        elif money.role == "balance" or (sums.moved and message.follows(place, Cue.BALANCE, 2)):
            sums.balances.append(found)
        elif money.value and place not in unmoved:
            is_fee = money.role == "fee" or (sums.moved and message.follows(place, Cue.FEE, 1))
            (sums.fees if is_fee else sums.moved).append(found)
    if not sums.moved and _tells_of_a_change(message, sums.balances):
        sums.moved.append(sums.balances.pop(0))
    return sums


def _tells_of_a_change(message: CuedText, balances: Sequence[Sum]) -> bool:
    """As in "Balance increased by 500. Balance 900": the first is what moved."""
    if len({balance.money.value for balance in balances}) < 2:
        return False
    sentence = message.sentence_of(balances[0].place)
    changes = message.hits(*DIRECTED)
    return any(
        message.sentence_of(hit.first) == sentence and hit.first < balances[0].place
        for hit in changes
    )


def candidates_of(message: CuedText, sums: Sums) -> list[Sum]:
    """The amounts that may have moved. A fee is one only if the news itself is about it."""
    if sums.moved:
        return sums.moved if message.holds("account", "card") else _without_counts(message, sums)
    news = {message.sentence_of(hit.first) for hit in message.hits(*VERBS)[:1]}
    if sums.balances and not news:
        news = {message.sentence_of(hit.first) for hit in message.hits(*NOUNS)[:1]} or {0}
    return [fee for fee in sums.fees if fee.sign or message.sentence_of(fee.place) in news]


def _without_counts(message: CuedText, sums: Sums) -> list[Sum]:
    """Where other sums have a currency, the bare 12 of "paid 12 instalments" is a count."""
    if not any(moved.money.sign for moved in sums.moved):
        return sums.moved
    return [m for m in sums.moved if m.money.sign or not message.value_at(m.place).isdigit()]


def choose_moved(message: CuedText, candidates: Sequence[Sum], verbs: Sequence[Hit]) -> Sum:
    """The amount that the news is about. One in brackets is a conversion or a part of another."""
    priced = {message.sentence_of(candidate.place) for candidate in candidates}
    # "Payment of Rs 500 successful" leads, though "Rs 20 cashback credited" follows.
    leads = sorted([*verbs, *message.hits(Cue.DONE)], key=lambda hit: hit.first)
    sentence = next((s for hit in leads if (s := message.sentence_of(hit.first)) in priced), None)
    verb = next((verb for verb in verbs if message.sentence_of(verb.first) == sentence), None)

    def rank(candidate: Sum) -> tuple[bool, ...]:
        return (
            not candidate.is_bracketed,
            candidate is candidates[0] and bool(candidate.sign and candidate.money.sign),
            not message.follows(candidate.place, Cue.ESTIMATE, 2),
            message.follows(candidate.place, Cue.NET, 1),
            message.sentence_of(candidate.place) == sentence,
            # Bare digits may be a number of some other kind, and "21.06" a date.
            bool(candidate.money.sign) or not message.value_at(candidate.place).isdigit(),
            verb is not None and verb.first - 1 <= candidate.place <= verb.last + 2,
            bool(candidate.money.sign or candidate.sign),
        )

    return max(candidates, key=rank)


def verbs_about(
    message: CuedText, moved: Sum, candidates: Sequence[Sum], verbs: Sequence[Hit]
) -> list[Hit]:
    """Without those whose sentence is about another sum."""
    others = {message.sentence_of(c.place) for c in candidates}
    others -= {
        message.sentence_of(c.place) for c in candidates if c.money.value == moved.money.value
    }
    return [verb for verb in verbs if message.sentence_of(verb.first) not in others]


def fee_on(message: CuedText, moved: Sum, fees: Sequence[Sum]) -> Decimal | None:
    """The charges on top of an amount, leaving out those that only break a figure down."""
    values = [
        fee.money.value
        for fee in fees
        if fee is not moved
        and fee.money.currency in (None, moved.money.currency)
        and not message.follows(fee.place, Cue.INCLUDED, 4)
        and not (
            fee.is_bracketed and 0 < fee.place - moved.place <= 8 and _is_split(message, moved)
        )
    ]
    if not values or sum(values) == moved.money.value:
        return None
    if len(values) > 2 and values[0] in accumulate(values[1:]):
        return values[0]
    if len(values) > 2 and values[-1] == sum(values[:-1]):
        return values[-1]
    return sum(values, Decimal(0))


def _is_split(message: CuedText, moved: Sum) -> bool:
    """Whether the next amounts add up to this one: "Rs 103 (fare Rs 100, tax Rs 3)"."""
    following = message.tokens[moved.place + 1 : moved.place + 14]
    parts = (t.finding.money.value for t in following if t.finding and t.finding.money)
    return moved.money.value in accumulate(parts)
