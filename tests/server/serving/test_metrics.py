import threading
import time

import pytest

from coatcheck.errors import StoreError
from coatcheck.server import monitoring
from coatcheck.storage.store import Store
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS, QUESTION
from tests.support.processes import total
from tests.support.provider import Raw, openai_stream
from tests.support.proxy import user
from tests.support.vendors import says, whole

CHAT = "/v1/chat/completions"
METRICS_KEY = "only-for-the-scraper"


@pytest.fixture
def gateway(start_gateway):
    return start_gateway(metrics_key=METRICS_KEY, embedding_model="none")


@pytest.fixture
def scraper(gateway):
    return gateway.client(None, Authorization=f"Bearer {METRICS_KEY}")


@pytest.fixture
def counted(scraper):
    """A request is counted just after its last byte."""

    def once(requests, route):
        wait_until(
            lambda: total(scraper.get("/metrics"), "requests_total", route=route) == requests
        )
        scrape = scraper.get("/metrics")
        return lambda name, **labels: total(scrape, name, route=route, **labels)

    return once


def chat(client, text, **more):
    return client.post(CHAT, json={"model": "m", "messages": [user(text)], **more})


def test_the_proxy_counts_values_tokens_and_invented_placeholders(gateway, provider, counted):
    app = gateway.client()
    provider.reply = says("I wrote to #email_1, #email_7 and #phone_2, about #issue_4.")
    chat(app, "Write to ilse@varga.example and bo@varga.example")
    chat(app, "Write to ilse@varga.example", stream=True)

    count = counted(2, CHAT)
    assert count("requests_total", method="POST", status="200") == 2
    assert count("values_masked_total", kind="email") == count("values_masked_total") == 3
    assert (count("tokens_total", type="input"), count("tokens_total", type="output")) == (14, 6)
    assert count("unknown_placeholders_total") == 4
    assert (count("added_latency_seconds_count"), count("first_chunk_seconds_count")) == (2, 1)
    assert count("refusals_total") == count("failures_total") == 0


def test_asking_masking_and_unmasking_are_counted_alike(gateway, provider, counted):
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})
    provider.reply = "#amount_1 and #amount_9"
    app.post("/v1/ask", json={"question": QUESTION, "stream": True})
    app.post("/v1/mask", json={"text": "Rs 70 and Rs 80"})
    app.post("/v1/unmask", json={"text": "#amount_1 #amount_30 #amount_31"})

    asked = counted(1, "/v1/ask")
    assert asked("values_masked_total", kind="amount") == 2
    assert asked("tokens_total", type="input") > asked("tokens_total", type="output") > 0
    assert asked("unknown_placeholders_total") == asked("first_chunk_seconds_count") == 1
    assert counted(1, "/v1/mask")("values_masked_total", kind="amount") == 2
    assert counted(1, "/v1/unmask")("unknown_placeholders_total") == 2


def test_a_refusal_is_told_from_a_failure(gateway, provider, counted):
    app = gateway.client()
    chat(gateway.client(None), "Hello")
    app.post(CHAT, content="{")
    provider.reply = whole({"error": {"message": "Busy"}}, 429)
    chat(app, "Hello")
    provider.reply = Raw(openai_stream(["Hel"]).chunks[:1], ends_cleanly=False)
    assert chat(app, "Hello", stream=True).status_code == 200

    count = counted(4, CHAT)
    assert [count("refusals_total", code=c) for c in ("unauthorized", "invalid_input")] == [1, 1]
    assert count("failures_total", code="provider_error") == count("refusals_total") == 2


def test_nonsense_token_counts_are_left_out(gateway, provider, counted):
    usage = {"prompt_tokens": -5, "completion_tokens": 1 << 40}
    provider.reply = whole({"choices": [], "usage": usage})

    assert chat(gateway.client(), "Hello").status_code == 200
    assert counted(1, CHAT)("tokens_total") == 0


def test_the_providers_time_is_not_added_latency(gateway, provider, counted):
    pause, rest = 0.2, threading.Event()

    def slowly(_):
        time.sleep(pause)
        threading.Timer(pause, rest.set).start()
        return Raw([rest, *openai_stream(["Hi"]).chunks])

    provider.reply, app, began = slowly, gateway.client(), time.perf_counter()
    chat(app, "Hello", stream=True)

    count = counted(1, CHAT)
    assert 0 < count("added_latency_seconds_sum") < time.perf_counter() - began - 1.5 * pause
    assert count("first_chunk_seconds_sum") >= 2 * pause


def test_the_metrics_key_opens_nothing_else(gateway, scraper):
    assert scraper.get("/metrics").headers["content-type"] == (
        "text/plain; version=0.0.4; charset=utf-8"
    )
    assert scraper.get("/v1/keys").status_code == 401
    assert scraper.get("/metrics", headers={"Authorization": b"Bearer \xe9"}).status_code == 401


def test_an_operator_can_see_that_the_database_is_down(gateway, scraper, counted, monkeypatch):
    def fail(*_, **__):
        raise StoreError("The database cannot be used: the disk reported an error.")

    app = gateway.client()
    with monkeypatch.context() as down:
        for name in ("reading", "writing", "check"):
            down.setattr(Store, name, fail)
        assert chat(app, "Hello").status_code == 503
        assert counted(1, CHAT)("refusals_total", code="store_unavailable") == 1
        assert total(scraper.get("/metrics"), "ready") == 0
        assert [app.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    assert total(scraper.get("/metrics"), "ready") == 1


def test_a_database_that_hangs_gets_one_probe_and_a_prompt_answer(gateway, scraper, monkeypatch):
    probes, back = [], threading.Event()
    monkeypatch.setattr(monitoring, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(Store, "check", lambda _: probes.append(1) or back.wait(30))

    said = [scraper.get("/readyz").json()["error"]["message"] for _ in range(3)]
    assert (said, len(probes)) == (["The database does not answer."] * 3, 1)
    assert total(scraper.get("/metrics"), "ready") == 0
    back.set()
    wait_until(lambda: scraper.get("/readyz").is_success)
