"""The promises of docs/architecture.md, held against a real `coatcheck serve` process."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import anyio
import httpx
import pytest
from sqlalchemy import select, text

import coatcheck
from coatcheck.errors import MaskingFailed, StoreError
from coatcheck.gateway.egress.outbound import Outgoing, clear, fields, serialise
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.masking.values import Masked
from coatcheck.storage.schema import metadata
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS, QUESTION, leaked
from tests.support.provider import Raw

# Python's own audit hook sees every look-up and connection, whichever library makes it.
WATCHED_SERVER = """
import logging, sys
logging.basicConfig(level=logging.DEBUG)
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        print("CONNECT", arguments[1], file=sys.stderr, flush=True)
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print("CONNECT", arguments[:2], file=sys.stderr, flush=True)
sys.addaudithook(watch)
sys.modules["uvloop"] = None  # It connects in C, unseen by the hook.
from coatcheck.cli.main import main
main()
"""


@pytest.mark.parametrize("caches", ["filled", "empty"])
def test_serving_calls_only_the_provider_and_leaves_no_private_text(
    run, provider, tmp_path, caches
):
    key = run("keys", "create", "--role", "app").stdout.strip()
    log, temporary = tmp_path / "server.log", tmp_path / "tmp"
    temporary.mkdir()
    environment = os.environ | {
        "COATCHECK_OPENAI_BASE_URL": f"{provider.url}/v1",
        "OPENAI_BASE_URL": "http://127.0.0.1:1/v1",
        "TMPDIR": str(temporary),
    }
    if caches == "empty":
        environment |= dict.fromkeys(("HF_HUB_CACHE", "TIKTOKEN_CACHE_DIR"), str(tmp_path / "none"))
    command = [sys.executable, "-c", WATCHED_SERVER, "serve", "--port", "0"]

    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            url = wait_until(lambda: re.search(r"serving on (\S+)", log.read_text()))[1]
            _use_everything(url, key, provider)
            while_running = _everything_under(tmp_path)
        finally:
            server.terminate()

    connections = set(re.findall(r"CONNECT (.*)", log.read_text()))
    assert connections == {f"('127.0.0.1', {provider.port})"}
    assert leaked(while_running + _everything_under(tmp_path) + provider.sent) == []
    assert key not in while_running


def _use_everything(url, key, provider):
    with httpx.Client(base_url=url, headers={"x-api-key": key}, timeout=60) as client:
        assert client.post("/v1/sms", json={"messages": PAYMENTS}).json()["added"] == 2
        provider.reply = "{{ sum(#amount_1, #amount_2) }} to #receiver_1"
        assert "1,750.50" in client.post("/v1/ask", json={"question": QUESTION}).text
        provider.reply = Raw([b"{}"], 500, {})
        assert client.post("/v1/ask", json={"question": "And Nuala Fennard?"}).status_code == 502
        assert "#email_1" in client.post("/v1/mask", json={"text": "nuala@fennard.corp"}).text
        assert client.get("/v1/ledger", params={"party": "Nuala Fennard"}).json()["total"] == 1
        assert client.post("/v1/mask", content='{"text": "Nuala').status_code == 400


def _everything_under(folder):
    return "".join(p.read_bytes().decode("latin-1") for p in folder.rglob("*") if p.is_file())


def test_private_text_is_sealed_even_inside_the_database(gateway):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})
    app.post("/v1/ask", json={"question": "What did I pay Nuala Fennard?"})

    with gateway.services.store.reading() as tx:
        rows = [row for table in metadata.sorted_tables for row in tx.db.execute(select(table))]
    assert len(rows) > 20
    assert leaked(repr(rows)) == []


def test_nothing_is_sent_if_the_log_cannot_be_written(gateway, provider):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})
    with gateway.services.store.writing() as tx:
        tx.db.execute(text("ALTER TABLE audit_links RENAME TO gone"))

    assert app.post("/v1/ask", json={"question": QUESTION}).status_code == 503
    assert provider.requests == []
    assert app.post("/v1/unmask", json={"text": "#amount_1"}).json()["text"] == "#amount_1"


def test_nothing_is_sent_if_masking_does_not_finish(start_gateway, provider):
    response = (
        start_gateway(masking_timeout=1e-9).client().post("/v1/ask", json={"question": "Nuala?"})
    )

    assert (response.json()["error"]["code"], provider.requests) == ("masking_failed", [])


@pytest.mark.parametrize(
    "tree", ["raw", [Masked("a"), "raw"], {"raw": 1}, b"raw", Masked("a") + "raw"]
)
def test_text_that_was_never_masked_cannot_be_serialised(tree):
    with pytest.raises(MaskingFailed):
        serialise(fields(content=tree))


def test_a_request_whose_record_was_not_committed_is_not_sent(open_services, provider):
    services = open_services(openai_base_url=provider.url)
    who = services.caller("me", "test").attribution("ask")
    outgoing = Outgoing(upstream_for_asking(services.settings), "/", fields())
    with suppress(InterruptedError), services.store.writing() as tx:
        cleared = clear(tx, who, outgoing, "default")
        raise InterruptedError

    with pytest.raises(StoreError, match="not on disk"):
        anyio.run(services.egress.send(cleared).__aenter__)
    assert provider.requests == []


def test_few_modules_may_vouch_for_text():
    source = Path(coatcheck.__file__).parent
    vouching = {
        path.relative_to(source).as_posix()
        for path in source.rglob("*.py")
        if re.search(r"(?<!class )\bMasked\(", path.read_text(encoding="utf-8"))
    }
    assert vouching == {
        "gateway/egress/outbound.py",
        "gateway/proxy/masking.py",
        "masking/masker.py",
        "prompts/layout.py",
        "gateway/ask/question.py",
    }
