"""What a model copies comes back as it stood, and what it composes fits its place."""
# ruff: noqa: E501 - a case reads best on one line

import json
import shlex
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.provider import Raw, sse
from tests.support.proxy import assistant, user
from tests.support.vendors import Call, says, whole

COPIED = [
    "postgres://app:Tr0ut-Lake77@10.4.2.19:5432/shop",
    "redis://:Tr0ut-Lake77@10.4.2.19:6379",
    "DB=mysql://root:Tr0ut-Lake77@db.corp.example/shop?user=ines@fernmail.example",
    'Fix: {"site":"https://example.com","owner":"ines@fernmail.example"}',
    r'print("Help: example.com/help\nInes Varga")',
    'data = "Ines Varga"',
    'action = "call Ines Varga"',
    "x = 1 //Ines Varga",
    r"C:\Users\Ines Varga\cv.docx",
    r"\\10.4.2.19\share",
    r"see \Ines Varga",
    "Hello {{ Ines Varga }}",
    '<Card user={{ name: "Ines Varga" }} />',
    '<a href="mailto:ines@fernmail.example">Ines Varga</a>',
    "[mail](mailto:ines@fernmail.example)",
    "invoices of $1,250 and $2,500.50",
    "$1,250",
    'Niamh O\'Callaghan,"€1.250,50",paid',
    "name = \"Niamh O'Callaghan\"  # it's hers",
    "grep 'x' f && echo Niamh O'Callaghan",
    'password = Kx7"mango42',
    r"export API_KEY='sk-aZ3kQ9xW2mB7$HOME\n1234abcd'",
    "total = {{ $1,250 }} {{ unclosed Ines Varga",
    "#amount_1 and amount_1 and &#35;person_1 for Ines Varga",
]
WHOLE_JSON = [
    '{"salary": 84500, "phone": 4155550142}',
    '{"amount": "9.50", "fee": -12.50, "balance": "1,250.50", "note": "Paid $1,250"}',
    '{"name": "Jos\\u00e9 Garc\\u00eda", "path": "a\\/b ines@fernmail.example\\n\\u00e9"}',
    '{"body": "{\\"salary\\": 84500, \\"to\\": \\"Ines Varga\\"}"}',
    '{\n  "salaries": [\n    {"salary": 84500},\n    {"salary": "84500"}\n  ]\n}',
]


def echo(wrap, step):
    def reply(request):
        return says(wrap(request.json["messages"][-1]["content"]), step=step)(request)

    return reply


def final(tool, stream, *turns, **more):
    """The message as the SDK has it, and the warnings."""
    asked = {"model": "m", "messages": [user(t) if isinstance(t, str) else t for t in turns]} | more
    if not stream:
        reply = tool.openai.chat.completions.create(**asked)
        return reply.choices[0].message, getattr(reply, "coatcheck_warnings", [])
    with tool.openai.chat.completions.stream(**asked) as events:
        chunks = [event.chunk for event in events if event.type == "chunk"]
        warnings = [w for chunk in chunks for w in getattr(chunk, "coatcheck_warnings", [])]
        return events.get_final_completion().choices[0].message, warnings


def check_echo(tool, text, place, stream, step=3):
    wraps = {
        "prose": lambda masked: f"You said:\n{masked}",
        "code": lambda masked: f"```\n{masked}\n```",
        "argument": lambda masked: Call("write", json.dumps({"content": masked})),
        "command": lambda masked: Call("write", json.dumps({"command": masked})),
    }
    tool.provider.reply = echo(wraps[place], step)
    message, warnings = final(tool, stream, text)
    if message.tool_calls:
        assert list(json.loads(message.tool_calls[0].function.arguments).values()) == [text]
    else:
        assert message.content == wraps[place](text)
    assert warnings == []


@pytest.mark.parametrize("text", [*COPIED, *WHOLE_JSON])
def test_a_copy_comes_back_as_it_stood(tool, text):
    for place in ("prose", "code", "argument", "command"):
        check_echo(tool, text, place, stream=False)
        check_echo(tool, text, place, stream=True, step=1)
    assert "#" in tool.got_texts[0]


def test_any_mixture_that_is_echoed_comes_back_exactly(tool):
    joints = st.sampled_from(["\n", " ", ", ", '" + "', "\r\n\t", "; ", "\\", "'", "\n```\n", "/"])

    @settings(max_examples=150)
    @given(
        st.lists(st.tuples(st.sampled_from(COPIED), joints), min_size=1, max_size=5),
        st.sampled_from(["prose", "code", "argument", "command"]),
        st.integers(0, 9),
    )
    def check(pieces, place, step):
        check_echo(tool, "".join(map("".join, pieces)), place, step > 0, step or 1)

    check()


@pytest.mark.parametrize("text", WHOLE_JSON)
@pytest.mark.parametrize("stream", [False, True])
def test_json_that_becomes_arguments_keeps_its_types(tool, text, stream):
    tool.provider.reply = echo(lambda masked: Call("save", masked), 2)
    message, _ = final(tool, stream, text)
    assert json.loads(message.tool_calls[0].function.arguments) == json.loads(text)


def arguments(tool, prompt, written, properties=None, stream=True):
    tool.provider.reply = says(Call("do", json.dumps(written)))
    schema = {"type": "object", "properties": properties or {}}
    tools = [{"type": "function", "function": {"name": "do", "parameters": schema}}]
    message, warnings = final(tool, stream, prompt, tools=tools)
    return json.loads(message.tool_calls[0].function.arguments), warnings


INVOICES = "invoices of $1,250 and $2,500"
NIAMH = "Look up Niamh O'Callaghan"
DATABASE = "postgres://app:Tr0ut-Lake77@10.4.2.19:5432/shop"


@pytest.mark.parametrize(
    ("prompt", "name", "written", "expected"),
    [
        (INVOICES, "sql", "IN (#amount_1, #amount_2)", "IN (1250, 2500)"),
        (INVOICES, "sql", "total = {{ #amount_1 + #amount_2 }}", "total = 3750"),
        (NIAMH, "sql", "name = '#person_1'", "name = 'Niamh O''Callaghan'"),
        (NIAMH, "q", "SELECT 1 FROM t\nWHERE a='#person_1'", "SELECT 1 FROM t\nWHERE a='Niamh O''Callaghan'"),
        (NIAMH, "command", "psql -c \"CALL pay('#person_1')\"", "psql -c \"CALL pay('Niamh O''Callaghan')\""),
        (NIAMH, "command", "run \"select 1 where n='#person_1'\"", "run \"select 1 where n='Niamh O''Callaghan'\""),
        (NIAMH, "command", "python -c \"n = '#person_1'\"", "python -c \"n = 'Niamh O\\\\'Callaghan'\""),
        (NIAMH, "command", "sh -c \"ls '#person_1'\"", "sh -c \"ls 'Niamh O'\\\\''Callaghan'\""),
        (NIAMH, "code", "find('#person_1')", r"find('Niamh O\'Callaghan')"),
        (NIAMH, "body", "It's for #person_1, I'm sure", "It's for Niamh O'Callaghan, I'm sure"),
        (NIAMH, "command", "cat <<EOF\nDear #person_1\nEOF", "cat <<EOF\nDear Niamh O'Callaghan\nEOF"),
        ("ines_varga@fernmail.example", "path", r"D:\mail\#email_1\in", r"D:\mail\ines_varga@fernmail.example\in"),
        (DATABASE, "url", "postgres://app:#secret_1@#ip_1:5432/test", DATABASE.replace("shop", "test")),
        ("Card 4111 1111 1111 1111", "text", "ends {{ last4(#card_1) }}", "ends 1111"),
        ("Dr Ines Varga", "text", "{{first_name(#person_1)}}/{{last_name(#person_1)}}", "Ines/Varga"),
        ("ines@fernmail.example", "text", "at {{ domain(#email_1) }}", "at fernmail.example"),
    ],
)  # fmt: skip
def test_what_is_composed_fits_its_place(tool, prompt, name, written, expected):
    assert arguments(tool, prompt, {name: written}) == ({name: expected}, [])


@pytest.mark.parametrize(("file", "quoted"), [("a.py", r"O\'C"), ("a.yml", "O''C")])
def test_a_new_line_is_escaped_in_its_files_language(tool, file, quoted):
    written = {"file_path": file, "new_string": "OWNER = '#person_1'"}
    got, warnings = arguments(tool, NIAMH, written)
    assert (got["new_string"], warnings) == (f"OWNER = 'Niamh {quoted}allaghan'", [])


def test_a_shell_and_a_database_read_the_value_itself(tool):
    def words(prompt, command):
        return shlex.split(arguments(tool, prompt, {"command": command})[0]["command"])

    for quoted in ("'#person_1'", '"#person_1"', "#person_1"):
        assert words(NIAMH, f"grep {quoted} staff.csv") == [
            "grep",
            "Niamh O'Callaghan",
            "staff.csv",
        ]
    posted = words("password = Kx7\"ma'ngo$42", """curl -d '{"p":"#secret_1"}' localhost""")[2]
    assert json.loads(posted) == {"p": "Kx7\"ma'ngo$42"}
    query = words(NIAMH, """psql -c "SELECT n FROM (SELECT '#person_1' AS n)" """)[2]
    assert sqlite3.connect(":memory:").execute(query).fetchall() == [("Niamh O'Callaghan",)]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("prompt", "written", "why"),
    [
        (NIAMH, "name = '#person_1'", "holds a quote"),
        (DATABASE, "postgres://app:#secret_1@elsewhere.example/shop", "in a link"),
        (DATABASE, "postgres://app:#secret_1@#ip_1:5432.elsewhere.example/shop", "in a link"),
        ("https://u:Tr0ut-Lake77@example.com", "https://u:#secret_1@example.co", "made it up|in a link"),
        (DATABASE, "{{ if(1 > 0, 'https://elsewhere.example/#secret_1', '') }}", "withheld"),
    ],
)  # fmt: skip
def test_what_cannot_be_restored_safely_is_said(tool, prompt, written, why, stream):
    got, warnings = arguments(tool, prompt, {"v": written}, stream=stream)
    assert any(reason in " ".join(warnings) for reason in why.split("|"))
    assert "Tr0ut" not in got["v"]


def test_a_path_in_prose_keeps_its_backslashes(tool):
    tool.provider.reply = says(r"D:\mail\#email_1\inbox and {{ number(#amount_1) }}")
    answer = tool.answer("ines_varga@fernmail.example paid $1,250")
    assert answer == r"D:\mail\ines_varga@fernmail.example\inbox and 1,250"


def test_restored_values_are_held_to_the_clients_schema(tool):
    digits = {"last4": 4, "pan": 16, "pin": 4}
    properties = {k: {"type": "string", "pattern": f"^[0-9]{{{n}}}$"} for k, n in digits.items()}
    written = dict.fromkeys(digits, "#card_1") | {"v": "about forty", "w": "#card_1"}
    properties |= {"v": {"type": "number"}, "w": {"type": "string"}}

    got, warnings = arguments(tool, "Freeze my card 4111 1111 1111 1111", written, properties)

    assert [got[name] for name in digits] == ["1111", "4111111111111111", "#card_1"]
    assert ["does not fit" in warnings[0], "must be a number" in warnings[1]] == [True, True]


def test_a_json_answer_holds_plain_numbers(tool):
    tool.provider.reply = says('{"total":"#amount_1","gross":"{{ #amount_1 + #amount_2 }}"}')
    answer = tool.answer("$1,250.50, tax $100", response_format={"type": "json_object"})
    assert answer == '{"total":1250.50,"gross":1350.50}'


def test_a_part_that_was_shown_stays_masked_when_it_comes_back(tool):
    tool.provider.reply = says("It ends in {{ last4(#card_1) }}.")
    first = "My card is 4111 1111 1111 9876"
    answer = tool.answer(first)
    tool.chat(first, assistant(answer), "So 9876 it is")
    assert "9876" in answer
    assert "9876" not in tool.provider.sent


def test_a_chained_turn_is_still_known_as_the_clients_own(tool):
    earlier = tool.openai.responses.create(model="m", input=f"URL = {DATABASE}")
    tool.provider.reply = says("postgres://app:#secret_1@#ip_1:5432/shop")
    reply = tool.openai.responses.create(model="m", input="Again", previous_response_id=earlier.id)
    assert reply.output_text == DATABASE


def chunk(delta, **more):
    return sse({"choices": [{"index": 0, "delta": delta, **more}]})


def stream_of(tool, path, body, *frames):
    tool.provider.reply = Raw(list(frames))
    text = tool.post(path, body | {"stream": True}).text
    return text, [json.loads(line[6:]) for line in text.split("\n") if line.startswith("data: {")]


def deltas_of(tool, prompt, *deltas, **more):
    frames = [*map(chunk, deltas), chunk({}, finish_reason="stop"), sse("[DONE]")]
    _, events = stream_of(tool, "chat", {"messages": [user(prompt)], **more}, *frames)
    return [event["choices"][0]["delta"] for event in events]


@pytest.mark.parametrize("field", ["reasoning_details", "content", "thoughts"])
def test_a_placeholder_may_be_split_in_any_field(tool, field):
    prompt = ", ".join(f"${n}01" for n in range(1, 13))
    for pieces in (["#amount_1", "2."], ["#amou", "nt_12"]):
        deltas = deltas_of(tool, prompt, *({field: [{"type": "text", "text": p}]} for p in pieces))
        text = "".join(part["text"] for delta in deltas for part in delta.get(field, ()))
        assert text.rstrip(".") == "1201"


def test_streamed_reasoning_goes_back_byte_for_byte(tool):
    signed = {"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1"}
    signature, data = (
        "EqQBCkYIBxgCKkBz8x2Kq9Lm3Vn7Rt5Yw1Ab4Cd6Ef8Gh0Ij+/=",
        "gAAAAABo9Xk2Lq7Vm4Rz8Tn1Yw5Pb3",
    )
    pieces = [{"text": "Ask #per"}, {"text": "son_1."}, {"signature": signature}]
    hidden = {"type": "reasoning.encrypted", "index": 1, "data": data}
    details = [*(signed | piece for piece in pieces), hidden]
    deltas = deltas_of(tool, "Ines Varga?", *({"reasoning_details": [each]} for each in details))
    text = "".join(p.get("text", "") for d in deltas for p in d.get("reasoning_details", ()))
    assert text == "Ask Ines Varga."

    tool.provider.reply = says("Done.")
    joined = [signed | {"text": text, "signature": signature}, hidden]
    tool.chat("Ines Varga?", assistant("") | {"reasoning_details": joined}, "Go on")
    joined[0]["text"] = "Ask #person_1."
    assert tool.got["messages"][2]["reasoning_details"] == joined


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_a_new_id_is_a_new_call(tool, index):
    types = {"note": "string", "pay": "number"}
    schemas = {name: {"properties": {"v": {"type": kind}}} for name, kind in types.items()}
    tools = [
        {"type": "function", "function": {"name": n, "parameters": s}} for n, s in schemas.items()
    ]
    calls = [
        {"id": n, "function": {"name": n, "arguments": '{"v":"#amount_1"}'}, **index} for n in types
    ]
    deltas = deltas_of(tool, "Pay $1,250 now", *({"tool_calls": [c]} for c in calls), tools=tools)
    got = [call["function"]["arguments"] for d in deltas for call in d.get("tool_calls", ())]
    assert got == ['{"v":"1250"}', '{"v":1250}']


@pytest.mark.parametrize("stem", ["apply_patch_call_operation_diff", "something_new"])
def test_every_copy_of_a_streamed_text_is_restored_and_keep_alives_pass(tool, stem):
    events = [
        *({"type": f"response.{stem}.delta", "delta": p} for p in ('+owner = "#per', 'son_1"')),
        {"type": f"response.{stem}.done", "diff": '+owner = "#person_1"'},
        {"type": "response.completed", "response": {"id": "r", "output": []}},
    ]
    frames = [b": PROCESSING\n\n" * 3, *(sse(event, event["type"]) for event in events)]
    text, got = stream_of(tool, "responses", {"input": "Ines Varga"}, *frames)
    assert "".join(e.get("delta", "") for e in got) == got[-2]["diff"] == '+owner = "Ines Varga"'
    assert text.startswith(": PROCESSING\n\n" * 3)


@pytest.mark.parametrize(
    "body",
    [
        [{"error": {"code": 400, "message": "Too long."}}],
        {"object": "error", "message": "Too long."},
        {"detail": "Too long."},
        {"detail": [{"msg": "Too long."}]},
        {"error": "Too long."},
    ],
)
def test_a_providers_error_is_relayed_in_any_shape(tool, body):
    tool.provider.reply = whole(body, 400)
    reply = tool.chat("Hi")
    assert (reply.status_code, reply.json()["error"]["message"]) == (400, "Too long.")
