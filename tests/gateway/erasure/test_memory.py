import gc
import weakref

from coatcheck.gateway.edges.http import chores
from coatcheck.gateway.flows.erasure.forgetting import forget_owner
from coatcheck.ledger.parties import party_key
from coatcheck.storage.queries import owners
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS


class Held:
    pass


def held_of(runtime, name):
    owner_id = runtime.caller(name, "test").owner.id
    with runtime.store.reading() as tx:
        mirror = tx.mirrors.of(Held, owner_id, owners.revision(tx, owner_id))
        return [weakref.ref(mirror), weakref.ref(runtime.name_book.names_of(tx, owner_id))]


def test_a_server_lets_go_of_what_another_process_has_erased(
    start_gateway, runtime, caller, monkeypatch
):
    monkeypatch.setattr(chores, "SECONDS_BETWEEN_LOOKS", 0.02)
    gateway = start_gateway(embedding_model="none")
    gateway.client().post("/v1/sms", json={"messages": PAYMENTS})
    mine, a_strangers = held_of(gateway.runtime, "me"), held_of(gateway.runtime, "zoë")
    assert all(held() is not None for held in mine)
    assert party_key.cache_info().currsize

    forget_owner(runtime, caller)

    wait_until(lambda: party_key.cache_info().currsize == 0)
    gc.collect()
    assert [held() is None for held in mine + a_strangers] == [True, True, False, False]
