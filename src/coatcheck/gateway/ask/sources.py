"""The messages and the excerpts of documents that may go with a question."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial

from coatcheck.formats.documents.model import Document
from coatcheck.gateway.ask.question import Question
from coatcheck.gateway.blocks import Excerpt, loose_excerpts, stored_excerpts
from coatcheck.gateway.exchange import Gateway
from coatcheck.ingest.documents import read_attachments
from coatcheck.ledger.book import Book
from coatcheck.ledger.questions.other_languages import periods_in_english
from coatcheck.ledger.questions.periods import Remaining, find_periods, plain
from coatcheck.ledger.questions.understanding import known_parties, understand
from coatcheck.ledger.reading.facts import Topic
from coatcheck.masking.detection.detector import Recognised
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.detection.words import split_words, tags_among
from coatcheck.masking.lexicon.vocabulary import Tag
from coatcheck.masking.policy import Action
from coatcheck.masking.scanner import Scanner
from coatcheck.masking.values import Finding, placeholder_for
from coatcheck.owners.owner import Caller, Owner
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.prompts.layout import entry, laid_out
from coatcheck.retrieval.documents.catalogue import find_chunks
from coatcheck.retrieval.index.backends import keyword_index
from coatcheck.retrieval.index.fts5 import MessageOutlines
from coatcheck.retrieval.message import load_messages
from coatcheck.retrieval.queries.filters import Selection
from coatcheck.retrieval.search import Found, Hit
from coatcheck.retrieval.words import terms_of, wording_of
from coatcheck.storage.store import Transaction

# No message takes fewer, so budget / this many candidates always fill a prompt.
LEAST_TOKENS = 20
_MOST_SPELLINGS = 10
_MONEY_TAGS = frozenset({Tag.MOVE, Tag.AMOUNT})
_MOST_ALIKE = 3
_MOST_FOR_THE_LEDGER = 3
_SHORT_PERIOD_DAYS = 7
_WITHHELD = (
    "Personal chat or one-time codes also match, and were not sent: masking hides names, not what "
    "a chat is about. `coatcheck preferences --share-chat` or `--share-otp` opts in."
)


def with_known_parties(question: Recognised, book: Book) -> Recognised:
    """A party of the ledger is masked also where its name is an ordinary word."""
    # Letter by letter, since a few change their length with their case.
    text = "".join(c.lower() if len(c.lower()) == 1 else c for c in question.text)
    rest = Remaining(text)
    for period in find_periods(text, book.owner.today()):
        rest.cross_out(period.start, period.end)
    parties = [
        Finding(start, end, "receiver", "name.known")
        for start, end in known_parties(rest.text, book)
        if not any(found.start <= start and end <= found.end for found in question.findings)
    ]
    return question._replace(findings=[*question.findings, *parties])


@dataclass(frozen=True, slots=True)
class Focus:
    """What a question is about."""

    parties: dict[str, list[str]]
    """The ledger's parties that each name in it stands for."""
    period: tuple[date | None, date | None]
    is_for_the_ledger: bool
    """A formula answers it, so messages would only show what they look like."""

    @classmethod
    def of(cls, question: str, names: Sequence[str], book: Book) -> "Focus":
        found = {name: list(book.match("party", name).found.values()) for name in names}
        today = book.owner.today()
        understood = understand(question, book, today)
        functions = {function for function, _ in understood.calls} if understood else set()
        return cls(
            {name: parties for name, parties in found.items() if parties},
            _period_in(question, today),
            bool(functions) and not functions & {"list", "bills"},
        )

    @property
    def most_alike(self) -> int:
        """Of one wording. A few days have few messages, and each may matter."""
        since, until = self.period
        is_short = since and until and (until - since).days < _SHORT_PERIOD_DAYS
        return _MOST_ALIKE * (4 if is_short else 1)

    @property
    def mentions(self) -> tuple[tuple[str, ...], ...]:
        spellings = (
            s for name, parties in self.parties.items() for s in (name, *parties[:_MOST_SPELLINGS])
        )
        return tuple(terms for spelling in spellings if (terms := tuple(terms_of(spelling))))


def retrieve(
    gateway: Gateway, tx: Transaction, owner: Owner, question: Question, focus: Focus
) -> Found[Hit]:
    given = (question.since, question.until)
    period = given if any(given) else focus.period
    selection = Selection(
        *owner.seconds_between(*period),
        with_undated=not any(given),
        topics=_shared_topics(owner),
        mentions=focus.mentions,
    )
    limit = gateway.settings.token_budget // LEAST_TOKENS
    search = gateway.finder.search.search
    found = search(tx, owner.id, question.text, selection, limit, focus.most_alike)
    is_about_money = any(period) or not _MONEY_TAGS.isdisjoint(
        tags_among(split_words(question.text))
    )
    if is_about_money and not (found.has_more or focus.parties):
        found = _with_latest_payments(tx, owner, selection, found, limit)
    if focus.is_for_the_ledger:
        return Found(found.hits[:_MOST_FOR_THE_LEDGER], False, found.warnings)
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
    periods = find_periods(plain(question), today) or [
        period
        for english in periods_in_english(question)
        for period in find_periods(english, today)
    ]
    since = min((period.since or date.min for period in periods), default=date.min)
    until = max((period.until or date.max for period in periods), default=date.max)
    if len(periods) == 1 and " than " in question.casefold():
        until = date.max  # "More than in October" compares that month with now.
    return None if since == date.min else since, None if until == date.max else until


# Until the prompt is this full, a message that is too long is passed over for shorter ones.
_FULL_SHARE = 0.9
# Any digit takes as many tokens as another, so messages of one wording are counted once.
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


def shortlist(
    gateway: Gateway,
    question: Recognised,
    found: Found[Hit],
    context: Context,
    last_number: Callable[[str], int],
    focus: Focus,
) -> tuple[Found[Hit], list[Recognised]]:
    """Sizes are forecast from each kind's `last_number`. The real prompt is counted again."""
    forecast = partial(_forecast, gateway.scanner, last_number, len(found.hits))
    count = cache(gateway.tokens.count)
    budget, hits, scanned = gateway.settings.token_budget, list[Hit](), []
    used = gateway.tokens.count(laid_out(forecast(question), []))
    alike: Counter[str] = Counter()
    has_more = found.has_more
    for hit in found.hits:
        if budget - used < LEAST_TOKENS:
            has_more = True
            break
        message = gateway.scanner.detector.recognise(strip_noise(hit.message.text), context)
        masked = forecast(message)
        alike[wording := wording_of(masked)] += 1
        if alike[wording] > focus.most_alike:
            continue
        cost = count(f"\n{entry(len(hits) + 1, masked)}".translate(_AS_ZEROS))
        if holds_blocked(gateway.scanner, message.findings):
            cost = 0  # It stays on the list, to be counted in a warning.
        if used + cost <= budget:
            hits.append(hit)
            scanned.append(message)
            used += cost
            continue
        has_more = True
        if used >= budget * _FULL_SHARE:
            break
    return Found(hits, has_more, found.warnings), scanned


def _forecast(
    scanner: Scanner, last_number: Callable[[str], int], more: int, recognised: Recognised
) -> str:
    text, pieces, cursor = recognised.text, [], 0
    for finding in sorted(recognised.findings, key=lambda f: (f.start, -f.end)):
        if scanner.policy.action_for(finding.kind) is not Action.KEEP:
            if finding.start >= cursor:
                number = last_number(finding.kind) + more
                pieces += [text[cursor : finding.start], placeholder_for(finding.kind, number)]
            cursor = max(cursor, finding.end)
    return "".join([*pieces, text[cursor:]])


def holds_blocked(scanner: Scanner, findings: Iterable[Finding]) -> bool:
    kinds = {finding.kind for finding in findings}
    return any(scanner.policy.action_for(kind) is Action.BLOCK for kind in kinds)


WebPage = tuple[Document, str | None]
"""With its address."""


@dataclass(frozen=True, slots=True)
class Grounds:
    excerpts: list[Excerpt]
    """Best first."""
    budget: int
    """Tokens for the whole user message."""
    warnings: list[str]
    has_answer: bool = True
    is_partial: bool = False


def gather(
    gateway: Gateway,
    caller: Caller,
    question: Question,
    context: Context,
    pages: Sequence[WebPage],
    *,
    has_messages: bool,
) -> Grounds:
    """Beside messages, a chunk goes only if it seems to answer the question."""
    settings = gateway.settings
    if question.files:
        budget = settings.file_token_budget
        documents, warnings = read_attachments(question.files)
        loose = [(document, None) for document in documents]
        excerpts, is_partial = loose_excerpts(
            gateway.scanner, loose, question.text, context, budget
        )
        return Grounds(excerpts, budget, warnings, is_partial=is_partial)
    budget, may_write = settings.token_budget, not question.dry_run
    if pages:
        return Grounds(
            loose_excerpts(gateway.scanner, pages, question.text, context, budget)[0], budget, []
        )
    if question.since or question.until:
        return Grounds([], budget, [])
    top_k = question.top_k or settings.top_k
    found = find_chunks(
        gateway.finder, caller, question.text, question.scoping, top_k, may_write=may_write
    )
    hits = [hit for hit in found.hits if hit.is_close or not has_messages]
    excerpts = stored_excerpts(gateway.scanner, caller, hits, context, may_write=may_write)
    return Grounds(excerpts, budget, found.warnings, any(hit.is_close for hit in hits))
