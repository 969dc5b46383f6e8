from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from coatcheck.gateway.flows.auditing.proof import verify_log
from tests.support.gateway import wait_until
from tests.support.proxy import user


@contextmanager
def stopped(server, mode):
    server.stop(mode)
    yield
    server.start()


@pytest.fixture
def gateway(start_gateway, own_postgres):
    return start_gateway(database_url=own_postgres.empty_database(), embedding_model="none")


@pytest.fixture
def chat(gateway, provider):
    app = gateway.client()
    provider.reply = "Noted: #email_1."
    body = {"model": "m", "messages": [user("Write to ilse.varga@example.org")]}
    return lambda _=None: app.post("/v1/chat/completions", json=body)


def test_while_the_database_is_away_nothing_is_sent_and_then_all_is_well(
    gateway, chat, provider, own_postgres
):
    probe = gateway.client(None)
    assert chat().is_success
    outages = stopped(own_postgres, "fast"), stopped(own_postgres, "immediate")

    for outage in (*outages, own_postgres.frozen()):
        sent = len(provider.requests)
        with outage, ThreadPoolExecutor(24) as pool:
            refusals = list(pool.map(chat, range(24)))
            assert probe.get("/readyz").status_code == 503
            assert probe.get("/healthz").status_code == 200
        assert {refusal.status_code for refusal in refusals} == {503}
        assert len(provider.requests) == sent

        wait_until(lambda: probe.get("/readyz").is_success)
        assert "Noted: ilse.varga@example.org." in chat().text

    assert verify_log(gateway.runtime.store).records > 2 * len(provider.requests)

    with stopped(own_postgres, "fast"):
        pass
    assert chat().is_success, "a restart between two requests should cost none"
