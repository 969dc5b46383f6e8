from datetime import datetime

import pytest

from coatcheck.formats.dates import read_date
from coatcheck.formats.rows import BadRow


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-11-15T20:56:06+05:30",
        "2025-11-15T15:26:06.558Z",
        "2025-11-15 20:56:06",
        "2025-11-15 20:56:06 +0530",
        "2025-11-15 15:26:06 UTC",
        "2025/11/15 20:56:06",
        "20251115205606",
        "15/11/2025 20:56:06",
        "11/15/25, 8:56:06\u202fPM",
        "15.11.2025 20.56.06",
        "15-NOV-25 08:56:06 p.m.",
        "Nov 15th, 2025 at 8:56:06 pm",
        "Sat, 15 Nov 2025 10:26:06 -0500",
        "Sat Nov 15 20:56:06 GMT+05:30 2025",
        "Sat Nov 15 20:56:06 IST 2025",
        "Sat Nov 15 2025 20:56:06 GMT+0530 (India Standard Time)",
        "sábado, 15 de noviembre de 2025 20:56:06",
        "2025年11月15日 20:56:06",
        1763220366,
        1763220366.558,
        "1763220366558",
        1763220366558000,
        45976.87229166667,
    ],
)
def test_each_spelling_gives_the_same_instant(spelling, options):
    assert read_date(spelling, options) == datetime(2025, 11, 15, 20, 56, 6, tzinfo=options.zone)


@pytest.mark.parametrize(
    "spelling",
    ["2025-03-04", "20250304", "4 Mar 2025", "04MAR25", "04.03.25", "4. März 2025", 45720],
)
def test_a_day_alone_is_its_local_midnight(spelling, options):
    assert read_date(spelling, options) == datetime(2025, 3, 4, tzinfo=options.zone)


@pytest.mark.parametrize(("clock", "hour"), [("12:05 AM", 0), ("12:05 PM", 12), ("1 pm", 13)])
def test_noon_and_midnight(clock, hour, options):
    assert read_date(f"15 Nov 2025 {clock}", options).hour == hour


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("03/04/2025", "day-first or month-first"),
        ("1.76322E+12", "rounded"),
        ("2025-11-15 20:56 CST", "several meanings"),
        ("0001-01-01", "between 1980 and 2099"),
        *((bad, "cannot be read") for bad in ("31/02/2025", "15 Nov", "paid 12 on Nov 25")),
        *((bad, "cannot be read") for bad in (True, [], 12, -5, float("nan"), 10**400)),
    ],
)
def test_a_date_is_never_guessed(spelling, cause, options):
    with pytest.raises(BadRow, match=cause):
        read_date(spelling, options)


def table(*dates):
    return "date,text\n" + "".join(f"{date},hello\n" for date in dates)


@pytest.mark.parametrize(("last", "month"), [("13/04/2025", 4), ("04/13/2025", 3)])
def test_the_last_row_can_settle_the_order_of_the_first(read, last, month):
    assert read(table("03/04/2025", last))[0].received_at.month == month


def test_an_unsettled_order_is_refused_until_the_option_gives_it(read, refusal):
    file = table("2025-01-01", "03/04/2025")
    assert "line 3" in refusal(file)
    assert "--date-order day-first|month-first" in refusal(file)
    assert read(file, "month-first")[1].received_at.month == 3


def test_a_file_with_both_orders_needs_the_option_and_loses_the_other_rows(read, refusal):
    file = table("13/04/2025", "04/13/2025")
    assert "line 2 is day-first" in refusal(file)
    assert read(file, "day-first")[1].reason == "its date is not day-first"


def test_an_option_that_the_file_contradicts_is_refused(refusal):
    assert "line 3 is day-first" in refusal(table("03/04/2025", "13/04/2025"), "month-first")
