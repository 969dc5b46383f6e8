"""All that is worked out from one message's text when it is imported."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.findings import Finding
from coatcheck.masking.name_book import names_in
from coatcheck.masking.policy.rules import Policy
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.retrieval.ledger.categories.similarity import SimilarityCategories
from coatcheck.retrieval.ledger.categories.words import category_by_words
from coatcheck.retrieval.ledger.reading.facts import Reading, Topic
from coatcheck.retrieval.ledger.reading.reader import read_message
from coatcheck.retrieval.ledger.records import Record, origin_of
from coatcheck.retrieval.ledger.statements import read_statement_line
from coatcheck.retrieval.ledger.units import fits
from coatcheck.retrieval.ledger.written_dates import written_day
from coatcheck.retrieval.message import Message
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.search.embedders import Embedder

_MOST_REMEMBERED_PARTIES = 50_000


@dataclass(frozen=True, slots=True)
class Analysis:
    record: Record
    names: list[tuple[str, str]]

    @property
    def topic(self) -> Topic:
        return self.record.reading.topic


class Analyser:
    def __init__(self, embedder: Embedder | None) -> None:
        # The operator's policy says what leaves. It must not change what the ledger can read.
        self._detector = Detector(Policy())
        self._similarity = SimilarityCategories(embedder.embed) if embedder else None
        self._categories: dict[int, dict[str, str | None]] = {}

    def analyse(self, messages: Sequence[Message], owner: Owner) -> list[Analysis]:
        context = Context(Profile.STRICT, is_question=False, currencies=owner.currencies)
        return [self._analyse(message, owner, context) for message in messages]

    def _analyse(self, message: Message, owner: Owner, context: Context) -> Analysis:
        text = strip_noise(message.text)
        findings = self._detector.detect(text, context)
        reading = _read(message, text, findings, owner)
        date_order = owner.preferences.date_order
        record = Record(
            id=message.id,
            reading=reading,
            origin=origin_of(message, reading),
            received_at=message.seconds,
            written_day=None if message.received_at else written_day(text, date_order),
            category=self._category(reading, text, owner),
            is_statement=message.statement is not None,
        )
        names = list(names_in(text, findings))
        if message.contact_name:
            names.append((message.contact_name, "person"))
        return Analysis(record, names)

    def _category(self, reading: Reading, text: str, owner: Owner) -> str | None:
        payment = reading.payment
        if payment is None:
            return None
        category = category_by_words(payment, text)
        if category or not (self._similarity and payment.party and payment.direction == "out"):
            return category
        known = self._categories.setdefault(owner.id, {})
        if payment.party not in known and len(known) >= _MOST_REMEMBERED_PARTIES:
            known = self._categories[owner.id] = {}
        if payment.party not in known:
            known[payment.party] = self._similarity.categories_of([payment.party])[0]
        return known[payment.party]


def _read(message: Message, text: str, findings: list[Finding], owner: Owner) -> Reading:
    reading = read_message(text, findings, message.sender, outgoing=message.outgoing)
    if message.statement:
        reading = read_statement_line(message.statement, reading, findings, text, owner.currencies)
    if reading.balance and not fits(reading.balance.amount):
        reading = replace(reading, balance=None)
    if (payment := reading.payment) and not (fits(payment.amount) and fits(payment.fee)):
        return replace(reading, topic=Topic.UNREAD, payment=None)
    return reading
