import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS, QUESTION
from tests.support.processes import audit_records, is_running
from tests.support.provider import Raw, openai_stream
from tests.support.proxy import user


@pytest.fixture
def pausing(provider):
    """The provider stops in mid-answer: for good, or until the event if told "Be brief"."""
    go_on, at_the_end = threading.Event(), threading.Event()
    first, *rest = openai_stream(["Dear ", "#email_1."]).chunks
    provider.reply = lambda got: Raw(
        [first, go_on if b"Be brief with" in got.raw else at_the_end, *rest]
    )
    yield go_on
    at_the_end.set()


def chat(client, text):
    body = {"model": "m", "messages": [user(text)], "stream": True}
    return client.post("/v1/chat/completions", json=body)


def is_refused(url):
    try:
        httpx.get(f"{url}/healthz", verify=False)
    except httpx.TransportError as error:
        return isinstance(error, httpx.ConnectError)
    return False


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.embedded)])
def test_sigterm_lets_streams_finish_and_records_those_it_cuts_off(
    serve, key, provider, pausing, services, workers
):
    server = serve(workers=workers, shutdown_delay=2, drain_seconds=2)
    url, prober, *clients = server.url, *(server.client(key) for _ in range(4))
    prober.post("/v1/sms", json={"messages": PAYMENTS})
    with ThreadPoolExecutor() as pool:
        brief = pool.submit(chat, clients[0], "Be brief with ilse@varga.example")
        endless = [
            pool.submit(chat, clients[1], "Go on and on"),
            pool.submit(clients[2].post, "/v1/ask", json={"question": QUESTION, "stream": True}),
        ]
        wait_until(lambda: len(provider.requests) == 3)

        server.process.terminate()
        wait_until(lambda: "shutting_down" in prober.get("/readyz").text)
        assert prober.get("/healthz").is_success
        wait_until(lambda: is_refused(url))
        pausing.set()

        assert "ilse@varga.example" in brief.result().text
        assert brief.result().text.endswith("data: [DONE]\n\n")
        assert all(isinstance(cut.exception(), httpx.TransportError) for cut in endless)
    assert server.process.wait(60) == 0
    outcomes = [record.header["outcome"] for record in audit_records(services, "outcome")]
    assert sorted(outcomes) == ["cancelled", "cancelled", "ok"]
    assert [line.get("code") for line in server.lines].count("cancelled") == 2


@pytest.mark.embedded
def test_workers_finish_their_streams_and_stop_when_their_parent_is_killed(
    serve, key, provider, pausing
):
    server = serve(workers=2)
    client, workers = server.client(key), server.workers
    parent, worker = (Path(f"/proc/{p}/maps").read_text() for p in (server.process.pid, workers[0]))
    assert "spacy" in worker
    assert [library for library in ("spacy", "onnxruntime", "faiss") if library in parent] == []
    with ThreadPoolExecutor() as pool:
        brief = pool.submit(chat, client, "Be brief with ilse@varga.example")
        wait_until(lambda: provider.requests)

        server.process.kill()
        wait_until(lambda: server.log.count("Shutting down") == 2)
        pausing.set()
        assert "ilse@varga.example" in brief.result().text
    wait_until(lambda: not any(map(is_running, workers)))
