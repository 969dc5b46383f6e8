import tracemalloc

import pytest

from coatcheck.formats.files import read_file
from coatcheck.formats.rows import CUT_SHORT


def backup(*elements):
    lines = ["<?xml version='1.0' encoding='UTF-8' ?>", '<smses count="99">', *elements, "</smses>"]
    return "\n".join(lines)


def sms(body, box=1):
    return f'<sms address="Bank" date="1763220366558" type="{box}" body="{body}" subject="null" />'


def mms(box=1, data="AAAA"):
    return f"""<mms date="1763220366000" msg_box="{box}" address="+101~+102"><parts>
        <part ct="application/smil" text="&lt;smil/&gt;" />
        <part ct="image/jpeg" text="null" data="{data}" />
        <part ct="text/plain" text="the bill" /></parts>
        <addrs><addr address="+101" type="151" /><addr address="+102" type="137" /></addrs></mms>"""


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("&#55357;&#56832; &#xD83D;&#xDE00; &#128512;", "😀 😀 😀"),
        ("half &#55357;", "half \ufffd"),
        ("a&#13;&#10;b\nc", "a\nb\nc"),
        ("&amp;#55357; &lt;&#34;&#60; >", '&#55357; <"< >'),
        ("M&S&#0;&#11;", "M&S"),
    ],
)
def test_references_are_read_as_the_app_means_them(outline, body, text):
    assert outline(backup(sms(body))) == [text]


@pytest.mark.parametrize(("box", "sender", "outgoing"), [(1, "+102", False), (2, "+101", True)])
def test_an_mms_gives_its_text_and_its_other_end(read, box, sender, outgoing):
    [row] = read(backup(mms(box)))
    assert (row.text, row.sender, row.outgoing) == ("the bill", sender, outgoing)


def test_a_draft_or_a_damaged_element_costs_only_itself(outline):
    file = backup(sms("a", box=3), sms('say "hi"'), f"<!-- {sms('gone')} -->", sms("b"))
    assert outline(file) == [
        "line 3: it is a draft",
        "line 4: its XML is damaged, or far longer than a message",
        "b",
    ]


def test_a_backup_cut_anywhere_gives_what_it_held_and_says_so_once(outline):
    whole = backup(sms("one"), sms("two"), mms())
    for end in range(whole.index("/>") + 2, len(whole) - 1, 7):
        *held, last = outline(whole[:end])
        assert held == ["one", "two", "the bill"][: len(held) or 1]
        assert last.endswith(CUT_SHORT)


def test_an_attachment_is_never_held_in_memory(save, options):
    path = save(backup(mms(data="QUJD" * 2_000_000), sms("after")))
    tracemalloc.start()
    texts = [row.text for row in read_file(path, options)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert texts == ["the bill", "after"]
    assert peak < 2_000_000


def test_an_empty_backup_is_no_fault(read):
    assert read('<smses count="0" />') == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE smses [<!ENTITY a "b">]><smses><sms body="&a;"/></smses>', "entities"),
        ('<calls count="1"><call number="1" /></calls>', "backup of calls"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ("<notes>buy milk</notes>", "not from SMS Backup"),
    ],
)
def test_other_xml_is_refused(refusal, content, cause):
    assert cause in refusal(content)
