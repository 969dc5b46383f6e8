import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "team,salary,desk\nStores,«91200»,214\nSales,«64000»,215",
        "| team | net balance |\n|---|---|\n| Stores | -«8812.40» |",
        'item;amount\n"soup; large";"«12,50»"',
        "<row><balance>«8812.40»</balance><year>1999</year></row>",
        "Row(grossSalary=«91200», balance=Decimal('«8812.40»'), desk=214)",
        "INSERT INTO pay (team, salary) VALUES ('Stores, east', «91200»), ('Sales', «640.50»);",
        "amount = 0; timeout = 3000; interest_rate = 4.25",
        "fee,version\nnone,1.2.3\n\nunrelated 450",
    ],
)
def test_a_figure_under_a_name_for_money_is_masked(example):
    assert remarked(example, "amount", "balance") == example
