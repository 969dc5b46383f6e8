"""What the lexicon knows about a word."""

from functools import cache
from inspect import get_annotations
from typing import ClassVar, Final, NamedTuple, Self, TypeVar


class FastEnum(int):
    """Each name that a subclass annotates is a member. Members rise in order, and all are true.

    It stands in for `IntEnum`, whose members take Python 3.11 four times as long to fetch.
    """

    name: str
    """In lower case, as the word lists spell it."""

    def __init_subclass__(cls) -> None:
        for number, name in enumerate(get_annotations(cls), start=1):
            member = cls(number)
            member.name = name.lower()
            setattr(cls, name, member)

    @classmethod
    def named(cls, name: str) -> Self:
        member: Self = getattr(cls, name.upper())
        return member

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name.upper()}"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """A copy is the member itself, since members are compared with `is`."""
        return self.named, (self.name,)


class Tier(FastEnum):
    """How sure it is that a word is no part of a name."""

    UNKNOWN: ClassVar[Self]
    EVERYDAY: ClassVar[Self]
    """A dictionary word. Shops are named with these too ("Green Table")."""
    CORE: ClassVar[Self]
    """The vocabulary of banks and their messages. Safe alone, but not beside a name."""
    FRAME: ClassVar[Self]
    """Grammar, and the words that a message's template is built from. These end a name."""


class Tag(FastEnum):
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


class WordInfo(NamedTuple):
    tier: Tier
    tags: frozenset[Tag]


@cache
def entry_of(tier: Tier, tags: frozenset[Tag]) -> WordInfo:
    """Thousands of words share a few hundred entries."""
    return WordInfo(tier, tags)


@cache
def merged(one: WordInfo, other: WordInfo) -> WordInfo:
    return entry_of(max(one.tier, other.tier), one.tags | other.tags)


UNKNOWN: Final = entry_of(Tier.UNKNOWN, frozenset())


Value = TypeVar("Value")

_MOST_WORDS: Final = 16384
_LONGEST_WORD: Final = 40


class Memo(dict[str, Value]):
    """All owners share it, so it is only for words that the lexicon's own files hold."""

    def remember(self, word: str, value: Value) -> None:
        if len(self) >= _MOST_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:  # Accents without end still spell a listed word.
            self[word] = value
