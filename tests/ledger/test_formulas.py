# ruff: noqa: E501 - a formula reads best on one line
import re

import pytest

from coatcheck.prompts.formulas.syntax import parse
from coatcheck.prompts.layout import ASK_INSTRUCTION

NOVEMBER = 'since="2025-11-01", until="2025-11-30"'
OCTOBER = 'since="2025-10-01", until="2025-10-31"'


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        (f'total(direction="out", {NOVEMBER})', "INR 5,300.00 and USD 15.49"),
        (f'total(direction="out", currency="INR", fees="included", {NOVEMBER})', "INR 5,305.00"),
        ('total(direction="out", fees="only")', "INR 5.00"),
        ('total(direction="in")', "INR 50,000.00"),
        ('total(direction="refund")', "INR 1,000.00"),
        ('total(direction="own")', "INR 3,000.00"),
        ('total(party="swiggy")', "INR 750.50"),
        ('total(party="Ilse")', "INR 2,000.00"),
        ('total(category="shopping")', "INR 3,000.00"),
        ('total(direction="out", bank="hdfc")', "INR 2,750.50"),
        ('total(direction="out", account="XX4417", over=300, max=2000)', "INR 2,450.50"),
        ('total(direction="out", since="2026-01-01")', "0"),
        ('count(direction="out", min=300, under=4000)', "3"),
        ("count()", "8"),
        ('average(direction="out", category="food")', "INR 375.25"),
        ('average(category="fuel")', "none"),
        ('largest(direction="out", currency="INR")', "INR 4,000.00 to MYNTRA on 2025-11-10"),
        ('largest(direction="out", show="party")', "MYNTRA and NETFLIX"),
        ('latest(direction="in")', "INR 50,000.00 from LANTERN LABS on 2025-12-01"),
        ('earliest(party="swiggy", show="date")', "2025-10-05"),
        ('smallest(party="swiggy") * 2', "INR 600.00"),
        ('latest(category="fuel")', "none"),
        ('balance(bank="HDFC")', "INR 6,695.00 (HDFC Bank …4417, on 2025-11-30)"),
        ('balance(account="4417", until="2025-10-31") + 0', "INR 9,000.00"),
        ("balance() - 695", "INR 57,000.00"),
        ('list(party="swiggy", limit=1, order="largest")', "- INR 450.50 to SWIGGY on 2025-10-05"),
        (
            'breakdown(by="month", direction="out")',
            "- 2025-10: INR 450.50 (1)\n- 2025-11: INR 5,300.00 and USD 15.49 (5)",
        ),
        (
            'breakdown(by="party", direction="out", limit=1)',
            "- MYNTRA: INR 3,000.00 (2)\n- and 3 more",
        ),
        (
            f'if(total(direction="out", {NOVEMBER}) > total(direction="out", {OCTOBER}), "y", "n")',
            "y",
        ),
        ('total(direction="in") - total(direction="out")', "INR 44,249.50 and -USD 15.49"),
        ('round(100 * total(category="shopping") / total(direction="in"), 1)', "6.0"),
    ],
)
def test_a_ledger_formula_gives_the_exact_result(year, formula, result):
    assert year.result(formula) == result


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        ('total(party="swigy")', "no such party in the ledger; near matches: S"),
        ('total(party="Zanzibar")', "no such party"),
        ('total(bank="Barclays")', "no such bank"),
        ("total()", "needs a direction"),
        ('total(direction="out", month="2025-11")', "no argument called month"),
        ('total(direction="out", category="snacks")', "no such category; there are food"),
        ('total(direction="out", since="2025-02-30")', "real day"),
        ('total(direction="out", since="2025-03-01", until="2025-02-01")', "since is after"),
        ('total("out")', "only named"),
        ('balance(party="swiggy")', "balance takes only"),
        ('total(direction="out") > 100', "mixes currencies"),
        ('total(direction="in") > total(direction="out")', "larger in one currency"),
        ('average(category="fuel") + 1', "not a number"),
    ],
)
def test_a_doubtful_formula_gives_no_figure(year, formula, why):
    assert why in year.result(formula)


def test_a_total_says_what_it_covers(year):
    (coverage,) = year.work_out(f'total(direction="out", {NOVEMBER})').calculation.covers

    assert (coverage.entries, coverage.unread) == (5, 0)
    assert coverage.ids == ["wire", "film", "back", "shoes", "supper"]
    assert coverage.description == (
        "payments made, net of 1 refund, fees of INR 5.00 excluded, from 2025-11-01 to 2025-11-30"
    )


def test_every_example_in_the_instruction_is_a_formula():
    examples = re.findall(r"\{\{(.*?)\}\}", ASK_INSTRUCTION)
    assert len([parse(example) for example in examples]) > 10


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ('total(direction="out", currency="INR", except_party="swiggy, myntra")', "INR 2,000.00"),
        ('total(direction="out", currency="INR", except_category="food")', "INR 5,000.00"),
        ('total(direction="out", currency="INR", weekday="weekend")', "INR 2,750.50"),
        ('total(direction="out", currency="INR", account_kind="card")', "INR 3,000.00"),
        ('net(currency="INR")', "INR 44,244.50"),
        ('breakdown(by="year", party="swiggy")', "- 2025: INR 750.50 (2)"),
        ('breakdown(by="weekday", party="swiggy", limit=1, order="largest")', "- Sunday: INR 450.50 (1)"),
        ('average(party="swiggy", per="month", since="2025-11-01", until="2025-11-30")', "INR 300.00"),
    ],
)  # fmt: skip
def test_a_formula_narrows_and_groups(year, formula, result):
    assert year.result(formula) == result


def test_what_is_unknown_is_not_zero(ledger):
    ledger.add(("tv", "LOTUSB", "2025-11-07T10:00", "Rs 649.00 debited from A/c XX9034 to QUORVEL"))

    assert "the records begin on 2025-11-07" in ledger.result(
        'total(direction="out", since="2024-03-01", until="2024-03-31")'
    )
    assert "no such account" in ledger.result('total(direction="out", account="1111")')
    [warning] = ledger.work_out('total(direction="out", category="entertainment")').warnings
    assert "INR 649.00" in warning


def test_a_business_counts_under_its_other_spellings_and_a_person_does_not(ledger):
    parties = ["QUORVEL", "QUORVEL PAY IND", "quorvel.billdesk@lotus", "payquorvel@lotus", "QUORVEL TYRES", "RAVI", "ravi.menon@lotus"]  # fmt: skip
    ledger.add(
        *(
            (party, "LOTUSB", f"2025-11-0{at + 1}T10:00", f"Rs {2**at} debited from A/c XX9034 to {party}")
            for at, party in enumerate(parties)
        )
    )  # fmt: skip
    worked = ledger.work_out('total(party="quorvel")')

    assert worked.calculation.result == "INR 15.00"
    assert "and not: QUORVEL TYRES" in worked.warnings[1]
    assert ledger.result('total(party="ravi")') == "INR 32.00"
