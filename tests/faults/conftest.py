import random
import sys
from contextlib import closing

import pytest

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]


@pytest.fixture
def site(tmp_path):
    """On the embedded store."""
    from benchmarks.faults.site import Site

    with closing(Site(tmp_path)) as made:
        yield made


@pytest.fixture
def any_site(site, database_url):
    """On whichever store the tests run on."""
    site.settings |= {"database_url": database_url} if database_url else {}
    return site


@pytest.fixture
def chance():
    return random.Random(1)
