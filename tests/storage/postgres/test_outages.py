from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from coatcheck.audit.proof import verify_log
from coatcheck.audit.review import RecordFilter, list_records
from coatcheck.errors import AuditBroken
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS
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

    # A crash of the database may take an outcome, and never a request's record.
    store = gateway.services.store
    assert verify_log(store).losses == ()
    assert len(list_records(store, RecordFilter(type="request"), 100)) >= len(provider.requests)

    with stopped(own_postgres, "fast"):
        pass
    assert chat().is_success, "a restart between two requests should cost none"


def test_after_a_restore_a_running_gateway_forgets_what_was_lost(
    start_gateway, postgres, database_url
):
    gateway = start_gateway(embedding_model="none", openai_base_url=None, openai_api_key=None)
    app = gateway.client()
    name = database_url.rpartition("/")[2]

    def total():
        return app.post("/v1/ask", json={"question": "How much did I spend?"}).json()["answer"]

    def mask(text):
        return app.post("/v1/mask", json={"text": text, "profile": "balanced"}).json()["text"]

    app.get("/v1/ledger")
    postgres.admin(
        f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    backup = postgres.empty_database(template=name).rpartition("/")[2]
    app.post("/v1/sms", json={"messages": PAYMENTS[:1]})
    assert "1,250.50" in total()
    assert "fennard" not in (first := mask("ask nuala fennard"))

    postgres.drop(database_url)
    postgres.admin(f"ALTER DATABASE {backup} RENAME TO {name}")
    app.post("/v1/sms", json={"messages": PAYMENTS[1:]})

    assert "500" in total()
    assert "takeda" not in mask("ask orenzo takeda")
    assert mask("ask orenzo takeda") != first
    with pytest.raises(AuditBroken, match="went back in time"):
        verify_log(gateway.services.store)


def test_a_restored_dump_gives_no_number_out_again_with_no_mark(
    run, postgres, database_url, tmp_path
):
    run("mask", stdin="a@example.org")
    # As pg_restore does, this makes the table anew.
    postgres.admin(
        "ALTER TABLE counters RENAME TO dumped; CREATE TABLE counters (LIKE dumped INCLUDING ALL);"
        "INSERT INTO counters TABLE dumped; DROP TABLE dumped; GRANT ALL ON counters TO PUBLIC",
        database_url,
    )
    key = str(tmp_path / "home/master.key")
    (settings := tmp_path / "settings.yaml").write_text(f"master_key_file: {key}")

    masked = run("--home", tmp_path / "new", "--config", settings, "mask", stdin="b@example.org")

    assert int(masked.stdout.removeprefix("#email_")) > 1_000_000
