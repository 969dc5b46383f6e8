"""The messages that may go with a question."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from coatcheck.gateway.flows.asking.results import Question
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.book import Book
from coatcheck.ledger.questions.periods import find_periods
from coatcheck.ledger.questions.words import plain
from coatcheck.ledger.reading.facts import Topic
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.search.hybrid import Found, Hit
from coatcheck.retrieval.search.words import terms_of
from coatcheck.storage.backends import keyword_index
from coatcheck.storage.outlines import MessageOutlines
from coatcheck.storage.queries.selection import Selection
from coatcheck.storage.store import Transaction

# No message takes fewer, so budget / this many candidates always fill a prompt.
LEAST_TOKENS = 20
_MOST_SPELLINGS = 10
_MONEY_TERMS = frozenset(
    terms_of("pay paid payment spend spent sent received earned total amount money transaction")
)
_WITHHELD = (
    "Personal chat or one-time codes also match, and were not sent: masking hides names, not what "
    "a chat is about. `coatcheck preferences --share-chat` or `--share-otp` opts in."
)


@dataclass(frozen=True, slots=True)
class Focus:
    """The ledger's parties that each name in the question stands for."""

    parties: dict[str, list[str]]

    @classmethod
    def of(cls, names: Sequence[str], book: Book) -> "Focus":
        found = {name: list(book.match("party", name).found.values()) for name in names}
        return cls({name: parties for name, parties in found.items() if parties})

    @property
    def mentions(self) -> tuple[tuple[str, ...], ...]:
        spellings = (
            s for name, parties in self.parties.items() for s in (name, *parties[:_MOST_SPELLINGS])
        )
        return tuple(terms for spelling in spellings if (terms := tuple(terms_of(spelling))))


def retrieve(
    runtime: Runtime, tx: Transaction, owner: Owner, question: Question, focus: Focus
) -> Found[Hit]:
    given = (question.since, question.until)
    period = given if any(given) else _period_in(question.text, owner.today())
    selection = Selection(
        *owner.seconds_between(*period),
        with_undated=not any(given),
        topics=_shared_topics(owner),
        mentions=focus.mentions,
    )
    limit = runtime.settings.token_budget // LEAST_TOKENS
    found = runtime.search.search(tx, owner.id, question.text, selection, limit)
    if not (found.has_more or focus.parties) and _MONEY_TERMS & set(terms_of(question.text)):
        found = _with_latest_payments(tx, owner, selection, found, limit)
    private = replace(selection, topics=frozenset(Topic) - _shared_topics(owner))
    if keyword_index(tx, owner.id).search(terms_of(question.text), private, limit=1):
        found.warnings.append(_WITHHELD)
    return found


def _with_latest_payments(
    tx: Transaction, owner: Owner, selection: Selection, found: Found[Hit], limit: int
) -> Found[Hit]:
    """A question about money concerns a payment even if the two share no word or language."""
    payments = replace(selection, topics=frozenset({Topic.PAYMENT}))
    latest = MessageOutlines.seen_by(tx, owner.id).latest(payments, limit + 1)
    matched = {hit.row_id for hit in found.hits}
    others = [row_id for row_id in latest if row_id not in matched]
    messages = load_messages(tx, owner.id, others)
    hits = [*found.hits, *(Hit(row_id, messages[row_id], 0) for row_id in others)]
    return Found(hits[:limit], len(hits) > limit, found.warnings)


def _shared_topics(owner: Owner) -> frozenset[str]:
    kept_home = {Topic.CHAT: owner.preferences.share_chat, Topic.OTP: owner.preferences.share_otp}
    return frozenset(topic for topic in Topic if kept_home.get(topic, True))


def _period_in(question: str, today: date) -> tuple[date | None, date | None]:
    """From the start of the first period named to the end of the last."""
    periods = find_periods(plain(question), today)
    since = min((period.since or date.min for period in periods), default=date.min)
    until = max((period.until or date.max for period in periods), default=date.max)
    if len(periods) == 1 and " than " in question.casefold():
        until = date.max  # "More than in October" compares that month with now.
    return None if since == date.min else since, None if until == date.max else until
