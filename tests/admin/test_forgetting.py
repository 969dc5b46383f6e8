import json
import time

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from sqlalchemy import func, select

from coatcheck.admin import erasure
from coatcheck.admin.retention import keep_house
from coatcheck.audit.proof import verify_log
from coatcheck.retrieval.index.postgres import INDEXES
from coatcheck.storage.embedded import KeyringFile
from coatcheck.storage.keyring import open_keyring
from coatcheck.storage.schema import metadata, owners
from tests.support.inbox import PAYMENTS, leaked

PAGE, RESERVED = 4096, 80


def forget(client, what, which):
    response = client.post("/v1/forget", json={"what": what, "which": which})
    assert response.status_code == 200, response.text
    return response.json()


def mask(client, text, profile="balanced"):
    return client.post("/v1/mask", json={"text": text, "profile": profile}).json()["text"]


def unmask(client, text):
    return client.post("/v1/unmask", json={"text": text}).json()["text"]


def is_traceable(services, word):
    """On PostgreSQL, only live rows are within reach, and a keyword is a keyed hash there."""
    if not services.settings.database_url:
        return word.encode() in every_page(services)
    with services.store.reading() as tx:
        rows = repr([tx.db.execute(select(t)).all() for t in (owners, *INDEXES.values())])
        ids = tx.db.scalars(select(owners.c.id)).all()
        hashes = [tx.cipher.lookup("term", owner_id, word)[:8].hex() for owner_id in ids]
    return any(form in rows for form in (word, *hashes))


def every_page(services):
    """The database and its write-ahead log, decrypted, free pages and all."""
    home = services.settings.home
    key = open_keyring(KeyringFile(home), home / "master.key").database
    data, log = (home / "coatcheck.db").read_bytes(), (home / "coatcheck.db-wal").read_bytes()
    pages = [data[start : start + PAGE] for start in range(PAGE, len(data), PAGE)]
    pages += [log[start : start + PAGE] for start in range(32 + 24, len(log), PAGE + 24)]
    return b"".join(
        Cipher(algorithms.AES(key), modes.CBC(page[-RESERVED:][:16]))
        .decryptor()
        .update(page[:-RESERVED])
        for page in pages
    )


@pytest.mark.parametrize(("what", "which"), [("message", "dinner"), ("value", "nuala FENNARD")])
def test_what_is_forgotten_is_gone_everywhere(asked, gateway, provider, what, which):
    placeholder = mask(asked, "Nuala Fennard")
    assert is_traceable(gateway.services, "nuala")

    assert forget(asked, what, which)["messages"] == 1

    assert not is_traceable(gateway.services, "nuala")
    assert unmask(asked, placeholder) == placeholder
    assert [
        m["id"] for m in asked.post("/v1/search", json={"query": "Nuala paid"}).json()["matches"]
    ] == ["taxi"]
    assert [entry["id"] for entry in asked.get("/v1/ledger").json()["entries"]] == ["taxi"]
    held = asked.get("/v1/export").text
    assert not {"Nuala", "Fennard", "88392017", "1,250.50"} & set(leaked(held))
    assert "for dinner" not in held
    assert "ORENZO TAKEDA" in held
    assert "PLACEHOLDERS" in held
    assert verify_log(gateway.services.store).erased_segments > 0
    asked.post("/v1/ask", json={"question": "Well?", "conversation_id": "c"})
    assert len(provider.requests[-1].json["messages"]) == 2


def test_a_value_that_another_message_holds_outlives_a_forgotten_message(asked):
    asked.post("/v1/sms", json={"messages": [{"text": "Paid Rs 75 to Nuala Fennard"}]})
    placeholder = mask(asked, "Nuala Fennard")
    forget(asked, "message", "dinner")
    assert unmask(asked, placeholder) == "Nuala Fennard"


def test_a_forgotten_value_stays_masked_under_a_new_number(gateway, open_services):
    app = gateway.client()
    assert mask(app, "bare quokka77 here") == "bare quokka77 here"
    assert (
        mask(app, "password: quokka77, paid Rs 4,321.50")
        == "password: #secret_1, paid Rs #amount_1"
    )

    forget(app, "value", "quokka77")
    forget(app, "value", "4,321.50")

    assert mask(app, "bare quokka77 here") == "bare #secret_2 here"
    assert mask(app, "Rs 4,321.50") == "Rs #amount_2"
    assert unmask(app, "#secret_1 #amount_1") == "#secret_1 #amount_1"
    assert mask(gateway.client("app", "orenzo"), "bare quokka77 here") == "bare quokka77 here"


def test_a_value_that_got_through_is_erased_from_the_log_and_masked_from_then_on(
    asked, gateway, provider
):
    asked.post("/v1/ask", json={"question": "Was that the\nlighthouse?"})
    forget(asked, "value", "Lighthouse")
    asked.post("/v1/ask", json={"question": "Was that the lighthouse?"})

    assert "lighthouse" not in gateway.client("auditor").get("/v1/audit/export").text


def test_a_session_is_forgotten_alone(asked, gateway):
    in_session = gateway.client(**{"X-Coatcheck-Session": "s"})
    in_session.post("/v1/ask", json={"question": "Did I pay Rs 9,876 for the piano?"})
    before = unmask(asked, "#amount_1")

    assert forget(asked, "session", "s")["values"] > 0

    assert (unmask(in_session, "#amount_1"), unmask(asked, "#amount_1")) == ("#amount_1", before)
    log = gateway.client("auditor").get("/v1/audit/export").text
    assert ("piano" in log, "And in all?" in log) == (False, True)
    assert mask(in_session, "Rs 5") != "Rs #amount_1"


@pytest.mark.parametrize("by_housekeeping", [True, False])
def test_an_idle_session_expires(gateway, monkeypatch, by_housekeeping):
    idle, busy = (gateway.client(**{"X-Coatcheck-Session": name}) for name in ("idle", "busy"))
    start, day = time.time(), 86_400
    for client in (idle, busy):
        mask(client, "password: quokka77")
    monkeypatch.setattr(time, "time", lambda: start + 20 * day)
    unmask(busy, "")
    monkeypatch.setattr(time, "time", lambda: start + 31 * day)
    if by_housekeeping:
        keep_house(gateway.services)
        assert gateway.client().get("/v1/export").text.count("quokka77") == 1

    assert (unmask(idle, "#secret_1"), unmask(busy, "#secret_1")) == ("#secret_1", "quokka77")
    assert mask(idle, "bare quokka77") == "bare #secret_2"


def test_a_forgotten_owner_leaves_only_hashes_and_no_number_is_reused(gateway, run):
    zoe, other = gateway.client("app", "zoe@example.org"), gateway.client("app", "orenzo")
    for client in (zoe, other):
        client.post("/v1/sms", json={"messages": PAYMENTS[client is other :][:1]})
        client.post("/v1/ask", json={"question": "What did I pay?"})
    owner_id = gateway.services.caller("zoe@example.org", "test").owner.id

    run("forget", "owner", "zoe@example.org", stdin="n\n", exits=1)
    assert zoe.get("/v1/ledger").json()["total"] == 1
    run("forget", "owner", "zoe@example.org", "--yes")

    left = [w for w in ("nuala", "zoe@example", "takeda") if is_traceable(gateway.services, w)]
    assert left == ["takeda"]
    with gateway.services.store.reading() as tx:
        tables = [table for table in metadata.sorted_tables if "owner_id" in table.c]
        left = {
            t.name
            for t in tables
            if tx.db.scalar(select(func.count()).where(t.c.owner_id == owner_id))
        }
    assert left == {"tombstones", "audit_segments"}
    assert zoe.get("/v1/ledger").status_code == 401
    assert other.get("/v1/ledger").json()["total"] == 1
    assert verify_log(gateway.services.store).erased_segments > 3
    back = gateway.client("app", "zoe@example.org")
    assert (unmask(back, "#amount_1"), mask(back, "Rs 5")) == ("#amount_1", "Rs #amount_2")
    assert "no owner" in run("forget", "owner", "nobody", "--yes", exits=1).stderr


def test_an_export_holds_all_of_one_owner_and_nothing_of_another(asked, gateway):
    asked.patch("/v1/ledger/entries/taxi", json={"category": "transport"})
    lines = [json.loads(line) for line in asked.get("/v1/export").text.splitlines()]

    types = {"owner", "message", "entry", "correction", "name", "value", "turn", "audit"}
    assert {line["type"] for line in lines} == types
    assert [line["data"]["text"] for line in lines if line["type"] == "message"] == [
        m["text"] for m in PAYMENTS
    ]
    assert leaked(gateway.client("app", "ilse").get("/v1/export").text) == []


def test_an_ordinary_word_cannot_take_the_inbox_with_it(asked):
    response = asked.post("/v1/forget", json={"what": "value", "which": "Paid"})

    assert "ordinary word" in response.json()["error"]["message"]
    assert asked.get("/v1/ledger").json()["total"] == 2


def test_a_message_forgotten_while_a_prompt_is_drafted_is_not_sent(
    asked, gateway, provider, monkeypatch
):
    detector, pending = gateway.services.scanner().detector, ["dinner"]
    conclude = detector.conclude

    def forget_meanwhile(texts, *earlier):
        if len(texts) > 1 and pending:
            forget(asked, "message", pending.pop())
        return conclude(texts, *earlier)

    monkeypatch.setattr(detector, "conclude", forget_meanwhile)
    answer = asked.post("/v1/ask", json={"question": "What did I pay?"}).json()

    assert [source["id"] for source in answer["sources"]] == ["taxi"]
    assert b"for dinner" not in provider.requests[-1].raw


PHONES = ["+91 98765 43210", "+919876543210", "09876543210", "98765-43210", "९८७६५४३२१०"]


@pytest.mark.parametrize(
    ("spellings", "also", "others"),
    [
        (PHONES, ["9876543210@ybl"], ["98765 43211", "Ref 55987654321077"]),
        (["4111111111111111", "4111 1111 1111 1111", "4111-1111-1111-1111"], [], ["4111 1111"]),
        (["Ravi Kumar", "Kumar, Ravi"], ["RAVIKUMAR", "ravi.kumar92@ybl"], ["Ravi Kumaran"]),
        (["Ravi Kumar", "RAVI KUMAR"], [], ["Ravi, Kumar and Sita", "Ravi. Kumar Motors"]),
        (["Jürgen Müller", "JUERGEN MUELLER"], ["Jurgen Muller"], ["Jurgen Miller"]),
        (["Łukasz Sæther", "LUKASZ SAETHER"], [], []),
        (["+33 6 12 34 56 78", "0033612345678"], ["06 12 34 56 78"], ["+31 6 12345678"]),
        (["+65 9123 4567", "+6591234567"], ["9123 4567"], ["shop, Rs 912,345.67"]),
        (["5007", "5007"], ["shop, Rs 5007.00"], ["shop, Rs 1.5007", "shop, Rs 5007.25"]),
        (
            ["lee@example.org", "Lee@Example.org"],
            ["<lee@example.org>."],
            ["ann.lee@example.org", "bruce-lee@example.org", "lee@example.org.uk"],
        ),
    ],
)
def test_a_value_goes_in_every_spelling(gateway, spellings, also, others):
    for number, spelling in enumerate(spellings):
        app = gateway.client("app", f"owner {number}")
        texts = enumerate((*spellings, *also, *others))
        messages = [{"id": f"m{at}", "text": f"Paid Rs 50 to {each}"} for at, each in texts]
        app.post("/v1/sms", json={"messages": [*messages, {"text": "Hi", "sender": spellings[1]}]})
        masked = [mask(app, f"Paid to {each}", "strict") for each in spellings]

        assert forget(app, "value", spelling)["messages"] == len(spellings) + len(also) + 1

        left = [message["text"] for message in app.get("/v1/sms").json()["messages"]]
        assert left == [f"Paid Rs 50 to {each}" for each in others]
        assert not any(s in unmask(app, m) for s, m in zip(spellings, masked, strict=True))


def test_what_will_go_is_shown_first_and_no_match_is_said(asked, run):
    asking = run("forget", "value", "Nuala Fennard", stdin="n\n", exits=1).stderr
    assert ("This erases 1 message" in asking, "dinner: " in asking) == (True, True)
    body = {"what": "value", "which": "Nuala Fennard", "dry_run": True}
    assert asked.post("/v1/forget", json=body).json()["examples"][0].startswith("dinner: ")
    assert asked.get("/v1/ledger").json()["total"] == 2

    assert "Nothing matched" in run("forget", "value", "Quorvel Ashby", "--yes").stderr
    assert forget(asked, "value", "Quorvel Ashby")["matched"] is False


class Interrupted(BaseException):
    pass


@pytest.mark.parametrize("steps_before_the_kill", range(5))
def test_an_erasure_that_is_killed_is_hidden_and_then_finished(
    asked, gateway, caller, monkeypatch, steps_before_the_kill
):
    step, allowed = erasure._step, iter(range(steps_before_the_kill))

    def step_or_die(*arguments):
        if next(allowed, None) is None:
            raise Interrupted
        return step(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Interrupted):  # noqa: PT012
        patch.setattr(erasure, "_step", step_or_die)
        erasure.forget(gateway.services.ledgers, caller, "value", "Nuala Fennard")

    assert gateway.client("app", "other").get("/v1/ledger").is_success
    held = asked.get("/v1/export").text
    assert not {"Nuala", "Fennard", "88392017", "1,250.50"} & set(leaked(held))
    assert "for dinner" not in held
    assert not is_traceable(gateway.services, "nuala")
    verify_log(gateway.services.store)


def test_the_report_is_whole_although_another_process_finishes_first(
    asked, gateway, caller, open_services, monkeypatch
):
    expected = erasure.preview(gateway.services.store, caller, "message", "dinner")
    search = erasure._traces

    def overtaken(*arguments):
        monkeypatch.setattr(erasure, "_traces", search)
        erasure._finish(open_services().ledgers, caller.owner)
        return search(*arguments)

    monkeypatch.setattr(erasure, "_traces", overtaken)
    monkeypatch.setattr(erasure, "_clear_up", lambda *_: None)
    forgotten = erasure.forget(gateway.services.ledgers, caller, "message", "dinner")

    assert (forgotten.messages, forgotten.values) == (1, expected.values)
    assert "for dinner" not in asked.get("/v1/export").text
