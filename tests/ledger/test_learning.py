"""Wordings that no list knows: learnt from their balances, or taught by the owner."""
# ruff: noqa: E501 - a message reads best on one line

import random
from collections import Counter
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import count

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.made_up_banks import MadeUpBank, messages_of, score
from coatcheck.errors import InvalidInput
from coatcheck.ingest.imports import post_messages, reindex
from coatcheck.ingest.inbox import delete_message
from coatcheck.ledger import settling
from coatcheck.ledger.listing import correct_entry
from coatcheck.ledger.records import Correction
from tests.support.ledger import Ledger

PARTIES = ["FERN BOOKS", "OAK CAFE", "ELM TAXI", "ASH FUEL", "YEW DELI", "FIR GYM"]
AMOUNTS = [450, 120, 980, 75, 310, 640]


def add(ledger, texts, first=0):
    numbered = enumerate(texts, first)
    ledger.add(*((str(n), "KELMOB", f"2026-10-{n + 1:02}T10:00", text) for n, text in numbered))


def series(template, sign=-1, balance=9000):
    for party, amount in zip(PARTIES, AMOUNTS, strict=True):
        balance += sign * amount
        yield template.format(party=party, amount=amount, balance=balance)


def facts(ledger):
    return [(e.direction, e.amount, e.party) for _, e in sorted(ledger.entries().items())]


def expected(direction):
    return [(direction, str(a), party) for a, party in zip(AMOUNTS, PARTIES, strict=True)]


def teach(ledger, message, **fields):
    return correct_entry(
        ledger.services.ledgers, ledger.caller, message, Correction(**fields), whole_wording=True
    )


@pytest.mark.parametrize("seed", range(18))
def test_six_messages_of_one_wording_are_enough(ledger, seed):
    truths = MadeUpBank(seed).history(6, (("buy", "send", "receive")[seed % 3],))
    result = score(ledger.services, "me", truths)
    assert (result["right"], result["party right"], result["verified"]) == (6, 6, 5)
    assert result["one account, true balance"]


def test_every_total_is_right_or_flagged(ledger):
    owners = count()

    @settings(max_examples=40)
    @example(1718, 4, 0)  # The first message differs from the others only in its verb.
    @example(880883, 6, 0)
    @example(78879, 2, 0.15)
    @given(st.integers(100, 10**6), st.integers(2, 40), st.sampled_from([0, 0.05, 0.15]))
    def check(seed, size, mess):
        truths, its = (
            MadeUpBank(seed).history(size, mess=mess),
            Ledger(ledger.services, str(next(owners))),
        )
        post_messages(its.services.intake(), its.caller, messages_of(truths))
        # Nothing can show a message that was lost before the first or after the last.
        told = [at for at, truth in enumerate(truths) if truth.messages] or [0, -1]
        known = truths[told[0] : told[-1] + 1]
        for direction in ("out", "in"):
            worked = its.work_out(f'total(direction="{direction}")')
            figures = (
                w for w in worked.calculation.result.replace(",", "").split() if w[0].isdigit()
            )
            is_right = sum(map(Decimal, figures)) == sum(
                t.amount for t in known if t.direction == direction
            )
            assert is_right or worked.warnings

    check()


@pytest.mark.parametrize("seed", range(4))
def test_the_order_and_the_batches_of_imports_make_no_difference(ledger, seed):
    messages, chance = messages_of(MadeUpBank(seed).history(40, mess=0.05)), random.Random(seed)
    post_messages(ledger.services.intake(), ledger.caller, messages)
    piecemeal = Ledger(ledger.services, "other")
    chance.shuffle(messages)
    while messages:
        size = chance.randrange(1, 9)
        batch, messages = messages[:size], messages[size:]
        post_messages(piecemeal.services.intake(), piecemeal.caller, batch)
        piecemeal.entries()
    assert piecemeal.entries() == ledger.entries()
    assert (piecemeal.accounts(), piecemeal.check()) == (ledger.accounts(), ledger.check())


def test_the_balances_overrule_a_guess_from_the_shop(ledger):
    add(ledger, series("Card *4471 EUR {amount} at {party}. Balance EUR {balance}", 1))
    assert facts(ledger) == expected("in")


def test_the_balances_against_clear_words_are_a_doubt(ledger):
    add(ledger, series("EUR {amount} spent at {party}. Kelmo EUR {balance}", 1))
    assert ledger.entries() == {}
    assert [(d.count, "disagree" in d.example.reason) for d in ledger.check().doubts] == [(6, True)]


def test_points_that_add_up_are_no_money(ledger):
    add(ledger, series("You earned {amount} points at {party}. You now have {balance} points.", 1))
    assert (ledger.entries(), ledger.accounts()) == ({}, {})


def test_what_never_varies_is_not_the_party(ledger):
    add(ledger, series("Zorbo! Debit of EUR {amount}. Balance EUR {balance}. {party}"))
    assert facts(ledger) == expected("out")


def test_a_wording_without_a_balance_is_learnt_from_those_around_it(ledger):
    texts, balance = ["Paid EUR 10 to OAK CAFE. Balance EUR 9000"], 9000
    for party, amount in zip(PARTIES[:3], AMOUNTS, strict=False):
        balance += amount - 10
        texts += [f"Tavira EUR {amount} {party}", f"Paid EUR 10 to OAK CAFE. Balance EUR {balance}"]
    add(ledger, [*texts, "Tavira EUR 5 YEW DELI"])
    assert (ledger.result('total(direction="in")'), ledger.check().gaps) == ("EUR 1,555.00", [])


def test_what_was_learnt_goes_with_its_evidence(ledger):
    add(ledger, list(series("Zorbani EUR {amount} {party}. Kelmo EUR {balance}"))[:3])
    assert len(ledger.entries()) == 3
    for message in "12":
        delete_message(ledger.services.ledgers, ledger.caller, message)
    assert (ledger.entries(), len(ledger.unread())) == ({}, 1)


def test_a_message_that_comes_while_a_sender_is_learnt_is_not_missed(ledger, monkeypatch):
    texts, learn = list(series("Zorbani EUR {amount} {party}. Kelmo EUR {balance}")), settling.learn

    def interrupted(reports):
        monkeypatch.setattr(settling, "learn", learn)
        post_messages(
            ledger.services.intake(),
            ledger.caller,
            [{"id": "5", "sender": "KELMOB", "received_at": "2026-10-06", "text": texts[5]}],
        )
        return learn(reports)

    monkeypatch.setattr(settling, "learn", interrupted)
    add(ledger, texts[:5])
    assert facts(ledger) == expected("out")


def test_one_answer_settles_a_wording_and_can_be_undone(ledger):
    texts = list(series("Zorbani EUR {amount} {party}"))
    add(ledger, [*texts[:5]])
    add(ledger, ["Tavira EUR 70 OAK CAFE"], first=8)
    assert [doubt.count for doubt in ledger.check().doubts] == [5, 1]

    assert teach(ledger, "2", direction="out", category="food").corrected[-1] == "whole_wording"
    add(ledger, texts[5:], first=5)
    reindex(ledger.services.intake(), ledger.caller)
    assert facts(ledger) == expected("out")
    assert {entry.category for entry in ledger.entries().values()} == {"food"}
    assert [message.id for message in ledger.unread()] == ["8"]

    correct_entry(ledger.services.ledgers, ledger.caller, "2", None)
    assert (ledger.entries(), len(ledger.unread())) == ({}, 7)


def test_the_owner_teaches_which_figure_is_the_amount_and_the_last_word_counts(ledger):
    add(ledger, series("Zorbani EUR {balance} kelmo EUR {amount} {party}", 0))
    teach(ledger, "0", direction="out", amount=Decimal(450))
    teach(ledger, "1", direction="in", amount=Decimal(120))
    assert facts(ledger) == [expected("out")[0], *expected("in")[1:]]


def test_a_whole_wording_can_be_no_payment(ledger):
    add(ledger, series("Paid EUR {amount} to {party}"))
    assert teach(ledger, "0", excluded=True) is None
    assert (ledger.entries(), ledger.check().non_payments) == ({}, {"excluded": 6})


@pytest.mark.parametrize("fields", [{"party": "Ilse"}, {"direction": "out", "amount": Decimal(7)}])
def test_what_a_wording_cannot_be_taught_is_refused(ledger, fields):
    add(ledger, ["Paid EUR 450 to FERN BOOKS"])
    with pytest.raises(InvalidInput, match="wording"):
        teach(ledger, "0", **fields)


WALLET = {
    "received": (1, 0, "You have received {amount} RWF from {name} (*********{tail}) on your wallet at {time}. Your new balance:{balance} RWF. Transaction Id: {ref}."),
    "deposit": (1, 0, "*113*R*A bank deposit of {amount} RWF has been added to your wallet account at {time}. Your NEW BALANCE :{balance} RWF. Cash Deposit::CASH::::0::250700000036.*EN#"),
    "code": (-1, 0, "TxId: {ref}. Your payment of {amount:,} RWF to {name} 12{tail} has been completed at {time}. Your new balance: {balance:,} RWF. Fee was 0 RWF."),
    "transfer": (-1, 100, "*165*S*{amount} RWF transferred to {name} (250700000{tail}) from 36500038 at {time} . Fee was: 100 RWF. New balance: {balance} RWF.*EN#"),
    "airtime": (-1, 0, "*162*TxId:{ref}*S*Your payment of {amount} RWF to Airtime with token  has been completed at {time}. Fee was 0 RWF. Your new balance: {balance} RWF .*EN#"),
    "biller": (-1, 0, "*164*S*H'allo,A transaction of {amount} RWF by HILL DATA LTD on your wallet account was successfully completed at {time}. Your new balance:{balance} RWF. Fee was 0 RWF. Transaction Id: {ref}.*EN#"),
    "agent": (-1, 350, "You Ada KEZA (*********036) have via agent: Agent Iris (250700000{tail}), withdrawn {amount} RWF from your wallet account: 36500038 at {time} and you can now collect your money in cash. Your new balance: {balance} RWF. Fee paid: 350 RWF."),
}  # fmt: skip


def test_a_wallets_inbox_is_one_account_that_adds_up(ledger):
    chance, balance, moment = random.Random(3), 900_000, datetime(2026, 5, 1)
    rows, sums = [], Counter()
    for kind in chance.choices(list(WALLET), k=150):
        sign, fee, template = WALLET[kind]
        amount, moment = (
            500 * chance.randrange(1, 12),
            moment + timedelta(minutes=chance.randrange(1, 900)),
        )
        balance += sign * amount - fee
        sums.update({kind: amount, "fees": fee, "spent": amount * (sign < 0)})
        name, tail = (
            chance.choice(["Ines Keza", "Paul Ntwari", "Linda Green"]),
            chance.randrange(100, 999),
        )
        ref = chance.randrange(10**10, 10**11)
        rows.append(
            (
                moment,
                template.format(
                    amount=amount, balance=balance, name=name, tail=tail, time=moment, ref=ref
                ),
            )
        )
        if kind == "biller":
            rows.append(
                (
                    moment + timedelta(seconds=4),
                    f"Hallo!Waguze {amount}Rwf(1GB)/30days igura {amount:,} RWF",
                )
            )
    ledger.add(
        *((str(n), "Hill-Money", time.isoformat(), text) for n, (time, text) in enumerate(rows))
    )

    (account,) = ledger.accounts().values()
    assert (account.kind, account.balance, account.entries, account.verified) == (
        "wallet",
        str(balance),
        150,
        149,
    )
    assert (ledger.check().gaps, ledger.unread()) == ([], [])
    for formula, name in {
        'direction="out"': "spent", 'direction="out", fees="only"': "fees",
        'category="cash"': "agent", 'category="airtime"': "airtime", 'party="hill data"': "biller",
    }.items():  # fmt: skip
        assert ledger.result(f"total({formula})") == f"RWF {sums[name]:,}"


def test_the_parts_of_a_date_are_no_figures(ledger):
    """Days and a year add up too: 10 + 15 = 25."""
    text = "A/c XX902 debited for Rs {}.14 on {}-Oct-25; {} credited. UPI:25526734920{}"
    days = [5, 20, 10, 15, 10, 15, 12, 13]
    ledger.add(*(
        (str(n), "LOTUSB", f"2025-10-{21 + n}T10:00", text.format(500 + n, day, "Fern Books", n))
        for n, day in enumerate(days)
    ))  # fmt: skip
    assert ledger.result('total(direction="out")') == "INR 4,029.12"
    assert [account.balance for account in ledger.accounts().values()] == [None]
