"""What the words of a message signal. The words are in `cue_words/`, a file for each language."""

from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Final

import yaml

from coatcheck.retrieval.ledger.reading.phrases import Match, PhraseBook


class Cue(StrEnum):
    # Verbs, which say that money has moved.
    WENT_OUT = auto()
    CAME_IN = auto()
    MOVED = auto()
    """In no certain direction: "transferred"."""
    # Nouns, which a reminder or an offer uses just as a receipt does.
    OUTGOING = auto()
    INCOMING = auto()
    TRANSFER = auto()
    NOT_MOVEMENT = auto()
    """Only looks like one of the above: "credit card"."""

    # How far the payment has come.
    DONE = auto()
    FAILED = auto()
    FUTURE = auto()
    REQUEST = auto()
    DUE = auto()
    OFFER = auto()
    CODE = auto()
    HANDOVER = auto()
    """What a code on a receipt is for: a delivery or a ride."""
    ASIDE = auto()
    """Opens a warning or a footer, which runs to the end of its sentence."""
    NOT_STATUS = auto()
    """Only looks like one of the above: "due to"."""

    # What kind of payment it is.
    REFUND = auto()
    NOT_REFUND = auto()
    """Undoes no spending: "tax refund"."""
    RECURRING = auto()
    """What is announced as often as it is paid: "instalment"."""
    PENALTY = auto()
    """A charge for a payment that failed."""
    OWN = auto()
    SAVINGS = auto()
    """Where the owner puts money by: a pot, a fixed deposit."""
    TOP_UP = auto()
    """A wallet is filled, by its owner unless somebody else is named."""
    CARD_BILL = auto()
    NOT_OWN = auto()
    """Only looks like one of these four: "towards card charges"."""
    EARNINGS = auto()
    """What is the owner's income wherever it lands: interest, wages."""
    BILL = auto()
    """What a biller is paid for: an invoice, a policy, electricity."""
    ACKNOWLEDGED = auto()
    """The writer has the reader's money: "we received", "thank you for paying"."""
    YOU_RECEIVED = auto()
    HANDED = auto()
    """A verb that is said of either side's payment: "sent", but not "debited"."""
    BY_CARD = auto()
    """The card is what paid, and not what was paid."""
    CREDIT_CARD = auto()
    CARD = auto()
    PAYMENT = auto()
    REWARD = auto()
    AT_SHOP = auto()
    ATM = auto()
    TO_OWNER = auto()
    FROM_OWNER = auto()
    TO_OTHER = auto()

    # What the next value is.
    OWED = auto()
    """A due, a running total or a threshold: neither moved nor held."""
    ESTIMATE = auto()
    """Most often a conversion of another sum: "approx."."""
    TALLY = auto()
    """Makes a sum the total of a period: "spent Rs 900 this month"."""
    NET = auto()
    INCLUDED = auto()
    OWNERS = auto()
    OTHER_ACCOUNT = auto()
    SOURCE = auto()
    DESTINATION = auto()
    REFERENCE = auto()
    NOT_REFERENCE = auto()

    # Who is writing.
    FORMAL = auto()
    """What only a business writes."""
    BUSINESS = auto()
    """What a business often writes, and a person now and then."""
    PERSONAL = auto()
    GREETING = auto()
    YOU = auto()
    SOMEBODY = auto()
    """Opens a subject that is not the reader: "we", "the"."""

    # How sentences hang together.
    AND = auto()
    COPULA = auto()
    """Says something of its subject: "is", "has been"."""
    REMARK = auto()
    """Labels the payer's own words, which may be anything."""
    PARTY = auto()
    """Leads to a name, in either direction: "by", "for"."""
    SAME_SUM = auto()
    """Refers back to the payment: "the amount has been reversed"."""


Hit = Match[Cue]

VERBS: Final = frozenset({Cue.WENT_OUT, Cue.CAME_IN, Cue.MOVED})
NOUNS: Final = frozenset({Cue.OUTGOING, Cue.INCOMING, Cue.TRANSFER})
DIRECTED: Final = (VERBS | NOUNS) - {Cue.MOVED, Cue.TRANSFER}
# Within each of these two families, a longer phrase overrules a shorter one that it overlaps.
MOVEMENTS: Final = VERBS | NOUNS | {Cue.NOT_MOVEMENT}
STATUSES: Final = frozenset(
    {Cue.DONE, Cue.FAILED, Cue.FUTURE, Cue.REQUEST, Cue.DUE, Cue.OFFER, Cue.CODE}
    | {Cue.ASIDE, Cue.NOT_STATUS}
)

# In a footer such as "Pay your card bill in our app", these say nothing of this payment.
ABOUT_THE_PAYMENT: Final = MOVEMENTS.union(
    (Cue.REFUND, Cue.OWN, Cue.CARD_BILL, Cue.PAYMENT, Cue.AT_SHOP, Cue.ATM),
    (Cue.CREDIT_CARD, Cue.TO_OWNER, Cue.FROM_OWNER, Cue.TO_OTHER),
    (Cue.SAVINGS, Cue.TOP_UP, Cue.BILL, Cue.EARNINGS),
)
ABOUT_THE_AUTHOR: Final = frozenset({Cue.FORMAL, Cue.BUSINESS, Cue.PERSONAL})


@cache
def cue_book() -> PhraseBook[Cue]:
    """All languages at once, since one message often mixes two."""
    book: PhraseBook[Cue] = PhraseBook()
    for file in sorted((files(__package__) / "cue_words").iterdir(), key=lambda file: file.name):
        lists = yaml.safe_load(file.read_text(encoding="utf-8"))
        groups = lists.pop("groups", None)
        for cue, phrases in lists.items():
            book.add(Cue(cue), phrases, groups)
    return book
