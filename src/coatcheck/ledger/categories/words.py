"""A category from the words of a party's name, or of the message. The words are in `words.yaml`."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Final

import yaml

from coatcheck.ledger.categories.catalogue import CATEGORIES
from coatcheck.ledger.categories.people import is_person, is_someone
from coatcheck.ledger.reading.facts import Payment
from coatcheck.masking.lexicon.phrases import PhraseBook, longest
from coatcheck.masking.lexicon.tokens import Token, tokenise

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
    listed = yaml.safe_load((files(__package__) / "words.yaml").read_text(encoding="utf-8"))
    for category, sections in listed.items():
        for section, phrases in sections.items():
            books.setdefault(section, PhraseBook()).add(category, phrases, folds=True)
    return books
