"""One owner's erasure: other owners must hardly wait, and a kill must not undo it."""

import itertools
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx

from benchmarks.faults.site import Site
from benchmarks.faults.traffic import Traffic
from benchmarks.inbox import Inbox

_MOST_TIMES_SLOWER = 20
_NAME, _SPELLINGS = "Tavrin Harrow", ("Tavrin Harrow", "HARROW, TAVRIN", "tavrinharrow@okbank")


def beside_other_owners(site: Site, messages: int) -> str:
    """A tenth of the inbox goes with a name, and then the rest with its owner."""
    _import(site, "large", messages)
    traffic, said = Traffic(site), []
    with site.serving() as server, ThreadPoolExecutor(1) as aside:

        def chat() -> float:
            began = time.perf_counter()
            assert (error := traffic.send(server.client, "chat")) is None, error
            return time.perf_counter() - began

        usual = median(chat() for _ in range(50))
        for what, which in (("value", _NAME), ("owner", "large")):
            began = time.monotonic()
            erasing, waits = aside.submit(_forget, server.client, "large", what, which), [chat()]
            while not erasing.done():
                waits.append(chat())
            erased = erasing.result().raise_for_status().json()["messages"]
            said.append(
                f"{erased:,} messages went in {time.monotonic() - began:.0f} s, and the slowest of "
                f"{len(waits):,} chats took {max(waits) * 1000:.0f} ms"
            )
            assert max(waits) <= _MOST_TIMES_SLOWER * max(usual, 0.02), said[-1]
    return f"A chat usually took {usual * 1000:.0f} ms; {'; '.join(said)}"


def kill_erasing(site: Site, kills: int, chance: random.Random, messages: int = 600) -> str:
    """Once it has begun, the owner's next use finds it finished."""
    site.settings["embedding_model"] = "none"
    landed, seconds = 0, 0.0
    for owner in (f"owner-{number}" for number in itertools.count()):
        _import(site, owner, messages)
        with site.serving() as server, ThreadPoolExecutor(1) as aside:
            began = time.monotonic()
            erasing = aside.submit(_forget, server.client, owner, "value", _NAME)
            if not seconds:
                erasing.result().raise_for_status()
                seconds = time.monotonic() - began
            else:
                time.sleep(chance.uniform(0, seconds))
                server.command.kill()
        held = site.run("--owner", owner, "export").lower().count("tavrin")
        left = len(json.loads(site.run("--owner", owner, "ledger", "list", "--json")))
        assert not held or (erasing.exception() and held > messages // 10), "It was left half done."
        assert left > messages // 2, "More was erased than held the name."
        if (landed := landed + bool(erasing.exception() and not held)) == kills:
            break
    site.run("audit", "verify")
    return f"{kills} kills cut an erasure off, and each was finished by the owner's next use"


def _forget(client: httpx.Client, owner: str, what: str, which: str) -> httpx.Response:
    body, headers = {"what": what, "which": which}, {"X-Coatcheck-Owner": owner}
    return client.post("/v1/forget", json=body, headers=headers, timeout=3600)


def _import(site: Site, owner: str, count: int) -> None:
    named = (
        {"id": f"named-{n}", "text": f"Paid Rs {n + 1} to {_SPELLINGS[n % len(_SPELLINGS)]}"}
        for n in range(count // 10)
    )
    messages = itertools.chain(Inbox(count - count // 10).messages(), named)
    (path := site.folder / "inbox.jsonl").write_text("\n".join(map(json.dumps, messages)))
    site.run("--owner", owner, "import", path)
