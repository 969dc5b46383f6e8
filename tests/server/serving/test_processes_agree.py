"""Two processes on one store: two workers on the embedded one, two gateways on PostgreSQL."""

import os
import random
import re
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from signal import SIGKILL

import httpx
import pytest

from coatcheck.audit.proof import verify_log
from coatcheck.retrieval.embedders import DEFAULT_MODEL
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS
from tests.support.processes import audit_records, total
from tests.support.proxy import user
from tests.support.vendors import says

CHAT = "/v1/chat/completions"
CLIENTS, ROUNDS = 64, 6


@pytest.fixture
def start_two(serve, database_url):
    """Gives a (server, process id) for each."""

    def start(**given):
        servers = [serve(**given), serve(**given)] if database_url else [serve(workers=2, **given)]
        return [(server, pid) for server in servers for pid in server.workers]

    return start


def chat(client, text, **more):
    return client.post(CHAT, json={"model": "m", "messages": [user(text)], **more})


def masked(client, text, profile="balanced"):
    return client.post("/v1/mask", json={"text": text, "profile": profile}).json()["text"]


def unmasked(client, text):
    return client.post("/v1/unmask", json={"text": text}).json()["text"]


def test_what_one_process_changes_the_other_sees_at_once(start_two, key, provider, subtests):
    provider.reply = says("Done.")
    one, other = (
        partial(server.client_of, pid, key)
        for server, pid in start_two(embedding_model=DEFAULT_MODEL)
    )
    for check in (
        *(_placeholders_and_names, _keys_and_logins, _rate_limits, _policy_terms),
        *(_messages, _documents, _a_forgotten_owner),
    ):
        with subtests.test(check.__name__):
            owner = {"x-coatcheck-owner": check.__name__}
            check(partial(one, **owner), partial(other, **owner))


def _placeholders_and_names(one, other):
    assert masked(other(), "a@varga.example, of copper kettle") == "#email_1, of copper kettle"
    assert masked(one(), "b@varga.example a@varga.example") == "#email_2 #email_1"
    assert unmasked(other(), "#email_2") == "b@varga.example"
    assert "#receiver_1" in masked(one(), "Paid Rs 5 to Copper Kettle.", "strict")
    assert "kettle" not in masked(other(), "a@varga.example, of copper kettle")


def _keys_and_logins(one, other):
    made = one().post("/v1/keys", json={"role": "app"}).json()
    login = one().post("/console/login", json={"key": made["key"]})
    cookie, token = login.headers["set-cookie"].partition(";")[0], login.json()["csrf_token"]
    ways_in = [
        {"x-api-key": made["key"]},
        {"x-api-key": "", "cookie": cookie, "x-csrf-token": token},
    ]

    def statuses():
        return [other().get("/console/login", headers=way).status_code for way in ways_in]

    assert statuses() == [200, 200]
    one().delete(f"/v1/keys/{made['details']['id']}")
    assert statuses() == [401, 401]


def _rate_limits(one, other):
    made = one().post("/v1/keys", json={"role": "service", "requests_per_minute": 2}).json()
    clients = [process(**{"x-api-key": made["key"]}) for process in (one, other, one, other)]
    assert [chat(client, "Hello").status_code for client in clients] == [200, 200, 429, 429]


def _policy_terms(one, other):
    assert masked(other(), "the big plan") == "the big plan"
    term = one().post("/v1/terms", json={"rule": "always_mask", "text": "big plan"}).json()
    assert masked(other(), "the big plan") == "the #term_1"
    one().delete(f"/v1/terms/{term['id']}")
    assert masked(other(), "the big plan") == "the big plan"


def _messages(one, other):
    def found(query):
        return [
            m["id"] for m in other().post("/v1/search", json={"query": query}).json()["matches"]
        ]

    def spent():
        return [line["amount"] for line in other().get("/v1/ledger/summary").json()["totals"]]

    one().post("/v1/sms", json={"messages": PAYMENTS[1:]})
    assert (found("takeda"), spent()) == (["taxi"], ["500.00"])
    one().post("/v1/sms", json={"messages": PAYMENTS[:1]})
    assert found("paying for an evening meal")[0] == found("88392017")[0] == "dinner"
    assert spent() == ["1750.50"]
    one().patch("/v1/ledger/entries/taxi", json={"amount": "50"})
    assert spent() == ["1300.50"]
    one().post("/v1/forget", json={"what": "message", "which": "dinner"})
    assert "dinner" not in found("paying for an evening meal") + found("88392017")
    assert spent() == ["50.00"]
    one().delete("/v1/sms/taxi")
    assert found("takeda") == spent() == []


def _documents(one, other):
    def found():
        matches = other().get("/api/rag/search", params={"q": "vacation"}).json()["matches"]
        return " ".join(match["text"] for match in matches)

    for days in ("twenty", "thirty"):
        text = f"Staff get {days} days of paid holiday."
        one().post("/api/rag/ingest", json={"title": "Leave", "text": text})
        assert re.findall("twenty|thirty", found()) == [days]
    one().delete(f"/api/rag/sources/{one().get('/api/rag/sources').json()[0]['id']}")
    assert found() == ""


def _a_forgotten_owner(one, other):
    other().post("/v1/sms", json={"messages": PAYMENTS})
    assert other().post("/v1/search", json={"query": "dinner"}).json()["matches"]
    assert unmasked(other(), masked(other(), "a@varga.example")) == "a@varga.example"
    one().post("/v1/forget", json={"what": "owner", "which": "_a_forgotten_owner"})
    assert other().post("/v1/search", json={"query": "dinner"}).json()["matches"] == []
    assert unmasked(other(), "#email_1") == "#email_1"


class Crowd:
    """Clients that all meet the same new values in the same round, each in its own order."""

    def __init__(self):
        self.sent, self.answered = {}, []
        self.may_finish = threading.Event()

    def talk(self, number, client, spare):
        chance = random.Random(number)
        for turn in range(ROUNDS):
            if turn == ROUNDS - 1:
                self.may_finish.wait(120)
            values = [f"guest{n}@varga.example" for n in chance.sample(range(40 * (turn + 1)), 6)]
            tag = "".join(chr(ord("a") + n) for n in (*divmod(number, 26), turn))
            self.sent[tag], text = values, " ".join([tag, *values])
            try:
                reply = chat(client, text)
            except httpx.TransportError:
                client, reply = spare, chat(spare, text)
            assert reply.raise_for_status().json()["choices"][0]["message"]["content"] == text
            self.answered.append(reply.headers["x-coatcheck-audit-id"])


def test_a_crowd_and_a_kill_leave_one_placeholder_a_value_and_a_whole_chain(
    start_two, key, provider, services
):
    (survivor, its_pid), (victim, doomed) = processes = start_two()
    crowd, killing = Crowd(), threading.Lock()

    def echo(request):
        if len(provider.requests) > CLIENTS * ROUNDS // 2 and killing.acquire(blocking=False):
            os.kill(doomed, SIGKILL)
            crowd.may_finish.set()
        return says(request.json["messages"][-1]["content"])(request)

    provider.reply = echo
    clients = [server.client_of(pid, key) for server, pid in processes * (CLIENTS // 2)]
    spares = [survivor.client(key) for _ in clients]
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(crowd.talk, range(CLIENTS), clients, spares))

    meanings = defaultdict(set)
    for request in provider.requests:
        tag, *placeholders = request.json["messages"][-1]["content"].split()
        for placeholder, value in zip(placeholders, crowd.sent[tag], strict=True):
            meanings[placeholder].add(value)
    values = [value for meant in meanings.values() for value in meant]
    assert len(meanings) == len(values) == len(set(values)) > 150
    assert unmasked(survivor.client_of(its_pid, key), " ".join(meanings)).split() == values
    assert "varga" not in provider.sent

    verify_log(services.store)
    logged = Counter(record.body.encode() for record in audit_records(services, "request"))
    assert Counter(request.raw for request in provider.requests) <= logged
    ended = {record.header["request"] for record in audit_records(services, "outcome")}
    assert len(set(crowd.answered) & ended) == CLIENTS * ROUNDS
    assert any(line["pid"] == doomed and "audit_ids" in line for line in victim.lines)


@pytest.mark.embedded
def test_one_scrape_sums_all_workers_and_a_dead_one_is_replaced(serve, key):
    server = serve(workers=2)
    first, second = server.workers

    def masks(pid):
        return total(server.client_of(pid, key).get("/metrics"), "values_masked_total")

    for pid in (first, second, second):
        server.line_of(server.client_of(pid, key).post("/v1/mask", json={"text": "Rs 5"}))
    assert masks(first) == masks(second) == 3

    os.kill(second, SIGKILL)
    (successor,) = wait_until(lambda: set(server.workers) - {first, second})
    assert unmasked(server.client_of(successor, key), "#amount_1") == "5"
    assert masks(successor) == 3
    assert f"Worker {second} has ended, and is replaced." in server.log
