"""All that is worked out from one message's text when it is imported. It needs no store."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date
from typing import Self

from coatcheck.formats.dates import possible_orders, read_date
from coatcheck.formats.rows import BadRow, DateOrder, ReadOptions, StatementLine
from coatcheck.ledger.categories import SimilarityCategories, category_by_words
from coatcheck.ledger.learning import is_learnable
from coatcheck.ledger.queries.readings import EVERY_ORIGIN, ReadingRows
from coatcheck.ledger.reading.bills import read_bill
from coatcheck.ledger.reading.facts import (
    Balance,
    Bill,
    Doubt,
    NonPayment,
    Payment,
    Reading,
    Topic,
    fits,
)
from coatcheck.ledger.reading.reader import MAX_CHARACTERS, read_message
from coatcheck.ledger.records import MessageFacts, origin_of, save_readings
from coatcheck.ledger.wordings import Skeleton, skeleton_of
from coatcheck.masking.cues.cued_text import CuedText
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.lexicon.cues import Cue
from coatcheck.masking.lexicon.tokens import tokenise
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.policy import Policy
from coatcheck.masking.scanner import names_in, remember_names
from coatcheck.masking.values import NAME_KINDS, Finding
from coatcheck.owners.owner import Owner
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.recent import Revision
from coatcheck.retrieval.embedders import Embedder
from coatcheck.retrieval.message import Message, load_messages
from coatcheck.retrieval.queries.messages import MessageRows
from coatcheck.retrieval.words import terms_of, without_numbers
from coatcheck.storage import owners
from coatcheck.storage.prepared import batched
from coatcheck.storage.store import Store, Transaction


def read_statement_line(
    line: StatementLine,
    from_words: Reading,
    findings: Sequence[Finding],
    text: str,
    currencies: Sequence[str],
) -> Reading:
    """Its columns overrule what its words seem to say."""
    said = from_words.payment
    currency = resolve_currency(line.currency, currencies) if line.currency else None
    names = (text[f.start : f.end] for f in findings if f.kind in NAME_KINDS)
    is_card, is_own = line.balance_kind != "held", line.is_own or (said and said.direction == "own")
    is_refund = line.direction == "in" and not line.is_own and bool(said and said.is_refund)
    if is_card and line.direction == "in" and not is_own:
        # A card takes in no income but its own rewards.
        is_refund = not CuedText(line.narration, ()).has(Cue.EARNINGS)
    payment = Payment(
        direction="own" if is_own else line.direction,
        amount=line.amount,
        currency=currency,
        party=(said and said.party) or next(names, None),
        # The narration holds the payment network's reference, which the bank's message quotes too.
        reference=(said and said.reference) or line.reference,
        fee=line.fee,
        is_refund=is_refund,
        way=line.direction,
        kind="reversal" if is_refund and said and said.kind == "reversal" else None,
    )
    payment = replace(payment, category=category_by_words(payment, tokenise(line.narration)))
    digits = "".join(filter(str.isdigit, line.account or ""))
    balance = None if line.balance is None else Balance(line.balance, currency, line.balance_kind)
    account = digits[-4:] if len(digits) > 2 else None
    return Reading(
        Topic.PAYMENT, payment, balance, line.bank, account, "credit card" if is_card else None
    )


_WHOLE_DATE = re.compile(
    r"""(?<![\w/.,-])
        (?: \d{4}-\d\d-\d\d
          | \d\d? ([-/.]) \d\d? \1 (?:\d{4}|\d\d)
          | \d\d? [-/]? [^\W\d_]{3,9} [-/]? (?:\d{4}|\d\d)
          | \d\d? [ ] [^\W\d_]{3,9} ,? [ ] 20\d\d
          | [^\W\d_]{3,9} [ ] \d\d? , [ ] 20\d\d )
        (?![\w/-]|[.,]\d)""",
    re.VERBOSE,
)
# The date of something else: a bill, a period, a cheque.
_OF_ANOTHER = re.compile(
    r"(?i)\b(?:due|dated|from|since|till|until|for|of|to|ending|period)\W(?:\w+\W)?$"
)


def written_days(text: str, order: DateOrder | None, unless_day: int = 0) -> tuple[date, ...]:
    """Two, if either the day or the month could come first. None, if there are several dates.

    Most begin with the day of the month on which they came, and need no parsing.
    """
    meanings = set()
    for written in _WHOLE_DATE.finditer(text):
        if written[0].startswith(f"{unless_day:02}") and not written[0][2].isdigit():
            return ()
        if not _OF_ANOTHER.search(text, max(written.start() - 12, 0), written.start()):
            meanings.add(_meanings(written[0], order))
    meanings.discard(())
    return meanings.pop() if len(meanings) == 1 else ()


def _meanings(written: str, order: DateOrder | None) -> tuple[date, ...]:
    days = set()
    for each in [order] if order else possible_orders(written) or [None]:
        with suppress(BadRow):
            if moment := read_date(written, ReadOptions(UTC, each)):
                days.add(moment.date())
    return tuple(sorted(days))


_MAY_BE_BILLS = (NonPayment.REMINDER, NonPayment.SUMMARY, NonPayment.BALANCE)
_MOST_REMEMBERED_PARTIES = 50_000


@dataclass(frozen=True, slots=True, repr=False)
class Job:
    """Some messages of one owner, and what must be known of the owner to read them."""

    messages: Sequence[Message]
    revision: Revision
    currencies: tuple[str, ...]
    date_order: DateOrder | None

    @classmethod
    def of(cls, messages: Sequence[Message], owner: Owner) -> Self:
        revision = Revision(owner.id, owner.revision)
        return cls(messages, revision, owner.currencies, owner.preferences.date_order)


@dataclass(slots=True, repr=False)
class Analysis:
    record: MessageFacts
    names: list[tuple[str, str]]
    wording: str
    terms: list[str]

    @property
    def topic(self) -> Topic:
        return self.record.reading.topic


class Analyser:
    def __init__(self, embedder: Embedder | None = None) -> None:
        self._similarity = SimilarityCategories(embedder.embed) if embedder else None
        # The operator's policy says what leaves. It must not change what the ledger can read.
        self._detector = Detector(Policy())

    def analyse(self, job: Job) -> list[Analysis]:
        context = Context(
            Profile.STRICT, is_question=False, currencies=job.currencies, revision=job.revision
        )
        return [self._analyse(message, job, context) for message in job.messages]

    def categorised(self, analyses: list[Analysis], known: dict[str, str | None]) -> list[Analysis]:
        """Where no word told a payment's category, its party's name may. `known` is a memo."""
        if self._similarity is None:
            return analyses
        if len(known) > _MOST_REMEMBERED_PARTIES:
            known.clear()
        untold = [
            (analysis, payment, payment.party)
            for analysis in analyses
            if (payment := analysis.record.reading.payment)
            and (payment.party and payment.direction == "out" and not payment.category)
        ]
        new = list({party for _, _, party in untold if party not in known})
        known.update(zip(new, self._similarity.categories_of(new), strict=True))
        for analysis, payment, party in untold:
            reading = replace(
                analysis.record.reading, payment=replace(payment, category=known[party])
            )
            analysis.record = replace(analysis.record, reading=reading)
        return analyses

    def reread(
        self, store: Store, owner: Owner, on_batch: Callable[[int], None] | None = None
    ) -> int:
        """Analyse every stored message again, and say how many there are. Corrections stay."""
        with store.reading() as tx:
            row_ids = MessageRows(tx, owner.id).row_ids()
        categories: dict[str, str | None] = {}
        for batch in batched(row_ids):
            with store.reading() as tx:
                messages = load_messages(tx, owner.id, batch)
            fresh = self.categorised(
                self.analyse(Job.of(list(messages.values()), owner)), categories
            )
            analyses = dict(zip(messages, fresh, strict=True))
            with store.writing() as tx:
                rows = MessageRows(tx, owner.id)
                present = {row_id: analyses[row_id] for row_id in sorted(rows.by_row_id(messages))}
                rows.set_topics({row_id: a.topic for row_id, a in present.items()})
                save_derived(tx, owner.id, present)
                owners.start_revision(tx, owner.id)
            if on_batch:
                on_batch(len(batch))
        with store.writing() as tx:
            ReadingRows(tx, owner.id).mark_learnt(EVERY_ORIGIN)
        return len(row_ids)

    def _analyse(self, message: Message, job: Job, context: Context) -> Analysis:
        text = strip_noise(message.text)
        findings = self._detector.detect(text, context)
        reading = _read(message, text, findings, job.currencies)
        origin = origin_of(message, reading)
        record = MessageFacts(
            id=message.id,
            reading=reading,
            origin=origin,
            received_at=message.seconds,
            written_days=_written_days(message, text, reading, job.date_order),
            is_statement=message.statement is not None,
            has_series=bool(message.statement and message.statement.series),
            outline=_outline(message, text, findings, reading),
            bill=_bill(message, text, findings, reading, origin, job.date_order),
        )
        names = list(names_in(text, findings))
        if message.contact_name:
            names.append((message.contact_name, "person"))
        searchable = " ".join(filter(None, (message.text, message.sender, message.contact_name)))
        return Analysis(record, names, without_numbers(text), terms_of(searchable))


def save_derived(tx: Transaction, owner_id: int, analyses: dict[int, Analysis]) -> None:
    remember_names(tx, owner_id, dict.fromkeys(n for a in analyses.values() for n in a.names))
    save_readings(tx, owner_id, {row_id: a.record for row_id, a in analyses.items()})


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
    is_its_own = not (payment.is_refund or payment.kind) if payment else reading.balance
    is_its_own = is_its_own and not message.statement
    return written_days(text, order, unless_day=message.received_at.day) if is_its_own else ()


def _bill(
    message: Message,
    text: str,
    findings: list[Finding],
    reading: Reading,
    origin: str,
    order: DateOrder | None,
) -> Bill | None:
    if reading.topic is not Topic.NOTICE or reading.non_payment not in _MAY_BE_BILLS:
        return None
    within = [finding for finding in findings if finding.end <= MAX_CHARACTERS]
    received = message.received_at.date() if message.received_at else None
    bill = read_bill(CuedText(text[:MAX_CHARACTERS], within), reading, origin, received, order)
    return bill if bill and fits(bill.amount) else None


def _outline(
    message: Message, text: str, findings: list[Finding], reading: Reading
) -> Skeleton | None:
    if message.statement or message.outgoing or reading.topic is Topic.OTP:
        return None
    within = [finding for finding in findings if finding.end <= MAX_CHARACTERS]
    outline = skeleton_of(text[:MAX_CHARACTERS], within)
    return outline if is_learnable(reading, outline) else None
