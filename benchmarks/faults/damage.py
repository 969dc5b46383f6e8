"""A store whose files are damaged: no command may crash, or give another answer than before."""

import json
import random
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from benchmarks.faults.site import Site
from benchmarks.faults.traffic import KINDS, Traffic

Damage = Callable[[bytes, random.Random], bytes]

_PAGE = 4096
_READINGS = (("ledger", "list", "--json"), ("search", "Nuala", "--json"), ("audit", "verify"))


def _flipped(content: bytes, chance: random.Random) -> bytes:
    place = chance.randrange(len(content))
    return content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :]


def _zeroed_page(content: bytes, chance: random.Random) -> bytes:
    start = chance.randrange(0, len(content), _PAGE)
    return content[:start] + bytes(_PAGE) + content[start + _PAGE :]


def _cut(content: bytes, chance: random.Random) -> bytes:
    return content[: chance.randrange(1, len(content))]


DAMAGES: dict[str, tuple[str, Damage | None]] = {
    "a flipped bit": ("coatcheck.db", _flipped),
    "a page of zeros": ("coatcheck.db", _zeroed_page),
    "a database cut short": ("coatcheck.db", _cut),
    "an empty database": ("coatcheck.db", lambda *_: b""),
    "a missing database": ("coatcheck.db", None),
    "a flipped bit in the keyring": ("keyring.json", _flipped),
    "a keyring cut short": ("keyring.json", _cut),
    "a master key cut short": ("master.key", lambda content, _: content[:20]),
}


def damaged_files(site: Site, rounds: int, chance: random.Random) -> str:
    traffic, whole, backup = Traffic(site), site.folder / "whole", site.folder / "backup"
    with site.serving() as server:
        traffic.send_each(server.client)
    site.run("backup", backup)
    expected = [site.run(*reading) for reading in _READINGS]
    shutil.copytree(site.home, whole)
    refused = noticed = 0
    for name, (file, damage) in [*DAMAGES.items()] * rounds:
        _spoil(site.home / file, damage, chance)
        for reading, before in zip(_READINGS, expected, strict=True):
            command = site.start(*reading)
            if command.wait() == 0:
                assert command.stdout == before, f"With {name}, `{reading[0]}` answers wrongly."
            else:
                assert "backup" in command.stderr or "key" in command.stderr, command.stderr
                refused += 1
        if site.start("doctor").wait() == 0:  # Then it lies in a page that is not in use.
            site.run("backup", site.home / "proof")
            traffic.check()
        else:
            noticed += 1
        shutil.rmtree(site.home)
        shutil.copytree(whole, site.home)
    shutil.rmtree(site.home)
    site.settings["master_key_file"] = whole / "master.key"
    site.run("restore", backup)
    count = len(DAMAGES) * rounds
    return (
        f"`doctor` noticed {noticed} of {count} damages, and any others did no harm; {refused} "
        f"readings refused, and {count * len(_READINGS) - refused} were right; "
        f"from the backup, {traffic.check()}"
    )


def damaged_while_serving(site: Site, chance: random.Random) -> str:
    """Page after page goes bad under a running server, until it can do nothing more."""
    traffic, database = Traffic(site), site.home / "coatcheck.db"
    with site.serving() as server:
        traffic.send_each(server.client)
    pages = list(range(0, database.stat().st_size, _PAGE))
    chance.shuffle(pages)
    errors = []
    with site.serving() as server, database.open("r+b", buffering=0) as file:
        for count, start in enumerate(pages):
            file.seek(start)
            file.write(chance.randbytes(_PAGE))
            errors.append(traffic.send(server.client, KINDS[count % len(KINDS)]))
        assert server.client.get("/healthz").is_success
    refusals = set(filter(None, errors))
    assert refusals, "The damage was never met."
    assert all("store_unavailable" in it and "damaged" in it for it in refusals), refusals
    return f"Each request was answered rightly, or with {min(refusals)}"


def damaged_log(site: Site, chance: random.Random) -> str:
    """After a kill, the newest commits are in the write-ahead log alone."""
    traffic = Traffic(site)
    for damage in (None, _flipped_early, lambda it, _: _cut(it[: len(it) // 2], chance)):
        with site.serving() as server:
            traffic.send_each(server.client)
            server.command.kill()
        _spoil(site.home / "coatcheck.db-wal", damage, chance)
        with site.serving() as server:
            traffic.send_each(server.client)
        assert "went back in time" in server.command.stderr, "The start said nothing."
        assert "went back in time" in site.refusal("doctor", "--json")
        said = site.refusal("audit", "verify")
        site.run("audit", "accept-loss")
    return f"{traffic.check_no_second_meaning()}. {said}"


def restored(site: Site) -> str:
    """With its mark, and then on a new machine."""
    traffic, backup = Traffic(site), site.folder / "backup"
    revoked = site.start("keys", "create", "--role", "app")
    with site.serving() as server:
        traffic.send_each(server.client)
        site.run("backup", backup)
        traffic.send_each(server.client)
    site.run("keys", "revoke", re.findall(r"key_\w+", revoked.stderr)[0])
    site.run("forget", "value", "Nuala Fenn", "--yes")
    site.settings["master_key_file"] = shutil.copy(site.home / "master.key", site.folder)
    for name, options in (("marked", ("--old-folder", site.home)), ("unmarked", ())):
        site.settings["home"] = site.folder / name
        site.run("restore", backup, *options)
        if options:
            assert "Fenn" not in site.run("export"), "A forgotten value is back."
            assert any(key["revoked_at"] for key in json.loads(site.run("keys", "list", "--json")))
        with site.serving() as server:
            traffic.send_each(server.client)
    return traffic.check_no_second_meaning()


def _flipped_early(content: bytes, chance: random.Random) -> bytes:
    return _flipped(content[: len(content) // 2], chance) + content[len(content) // 2 :]


def _spoil(path: Path, damage: Damage | None, chance: random.Random) -> None:
    if damage:
        path.write_bytes(damage(path.read_bytes(), chance))
    else:
        path.unlink()
