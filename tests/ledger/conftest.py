from contextlib import closing

import pytest

from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import Settings
from tests.support.ledger import YEAR, Ledger


@pytest.fixture(scope="module")
def year(tmp_path_factory, new_database_url):
    """A ledger that tests only read."""
    home = tmp_path_factory.mktemp("year")
    settings = Settings(
        home=home, database_url=new_database_url(), timezone="Asia/Kolkata", embedding_model="none"
    )
    with closing(Runtime(settings)) as runtime:
        ledger = Ledger(runtime)
        ledger.add(*YEAR)
        yield ledger


@pytest.fixture
def ledger(open_runtime):
    return Ledger(open_runtime(embedding_model="none"))
