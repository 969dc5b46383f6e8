from contextlib import ExitStack, closing
from itertools import count

import pytest

from coatcheck.gateway.flows.keys import Role, create_key
from tests.support.processes import Served
from tests.support.proxy import upstreams


@pytest.fixture
def key(runtime):
    return create_key(runtime, Role.ADMIN).key


@pytest.fixture
def serve(runtime, provider, tmp_path):
    """Starts `coatcheck serve` on the test's store."""
    url, numbers = runtime.settings.database_url, count()
    store = {"home": runtime.settings.home, "database_url": url and url.get_secret_value()}
    with ExitStack() as stack:

        def start(*flags, **given):
            log_file = tmp_path / f"server-{next(numbers)}.log"
            served = Served(log_file, *flags, **store | upstreams(provider) | given)
            return stack.enter_context(closing(served))

        yield start
