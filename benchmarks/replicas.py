"""python -m benchmarks.replicas [--database-url URL] [--requests N] [--rounds N]

Requests a second through one gateway and through two on one PostgreSQL, and what bounds them: a
gateway's CPU, and the time for which a request holds the audit chain's lock. Each client is an
owner of its own. The URL names an empty database. Without it, a server is started from the
programs in POSTGRES_BIN, as in the tests.
"""

import argparse
import asyncio
import os
import random
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import psycopg
from psycopg.rows import TupleRow

from benchmarks.proxy.client import connected, said
from benchmarks.proxy.provider import provider
from benchmarks.proxy.texts import Texts
from benchmarks.servers import Server, gateway
from coatcheck.admin.keys import Role, create_key
from coatcheck.admin.services import Services
from coatcheck.settings import load_settings
from tests.support.postgres import PostgresServer, find_programs

Database = psycopg.Connection[TupleRow]

# (gateways, clients). With one client, no request shares a commit or waits for the interpreter.
SET_UPS = ((1, 1), (1, 16), (2, 32))
_SECONDS_BETWEEN_SAMPLES = 0.01
_keys: list[str] = []

_IS_LOCKED = """
    SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted
    AND objid = ('x' || encode('chkT', 'hex'))::bit(32)::int
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_BYTES = """
    SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0'
"""


@contextmanager
def own_database() -> Iterator[str]:
    programs = find_programs()
    if programs is None:
        raise SystemExit("Give --database-url, or PostgreSQL with pgvector in POSTGRES_BIN.")
    with closing(PostgresServer(programs)) as server:
        server.admin("ALTER SYSTEM SET fsync = on")
        server.admin("SELECT pg_reload_conf()")
        yield server.empty_database()


@contextmanager
def sampling_the_lock(database: Database) -> Iterator[list[bool]]:
    """Whether it is held, at random moments. The gateways run as they always do."""
    samples: list[bool] = []
    done, chance = threading.Event(), random.Random(1)

    def sample() -> None:
        while not done.wait(chance.expovariate(1 / _SECONDS_BETWEEN_SAMPLES)):
            samples.append(database.execute(_IS_LOCKED).fetchall()[0][0] > 0)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


def cpu_seconds(gateways: Sequence[Server]) -> float:
    stats = (Path(f"/proc/{g.pid}/stat").read_text().rpartition(") ")[2].split() for g in gateways)
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


async def send_all(gateways: Sequence[Server], clients: int, waiting: list[str]) -> None:
    async def work(server: Server) -> None:
        async with connected(server) as client:
            while waiting:
                await client.chat([said(waiting.pop())])

    await asyncio.gather(
        *(work(replace(gateways[n % len(gateways)], key=_keys[n])) for n in range(clients))
    )


def measure(
    database: Database, gateways: Sequence[Server], clients: int, texts: list[str]
) -> tuple[float, float, float, float]:
    """Requests a second, the lock's busy share, and its and the gateways' ms a request."""
    count, cpu, began = len(texts), cpu_seconds(gateways), time.perf_counter()
    with sampling_the_lock(database) as samples:
        asyncio.run(send_all(gateways, clients, texts))
    seconds, busy = time.perf_counter() - began, mean(samples)
    cpu = cpu_seconds(gateways) - cpu
    return count / seconds, busy, 1000 * busy * seconds / count, 1000 * cpu / count


def report(database: Database, gateways: Sequence[Server], requests: int, rounds: int) -> None:
    texts = Texts()

    def new(count: int) -> list[str]:
        return [texts.new(1) for _ in range(count)]

    asyncio.run(send_all(gateways, 4, new(100)))
    before = database.execute(_BYTES).fetchall()[0]
    runs = [
        [measure(database, gateways[:count], clients, new(requests)) for count, clients in SET_UPS]
        for _ in range(rounds)
    ]
    print(
        "| Gateways | Clients | Requests/s | Lock busy | Lock, a request | Gateway CPU, a request |"
    )
    print("| --- " * 6 + "|")
    for (count, clients), its_runs in zip(SET_UPS, zip(*runs, strict=True), strict=True):
        rate, busy, held, cpu = map(median, zip(*its_runs, strict=True))
        print(f"| {count} | {clients} | {rate:.0f} | {busy:.0%} | {held:.1f} ms | {cpu:.1f} ms |")
    after, sent = database.execute(_BYTES).fetchall()[0], requests * rounds * len(SET_UPS)
    stored, logged = ((now - then) / sent / 1000 for now, then in zip(after, before, strict=True))
    print(f"A request of 1 KB adds {stored:.1f} kB to the database, and {logged:.1f} kB of WAL.")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--database-url")
    parser.add_argument("--requests", type=int, default=500, help="for each set-up, in each round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with ExitStack() as stack:
        url = options.database_url or stack.enter_context(own_database())
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        upstream = stack.enter_context(provider()).url
        gateways = [stack.enter_context(gateway(home, upstream, database_url=url)) for _ in "12"]
        with closing(Services(load_settings({"home": home, "database_url": url}))) as services:
            owners = (f"owner {n}" for n in range(max(clients for _, clients in SET_UPS)))
            _keys.extend(create_key(services, Role.APP, owner).key for owner in owners)
        database = stack.enter_context(psycopg.connect(url, autocommit=True))
        report(database, gateways, options.requests, options.rounds)


if __name__ == "__main__":
    main()
