"""All that is worked out from one message's text when it is imported. It needs no store."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from coatcheck.ledger.learning import is_learnable
from coatcheck.ledger.reading.facts import Doubt, Reading, Topic
from coatcheck.ledger.reading.reader import MAX_CHARACTERS, read_message
from coatcheck.ledger.records import Record, origin_of
from coatcheck.ledger.statements import read_statement_line
from coatcheck.ledger.units import fits
from coatcheck.ledger.wordings import Outline, outline_of
from coatcheck.ledger.written_dates import written_days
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
        return [self._analyse(message, job, context) for message in job.messages]

    def _analyse(self, message: Message, job: Job, context: Context) -> Analysis:
        text = strip_noise(message.text)
        findings = self._detector.detect(text, context)
        reading = _read(message, text, findings, job.currencies)
        record = Record(
            id=message.id,
            reading=reading,
            origin=origin_of(message, reading),
            received_at=message.seconds,
            written_days=_written_days(message, text, reading, job.date_order),
            is_statement=message.statement is not None,
            outline=_outline(message, text, findings, reading),
        )
        names = list(names_in(text, findings))
        if message.contact_name:
            names.append((message.contact_name, "person"))
        searchable = " ".join(filter(None, (message.text, message.sender, message.contact_name)))
        return Analysis(record, names, without_numbers(text), terms_of(searchable))


def _read(
    message: Message, text: str, findings: list[Finding], currencies: tuple[str, ...]
) -> Reading:
    reading = read_message(text, findings, message.sender, outgoing=message.outgoing)
    if message.statement:
        reading = read_statement_line(message.statement, reading, findings, text, currencies)
    if reading.balance and not fits(reading.balance.amount):
        reading = replace(reading, balance=None)
    if (stated := reading.stated) and not (fits(stated.amount) and fits(stated.fee)):
        doubt = Doubt.AMOUNT if reading.payment else reading.doubt
        return replace(reading, payment=None, mention=None, doubt=doubt)
    return reading


def _written_days(
    message: Message, text: str, reading: Reading, order: DateOrder | None
) -> tuple[date, ...]:
    """A refund and a payee's receipt give the date of the purchase, or of the bill."""
    payment = reading.payment
    if message.received_at is None:
        return written_days(text, order)
    is_its_own = payment and not (payment.is_refund or payment.kind or message.statement)
    return written_days(text, order, unless_day=message.received_at.day) if is_its_own else ()


def _outline(
    message: Message, text: str, findings: list[Finding], reading: Reading
) -> Outline | None:
    if message.statement or message.outgoing or reading.topic is Topic.OTP:
        return None
    within = [finding for finding in findings if finding.end <= MAX_CHARACTERS]
    outline = outline_of(text[:MAX_CHARACTERS], within)
    return outline if is_learnable(reading, outline) else None
