"""A generated inbox whose truth is known: ten banks and apps, and up to 2,000 parties."""
# ruff: noqa: E501 - a message reads best on one line

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

TODAY = date(2026, 12, 25)
DAYS = 730

_TRADES = {
    "Restaurant": "food",
    "Cafe": "food",
    "Supermarket": "groceries",
    "Pharmacy": "health",
    "Fuels": "fuel",
    "Cinemas": "entertainment",
}
_GIVEN_NAMES = "Anita Deepak Farhan Gauri Harish Kavya Manoj Neha Pooja Rahul Sanjay Vikram".split()
_SPENDING = (
    ("HDFC", "4410", "AX-HDFCBK", "Sent Rs.{amount}\nFrom HDFC Bank A/C *4410\nTo {party}\nOn {time:%d/%m/%y}\nRef {ref}\nNot You? Call 18002000000"),
    ("ICICI", "902", "JD-ICICIB", "ICICI Bank Acct XX902 debited for Rs {amount} on {time:%d-%b-%y}; {party} credited. UPI:{ref}. Call 18002000 for dispute."),
    ("SBI", "2268", "BZ-SBIUPI", "Dear UPI user A/C X2268 debited by {plain} on date {time:%d%b%y} trf to {party} Refno {ref}. If not u? call 1800110000. -SBI"),
    ("Axis", "7315", "VM-AXISBK", "Spent INR {amount} on Axis Bank Card XX7315 at {party} on {time:%d-%m-%y %H:%M}. Avl Lmt INR 1,20,000.00"),
    ("Kotak", "5081", "VK-KOTAKB", "Sent Rs.{amount} from Kotak Bank AC X5081 to {party} on {time:%d-%m-%y}.UPI Ref {ref}."),
    ("Federal", "6643", "CP-FEDBNK", "Rs {amount} debited from A/c XX6643 via UPI/{ref}/{party} on {time:%d-%m-%Y}. -Federal Bank"),
    ("Canara", "1937", "AD-CANBNK", "An amount of INR {amount} has been DEBITED to your account XXX1937 on {time:%d/%m/%Y} towards {party}. Ref No {ref} - Canara Bank"),
)  # fmt: skip
_ECHO = "Payment of Rs. {amount} to {party} was successful. Ref ID: {ref}."
_RECEIVED = (
    "Rs.{amount} credited to HDFC Bank A/c XX4410 from {party}. UPI Ref {ref}. Avl bal Rs.{balance}"
)
_REFUND = "Refund of Rs {amount} from {party} credited to ICICI Bank Acct XX902. Ref {ref}"
_ABROAD = "Spent USD {amount} on Axis Bank Card XX7315 at {party} on {time:%d-%m-%y}."
_CARD_BILL = (
    "Payment of INR {amount} received towards your Axis Bank Credit Card XX7315. Thank you."
)
_NOISE = (
    ("AX-HDFCBK", "{code} is your OTP for a purchase of Rs.{amount} at {party}. Do not share it."),
    ("VM-AXISBK", "Transaction of INR {amount} at {party} on Card XX7315 was declined."),
    ("AD-PHONPE", "{party} has requested Rs.{amount} from you. Open the app to approve."),
    ("JD-ICICIB", "Your EMI of Rs {amount} is due on {time:%d-%b-%y}. Please keep enough funds."),
    ("+919000012345", "hey can you send me {code} for the tickets? thanks"),
)


@dataclass(frozen=True)
class Payment:
    flow: str
    time: datetime
    amount: Decimal
    party: str = ""
    category: str = "other"
    currency: str = "INR"
    bank: str = ""
    account: str = ""
    balance: Decimal | None = None


class Inbox:
    """`payments` fills as `messages` is read."""

    def __init__(self, size: int, seed: int = 1) -> None:
        self._size = size
        self._chance = random.Random(seed)
        self.parties = self._parties(min(2000, max(24, size // 20)))
        self._weights = list(
            itertools.accumulate(1 / rank for rank in range(1, len(self.parties) + 1))
        )
        self.payments: list[Payment] = []

    def messages(self) -> Iterator[dict[str, str]]:
        first = datetime.combine(TODAY - timedelta(days=DAYS), datetime.min.time())
        count = 0
        while count < self._size:
            time = first + timedelta(seconds=int(DAYS * 86_400 * count / self._size))
            for sender, text in self._event(time):
                count += 1
                yield {
                    "id": f"g{count}",
                    "sender": sender,
                    "received_at": time.isoformat(),
                    "text": text,
                }

    def _parties(self, count: int) -> list[tuple[str, str]]:
        syllables = [c + v for c in "bdgklmnprstvz" for v in "aiu"]
        words = self._chance.sample(list(itertools.product(syllables, repeat=3)), count)
        kinds = itertools.cycle([*_TRADES.items(), (None, "other"), (None, "other")])
        parties = []
        for word, (trade, category) in zip(words, kinds, strict=False):
            own = "".join(word).title() + "kar"
            name = f"{own} {trade}" if trade else f"{self._chance.choice(_GIVEN_NAMES)} {own}"
            parties.append((name.upper() if len(parties) % 3 else name, category))
        return parties

    def _event(self, time: datetime) -> Iterator[tuple[str, str]]:
        chance = self._chance
        party, category = chance.choices(self.parties, cum_weights=self._weights)[0]
        is_round = chance.random() < 0.3
        cents = (
            chance.choice((20, 50, 100, 200, 500)) * 100
            if is_round
            else chance.randrange(1000, 900_000)
        )
        payment = Payment("out", time, Decimal(cents).scaleb(-2), party, category)
        roll = chance.random()
        if roll < 0.68:
            bank, account, sender, wording = chance.choice(_SPENDING)
            reference = chance.randrange(10**11, 10**12)
            yield (
                sender,
                self._paid(wording, replace(payment, bank=bank, account=account), reference),
            )
            if "{ref}" in wording and chance.random() < 0.15:
                yield "Google Pay", self._text(_ECHO, payment, reference)
        elif roll < 0.78:
            payer = chance.choice([name for name, kind in self.parties[:48] if kind == "other"])
            balance = Decimal(chance.randrange(10**6, 10**8)).scaleb(-2)
            income = Payment(
                "in", time, payment.amount, payer, bank="HDFC", account="4410", balance=balance
            )
            yield "AX-HDFCBK", self._paid(_RECEIVED, income)
        elif roll < 0.80 and (bought := self._last_at_icici()):
            yield "JD-ICICIB", self._paid(_REFUND, replace(bought, flow="refund", time=time))
        elif roll < 0.81:
            abroad = replace(payment, currency="USD", bank="Axis", account="7315")
            yield "VM-AXISBK", self._paid(_ABROAD, abroad)
        elif roll < 0.812:
            bill = Payment(
                "own",
                time,
                Decimal(chance.randrange(10**6, 10**7)).scaleb(-2),
                bank="Axis",
                account="7315",
            )
            yield "VM-AXISBK", self._paid(_CARD_BILL, bill)
        else:
            sender, wording = chance.choice(_NOISE)
            yield sender, self._text(wording, payment, 0)

    def _last_at_icici(self) -> Payment | None:
        last = next((p for p in reversed(self.payments) if p.bank == "ICICI"), None)
        return last if last and last.flow == "out" else None

    def _paid(self, wording: str, payment: Payment, reference: int = 0) -> str:
        self.payments.append(payment)
        return self._text(wording, payment, reference or self._chance.randrange(10**11, 10**12))

    def _text(self, wording: str, payment: Payment, reference: int) -> str:
        return wording.format(
            amount=f"{payment.amount:,}",
            plain=payment.amount,
            party=payment.party,
            time=payment.time,
            ref=reference,
            balance=f"{payment.balance or 0:,}",
            code=self._chance.randrange(100_000, 999_999),
        )
