"""SIGKILL at random moments of proxying, of an import and of a key's rotation.

A kill counts only if it came after the work began and before the work was acknowledged.
"""

import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.faults.site import Serving, Site
from benchmarks.faults.traffic import KINDS, Traffic, message_ids
from benchmarks.inbox import Inbox

_ACKNOWLEDGED_MESSAGES = 20
_ROTATION_CUE = ".retired-"


def kill_proxying(site: Site, traffic: Traffic, kills: int, chance: random.Random) -> str:
    landed = cut_off = 0
    while landed < kills:
        with site.serving() as server, ThreadPoolExecutor(len(KINDS)) as threads:
            began = time.monotonic()
            traffic.send_each(server.client)
            seconds_a_round = time.monotonic() - began
            clients = [threads.submit(_send_until_cut, server, traffic, kind) for kind in KINDS]
            time.sleep(chance.uniform(0, 2 * seconds_a_round))
            killed_at = time.monotonic()
            assert server.command.kill(), server.command.stderr
            in_flight = sum(client.result() < killed_at for client in clients)
        landed += in_flight > 0
        cut_off += in_flight
    with site.serving() as server:
        traffic.send_each(server.client)
    return f"{landed} kills cut off {cut_off} requests in flight; {traffic.check()}"


def kill_importing(site: Site, kills: int, chance: random.Random, messages: int = 1500) -> str:
    """Each owner's import is killed until it gets through, and must end as one that never was."""
    inbox = list(Inbox(messages).messages())
    earlier = _saved(site.folder / "earlier.jsonl", inbox[:_ACKNOWLEDGED_MESSAGES])
    later = _saved(site.folder / "later.jsonl", inbox[_ACKNOWLEDGED_MESSAGES:])
    site.run("--owner", "spared", "import", earlier)
    seconds = _seconds_of_work(site, ("--owner", "spared", "import", later), later.name)
    expected = _imported(site, "spared")
    assert all(expected.values())
    stored_at_kills: list[int] = []
    owners = (f"owner-{number}" for number in itertools.count())
    while len(stored_at_kills) < kills:
        owner = next(owners)
        site.run("--owner", owner, "import", earlier)
        acknowledged, importing = message_ids(site, owner), ("--owner", owner, "import", later)
        while len(stored_at_kills) < kills and _kill(site, importing, later.name, seconds, chance):
            stored = message_ids(site, owner)
            assert acknowledged <= stored, "Acknowledged messages were lost."
            stored_at_kills.append(len(stored) - len(acknowledged))
        site.run(*importing)
        for part, found in _imported(site, owner).items():
            assert found == expected[part], f"After a kill, the {part} came out differently."
    whole = len(inbox) - _ACKNOWLEDGED_MESSAGES
    none, every = stored_at_kills.count(0), stored_at_kills.count(whole)
    return (
        f"{kills} kills: {none} before the first commit, {kills - none - every} between commits, "
        f"{every} while indexing; run again, each import ended as one that was never killed"
    )


def kill_rotating(site: Site, traffic: Traffic, kills: int, chance: random.Random) -> str:
    with site.serving() as server:
        traffic.send_each(server.client)
    seconds = _seconds_of_work(site, ("rotate-key",), _ROTATION_CUE)
    states: Counter[str] = Counter()
    while states.total() < kills:
        old_key = (site.home / "master.key").read_bytes()
        if _kill(site, ("rotate-key",), _ROTATION_CUE, seconds, chance):
            is_replaced = (site.home / "master.key").read_bytes() != old_key
            states["after" if is_replaced else "before"] += 1
            site.run("keys", "list")
    site.run("rotate-key")
    strays = [path.name for path in site.home.glob(".*")]
    assert not strays, f"Hidden copies of keys were left behind: {strays}"
    return (
        f"{kills} kills: {states['before']} before the new key was in place, {states['after']} "
        f"after; the store opened each time; {traffic.check()}"
    )


def _send_until_cut(server: Serving, traffic: Traffic, kind: str) -> float:
    """When the request began that got no answer."""
    while True:
        began = time.monotonic()
        try:
            error = traffic.send(server.client, kind)
        except httpx.TransportError:
            return began
        assert error is None, error


def _seconds_of_work(site: Site, arguments: Sequence[object], cue: str) -> float:
    command = site.start(*arguments, cue=cue)
    command.wait_for_cue()
    began = time.monotonic()
    while command.is_running and not command.stdout:
        time.sleep(0.001)
    seconds = time.monotonic() - began
    assert command.wait() == 0, command.stderr
    return seconds


def _kill(
    site: Site, arguments: Sequence[object], cue: str, seconds: float, chance: random.Random
) -> bool:
    command = site.start(*arguments, cue=cue)
    command.wait_for_cue()
    time.sleep(chance.uniform(0, seconds))
    if command.kill():
        return not command.stdout
    assert command.wait() == 0, command.stderr
    return False


def _imported(site: Site, owner: str) -> dict[str, object]:
    search = site.start("--owner", owner, "search", "refund", "--limit", 1000, "--json")
    # It warns of any message that has no vector.
    assert (search.wait(), search.stderr) == (0, ""), search.stderr
    entries = json.loads(site.run("--owner", owner, "ledger", "list", "--json"))
    return {
        "messages": message_ids(site, owner),
        "ledger": sorted(entries, key=lambda entry: entry["id"]),
        "search": {hit["id"] for hit in json.loads(search.stdout) if "Refund" in hit["text"]},
    }


def _saved(path: Path, messages: list[dict[str, str]]) -> Path:
    path.write_text("".join(json.dumps(message) + "\n" for message in messages))
    return path
