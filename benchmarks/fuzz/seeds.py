"""Well-formed inputs to start from, and words to put into them."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from xml.sax.saxutils import quoteattr

from benchmarks.fuzz.streams import VALUES
from benchmarks.inbox import Inbox
from tests.support.documents import archive, docx, pdf, unpacked, xlsx
from tests.support.provider import anthropic_stream, openai_stream

WORDS = [
    *VALUES,
    *r"{{ }} ``` ` ]( ![ <a href= https:// //bank.example/ &#35; %23 \# \_ \u0023 \ud83d".split(),
    *"sum( avg( round( if( count( total( list( breakdown( limit= by= since= party= 1e999".split(),
    *"\r\n \ufeff \u2028 ² ٣ İ data: event: NaN &#0; &#xD800; 9999-12-31 0001-01-01".split(" "),
]

_REPLIES = Path(__file__).parents[2] / "tests/prompts/data/model_written_replies.jsonl"
_STATEMENT = [
    ["Account 50100012345678, INR"],
    ["Date", "Narration", "Ref No", "Debit", "Credit", "Balance"],
    ["15/11/2025", "UPI-NUALA FENN", "88392017", 1250.5, "", "8,749.50 Cr"],
    [datetime(2025, 11, 16), "NEFT SALARY", "", "", 500, 9249.5],
]
_STAFF = [["Name", "Team", "Salary"], ["Nuala Fenn", "Audit", 52000], ["Oren Takeda", "Tax", 4.5]]


def replies() -> list[bytes]:
    written = [json.loads(line)["reply"][:300] for line in _REPLIES.read_bytes().splitlines()]
    others = [
        r"**#Amount_1**, \#receiver\_1, &#35;amount_12, %23url_1 and `amount_1 = #amount_2`",
        "[a](https://bank.example/#amount_1) ![b](//other.example/?q=#receiver_1) <#url_1>",
        'Rs. {{ round(avg(#amount_1, 3) / -7, 2) }} {{ if(#amount_2 > #amount_12, "a", "b") }}',
        '```js\nstyle={{owner: "#receiver_1"}}\n```\n{{ name }} {{ count([#amount_1]) * 2 }}',
    ]
    return [text.encode() for text in (*written, *others)]


def tool_arguments() -> list[bytes]:
    sums = ("#amount_1", "{{ #amount_1 * 2 }}", 5)
    given = ({"sum": it, "all": [it, "é😀\n#receiver_1"], "#url_1": {"a": None}} for it in sums)
    return [*(json.dumps(it).encode() for it in given), b'{"sum": #amount_1}', b"#amount_1"]


def event_streams() -> list[bytes]:
    streams = [b"".join(it(["Hé", "llo"]).chunks) for it in (openai_stream, anthropic_stream)]
    return [*streams, b"\xef\xbb\xbf: ping\r\n\r\ndata: a\rdata:b\r\r"]


def logs() -> list[bytes]:
    prefixes = ("[ 2025-11-15 20:56:06,558 ] 58 root - INFO - ", "INFO:root:", "Result 1: ")
    return [
        f"{prefix}SMS from {it['sender']}: {it['text']}\n{prefix}Distance: 1.277\n".encode()
        for prefix, it in zip(prefixes, _messages(), strict=False)
    ]


def message_files() -> list[bytes]:
    messages = _messages()
    android = [
        {"address": it["sender"], "body": it["text"], "date": 1763220366000} for it in messages
    ]
    lines = "\n".join(map(json.dumps, android))
    tags = "".join(
        f'<sms address="AX" date="1763220366000" type="1" body={quoteattr(it["text"])}/>'
        for it in messages
    )
    mms = '<mms date="1763220366" msg_box="1"><parts><part ct="text/plain" text="a"/></parts></mms>'
    texts = [
        json.dumps({"messages": messages}),
        lines,
        f'<?xml version="1.0" encoding="UTF-8"?><smses count="4">{tags}{mms}</smses>',
        _csv([list(messages[0]), *(list(it.values()) for it in messages)]),
        _csv(_STATEMENT),
        _csv([["Date", "Details", "Amount"], ["3 Nov 25 1:02 pm", "Fee", "(1.250,50)"]], ";"),
        _csv([["First Name", "Last Name", "Phone"], ["Nuala", "Fenn", "+919000012345"]]),
        "BEGIN:VCARD\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:F=C3=A9nn;Nuala\nEND:VCARD\n",
    ]
    others = [
        lines.encode("utf-16"),
        archive({"messages.ndjson": lines}),
        iphone_database(messages),
    ]
    return [*(text.encode() for text in texts), *others, *logs()]


def document_files() -> list[bytes]:
    markdown = (
        "# Pay\n\n- a *b* [c](d)\n\n| Name | Sum |\n| --- | --- |\n| Nuala | 5 |\n```\nx\n```"
    )
    html = (
        '<!doctype html><meta charset="utf-8"><h1>Pay</h1><p>a&amp;b<br><pre>c</pre>'
        '<table><tr><th colspan="2">Name<tr><td rowspan="2">Nuala<td>5</table><script>x</script>'
    )
    packed = archive({"a.md": markdown, "b.zip": archive({"c.txt": "One\fTwo"})})
    return [markdown.encode(), html.encode(), _csv(_STAFF).encode(), pdf("One", ""), packed]


def word_bodies() -> list[bytes]:
    body = unpacked(docx("Pay", "One", _STAFF))["word/document.xml"]
    spanning = b'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:br w:type="page"/><w:del/>'
    return [body, body.replace(b"<w:tc>", spanning, 1)]


def sheets() -> list[bytes]:
    return [unpacked(xlsx(rows))["xl/worksheets/sheet1.xml"] for rows in (_STATEMENT, _STAFF)]


def iphone_database(messages: list[dict[str, str]]) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "PRAGMA page_size = 512; CREATE TABLE handle (id); INSERT INTO handle VALUES ('AX');"
            "CREATE TABLE message (text, attributedBody, date, handle_id, is_from_me)"
        )
        rows = [(it["text"], None) for it in messages] + [(None, b"NSString\x01\x84\x01+\x02hi")]
        database.executemany("INSERT INTO message VALUES (?, ?, 784913166.5, 1, 0)", rows)
        database.commit()
        return database.serialize()


def _messages() -> list[dict[str, str]]:
    return list(Inbox(30).messages())[:3]


def _csv(rows: list[list], separator: str = ",") -> str:
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()
