"""The main job on a year of invented messages, in a data folder of its own."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

from coatcheck.admin.services import Services
from coatcheck.gateway.ask.question import Answer
from coatcheck.gateway.text import mask_text
from coatcheck.ingest.imports import post_messages
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.vault import Vault
from coatcheck.owners.owner import Caller
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.settings import Settings


# A year of invented messages from many banks. Every name and number is made up.
@dataclass(frozen=True, slots=True)
class _Habit:
    times_a_year: int
    parties: tuple[str, ...]
    amounts: tuple[int, int]
    wordings: tuple[tuple[str, str], ...]
    sign: int = -1


@dataclass(frozen=True, slots=True)
class _Event:
    moment: datetime
    wording: tuple[str, str]
    party: str
    amount: Decimal
    sign: int


_SPENDING = (
    (
        "AX-HDFCBK",
        "Sent Rs.{amount} from HDFC Bank A/c XX4410 to {party} on {day:%d/%m/%y}. Ref {ref}. "
        "Avl bal INR {balance}",
    ),
    (
        "JD-ICICIB",
        "ICICI Bank Acct XX902 debited for Rs {amount} on {day:%d-%b-%y}; "
        "{party} credited. UPI:{ref}. Bal Rs {balance}",
    ),
    (
        "VM-AXISBK",
        "Spent INR {amount} on Axis Bank Card XX7315 at {party} on {day:%d-%m-%y}. "
        "Avl limit INR {balance}",
    ),
    (
        "BZ-SBIUPI",
        "Dear UPI user A/C X2268 debited by {amount} on date {day:%d%b%y} "
        "trf to {party} Refno {ref}. Bal {balance} -SBI",
    ),
    (
        "VK-KOTAKB",
        "Rs.{amount} paid from Kotak Bank AC X5081 to {party}. UPI Ref {ref}. Bal Rs.{balance}",
    ),
    # No list has these words: only its balances say that this is a debit.
    ("LUMOPAY", "Vendiri Rs {amount}, {party}. Restomo Rs {balance}"),
)
_RECEIVING = (
    ("AD-PHONPE", "Received Rs.{amount} from {party} in your account X2268. UTR {ref}"),
    (
        "CP-FEDBNK",
        "Rs {amount} credited to your A/c XX6643 from {party}. Ref {ref}. "
        "Bal Rs {balance} -Federal Bank",
    ),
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
    "Salary of INR {amount} from LANTERN LABS PVT LTD credited to HDFC Bank A/c XX4410. "
    "Avl bal INR {balance}",
)
_RENT = (
    "AX-HDFCBK",
    "Sent Rs.{amount} from HDFC Bank A/c XX4410 to Meera Nair for rent. Ref {ref}",
)
_CARD_BILL = (
    "VM-AXISBK",
    "Payment of INR {amount} received towards your Axis Bank Credit Card XX7315.",
)

_OPENING_BALANCE = Decimal(120_000)
_FRIENDS = ("Ravi Menon", "ASHA KULKARNI", "Imran Qureshi", "Tara DSouza")
_HABITS = (
    _Habit(90, ("SWIGGY", "Zomato", "Copper Kettle Cafe"), (140, 900), _SPENDING),
    _Habit(55, ("BIGBASKET", "Lakshmi Supermarket"), (250, 3200), _SPENDING),
    _Habit(50, ("UBER", "Rapido"), (60, 650), _SPENDING),
    _Habit(24, ("AMAZON", "Myntra"), (400, 7800), _SPENDING),
    _Habit(20, ("Airtel", "BESCOM"), (400, 2100), _SPENDING),
    _Habit(10, ("Apollo Pharmacy",), (120, 1500), _SPENDING),
    _Habit(24, _FRIENDS, (200, 4000), _SPENDING),
    _Habit(16, _FRIENDS, (200, 4000), _RECEIVING, 1),
    _Habit(4, ("AMAZON",), (300, 400), _REFUND, 1),
    _Habit(3, ("NETFLIX.COM",), (9, 18), _ABROAD),
    _Habit(30, ("AMAZON", "Myntra"), (400, 7800), _NO_PAYMENT, 0),
)


def sample_inbox(today: date) -> list[dict[str, str]]:
    """In the plain import format, oldest first. The balances add up, but for one lost message."""
    chance = random.Random(7)  # noqa: S311 - the demo should show the same figures each time
    events = sorted([*_habitual(today, chance), *_monthly(today, chance)], key=lambda e: e.moment)
    balances: dict[str, Decimal] = defaultdict(lambda: _OPENING_BALANCE)
    messages = []
    for event in events:
        sender, template = event.wording
        # The app writes of the bank's account.
        account = "BZ-SBIUPI" if sender == "AD-PHONPE" else sender
        balances[account] += event.sign * event.amount
        text = template.format(
            amount=f"{event.amount:,.2f}",
            balance=f"{balances[account]:,.2f}",
            party=event.party,
            day=event.moment,
            ref=chance.randrange(10**11, 10**12),
            code=chance.randrange(1000, 9999),
        )
        messages.append({"sender": sender, "received_at": event.moment.isoformat(), "text": text})
    messages.remove(next(m for m in messages[40:] if m["sender"] == "VK-KOTAKB"))
    return messages


def _habitual(today: date, chance: random.Random) -> Iterator[_Event]:
    for habit in _HABITS:
        for _ in range(habit.times_a_year):
            day = today - timedelta(days=chance.randrange(1, 366))
            amount = Decimal(chance.randrange(*(100 * bound for bound in habit.amounts))) / 100
            wording, party = chance.choice(habit.wordings), chance.choice(habit.parties)
            yield _Event(_some_time(day, chance), wording, party, amount, habit.sign)


def _monthly(today: date, chance: random.Random) -> Iterator[_Event]:
    fixed = {1: (_SALARY, 86_400, 1), 3: (_RENT, 24_000, -1), 18: (_CARD_BILL, 4_500, 1)}
    for day in (today - timedelta(days=days_ago) for days_ago in range(1, 366)):
        if day.day in fixed:
            wording, amount, sign = fixed[day.day]
            yield _Event(_some_time(day, chance), wording, "", Decimal(amount), sign)


def _some_time(day: date, chance: random.Random) -> datetime:
    return datetime.combine(day, time(chance.randrange(8, 22), chance.randrange(60)))


# The demo's steps. They call the same flows as any other command.
MAIN_QUESTION = "How much did I spend at swiggy?"
MORE_QUESTIONS = (
    "How much did I spend on food last month?",
    "What was my biggest payment at amazon?",
    "How many times did I pay uber in the last 3 months?",
    "How much did I spend in the last 12 months?",
    "How much did Ravi Menon send me?",
    "What is my balance?",
)

_PROVIDER_SETTINGS = (
    "provider",
    "openai_base_url",
    "openai_api_key",
    "anthropic_base_url",
    "anthropic_api_key",
)


@dataclass(frozen=True, slots=True)
class Demo:
    services: Services
    caller: Caller
    messages: int


@contextmanager
def open_demo(settings: Settings, *, with_provider: bool) -> Iterator[Demo]:
    """The user's own store, key and policy are never touched."""
    with tempfile.TemporaryDirectory(prefix="coatcheck-demo-") as folder:
        unset = (
            "master_key_file",
            "database_url",
            "policy",
            *(() if with_provider else _PROVIDER_SETTINGS),
        )
        own: dict[str, object] = dict.fromkeys(unset) | {
            "home": Path(folder),
            "timezone": "Asia/Kolkata",
        }
        own |= {"policies": {}, "upstreams": settings.upstreams if with_provider else {}}
        with closing(Services(settings.model_copy(update=own))) as services:
            caller = services.caller("demo", "cli")
            report = post_messages(services.intake(), caller, sample_inbox(caller.owner.today()))
            yield Demo(services, caller, report.added)


def formula_example(demo: Demo, answer: Answer) -> tuple[str, str]:
    """A formula over the first two sources, written here and by no model, and what it becomes."""
    texts = [source.text for source in answer.sources[:2]]
    masked = [
        mask_text(demo.services.scanner(), demo.caller, text, Profile.STRICT) for text in texts
    ]
    amounts = [next(s.placeholder for s in each.spans if s.kind == "amount") for each in masked]
    with demo.services.store.reading() as tx:
        values = Vault(tx, demo.caller.scope).values_of(amounts)
    reply = f"The first two come to {{{{ sum({', '.join(amounts)}) }}}}."
    writer = AnswerWriter(
        values, [each.text for each in masked], demo.services.scanner().policy, {}
    )
    return reply, writer.feed(reply) + writer.flush()
