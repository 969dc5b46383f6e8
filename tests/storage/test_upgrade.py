"""What an earlier release stored opens whole."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, insert, select, text

from coatcheck.retrieval.matches import search
from coatcheck.storage import database
from coatcheck.storage.embedded.database import EmbeddedDatabase, KeyringFile
from coatcheck.storage.keyring import open_keyring
from tests.support.ledger import YEAR, Ledger

pytestmark = pytest.mark.embedded

FIRST_RELEASE = "0005"
RELEASED = Path(__file__).parent / "released"


def copy_rows(new, old):
    """Only the columns that the old schema has."""
    tables = MetaData()
    tables.reflect(old, only=["owners", "messages", "labels", "readings", "entries"])
    for table in tables.sorted_tables:
        old.execute(insert(table), new.execute(select(table)).mappings().all())
    terms = new.execute(text("SELECT rowid AS id, terms FROM message_terms")).mappings().all()
    old.execute(text("INSERT INTO message_terms (rowid, terms) VALUES (:id, :terms)"), terms)


def test_its_ledger_and_its_keywords_are_all_there(open_services, tmp_path):
    new, old_home = Ledger(open_services(embedding_model="none")), tmp_path / "old"
    new.add(*YEAR)
    home = new.services.settings.home
    shutil.copytree(home, old_home, ignore=shutil.ignore_patterns("coatcheck.db*"))
    keyring = open_keyring(KeyringFile(old_home), old_home / "master.key")
    with closing(EmbeddedDatabase(old_home, keyring.database)) as old, old.writing() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(database._MIGRATIONS))
        command.upgrade(config, FIRST_RELEASE)
        with new.services.store.reading() as tx:
            copy_rows(tx.db, db)
        db.commit()

    upgraded = Ledger(open_services(home=old_home, embedding_model="none"))

    assert upgraded.entries() == new.entries()
    assert upgraded.result('total(direction="out", party="swiggy")') == "INR 750.50"
    assert [m.id for m in search(upgraded.services.finder, upgraded.caller, "netflix").matches] == [
        "film"
    ]
    upgraded.add(("tea", "HDFCBK", "2025-12-05T09:00", "Paid Rs 20 to SWIGGY from a/c XX4417"))
    assert upgraded.result('total(direction="out", party="swiggy")') == "INR 770.50"


def test_a_released_ledger_rebuilds_itself_and_keeps_the_owners_choices(run, tmp_path):
    """The backup was written by d741a3c, which read neither the Serbian nor "hand"."""
    (tmp_path / "home").mkdir()
    shutil.copy(RELEASED / "d741a3c.key", tmp_path / "home" / "master.key")
    (tmp_path / "home" / "master.key").chmod(0o600)
    run("restore", RELEASED / "d741a3c.backup")

    entries = json.loads(run("ledger", "list", "--json").stdout)

    assert {e["id"]: (e["amount"], e["party"], e["category"], e["verified"]) for e in entries} == {
        "lunch": ("450.50", "SWIGGY", "travel", False),
        "books": ("300", "FERN BOOKS", "shopping", True),
        "gym": ("700", "OAK STUDIO", "health", True),
        "bundl": ("100", "Swiggy", "other", True),
        "hand": ("450", "FERN BOOKS", "other", False),
        "serbian": ("52000.00", "MARKO LIPIC", "other", False),
    }
    accounts = json.loads(run("ledger", "accounts", "--json").stdout)
    assert (accounts[0]["id"], accounts[0]["balance"], accounts[0]["entries"]) == (
        "4417",
        "7900.00",
        4,
    )
    assert run("unmask", stdin="#receiver_1").stdout.strip() == "Ilse Varga"
    run("audit", "verify")
