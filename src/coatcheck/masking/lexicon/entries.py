"""What the lexicon knows about a word."""

from enum import IntEnum, StrEnum, auto
from typing import Final, NamedTuple


class Tier(IntEnum):
    """How sure it is that a word is no part of a name."""

    UNKNOWN = auto()
    EVERYDAY = auto()
    """A dictionary word. Shops are named with these too ("Green Table")."""
    CORE = auto()
    """The vocabulary of banks and their messages. Safe alone, but not beside a name."""
    FRAME = auto()
    """Grammar, and the words that a message's template is built from. These end a name."""


class Tag(StrEnum):
    """What a word says about its neighbours. Each is a section of the files in `languages/`."""

    GRAMMAR = auto()
    JOINER = auto()  # Stands inside a name: of, de, bin.
    SPEAKER = auto()  # I, my: people write these, and banks do not.
    OWN = auto()  # your, my: what follows is not a party.
    BANK = auto()
    RAIL = auto()  # UPI, NEFT, POS.

    # Which way money went.
    OUT = auto()
    IN = auto()
    MOVE = auto()

    # A name stands next to these.
    TO = auto()
    FROM = auto()
    AT = auto()
    NEAR = auto()  # for, by: a weaker hint.
    TO_AFTER = auto()
    FROM_AFTER = auto()
    PAYEE = auto()
    PAYER = auto()
    NARRATION = auto()
    GREETING = auto()
    TITLE = auto()

    # A number stands next to these.
    AMOUNT = auto()
    BALANCE = auto()
    LIMIT = auto()
    FEE = auto()
    ACCOUNT = auto()
    CARD = auto()
    REFERENCE = auto()
    OTP = auto()
    ID = auto()
    PHONE = auto()
    VAGUE = auto()  # A label that is as common in prose and code: id, code.
    LINK = auto()  # Stands between a label and its value: no, ending, is.
    MONTH = auto()

    # The words of questions.
    QUESTION = auto()
    PERIOD = auto()
    RANK = auto()
    COMPARE = auto()
    CATEGORY = auto()


MONEY_VERBS: Final = frozenset({Tag.OUT, Tag.IN, Tag.MOVE})
PREPOSITIONS: Final = frozenset({Tag.TO, Tag.FROM, Tag.AT})
POSTPOSITIONS: Final = frozenset({Tag.TO_AFTER, Tag.FROM_AFTER})
PARTY_LABELS: Final = frozenset({Tag.PAYEE, Tag.PAYER})
INSTRUMENTS: Final = frozenset({Tag.ACCOUNT, Tag.CARD})


class Entry(NamedTuple):
    tier: Tier
    tags: frozenset[Tag] = frozenset()

    def merged_with(self, other: "Entry") -> "Entry":
        return Entry(max(self.tier, other.tier), self.tags | other.tags)


UNKNOWN: Final = Entry(Tier.UNKNOWN)
