from contextlib import ExitStack, closing
from itertools import count

import pytest

from coatcheck.admin.keys import Role, create_key
from tests.support.processes import Served
from tests.support.proxy import upstreams


@pytest.fixture
def key(services):
    return create_key(services, Role.ADMIN).key


@pytest.fixture
def serve(services, database_url, provider, tmp_path):
    """Starts `coatcheck serve` on the test's store."""
    store, numbers = {"home": services.settings.home, "database_url": database_url}, count()
    with ExitStack() as stack:

        def start(*flags, **given):
            log_file = tmp_path / f"server-{next(numbers)}.log"
            served = Served(log_file, *flags, **store | upstreams(provider) | given)
            return stack.enter_context(closing(served))

        yield start
