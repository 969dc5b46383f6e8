"""Which store the tests use. `pytest --postgres` runs those that use one on PostgreSQL."""

import os
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.postgres import PostgresServer, find_programs

RELEASED = Path(__file__).parents[1] / "storage" / "released"

_POSTGRES_ONLY = {"postgres", "own_postgres"}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run the store's tests on PostgreSQL.")


def pytest_configure(config):
    config.addinivalue_line("markers", "embedded: it is about the embedded store alone")


def pytest_collection_modifyitems(config, items):
    def belongs(item):
        fixtures = set(item.fixturenames)
        if not config.getoption("--postgres"):
            return fixtures.isdisjoint(_POSTGRES_ONLY)
        uses_a_store = not fixtures.isdisjoint({"new_database_url", *_POSTGRES_ONLY})
        return uses_a_store and not item.get_closest_marker("embedded")

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


def _start_server():
    programs = find_programs()
    if programs is None:
        stop = pytest.fail if os.environ.get("REQUIRE_POSTGRES") else pytest.skip
        stop("These tests need PostgreSQL with pgvector, on PATH or in POSTGRES_BIN.")
    return closing(PostgresServer(programs))


@pytest.fixture(scope="session")
def postgres():
    """The server that tests share."""
    with _start_server() as server:
        yield server


@pytest.fixture
def own_postgres():
    """A server that the test may stop, freeze and start again."""
    with _start_server() as server:
        yield server


@pytest.fixture(scope="session")
def new_database_url(request):
    """Gives the `database_url` for a new store, which is None for an embedded one."""
    if request.config.getoption("--postgres"):
        return request.getfixturevalue("postgres").new_database
    return lambda: None


@pytest.fixture
def database_url(new_database_url, _own_settings, monkeypatch, request):
    """The test's store, which the environment names too."""
    url = new_database_url()
    if url is None:
        yield None
        return
    server = request.getfixturevalue("postgres")
    monkeypatch.setenv("COATCHECK_DATABASE_URL", url)
    yield url
    server.drop(url)


def released_key(home):
    home.mkdir(exist_ok=True)
    shutil.copy(RELEASED / "d741a3c.key", home / "master.key")
    (home / "master.key").chmod(0o600)
    return home / "master.key"


def unpack_released(home):
    """A data folder as d741a3c left it. Returns its master key's file."""
    with tarfile.open(RELEASED / "d741a3c.backup") as backup:
        backup.extractall(home, filter="data")
    return released_key(home)
