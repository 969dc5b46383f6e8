"""A step is drafted outside the write lock, so anything may happen before it is written."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coatcheck.ingest import indexing
from coatcheck.ingest.inbox import delete_message
from coatcheck.ingest.preferences import set_category_rule
from coatcheck.ledger import links, settling
from coatcheck.ledger.listing import correct_entry
from coatcheck.ledger.pairing import Claim, evidence, may_pair
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.reading.facts import Payment, Reading, Topic
from coatcheck.ledger.records import UNCORRECTED, Correction, MessageFacts, Report
from tests.support.ledger import YEAR

APP = ("app", "PHONPE", "2025-03-01T12:01", "Paid Rs 640 to Chai Point")
BANK = ("bank", "AX-HDFCBK", "2025-03-01T12:00", "Rs 640 debited from a/c XX3308 to Chai Point")


@pytest.fixture
def once_after(monkeypatch):
    """Has `meanwhile` run when a function has returned for the first time."""

    def arrange(module, name, meanwhile):
        def then(*arguments):
            monkeypatch.setattr(module, name, original)
            result = original(*arguments)
            meanwhile()
            return result

        original = getattr(module, name)
        monkeypatch.setattr(module, name, then)

    return arrange


def test_a_stale_step_does_not_count_a_payment_twice(ledger, once_after):
    once_after(settling, "_draft", lambda: ledger.add(BANK))
    ledger.add(APP)
    assert {i: entry.duplicates for i, entry in ledger.entries().items()} == {"bank": ["app"]}


def test_a_stale_step_undoes_no_correction_rule_or_deletion(ledger, once_after):
    services, caller = ledger.services, ledger.caller
    fixed = Correction(amount=Decimal(7))
    once_after(settling, "_draft", lambda: correct_entry(services.ledgers, caller, "app", fixed))
    ledger.add(APP)
    once_after(
        settling, "_draft", lambda: set_category_rule(services.ledgers, caller, "varga", "rent")
    )
    ledger.add(YEAR[5])
    once_after(settling, "_draft", lambda: delete_message(services.ledgers, caller, "lunch"))
    ledger.add(YEAR[0])

    entries = ledger.entries()
    assert (entries.pop("app").amount, entries.pop("wire").category, entries) == ("7", "rent", {})


def test_a_refund_is_not_matched_to_a_payment_that_went_meanwhile(ledger, once_after):
    services, caller = ledger.services, ledger.caller
    once_after(links, "_some_linked", lambda: delete_message(services.ledgers, caller, "shoes"))
    ledger.add(*YEAR)
    assert ledger.entries()["back"].refund_of is None


def test_settling_does_not_chase_a_running_import(ledger, once_after, monkeypatch):
    def import_more():
        with monkeypatch.context() as patch:
            patch.setattr(indexing, "settle", lambda *_, learns: None)
            ledger.add(BANK)

    once_after(settling, "_draft", import_more)
    ledger.add(APP)

    with ledger.services.store.reading() as tx:
        assert ReadingRows(tx, ledger.caller.owner.id).count_unsettled()[0] == 1
    assert list(ledger.entries()) == ["bank"]


def some(*values):
    return st.sampled_from(values)


@st.composite
def claims(draw):
    payment = Payment(
        draw(some("out", "in", "own")),
        Decimal(640),
        "INR",
        party=draw(some(None, "Chai Point", "Paytm")),
        reference=draw(some(None, "700155500021", "700155500022", "T700155500021", "AB12")),
        other_account=draw(some(None, None, "3308", "9001")),
        kind=draw(some(None, None, "receipt")),
    )
    bank, account = draw(some(None, "Paytm")), draw(some(None, "3308", "3308", "9001"))
    account = None if payment.kind else account
    seconds = draw(some(None, 0, 500, 5000, 100_000))
    record = MessageFacts(
        "id",
        Reading(Topic.PAYMENT, payment, bank=bank, account=account),
        origin=draw(some("hdfcbk", "chaipo", "sbibnk")),
        received_at=seconds,
        is_statement=draw(some(False, False, True)),
    )
    return Claim.of(
        Report(1, record, record.reading, UNCORRECTED, date(2025, 3, 1 + (seconds == 100_000))),
        payment,
    )


@settings(max_examples=25)
@given(st.lists(claims(), min_size=40, max_size=40))
def test_the_quick_test_passes_every_pair_with_evidence(some_claims):
    for first in some_claims:
        for second in some_claims:
            assert may_pair(first, second) or not evidence(first, second)
