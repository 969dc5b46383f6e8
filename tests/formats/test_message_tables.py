from datetime import datetime

import pytest

from coatcheck.formats.rows import CUT_SHORT
from coatcheck.formats.tables import TOO_MANY_CELLS


@pytest.mark.parametrize(
    "content",
    [
        'sender,date,text\nBank,2025-11-15 20:56:06,"Rs 1,200; paid"\n',
        'sep=;\rFrom;Received At;Message\rBank;15.11.2025 20:56:06;"Rs 1,200; paid"',
        "date\tsender\ttext\n" + "2025-11-15 20:56:06.558\tBank\tRs 1,200; paid\n",
        "SMS\n\nSaved today\nBody|Date|Time|Address\n|||\nRs 1,200; paid|15/11/25|8:56:06 PM|Bank",
        ' Sender , Date , Text ,Amount\n Bank , 1763220366558 , "Rs 1,200; paid" ,1200\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(read, options, content):
    [row] = read(content)
    moment = datetime(2025, 11, 15, 20, 56, 6, tzinfo=options.zone)
    assert (row.sender, row.received_at, row.text) == ("Bank", moment, "Rs 1,200; paid")


def test_a_lone_column_may_hold_commas_without_quotes(outline):
    assert outline('text\nRs 1,200 paid, thanks\n"two\nlines"\n') == [
        "Rs 1,200 paid, thanks",
        "two\nlines",
    ]


def test_bad_rows_cost_only_themselves(outline):
    rows = outline('id,text\n1,"two\nlines"\n2,Rs 1,200\n3,"open\n4,"fine"\nid,text\n5,last\n6,"cu')
    assert rows == [
        "two\nlines",
        f"line 4: {TOO_MANY_CELLS}",
        "line 5: its quotes do not pair up, or a cell is far longer than a message",
        "fine",
        "last",
        f"line 9: {CUT_SHORT}",
    ]


def test_a_last_row_that_lacks_cells_is_not_taken_for_whole(outline):
    assert outline("id,text,sender\n1,one,Bank\n2,Rs 12") == ["one", f"line 3: {CUT_SHORT}"]


def test_imazing_rows_have_a_direction_and_another_end(read):
    received, sent, lost = read(
        "\ufeffChat Session,Message Date,Read Date,Type,Sender ID,Sender Name,Status,Text\n"
        "Asha Rao,2025-11-15 20:56:06,,Incoming,+101,Asha Rao,Read,hi\n"
        "Asha Rao,2025-11-15 20:57:00,,Outgoing,,,Sent,hello\n"
        "Asha Rao,2025-11-15 20:58:00,,Outgoing,,,Not Delivered,hello?\n"
    )
    assert (received.sender, received.contact_name, received.outgoing) == (
        "+101",
        "Asha Rao",
        False,
    )
    assert (sent.sender, sent.outgoing) == ("Asha Rao", True)
    assert lost.reason == "it failed to send"


def test_identical_rows_are_counted_only_when_they_have_no_time(read):
    rows = read("date,text\n" + "2025-11-15,bus\n2025-11-15 08:00,bus\n" * 2)
    assert [row.repeat for row in rows] == [0, 0, 1, 0]


def test_a_sheet_holds_messages_too(read, workbook, options):
    moment = datetime(2025, 11, 15, 20, 56, 6)
    [row] = read(
        workbook([[], [], [None, "Sender", "Date", "Text"], [None, 919800000001, moment, 4821]])
    )
    assert (row.place, row.sender, row.text) == ("sheet 2, row 4", "919800000001", "4821")
    assert row.received_at == moment.replace(tzinfo=options.zone)


@pytest.mark.parametrize(
    "content",
    ["who,what\nBank,Rs 5 paid\n", "Bank,2025-11-15,Rs 5 paid\nBank,2025-11-16,Rs 6 paid\n"],
)
def test_a_table_without_a_known_header_is_not_read_as_lines(refusal, content):
    assert "headed text" in refusal(content)
