"""A year of invented messages from many banks. Every name and number is made up."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class _Habit:
    times_a_year: int
    parties: tuple[str, ...]
    amounts: tuple[int, int]
    wordings: tuple[tuple[str, str], ...]


_SPENDING = (
    (
        "AX-HDFCBK",
        "Sent Rs.{amount} from HDFC Bank A/c XX4410 to {party} on {day:%d/%m/%y}. Ref {ref}",
    ),
    (
        "JD-ICICIB",
        "ICICI Bank Acct XX902 debited for Rs {amount} on {day:%d-%b-%y}; "
        "{party} credited. UPI:{ref}",
    ),
    ("VM-AXISBK", "Spent INR {amount} on Axis Bank Card XX7315 at {party} on {day:%d-%m-%y}."),
    (
        "BZ-SBIUPI",
        "Dear UPI user A/C X2268 debited by {amount} on date {day:%d%b%y} "
        "trf to {party} Refno {ref}. -SBI",
    ),
    ("VK-KOTAKB", "Rs.{amount} paid from Kotak Bank AC X5081 to {party}. UPI Ref {ref}"),
    ("Google Pay", "Payment of Rs. {amount} to {party} was successful. Ref ID: {ref}."),
)
_RECEIVING = (
    ("AD-PHONPE", "Received Rs.{amount} from {party} in your account X2268. UTR {ref}"),
    ("CP-FEDBNK", "Rs {amount} credited to your A/c XX6643 from {party}. Ref {ref} -Federal Bank"),
)
_ABROAD = (("VM-AXISBK", "Spent USD {amount} on Axis Bank Card XX7315 at {party}."),)
_REFUND = (("JD-ICICIB", "Refund of Rs {amount} from {party} credited to Acct XX902. Ref {ref}"),)
_NO_PAYMENT = (
    ("AX-HDFCBK", "{code} is your OTP for a purchase of Rs.{amount} at {party}. Do not share it."),
    ("VM-AXISBK", "Transaction of INR {amount} at {party} on Card XX7315 was declined."),
    ("AD-PHONPE", "{party} has requested Rs.{amount} from you. Open the app to approve."),
    ("+919000012345", "Are we still on for dinner? I owe you {code} from last time"),
)
_SALARY = (
    "AX-HDFCBK",
    "Salary of INR 86,400.00 from LANTERN LABS PVT LTD credited to HDFC Bank A/c XX4410. "
    "Avl bal INR {balance}",
)
_RENT = (
    "AX-HDFCBK",
    "Sent Rs.24,000.00 from HDFC Bank A/c XX4410 to Meera Nair for rent. Ref {ref}",
)
_CARD_BILL = (
    "VM-AXISBK",
    "Payment of INR {amount} received towards your Axis Bank Credit Card XX7315.",
)

_FRIENDS = ("Ravi Menon", "ASHA KULKARNI", "Imran Qureshi", "Tara DSouza")
_HABITS = (
    _Habit(90, ("SWIGGY", "Zomato", "Copper Kettle Cafe"), (140, 900), _SPENDING),
    _Habit(55, ("BIGBASKET", "Lakshmi Supermarket"), (250, 3200), _SPENDING),
    _Habit(50, ("UBER", "Rapido"), (60, 650), _SPENDING),
    _Habit(24, ("AMAZON", "Myntra"), (400, 7800), _SPENDING),
    _Habit(20, ("Airtel", "BESCOM"), (400, 2100), _SPENDING),
    _Habit(10, ("Apollo Pharmacy",), (120, 1500), _SPENDING),
    _Habit(24, _FRIENDS, (200, 4000), _SPENDING),
    _Habit(16, _FRIENDS, (200, 4000), _RECEIVING),
    _Habit(4, ("AMAZON",), (300, 400), _REFUND),
    _Habit(3, ("NETFLIX.COM",), (9, 18), _ABROAD),
    _Habit(30, ("AMAZON", "Myntra"), (400, 7800), _NO_PAYMENT),
)


def sample_inbox(today: date) -> list[dict[str, str]]:
    """In the plain import format, oldest first."""
    chance = random.Random(7)  # noqa: S311 - the demo should show the same figures each time
    messages = [*_habitual(today, chance), *_monthly(today, chance)]
    return sorted(messages, key=lambda message: message["received_at"])


def _habitual(today: date, chance: random.Random) -> Iterator[dict[str, str]]:
    for habit in _HABITS:
        for _ in range(habit.times_a_year):
            day = today - timedelta(days=chance.randrange(1, 366))
            party = chance.choice(habit.parties)
            yield _message(chance.choice(habit.wordings), day, habit.amounts, party, chance)


def _monthly(today: date, chance: random.Random) -> Iterator[dict[str, str]]:
    for days_ago in range(1, 366):
        day = today - timedelta(days=days_ago)
        if wording := {1: _SALARY, 3: _RENT, 18: _CARD_BILL}.get(day.day):
            yield _message(wording, day, (3000, 9000), "", chance)


def _message(
    wording: tuple[str, str], day: date, amounts: tuple[int, int], party: str, chance: random.Random
) -> dict[str, str]:
    def money(least: int, most: int) -> str:
        return f"{Decimal(chance.randrange(least * 100, most * 100)) / 100:,.2f}"

    sender, template = wording
    text = template.format(
        amount=money(*amounts),
        balance=money(90_000, 160_000),
        party=party,
        day=day,
        ref=chance.randrange(10**11, 10**12),
        code=chance.randrange(1000, 9999),
    )
    moment = datetime.combine(day, time(chance.randrange(8, 22), chance.randrange(60)))
    return {"sender": sender, "received_at": moment.isoformat(), "text": text}
