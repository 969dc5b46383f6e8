"""What the words of a message signal. The words are in `cue_words/`, a file for each language."""

from functools import cache
from importlib.resources import files
from typing import ClassVar, Final, Self

import yaml

from coatcheck.masking.lexicon.constants import Constant
from coatcheck.masking.lexicon.phrases import Match, PhraseBook


class Cue(Constant):
    # Verbs, which say that money has moved.
    WENT_OUT: ClassVar[Self]
    CAME_IN: ClassVar[Self]
    MOVED: ClassVar[Self]
    """In no certain direction: "transferred"."""
    # Nouns, which a reminder or an offer uses just as a receipt does.
    OUTGOING: ClassVar[Self]
    INCOMING: ClassVar[Self]
    TRANSFER: ClassVar[Self]
    NOT_MOVEMENT: ClassVar[Self]
    """Only looks like one of the above: "credit card"."""

    # How far the payment has come.
    DONE: ClassVar[Self]
    FAILED: ClassVar[Self]
    FUTURE: ClassVar[Self]
    REQUEST: ClassVar[Self]
    DUE: ClassVar[Self]
    OFFER: ClassVar[Self]
    CODE: ClassVar[Self]
    HANDOVER: ClassVar[Self]
    """What a code on a receipt is for: a delivery or a ride."""
    ASIDE: ClassVar[Self]
    """Opens a warning or a footer, which runs to the end of its sentence."""
    NOT_STATUS: ClassVar[Self]
    """Only looks like one of the above: "due to"."""

    # What kind of payment it is.
    REFUND: ClassVar[Self]
    NOT_REFUND: ClassVar[Self]
    """Undoes no spending: "tax refund"."""
    RECURRING: ClassVar[Self]
    """What is announced as often as it is paid: "instalment"."""
    PENALTY: ClassVar[Self]
    """A charge for a payment that failed."""
    OWN: ClassVar[Self]
    SAVINGS: ClassVar[Self]
    """Where the owner puts money by: a pot, a fixed deposit."""
    TOP_UP: ClassVar[Self]
    """A wallet is filled, by its owner unless somebody else is named."""
    CARD_BILL: ClassVar[Self]
    NOT_OWN: ClassVar[Self]
    """Only looks like one of these four: "towards card charges"."""
    EARNINGS: ClassVar[Self]
    """What is the owner's income wherever it lands: interest, wages."""
    BILL: ClassVar[Self]
    """What a biller is paid for: an invoice, a policy, electricity."""
    ACKNOWLEDGED: ClassVar[Self]
    """The writer has the reader's money: "we received", "thank you for paying"."""
    YOU_RECEIVED: ClassVar[Self]
    HANDED: ClassVar[Self]
    """A verb that is said of either side's payment: "sent", but not "debited"."""
    BY_CARD: ClassVar[Self]
    """The card is what paid, and not what was paid."""
    CREDIT_CARD: ClassVar[Self]
    CARD: ClassVar[Self]
    PAYMENT: ClassVar[Self]
    REWARD: ClassVar[Self]
    AT_SHOP: ClassVar[Self]
    ATM: ClassVar[Self]
    TO_OWNER: ClassVar[Self]
    FROM_OWNER: ClassVar[Self]
    TO_OTHER: ClassVar[Self]

    # What the next value is.
    OWED: ClassVar[Self]
    """A due, a running total or a threshold: neither moved nor held."""
    ESTIMATE: ClassVar[Self]
    """Most often a conversion of another sum: "approx."."""
    TALLY: ClassVar[Self]
    """Makes a sum the total of a period: "spent Rs 900 this month"."""
    NET: ClassVar[Self]
    INCLUDED: ClassVar[Self]
    OWNERS: ClassVar[Self]
    OTHER_ACCOUNT: ClassVar[Self]
    SOURCE: ClassVar[Self]
    DESTINATION: ClassVar[Self]
    REFERENCE: ClassVar[Self]
    NOT_REFERENCE: ClassVar[Self]

    # Who is writing.
    FORMAL: ClassVar[Self]
    """What only a business writes."""
    BUSINESS: ClassVar[Self]
    """What a business often writes, and a person now and then."""
    PERSONAL: ClassVar[Self]
    GREETING: ClassVar[Self]
    YOU: ClassVar[Self]
    SOMEBODY: ClassVar[Self]
    """Opens a subject that is not the reader: "we", "the"."""

    # How sentences hang together.
    AND: ClassVar[Self]
    COPULA: ClassVar[Self]
    """Says something of its subject: "is", "has been"."""
    REMARK: ClassVar[Self]
    """Labels the payer's own words, which may be anything."""
    PARTY: ClassVar[Self]
    """Leads to a name, in either direction: "by", "for"."""
    SAME_SUM: ClassVar[Self]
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
            book.add(Cue.named(cue), phrases, groups)
    return book
