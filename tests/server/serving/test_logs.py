import os
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from coatcheck.server.logs import MOST_LINES, Backlog
from tests.support.inbox import PAYMENTS, leaked
from tests.support.proxy import user
from tests.support.vendors import says, whole

CARD_AS_UUID = "53017720-4412-4000-8000-530177204412"

# Every way in which a library or a bug could put its input on standard error.
CARELESS = """
import asyncio, logging, threading, warnings
from coatcheck.server.routes import ask
library = logging.getLogger("library")
library.addHandler(logging.StreamHandler())
class Doomed:
    def __init__(self, said): self.said = said
    def __del__(self): raise ValueError(self.said)
def unmask_text(scanner, caller, said):
    library.warning("Cannot read %s", said)
    library.error(f"Cannot read {said}", exc_info=ValueError(said))
    warnings.warn(said)
    Doomed(said)
    thread = threading.Thread(target=int, args=(said,))
    thread.start()
    thread.join()
    raise KeyError(said)
ask.unmask_text = unmask_text
"""


@pytest.mark.embedded
def test_the_log_is_json_with_a_line_a_request_and_nothing_private(serve, key, provider):
    server = serve(prelude=CARELESS)
    planted = {"x-request-id": CARD_AS_UUID, "user-agent": "Nuala", "x-coatcheck-owner": "Fennard"}
    client = server.client(key, **planted, **{"x-coatcheck-session": "TAKEDA"})
    chat = {"model": "Nuala", "messages": [user(PAYMENTS[0]["text"])]}
    provider.reply = says("#amount_1 and #amount_88392017")
    proxied = client.post("/v1/chat/completions", json=chat)
    crashed = client.post("/v1/unmask", json={"text": "Nuala Fennard"})
    provider.reply = whole({"error": {"message": "No Nuala"}}, 500)
    others = [
        client.post("/v1/chat/completions", json=chat),
        client.post("/v1/sms", json={"messages": PAYMENTS}),
        client.post("/v1/ask", json={"question": "What did I pay Nuala Fennard?"}),
        client.post("/v1/mask", content='{"Nuala": "Fennard'),
        client.get("/v1/ledger", params={"party": "Nuala Fennard", "since": "XX4417"}),
        client.delete("/v1/sms/88392017"),
        client.get("/v1/models/Nuala"),
        client.get("/Nuala/Fennard"),
        client.put("/v1/sms/88392017"),
        client.get("/v1/ledger", headers={"x-api-key": "Nuala"}),
        client.get("/healthz", headers={"host": "nuala.example"}),
        client.get("/healthz", headers={"origin": "https://nuala.example"}),
        client.request("PROPFIND", "/healthz"),
    ]
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as raw:
        raw.sendall(b"Nuala Fennard\r\n\r\n")
        assert b" 400 " in raw.recv(1000)
    scrape = client.get("/metrics")
    assert server.stop() == 0

    assert leaked(server.log) == []
    assert leaked(" ".join(ln.rpartition(" ")[0] for ln in scrape.text.splitlines())) == []
    assert key not in server.log
    responses = [proxied, crashed, *others, scrape]
    assert sorted(
        (ln["request_id"], ln["status"]) for ln in server.lines if "route" in ln
    ) == sorted(
        (response.headers["x-coatcheck-request-id"], response.status_code) for response in responses
    )
    line = server.line_of(proxied)
    assert line["audit_ids"] == [proxied.headers["x-coatcheck-audit-id"]]
    assert (line["route"], line["values"]["amount"]) == ("/v1/chat/completions", 1)
    assert [server.line_of(others[n])["route"] for n in (6, 7)] == ["/v1/models/{model}", "other"]

    of_crash = [
        ln for ln in server.lines if ln.get("request_id") == crashed.headers["x-request-id"]
    ]
    assert of_crash[0]["message"] == "Cannot read %s"
    assert of_crash[1]["crash"].startswith("ValueError")
    assert of_crash[-2]["message"].startswith("A request failed: KeyError at ")
    assert of_crash[-1]["code"] == "internal_error"
    assert server.log.count("An exception was not caught.") == 2
    assert "uvicorn.error" in {line["logger"] for line in server.lines}


def test_a_log_that_nobody_reads_holds_nothing_up_and_says_what_it_lost():
    reading, writing = os.pipe()
    line, added = b"x" * 99 + b"\n", 2 * MOST_LINES
    with (
        os.fdopen(reading, "rb") as reader,
        os.fdopen(writing, "wb"),
        closing(Backlog(writing, lambda count: b"%d\n" % count)) as backlog,
    ):
        for _ in range(added):
            backlog.add(line)
        kept = [reader.readline() for _ in range(MOST_LINES // 2)]
        backlog.add(b"end\n")
        kept += iter(reader.readline, b"end\n")

    lost = sum(int(said) for said in kept if said != line)
    assert lost > 0
    assert lost + kept.count(line) == added
