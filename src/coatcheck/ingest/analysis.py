"""All that is worked out from one message's text when it is imported. It needs no store."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from coatcheck.ledger.categories.words import category_by_words
from coatcheck.ledger.reading.facts import Reading, Topic
from coatcheck.ledger.reading.reader import read_message
from coatcheck.ledger.records import Record, origin_of
from coatcheck.ledger.statements import read_statement_line
from coatcheck.ledger.units import fits
from coatcheck.ledger.written_dates import written_day
from coatcheck.masking.cues.layouts import Layouts
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.findings import Finding
from coatcheck.masking.name_book import names_in
from coatcheck.masking.policy.rules import Policy
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.retrieval.message import Message
from coatcheck.retrieval.owner import Owner
from coatcheck.retrieval.readers.rows import DateOrder
from coatcheck.retrieval.search.words import terms_of, without_numbers


@dataclass(frozen=True, slots=True, repr=False)
class Job:
    """Some messages of one owner, and what must be known of the owner to read them."""

    messages: Sequence[Message]
    currencies: tuple[str, ...]
    date_order: DateOrder | None

    @classmethod
    def of(cls, messages: Sequence[Message], owner: Owner) -> Self:
        return cls(messages, owner.currencies, owner.preferences.date_order)


@dataclass(slots=True, repr=False)
class Analysis:
    record: Record
    names: list[tuple[str, str]]
    wording: str
    terms: list[str]

    @property
    def topic(self) -> Topic:
        return self.record.reading.topic


class Analyser:
    def __init__(self) -> None:
        # The operator's policy says what leaves. It must not change what the ledger can read.
        self._detector = Detector(Policy())

    def analyse(self, job: Job) -> list[Analysis]:
        context = Context(Profile.STRICT, is_question=False, currencies=job.currencies)
        layouts = Layouts()
        return [self._analyse(message, job, context, layouts) for message in job.messages]

    def _analyse(self, message: Message, job: Job, context: Context, layouts: Layouts) -> Analysis:
        text = strip_noise(message.text)
        findings = self._detector.detect(text, context)
        reading = _read(message, text, findings, job.currencies, layouts)
        record = Record(
            id=message.id,
            reading=reading,
            origin=origin_of(message, reading),
            received_at=message.seconds,
            written_day=None if message.received_at else written_day(text, job.date_order),
            category=category_by_words(reading.payment, text) if reading.payment else None,
            is_statement=message.statement is not None,
        )
        names = list(names_in(text, findings))
        if message.contact_name:
            names.append((message.contact_name, "person"))
        searchable = " ".join(filter(None, (message.text, message.sender, message.contact_name)))
        return Analysis(record, names, without_numbers(text), terms_of(searchable))


def _read(
    message: Message,
    text: str,
    findings: list[Finding],
    currencies: tuple[str, ...],
    layouts: Layouts,
) -> Reading:
    reading = read_message(
        text, findings, message.sender, outgoing=message.outgoing, layouts=layouts
    )
    if message.statement:
        reading = read_statement_line(message.statement, reading, findings, text, currencies)
    if reading.balance and not fits(reading.balance.amount):
        reading = replace(reading, balance=None)
    if (payment := reading.payment) and not (fits(payment.amount) and fits(payment.fee)):
        return replace(reading, topic=Topic.UNREAD, payment=None)
    return reading
