import json

import pytest

from coatcheck.formats.rows import CUT_SHORT

TWO = [{"text": "one"}, {"text": "two"}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TWO),
        json.dumps(TWO, indent=2),
        json.dumps({"count": 2, "messages": TWO, "next": None}, indent=2),
        json.dumps({"message": "OK", "data": {"messages": TWO}}),
        json.dumps({"12": TWO[:1], "14": TWO[1:]}),
        json.dumps([{"name": "thread", "messages": TWO}]),
        json.dumps(json.dumps(TWO)),
        '{"text": "one"}\r\n\r\n{"text": "two"}',
        '{\n"text": "one"\n}\n{\n"text": "two"\n}',
        '[\n{"text": "one"},\n{"text": "two"}\n]',
        '[{"text": "one"},\n{"text": "two"}\n]',
        '{\n"messages": [\n{"text": "one"},\n{"text": "two"}\n]}',
        '// saved today\n[{"text": "one"}, {"text": "two"},]',
        '{"messages": [{"text": "one"}]}\n{"messages": [{"text": "two"}]}',
    ],
)
def test_each_arrangement_is_read(outline, content):
    assert outline(content) == ["one", "two"]


def test_one_object_is_one_message(outline):
    assert outline('{"text": "one", "data": [1]}') == ["one"]


@pytest.mark.parametrize("content", ["[]", '{"messages": []}'])
def test_an_empty_list_is_no_fault(read, content):
    assert read(content) == []


def test_a_bad_line_costs_only_itself_even_the_first(outline):
    assert outline('{"text": oops\n{"text": "one"}\n7\n{"text": "two"}\n{"text": "thr') == [
        "line 1: it is not valid JSON",
        "one",
        'line 3: it is not an object such as {"text": "…"}',
        "two",
        f"line 5: {CUT_SHORT}",
    ]


def test_a_bad_element_is_named_by_number_and_line(outline):
    assert outline('[\n {"text": "one"},\n {"text": 5}\n]')[1].startswith("message 2 (line 3):")


def test_a_list_cut_anywhere_gives_what_it_held_and_says_so(outline):
    whole = json.dumps({"messages": [{"text": "one"}, {"id": 12, "text": "twö", "x": None}]})
    for end in range(whole.index("}") + 1, len(whole)):
        rows = outline(whole[:end])
        assert (rows[0], rows[-1]) == ("one", f"line 1: {CUT_SHORT}"), whole[:end]


def test_a_break_in_the_middle_says_that_the_rest_was_not_read(outline):
    rows = outline('[{"text": "one"},\n{"text" "two"},\n{"text": "three"}]')
    assert rows[0] == "one"
    assert rows[1].startswith("line 2: the JSON is broken")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"text": "on', "cut short"),
        ("{'text': 'one'}", "broken at line 1"),
        ('{text: "one"}', "broken at line 1"),
        ('# saved today\n[{"text": "one"}]', "broken at line 1"),
        ('{"name": "a package"}', "holds no messages"),
        ("[1, 2, 3]", "holds no messages"),
        ("[" * 100_000, "nested"),
        ('{"a":' * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_broken_or_other_json_is_never_read_as_lines(refusal, content, cause):
    assert cause in refusal(content)


def test_values_that_straddle_chunks_are_read_whole(read):
    records = [{"id": 10**9 + n, "text": "é😀" * (n % 50 + 1)} for n in range(1_000)]
    rows = read(json.dumps(records, indent=1))
    assert [{"id": int(row.id), "text": row.text} for row in rows] == records
    assert rows[-1].place == "message 1000 (line 3998)"
