from contextlib import closing

import pytest

from coatcheck.admin.services import Services
from coatcheck.settings import Settings
from tests.support.ledger import YEAR, Ledger


@pytest.fixture(scope="module")
def year(tmp_path_factory, new_database_url):
    """A ledger that tests only read."""
    home = tmp_path_factory.mktemp("year")
    settings = Settings(
        home=home, database_url=new_database_url(), timezone="Asia/Kolkata", embedding_model="none"
    )
    with closing(Services(settings)) as services:
        ledger = Ledger(services)
        ledger.add(*YEAR)
        yield ledger


@pytest.fixture
def ledger(open_services):
    return Ledger(open_services(embedding_model="none"))
