import json
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import func, select, text

from coatcheck.audit import chain, log
from coatcheck.audit.chain import Checkpoint
from coatcheck.audit.log import record_of
from coatcheck.audit.proof import (
    Extent,
    export_lines,
    export_log,
    make_checkpoint,
    public_key,
    verify_export,
    verify_log,
)
from coatcheck.audit.queries import audit
from coatcheck.audit.review import LogPeriod, RecordFilter
from coatcheck.errors import AuditBroken
from coatcheck.storage.keyring import Cipher
from coatcheck.storage.schema import audit_links, audit_segments
from tests.support.inbox import leaked


@pytest.fixture
def store(services, caller):
    with services.store.writing() as tx:
        for n in range(1, 6):
            log.append(tx, "note", caller.attribution("test"), {}, [b"shared ", b"body %d" % n])
    return services.store


@pytest.fixture
def lines(store):
    return [line.encode() for line in export_log(store, "test", RecordFilter())]


def run_sql(store, statement):
    with store.writing() as tx:
        tx.db.execute(text(statement))


def test_a_record_holds_the_exact_bytes_and_its_outcome_the_masked_reply(asked, gateway, provider):
    auditor = gateway.client("auditor")
    _, first = auditor.get("/v1/audit").json()

    request, outcome = auditor.get(f"/v1/audit/{first['id']}").json()

    assert request["body"].encode() == provider.requests[0].raw
    assert (first["owner"], first["route"], first["outcome"]) == ("me", "ask", "ok")
    assert request["header"]["kinds"] == {"amount": 2, "receiver": 2, "refid": 2, "account": 1}
    assert request["header"].keys() >= {"time", "actor", "provider", "model", "policy"}
    assert outcome["body"] == "You paid #receiver_1 and #receiver_2."
    assert outcome["header"]["tokens"]["input"] > outcome["header"]["tokens"]["output"] > 0
    assert leaked(auditor.get("/v1/audit/export").text) == []


def test_the_record_is_committed_before_the_provider_is_called(gateway, provider):
    auditor, seen = gateway.client("auditor"), []
    provider.reply = lambda request: seen.extend(auditor.get("/v1/audit").json()) or "Hi"

    audit_id = gateway.client().post("/v1/ask", json={"question": "Hello?"}).json()["audit_id"]

    assert [(record["id"], record["outcome"]) for record in seen] == [(audit_id, "none")]


def test_an_export_verifies_with_only_the_public_key(run, store, tmp_path):
    (tmp_path / "log").write_text(run("audit", "export").stdout.replace("\n", "\r\n"))
    (tmp_path / "key").write_text(run("audit", "public-key").stdout)
    (tmp_path / "empty").touch()
    elsewhere = ("--home", tmp_path / "nowhere", "audit", "verify")

    assert "5 records" in run(*elsewhere, tmp_path / "log", "--public-key", tmp_path / "key").stdout
    assert (
        "another key"
        in run(*elsewhere, tmp_path / "log", "--public-key", "ab" * 32, exits=1).stderr
    )
    assert "no records" in run(*elsewhere, tmp_path / "empty", exits=1).stderr
    assert not (tmp_path / "nowhere").exists()


def edited(lines, old, new):
    assert old in lines[2]
    return [*lines[:2], lines[2].replace(old, new), *lines[3:]]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda x: edited(x, b"body 3", b"body 9"), "Record 3: its body"),
        (lambda x: edited(x, b"body 3", b"body 3 and more"), "Record 3: its body"),
        (lambda x: edited(x, b'"route": "test"', b'"route": "ask"'), "Record 3: its header"),
        (lambda x: edited(x, b'{"header"', b'{"body": "seen first", "header"'), "Line 3"),
        (lambda x: edited(x, b'{"header"', b'{"extra": 1, "header"'), "Record 3"),
        (lambda x: x[:2] + x[3:], "Record 3: another stands"),
        (lambda x: x[:2] + x[1:], "Record 3: another stands"),
        (lambda x: [*x[:2], x[3], x[2], *x[4:]], "Record 3: another stands"),
        (lambda x: x[1:], "Record 1 is missing"),
        (lambda x: x[:4] + x[5:], "Record 5 is missing"),
        (lambda x: x[:-1], "tail was cut"),
        (lambda x: [*x, x[0]], "added after"),
        (lambda x: [*x[:-1], x[-1].replace(b'"sequence": 5', b'"sequence": 4')], "was changed"),
    ],
)
def test_any_change_to_an_export_is_named(lines, change, says):
    assert verify_export(lines, None, []).records == 5
    with pytest.raises(AuditBroken, match=says):
        verify_export(change(lines), None, [])


def test_a_body_cannot_be_blanked_without_an_erasure_record(lines):
    record = json.loads(lines[2])
    digest = chain.Segment(bytes.fromhex(record["segments"][1]["salt"]), b"body 3").digest
    record |= {"body": "shared [erased]", "segments": [record["segments"][0], {"erased": digest}]}

    with pytest.raises(AuditBroken, match="Record 3: part of its body is gone"):
        verify_export([*lines[:2], json.dumps(record).encode(), *lines[3:]], None, [])


def test_an_export_signed_again_by_another_key_fails_against_the_real_one(store, lines):
    forger = Cipher(bytes(32), bytes(32), Ed25519PrivateKey.generate().private_bytes_raw())
    head = json.loads(lines[2])["digest"]
    forged = [*lines[:3], Checkpoint.sign(forger, 3, head, export={"first": 1}).line.encode()]

    with pytest.raises(AuditBroken, match="another key"):
        verify_export(forged, public_key(store), [])


def test_a_period_verifies_by_itself_even_if_erased_since(store, caller):
    with store.writing() as tx:
        third = next(audit.records(tx, first=3))
        log.erase(tx, caller.attribution("test"), {}, [last_segment(tx, third)])
    with store.reading() as tx:
        period = [line.encode() for line in export_lines(tx, Extent(LogPeriod(), 2, 4, ""))]

    verified = verify_export(period, public_key(store), [])
    assert (verified.first, verified.last, verified.erased_segments) == (2, 4, 1)


def last_segment(tx, row):
    return record_of(tx, row).segments[-1].digest


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        (
            "UPDATE audit_records SET header = replace(header, 'test', 'x') WHERE sequence = 2",
            "Record 2",
        ),
        ("UPDATE audit_records SET type = 'outcome' WHERE sequence = 2", "Record 2"),
        ("DELETE FROM audit_records WHERE sequence = 4", "Record 4"),
        ("UPDATE audit_segments SET sealed = NULL", "Record 1: part of its body is gone"),
        ("UPDATE audit_segments SET sealed = substr(sealed, 1, 20)", "Record 1: its body"),
        ("DELETE FROM audit_records", "tail was cut"),
    ],
)
def test_a_change_in_the_store_is_named(store, statement, says):
    run_sql(store, statement)
    with pytest.raises(AuditBroken, match=says):
        verify_log(store)


def test_an_operator_with_every_key_is_caught_by_a_checkpoint_kept_elsewhere(store, caller):
    kept = [make_checkpoint(store)]
    run_sql(store, "DELETE FROM audit_checkpoints")
    run_sql(store, "DELETE FROM audit_records WHERE sequence > 3")
    assert verify_log(store).records == 3
    with pytest.raises(AuditBroken, match="Record 4 is missing"):
        verify_log(store, kept)

    with store.writing() as tx:
        for _ in range(3):
            log.append(tx, "note", caller.attribution("test"), {}, [b"innocent"])
    with pytest.raises(AuditBroken, match="rewritten"):
        verify_log(store, kept)
    with pytest.raises(AuditBroken, match="rewritten"):
        verify_export(map(str.encode, export_log(store, "test", RecordFilter())), None, kept)
    with pytest.raises(AuditBroken, match="was changed"):
        verify_log(store, [replace(kept[0], statement={**kept[0].statement, "sequence": 99})])


def test_a_long_chat_stores_only_its_new_text_and_is_checkpointed(services, caller):
    turns = [b"turn %d " % n + b"x" * 1000 for n in range(100)]
    with services.store.writing() as tx:
        for count in range(1, 101):
            log.append(tx, "note", caller.attribution("test"), {}, [*turns[:count], b"tools" * 200])
        stored = tx.db.scalar(select(func.sum(func.length(audit_segments.c.sealed))))
        links = tx.db.scalar(select(func.count()).select_from(audit_links))

    assert (stored < 110_000, links) == (True, 200)
    assert verify_log(services.store).checkpoints >= 2
