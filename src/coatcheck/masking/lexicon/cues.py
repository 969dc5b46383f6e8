"""What the words of a message signal. The words are in `cue_words/`, a file for each language."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import ClassVar, Final, Self

import yaml

from coatcheck.masking.lexicon.phrases import PhraseBook, PhraseMatch
from coatcheck.masking.lexicon.tokens import word_key
from coatcheck.masking.lexicon.vocabulary import FastEnum


class Cue(FastEnum):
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
    RETURNED: ClassVar[Self]
    """A failure that undoes a debit already made: "bounced"."""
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
    REVERSAL: ClassVar[Self]
    """A refund that undoes one whole debit."""
    NOT_REFUND: ClassVar[Self]
    """Undoes no spending: "tax refund"."""
    RECURRING: ClassVar[Self]
    """What is announced as often as it is paid: "instalment"."""
    INSTALMENT: ClassVar[Self]
    CONVERTED: ClassVar[Self]
    """A purchase is to be paid in instalments."""
    CLOSED: ClassVar[Self]
    """An account or a card is."""
    PENSION_FUND: ClassVar[Self]
    """Takes in money that the owner cannot spend."""
    SERVICE: ClassVar[Self]
    """What a payee confirms: a recharge, an order, a fund's units."""
    EXPIRY: ClassVar[Self]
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
    DEBIT_CARD: ClassVar[Self]
    CARD: ClassVar[Self]
    PAYMENT: ClassVar[Self]
    REWARD: ClassVar[Self]
    AT_SHOP: ClassVar[Self]
    ATM: ClassVar[Self]
    TO_OWNER: ClassVar[Self]
    FROM_OWNER: ClassVar[Self]
    TO_OTHER: ClassVar[Self]

    # What the next value is.
    AMOUNT: ClassVar[Self]
    BALANCE: ClassVar[Self]
    FEE: ClassVar[Self]
    ACCOUNT: ClassVar[Self]
    """These four are for the languages that `languages/` lacks."""
    POINTS: ClassVar[Self]
    """Counted, but no money."""
    AVAILABLE: ClassVar[Self]
    """Makes a limit the part of it that is left."""
    DEBT: ClassVar[Self]
    """A card's balance that rises with spending: "outstanding"."""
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


Hit = PhraseMatch[Cue]

VERBS: Final = frozenset({Cue.WENT_OUT, Cue.CAME_IN, Cue.MOVED})
NOUNS: Final = frozenset({Cue.OUTGOING, Cue.INCOMING, Cue.TRANSFER})
NOT_YET: Final = (Cue.FUTURE, Cue.REQUEST, Cue.OFFER)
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
    (Cue.SAVINGS, Cue.TOP_UP, Cue.BILL, Cue.EARNINGS, Cue.REWARD),
)
ABOUT_THE_AUTHOR: Final = frozenset({Cue.FORMAL, Cue.BUSINESS, Cue.PERSONAL})


@cache
def cue_book() -> PhraseBook[Cue]:
    """All languages at once, since one message often mixes two."""
    book: PhraseBook[Cue] = PhraseBook()
    for is_english, groups, lists in _cue_files():
        for cue, phrases in lists.items():
            book.add(cue, phrases, groups, folds=not is_english)
    return book


def foreign_cue_words() -> Iterator[tuple[Cue, str]]:
    """The phrases of one word, as keys. A stem ends in a star."""
    for is_english, _, lists in _cue_files():
        for cue, phrases in () if is_english else lists.items():
            keys = map(str.strip, word_key(phrases).replace("\n", ",").split(","))
            yield from ((cue, key) for key in keys if key and " " not in key)


@cache
def _cue_files() -> list[tuple[bool, dict[str, str], dict[Cue, str]]]:
    found = []
    for file in sorted((files(__package__) / "cue_words").iterdir(), key=lambda file: file.name):
        lists = yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
        groups = lists.pop("groups", {})
        found.append(
            (file.name == "english.yaml", groups, {Cue.named(c): p for c, p in lists.items()})
        )
    return found
