"""python -m benchmarks.proxy [--peers FOLDER] [--vault ENTRIES] [--messages FILE]

The servers take turns, round after round, so that a change in the machine's speed meets them all.
"""

import argparse
import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.proxy import measures
from benchmarks.proxy.peers import PEERS, peer
from benchmarks.proxy.provider import provider
from benchmarks.proxy.texts import MESSAGES, Texts
from benchmarks.servers import Server, gateway
from coatcheck.admin.services import Services
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Vault
from coatcheck.settings import load_settings

DIRECT, OURS, FULL = "direct", "coatcheck", "full vault"
RATE = f"Requests/s, {measures.AT_ONCE} at once"
Measures = dict[str, tuple[Callable[[Server, Texts], Awaitable[list[float]]], str]]
MEASURES: Measures = {
    "Added ms, 1 KB": (partial(measures.single, kilobytes=1, count=40), "≤ 1.25"),
    "Added ms, 16 KB": (partial(measures.single, kilobytes=16, count=8), "≤ 2"),
    f"Added ms, turn {measures.TURNS}": (partial(measures.last_turn, chats=3), "≤ 0.4"),
    RATE: (partial(measures.together, count=200), "≥ 1"),
}
# Messages repeat their wordings, which spares some work. These do not.
UNREPEATED: Measures = {
    f"Added ms, {size} KB {what}": (
        partial(measures.single, kilobytes=size, count=count, make=make),
        "none",
    )
    for what, make in (("with no wording twice", Texts.unrepeated), ("of code", Texts.code))
    for size, count in ((1, 40), (16, 8))
}


def fill_vault(home: Path, entries: int) -> None:
    with closing(Services(load_settings({"home": home}))) as services:
        scope = services.caller("me", "benchmark").scope
        for first in range(0, entries, 50_000):
            numbers = range(first, min(first + 50_000, entries))
            values = [Value(("refid", "amount", "account")[n % 3], f"{n:012}") for n in numbers]
            with services.store.writing() as tx:
                vault = Vault(tx, scope)
                vault.prefetch(values)
                for value in values:
                    vault.placeholder_for(value)
                vault.save()


async def compare(
    servers: dict[str, Server], texts: dict[str, Texts], wanted: Measures, rounds: int
) -> None:
    for name, server in servers.items():
        await measures.single(server, texts[name], kilobytes=1, count=50)
    for title, (measure, target) in wanted.items():
        times = defaultdict(list)
        for _ in range(rounds):
            for name, server in servers.items():
                times[name] += await measure(server, texts[name])
        direct = median(times.pop(DIRECT))
        figures = {
            name: 1 / median(its) if title == RATE else (median(its) - direct) * 1000
            for name, its in times.items()
        }
        print(f"{title}:", ", ".join(f"{name} {figure:.1f}" for name, figure in figures.items()))
        if others := [figures[name] for name in PEERS if name in figures]:
            best = max(others) if title == RATE else min(others)
            print(f"    {figures[OURS] / best:.2f}× the better peer (target {target})")
        if FULL in figures and title == next(iter(MEASURES)):
            print(f"    {figures[FULL] / figures[OURS]:.2f}× with the full vault (target ≤ 1.5)")


async def crowd(server: Server, texts: Texts) -> None:
    usual, longest, whole = await measures.slow_streams(server, texts)
    print(
        f"{measures.STREAMS} slow streams: first chunk after {usual:.2f} s, "
        f"at most {longest:.2f} s; all ended after {whole:.1f} s"
    )
    usual, longest, huge = await measures.beside_a_huge_request(server, texts)
    print(
        f"Beside a request of {measures.HUGE_KILOBYTES} KB, which took {huge:.1f} s: "
        f"1 KB in {usual * 1000:.0f} ms, at most {longest * 1000:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--peers", type=Path, help="holds a virtual environment for each peer")
    parser.add_argument("--vault", type=int, default=0, help="also measure with so many entries")
    parser.add_argument("--messages", type=Path, default=MESSAGES)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = {DIRECT: stack.enter_context(provider())}
        url = servers[DIRECT].url
        servers[OURS] = stack.enter_context(gateway(folder / "empty", url))
        if options.vault:
            fill_vault(folder / "full", options.vault)
            servers[FULL] = stack.enter_context(gateway(folder / "full", url))
        for name in PEERS if options.peers else ():
            servers[name] = stack.enter_context(peer(name, options.peers, url))
        texts = {name: Texts(options.messages) for name in servers}
        asyncio.run(compare(servers, texts, MEASURES, options.rounds))
        asyncio.run(crowd(servers[OURS], Texts(options.messages, seed=2)))
        asyncio.run(compare(servers, texts, UNREPEATED, options.rounds))


if __name__ == "__main__":
    main()
