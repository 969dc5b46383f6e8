"""Bring about each fault, and say whether Coatcheck kept its promises. It needs Linux.

python -m benchmarks.faults [SECTION…] [--kills 200] [--seed 1] [--postgres]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import httpx

from benchmarks.faults import api, damage, erasing, kills, limits, mutations, replies, storage
from benchmarks.faults.site import Site
from benchmarks.faults.traffic import Traffic
from tests.support.postgres import PostgresServer, find_programs

Section = Callable[[Site], str]

_LARGE = 12_000
"""Enough messages for an import to start worker processes."""
_ABOUT_FILES = ("full-disk", "failing-writes", "locked", "damaged")


def sections(kill_count: int, seed: int) -> dict[str, Section]:
    third, few = kill_count // 3, max(1, kill_count // 40)

    def chance() -> random.Random:
        return random.Random(seed)

    return {
        "kill-proxying": lambda site: kills.kill_proxying(
            site, Traffic(site, seed), kill_count - 2 * third, chance()
        ),
        "kill-importing": lambda site: kills.kill_importing(site, third - few, chance()),
        "kill-importing-large": lambda site: kills.kill_importing(site, few, chance(), _LARGE),
        "kill-rotating": lambda site: kills.kill_rotating(site, Traffic(site), third, chance()),
        "kill-erasing": lambda site: erasing.kill_erasing(site, few, chance()),
        "erasing": lambda site: erasing.beside_other_owners(site, 50_000),
        "full-disk": storage.full_disk,
        "failing-writes": storage.failing_writes,
        "locked": storage.locked_database,
        "damaged-files": lambda site: damage.damaged_files(site, 3, chance()),
        "damaged-while-serving": lambda site: damage.damaged_while_serving(site, chance()),
        "damaged-log": lambda site: damage.damaged_log(site, chance()),
        "damaged-and-restored": damage.restored,
        "provider": replies.misbehaving_provider,
        "protocols": lambda site: mutations.spoilt_protocols(site, 300, chance()),
        "api": lambda site: api.generated_requests(site, 30, seed),
        "limits": limits.each_limit,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="Names, or their beginnings. By default, all.")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="On a server that it starts.")
    given = parser.parse_args()
    known = sections(given.kills, given.seed)
    chosen = [name for name in known if name.startswith(tuple(given.sections or [""]))]
    if not chosen:
        parser.error(f"The sections are {', '.join(known)}.")
    if given.postgres:
        programs = find_programs() or parser.error("Put PostgreSQL on PATH or in POSTGRES_BIN.")
        with closing(PostgresServer(programs)) as server:
            held = [
                _holds(name, known[name], database_url=server.empty_database())
                for name in chosen
                if not name.startswith(_ABOUT_FILES)
            ]
    else:
        held = [_holds(name, known[name]) for name in chosen]
    raise SystemExit(not all(held))


def _holds(name: str, section: Section, **settings: str) -> bool:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder), **settings)) as site:
        try:
            verdict, said = "ok", section(site)
        except storage.NotPermitted as reason:
            verdict, said = "not run", str(reason)
        except (AssertionError, httpx.TransportError) as broken:
            verdict, said = "BROKEN", str(broken) or repr(broken)
    print(f"{name}: {verdict}, {time.monotonic() - began:.0f} s\n    {said}", flush=True)
    return verdict != "BROKEN"


if __name__ == "__main__":
    main()
