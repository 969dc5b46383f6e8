"""What the lexicon knows about a word.

`[prefixes]` and `[suffixes]` give the other forms of a word, and `[names]` the people whom those
would let through.

One language's ordinary word is another's name, so a language in Latin letters counts only in a
text that shows several of its words. English always counts, and so do the other scripts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from inspect import get_annotations
from typing import ClassVar, Final, NamedTuple, Self, TypeVar

from coatcheck.masking.lexicon.tokens import word_key, word_set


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


_TIER_SECTIONS: Final = {"everyday": Tier.EVERYDAY, "core": Tier.CORE, "frame": Tier.FRAME}
# A tagged word is a frame word, unless its tag is here or a tier's section lists it.
_TIER_OF_TAG: Final = {
    Tag.JOINER: Tier.UNKNOWN,
    Tag.TITLE: Tier.UNKNOWN,
    Tag.VAGUE: Tier.UNKNOWN,
    **dict.fromkeys((Tag.CATEGORY, Tag.RANK, Tag.COMPARE), Tier.EVERYDAY),
    **dict.fromkeys((Tag.MONTH, Tag.ID, Tag.PHONE, Tag.LINK, Tag.PERIOD, Tag.QUESTION), Tier.CORE),
}
_SHORTEST_STEM: Final = 3
_NO_AFFIX: Final = ("",)


class Language:
    def __init__(self, source: str) -> None:
        sections = read_sections(source)
        self._prefixes = _by_letter(sections.pop("prefixes", frozenset()), 0)
        self._suffixes = _by_letter(sections.pop("suffixes", frozenset()), -1)
        names = sections.pop("names", ())
        self.entries = _entries(sections) | dict.fromkeys(names, UNKNOWN)

    def look_up(self, key: str) -> WordInfo:
        """Another form of a listed word is only an everyday word: it could be a surname."""
        if key in self.entries:
            return self.entries[key]
        if self._suffixes and (self._prefixes or key[:_SHORTEST_STEM] in self._stem_openings):
            for stem in self._stems(key):
                if stem in self._by_stem:
                    return self._by_stem[stem]
        return UNKNOWN

    def letters(self) -> set[str]:
        """All with which a word that it knows could begin."""
        return {*"".join(self.entries), *self._prefixes}

    @cached_property
    def _by_stem(self) -> dict[str, WordInfo]:
        """Where words share a stem, the first tagged one by spelling gives it its tags."""
        by_stem: dict[str, WordInfo] = {}
        for key in sorted(self.entries, key=lambda key: (not self.entries[key].tags, key)):
            entry = self.entries[key]
            if entry.tier > Tier.UNKNOWN and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
                for stem in self._stems(key):
                    by_stem.setdefault(stem, entry_of(Tier.EVERYDAY, entry.tags))
        return by_stem

    @cached_property
    def _stem_openings(self) -> set[str]:
        return {stem[:_SHORTEST_STEM] for stem in self._by_stem}

    def _stems(self, key: str) -> Iterator[str]:
        for prefix in filter(key.startswith, self._prefixes.get(key[:1], _NO_AFFIX)):
            for suffix in filter(key.endswith, self._suffixes.get(key[-1:], _NO_AFFIX)):
                stem = key[len(prefix) : len(key) - len(suffix)]
                if len(stem) >= _SHORTEST_STEM:
                    yield stem


def _by_letter(affixes: frozenset[str], position: int) -> dict[str, tuple[str, ...]]:
    """The affixes that a word may have, by its letter at that end."""
    grouped: dict[str, tuple[str, ...]] = {}
    for affix in sorted(affixes):
        grouped[affix[position]] = (*grouped.get(affix[position], _NO_AFFIX), affix)
    return grouped


def read_sections(source: str) -> dict[str, frozenset[str]]:
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", re.sub(r"(?m)^#.*", "", source))
    return {name: word_set(words) for name, words in zip(parts[::2], parts[1::2], strict=True)}


def _entries(sections: dict[str, frozenset[str]]) -> dict[str, WordInfo]:
    tags: defaultdict[str, set[Tag]] = defaultdict(set)
    for name in sections.keys() - _TIER_SECTIONS.keys():
        for key in sections[name]:
            tags[key].add(Tag.named(name))
    tiers = {key: max(_TIER_OF_TAG.get(tag, Tier.FRAME) for tag in tags[key]) for key in tags}
    for name, tier in _TIER_SECTIONS.items():
        tiers |= dict.fromkeys(sections.get(name, ()), tier)
    tiers |= dict.fromkeys(sections["grammar"], Tier.FRAME)
    return {key: entry_of(tier, frozenset(tags[key])) for key, tier in tiers.items()}


_FILES: Final = files("coatcheck.masking.lexicon")
_OTHER_SCRIPTS: Final = ("amharic", "arabic", "hindi", "indic", "korean", "russian", "thai")
_LATIN_SCRIPT: Final = (
    *("dutch", "french", "german", "hinglish", "indonesian", "italian", "polish", "portuguese"),
    *("russian_latin", "spanish", "swahili", "turkish", "vietnamese"),
)
_WORDS_TO_SHOW_A_LANGUAGE: Final = 2


def languages_of(shown_by_words: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """The languages in Latin letters, beside English, that a text's distinct words show."""
    shown: dict[str, int] = {}
    for names in shown_by_words:
        for name in names:
            shown[name] = shown.get(name, 0) + 1
    if not shown:
        return ()
    # Related languages share words, so one that lags far behind the leader is only an echo.
    needed = max(_WORDS_TO_SHOW_A_LANGUAGE, max(shown.values()) / 2)
    return tuple(name for name, count in shown.items() if count >= needed)


def look_up(key: str, languages: tuple[str, ...] = ()) -> WordInfo:
    entry = _english().get(key, UNKNOWN)
    scripts = () if key.isascii() else _other_scripts_by_letter().get(key[0], ())
    for name in languages + scripts:
        if (other := language(name).look_up(key)) is not UNKNOWN:
            entry = merged(entry, other)
    if "'" in key and entry.tier is Tier.UNKNOWN:
        # A possessive or an elision is as ordinary as its least ordinary part.
        parts = key.removesuffix("'s").split("'")
        return min((look_up(part, languages) for part in parts), key=lambda part: part.tier)
    return entry


def foreign_additions(key: str) -> dict[str, WordInfo]:
    """By each language in Latin letters that has more to say about the word than `look_up`."""
    known = look_up(key)
    entries = ((name, language(name).look_up(key)) for name in _LATIN_SCRIPT)
    return {name: entry for name, entry in entries if merged(known, entry) != known}


def is_english(key: str) -> bool:
    return key in _english()


def languages_shown_by(key: str) -> Sequence[str]:
    return _telling_words().get(key, ())


def is_listed(key: str) -> bool:
    """Whether a list has the word itself, and not just another form of it."""
    if key in _english() or key in _telling_words():
        return True
    return not key.isascii() and key in _words_of_other_scripts()


@cache
def language(name: str) -> Language:
    return Language((_FILES / "languages" / f"{name}.txt").read_text(encoding="utf-8"))


@cache
def _english() -> dict[str, WordInfo]:
    dictionary = word_key((_FILES / "words" / "dictionary.txt").read_text(encoding="utf-8"))
    entries = dict.fromkeys(dictionary.split(), entry_of(Tier.EVERYDAY, frozenset()))
    listed = language("english").entries
    for key, entry in listed.items():
        if entry.tier >= Tier.CORE and entry.tags.isdisjoint({Tag.GRAMMAR, Tag.MONTH}):
            forms = entries.keys() & _regular_forms(key)
            entries |= dict.fromkeys(forms, entry_of(Tier.CORE, frozenset()))
    for key, entry in listed.items():
        is_ranked = entry.tier > Tier.UNKNOWN
        entries[key] = entry if is_ranked else merged(entry, entries.get(key, UNKNOWN))
    return entries


@cache
def _other_scripts_by_letter() -> dict[str, tuple[str, ...]]:
    """A language can know a word only if it has the word's first letter."""
    scripts: dict[str, tuple[str, ...]] = {}
    for name in _OTHER_SCRIPTS:
        for letter in language(name).letters():
            scripts[letter] = (*scripts.get(letter, ()), name)
    return scripts


@cache
def _words_of_other_scripts() -> set[str]:
    entries = (pair for name in _OTHER_SCRIPTS for pair in language(name).entries.items())
    return {key for key, entry in entries if entry is not UNKNOWN}


def _regular_forms(word: str) -> set[str]:
    if len(word) < 3:
        return set()
    stem = word.removesuffix("e")
    return {f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing", f"{word.removesuffix('y')}ied"}


@cache
def _telling_words() -> dict[str, list[str]]:
    """For each word that English lacks, the languages in Latin letters that have it."""
    english = _english()
    telling = defaultdict(list)
    for name in _LATIN_SCRIPT:
        for key, entry in language(name).entries.items():
            is_a_name = entry == UNKNOWN
            if len(key) > 1 and not is_a_name and english.get(key, UNKNOWN).tier is Tier.UNKNOWN:
                telling[key].append(name)
    return dict(telling)
