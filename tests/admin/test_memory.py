import gc
import weakref

from coatcheck.admin.erasure import forget
from coatcheck.ledger.parties import party_key
from coatcheck.server import app
from coatcheck.storage import owners
from tests.support.gateway import wait_until
from tests.support.inbox import PAYMENTS


class Held:
    pass


def held_of(services, name):
    owner_id = services.caller(name, "test").owner.id
    with services.store.reading() as tx:
        mirror = tx.mirrors.of(Held, owner_id, owners.revision(tx, owner_id))
        return [
            weakref.ref(mirror),
            weakref.ref(services.scanner().name_book.names_of(tx, owner_id)),
        ]


def test_a_server_lets_go_of_what_another_process_has_erased(
    start_gateway, services, caller, monkeypatch
):
    monkeypatch.setattr(app, "SECONDS_BETWEEN_LOOKS", 0.02)
    gateway = start_gateway(embedding_model="none")
    gateway.client().post("/v1/sms", json={"messages": PAYMENTS})
    mine, a_strangers = held_of(gateway.services, "me"), held_of(gateway.services, "zoë")
    assert all(held() is not None for held in mine)
    assert party_key.cache_info().currsize

    forget(services.ledgers, caller, "owner", caller.owner.name)

    wait_until(lambda: party_key.cache_info().currsize == 0)
    gc.collect()
    assert [held() is None for held in mine + a_strangers] == [True, True, False, False]
