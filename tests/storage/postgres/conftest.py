from contextlib import closing

import pytest

from coatcheck.storage.postgres.database import open_postgres


@pytest.fixture
def key(tmp_path):
    return tmp_path / "master.key"


@pytest.fixture
def store(postgres, database_url, key):
    with closing(open_postgres(database_url, key)) as opened:
        yield opened
