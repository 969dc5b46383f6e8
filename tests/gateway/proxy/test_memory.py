"""What a process remembers of a chat is within reach of erasure."""

import gc

import pytest

from coatcheck.admin.erasure import forget
from coatcheck.admin.retention import ErasureWatch
from coatcheck.admin.sessions import expire_sessions
from coatcheck.ingest.imports import post_messages
from coatcheck.ingest.inbox import delete_message
from coatcheck.masking.detection.echo import Sought
from coatcheck.masking.detection.messages import Candidate
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.queries.vault import VaultRows
from tests.support.gateway import wait_until
from tests.support.proxy import assistant

PAID = "Rs.450.00 debited from A/c XX1234 to QUORVATH STORES on 12-03-25. Avl Bal Rs.900.00"


def remembering(name):
    gc.collect()
    return {
        type(held)
        for held in gc.get_objects()
        if (type(held) is Candidate and name in held.text)
        or (type(held) is Sought and name in held.value.text)
    }


@pytest.mark.parametrize("ending", ["erasure", "expiry"])
def test_a_chats_wordings_and_values_go_with_what_is_stored(start_tool, ending):
    tool = start_tool()
    services, session = tool.gateway.services, {"x-coatcheck-session": "a"}
    tool.chat(PAID, assistant(tool.answer(PAID, headers=session)), "And now?", headers=session)
    assert remembering("QUORVATH") == {Candidate, Sought}

    if ending == "erasure":
        forget(services.ledgers, services.caller("me", "test"), "owner", "me")
    else:
        assert expire_sessions(services.store, days=-1) == 1
    ErasureWatch(services.scanner()).look()

    wait_until(lambda: not remembering("QUORVATH"))


def test_a_turns_values_are_decrypted_once(tool, monkeypatch):
    read, contents_of = [], VaultRows.contents_of

    def noting(rows, placeholders):
        read.extend(placeholders)
        return contents_of(rows, placeholders)

    monkeypatch.setattr(VaultRows, "contents_of", noting)
    history = ["Orenzo Takeda owes EUR 1,200"]
    for turn in ("Really?", "Sure?", "Is 1200 right?"):
        history += [assistant(tool.answer(*history)), turn]
    tool.chat(*history)

    assert read.count("#person_1") == 1
    assert tool.got["messages"][-1]["content"] == "Is #amount_2 right?"


def test_a_deleted_message_goes_and_so_does_what_a_late_scan_adds(services, caller):
    scanner, watch = services.scanner(), ErasureWatch(services.scanner())
    post_messages(services.intake(), caller, [{"id": "paid", "text": PAID}])
    begun = scanner.context(caller.owner.id, (), Profile.STRICT)
    watch.look()
    assert remembering("QUORVATH")

    delete_message(services.ledgers, caller, "paid")
    watch.look()
    assert not remembering("QUORVATH")

    scanner.detector.detect(PAID, begun)
    watch.look()
    assert not remembering("QUORVATH")
