"""What the lexicon knows about a word."""

from functools import cache
from typing import ClassVar, Final, NamedTuple, Self

from coatcheck.masking.lexicon.constants import Constant


class Tier(Constant):
    """How sure it is that a word is no part of a name."""

    UNKNOWN: ClassVar[Self]
    EVERYDAY: ClassVar[Self]
    """A dictionary word. Shops are named with these too ("Green Table")."""
    CORE: ClassVar[Self]
    """The vocabulary of banks and their messages. Safe alone, but not beside a name."""
    FRAME: ClassVar[Self]
    """Grammar, and the words that a message's template is built from. These end a name."""


class Tag(Constant):
    """What a word says about its neighbours. Each is a section of the files in `languages/`."""

    GRAMMAR: ClassVar[Self]
    JOINER: ClassVar[Self]  # Stands inside a name: of, de, bin.
    SPEAKER: ClassVar[Self]  # I, my: people write these, and banks do not.
    OWN: ClassVar[Self]  # your, my: what follows is not a party.
    BANK: ClassVar[Self]
    RAIL: ClassVar[Self]  # UPI, NEFT, POS.

    MOVE: ClassVar[Self]  # paid, refund. Which way the money went is for `cue_words/` to say.

    # A name stands next to these.
    TO: ClassVar[Self]
    FROM: ClassVar[Self]
    AT: ClassVar[Self]
    NEAR: ClassVar[Self]  # for, by: a weaker hint.
    TO_AFTER: ClassVar[Self]
    FROM_AFTER: ClassVar[Self]
    PAYEE: ClassVar[Self]
    PAYER: ClassVar[Self]
    NARRATION: ClassVar[Self]
    GREETING: ClassVar[Self]
    TITLE: ClassVar[Self]

    # A number stands next to these.
    AMOUNT: ClassVar[Self]
    BALANCE: ClassVar[Self]
    LIMIT: ClassVar[Self]
    FEE: ClassVar[Self]
    ACCOUNT: ClassVar[Self]
    CARD: ClassVar[Self]
    REFERENCE: ClassVar[Self]
    OTP: ClassVar[Self]
    ID: ClassVar[Self]
    PHONE: ClassVar[Self]
    VAGUE: ClassVar[Self]  # A label that is as common in prose and code: id, code.
    LINK: ClassVar[Self]  # Stands between a label and its value: no, ending, is.
    MONTH: ClassVar[Self]

    # The words of questions.
    QUESTION: ClassVar[Self]
    PERIOD: ClassVar[Self]
    RANK: ClassVar[Self]
    COMPARE: ClassVar[Self]
    CATEGORY: ClassVar[Self]


MONEY_VERBS: Final = frozenset({Tag.MOVE})
PREPOSITIONS: Final = frozenset({Tag.TO, Tag.FROM, Tag.AT})
POSTPOSITIONS: Final = frozenset({Tag.TO_AFTER, Tag.FROM_AFTER})
PARTY_LABELS: Final = frozenset({Tag.PAYEE, Tag.PAYER})
INSTRUMENTS: Final = frozenset({Tag.ACCOUNT, Tag.CARD})


class Entry(NamedTuple):
    tier: Tier
    tags: frozenset[Tag]


@cache
def entry_of(tier: Tier, tags: frozenset[Tag]) -> Entry:
    """Thousands of words share a few hundred entries."""
    return Entry(tier, tags)


@cache
def merged(one: Entry, other: Entry) -> Entry:
    return entry_of(max(one.tier, other.tier), one.tags | other.tags)


UNKNOWN: Final = entry_of(Tier.UNKNOWN, frozenset())
