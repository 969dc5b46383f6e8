"""What a payment was for: by the words of its party and message, or by what the name means."""

import difflib
import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Final

import numpy as np
import regex
import yaml
from numpy.typing import NDArray

from coatcheck.errors import InvalidInput
from coatcheck.ledger.reading.facts import Payment
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.names import NameClass, class_of
from coatcheck.masking.lexicon.phrases import PhraseBook, longest
from coatcheck.masking.lexicon.tokens import NUMBER, Token, tokenise

CATEGORIES: Final[tuple[str, ...]] = (
    "food",  # Restaurants and delivery.
    "groceries",
    "transport",
    "fuel",
    "shopping",
    "bills",
    "airtime",  # And data bundles.
    "rent",
    "health",
    "education",
    "entertainment",
    "travel",
    "cash",
    "loans",
    "insurance",
    "investments",
    "fees",
    "salary",
    "interest",
    "transfers",  # To and from people.
    "other",
)


# Everyday words for a whole category. "Coffee" is only a part of one.
_OTHER_NAMES: Final = {
    "food": "restaurant, eating out, dining, dining out, meal, food delivery, takeaway, takeout",
    "groceries": "grocery, supermarket, grocery shopping",
    "transport": "transportation, commute, commuting, getting around",
    "fuel": "petrol, diesel, gasoline",
    "bills": "bill, utility, utilities, utility bill, bill payment",
    "airtime": "recharge, mobile recharge, top up, data bundle",
    "health": "healthcare, health care, medical, medicine, medication, pharmacy, doctor",
    "education": "school, tuition, school fee",
    "entertainment": "fun, leisure",
    "travel": "trip, travelling, traveling, vacation, holiday",
    "cash": "cash withdrawal, atm, atm withdrawal, withdrawal",
    "loans": "loan, emi, loan repayment, loan payment, loan emi, instalment, installment, mortgage",
    "insurance": "premium, insurance premium",
    "investments": "investment, sip, mutual fund, investing",
    "salary": "wage, paycheck, paycheque, payroll",
    "transfers": "transfers to people",
    "other": "uncategorised, uncategorized",
}
CATEGORY_WORDS: Final = {
    spelling: category
    for category, words in _OTHER_NAMES.items()
    for word in words.split(", ")
    for spelling in (word, f"{word}s")
} | {category: category for category in CATEGORIES}
_OWN_NAME = re.compile(r"[^\W\d_][\w &'-]{0,39}")


def category_called(written: str, known: Collection[str]) -> str | None:
    """One of the owner's own goes before an everyday word for another."""
    name = " ".join(written.casefold().split())
    spellings = (name, f"{name}s", name.removesuffix("s"))
    return next((each for each in spellings if each in known), CATEGORY_WORDS.get(name))


def category_to_give(written: str) -> str:
    """A new name makes a category of the owner's own, unless it looks like a slip."""
    name = " ".join(written.casefold().split())
    if name in CATEGORIES:
        return name
    if not _OWN_NAME.fullmatch(name):
        raise InvalidInput(
            "A category's name begins with a letter, and has up to 40, with no comma."
        )
    if near := difflib.get_close_matches(name, CATEGORIES, 1, 0.85):
        raise InvalidInput(f"That is very like the category {near[0]}. Give that, or another name.")
    return name


_PHONE = re.compile(r"\+?[\d*]{9,15}(?:@\w+)?")
_MOST_WORDS: Final = 4
_GIVEN_NAMES: Final = frozenset({NameClass.NAME, NameClass.CAPITALISED})
_ANY_NAMES: Final = _GIVEN_NAMES | {NameClass.RARE, NameClass.POSSIBLE}


def is_person(party: str) -> bool:
    """A given name, and then nothing but names."""
    return _is_name(_classes(party))


def _is_name(classes: list[NameClass | None]) -> bool:
    return len(classes) > 1 and classes[0] in _GIVEN_NAMES and _ANY_NAMES.issuperset(classes)


def is_someone(party: str, *, is_transfer: bool) -> bool:
    """By the name or a phone's number. Money sent to a few words that mean nothing is so too."""
    words = [token.key for token in tokenise(party)]
    if _PHONE.fullmatch(party) or _is_name([class_of(word) for word in words if len(word) > 1]):
        return True
    unlike_names = (
        w for w in words if len(w) > 1 and class_of(w) not in _ANY_NAMES and is_ordinary(w)
    )
    return (
        is_transfer
        and 2 <= len(words) <= _MOST_WORDS
        and NUMBER not in words
        and not any(unlike_names)
    )


def may_be_person(party: str) -> bool:
    """As `is_person`, or a given name and one other word: many surnames are trades."""
    classes = _classes(party)
    return is_person(party) or (len(classes) <= 2 and not _GIVEN_NAMES.isdisjoint(classes))


def _classes(party: str) -> list[NameClass | None]:
    return [class_of(token.key) for token in tokenise(party) if len(token.key) > 1]


# A category from the words of a party's name, or of the message. The words are in a YAML file.
_INCOME: Final = frozenset({"salary", "interest", "investments", "rent", "loans", "insurance"})
_ONLY_INCOME: Final = frozenset({"salary", "interest"})
# A later sentence that opens so is a warning or an advertisement, and so is all that follows it.
_FOOTER_OPENERS: Final = """
    ^if, ^not you|u, ^never, ^do not, ^don't, ^to, ^call, ^dial, ^sms block, ^get, ^avail, ^apply
    ^enjoy, ^earn, ^win, ^save, ^convert, ^download, ^click, ^visit, ^use, ^pay, ^buy, ^book, ^need
    ^now, ^try, ^check, ^open, ^start, ^shop, ^order now, ^invest, ^protect, ^you can|are, ^for
"""


def category_by_words(payment: Payment, tokens: Sequence[Token]) -> str | None:
    """None if no word tells. A brand outweighs a trade, and the party outweighs the message."""
    if payment.direction == "own":
        return None
    is_income = payment.direction == "in" and not payment.is_refund
    by_party = categories_of_party(payment.party) if payment.party else []
    by_wording, is_transfer = _of_wording(tokens)
    sources = [*by_party, by_wording]
    # A salary from a hospital is no medical bill, nor is cash from a petrol station's ATM fuel.
    if is_income or by_wording[:1] == ["cash"]:
        sources.reverse()
    found = (category for categories in sources for category in categories)
    if told := next((c for c in found if _fits(c, payment, is_income=is_income)), None):
        return told
    if (
        payment.party
        and not payment.is_refund
        and is_someone(payment.party, is_transfer=is_transfer)
    ):
        return "transfers"
    return None


@lru_cache(maxsize=4096)
def categories_of_party(party: str) -> list[list[str]]:
    """By its brand, and by its trade. Erasure empties the cache."""
    tokens = tokenise(party)
    found = [_categories("brands", tokens), _categories("trades", tokens)]
    return found if any(found) and not is_person(party) else []


def _of_wording(tokens: Sequence[Token]) -> tuple[list[str], bool]:
    """The categories that the message names, and whether it tells of a transfer."""
    named = _categories("wording", tokens)
    # Most messages name none, in a footer or not.
    before_footer = (
        _categories("wording", _without_footer(tokens)) if set(named) - {"transfers"} else []
    )
    return [category for category in before_footer if category != "transfers"], "transfers" in named


def _fits(category: str, payment: Payment, *, is_income: bool) -> bool:
    if category not in CATEGORIES:
        return False
    if is_income:
        return category in _INCOME
    if category == "fees":
        # A transfer that cost a fee is not itself one.
        return payment.fee is None
    return category not in _ONLY_INCOME


def _categories(section: str, tokens: Sequence[Token]) -> list[str]:
    return [match.label for match in longest(_books()[section].find(tokens))]


def _without_footer(tokens: Sequence[Token]) -> Sequence[Token]:
    footers = (match.first for match in _footer_book().find(tokens) if match.first > 0)
    return tokens[: next(footers, len(tokens))]


@cache
def _footer_book() -> PhraseBook[None]:
    book: PhraseBook[None] = PhraseBook()
    book.add(None, _FOOTER_OPENERS)
    return book


@cache
def _books() -> dict[str, PhraseBook[str]]:
    books: dict[str, PhraseBook[str]] = {}
    listed = yaml.safe_load(
        (files(__package__) / "category_words.yaml").read_text(encoding="utf-8")
    )
    for category, sections in listed.items():
        for section, phrases in sections.items():
            books.setdefault(section, PhraseBook()).add(category, phrases, folds=True)
    return books


# Set for all-MiniLM-L6-v2, high enough that a doubtful name gets no category.
MIN_SIMILARITY: Final = 0.55
MIN_LEAD: Final = 0.05

_NO_CATEGORY: Final = "none"
_WORD = regex.compile(r"\p{Latin}{3,}")


class SimilarityCategories:
    def __init__(self, embed: Callable[[Sequence[str]], NDArray[np.float32]]) -> None:
        """`embed` gives a unit vector for each text."""
        self._embed = embed
        listed = (files(__package__) / "category_examples.yaml").read_text(encoding="utf-8")
        self._examples: dict[str, list[str]] = yaml.safe_load(listed)

    def categories_of(self, parties: Sequence[str]) -> list[str | None]:
        """None for a person, a name without a meaning, or one that fits two categories."""
        meanings = [_meaning(party) for party in parties]
        distinct = sorted(set(meanings) - {""})
        if not distinct:
            return [None] * len(parties)
        chosen = dict(zip(distinct, map(self._choose, self._embed(distinct)), strict=True))
        return [chosen.get(meaning) for meaning in meanings]

    def _choose(self, vector: NDArray[np.float32]) -> str | None:
        scores = [(float((rows @ vector).max()), name) for name, rows in self._vectors.items()]
        (best, category), (second, _) = sorted(scores, reverse=True)[:2]
        is_clear = best >= MIN_SIMILARITY and best - second >= MIN_LEAD
        return category if is_clear and category != _NO_CATEGORY else None

    @cached_property
    def _vectors(self) -> dict[str, NDArray[np.float32]]:
        return {category: self._embed(examples) for category, examples in self._examples.items()}


def _meaning(party: str) -> str:
    """The dictionary words of a name: the model would only guess at the others."""
    if "@" in party or may_be_person(party):
        return ""
    return " ".join(word for word in _WORD.findall(party.lower()) if is_ordinary(word))
