from contextlib import closing

import httpx
import pytest
import yaml

from coatcheck.admin.keys import KeyChoices, Role, create_key
from coatcheck.admin.services import Services
from coatcheck.settings import Settings
from tests.support.gateway import Gateway
from tests.support.provider import RecordingProvider
from tests.support.proxy import Tool, upstreams
from tests.support.vendors import says

POLICIES = {
    "notes": {"proxy": {"media": "note", "instruction": "off"}},
    "lenient": {"proxy": {"media": "allow", "remote_tools": "allow"}},
    "wary": {"always_mask": ["Bluefinch"], "actions": {"card": "block"}},
    "grounded": {"proxy": {"project": "hr"}},
    "strict": {"proxy": {"profile": "strict"}},
}


@pytest.fixture(scope="session")
def http():
    with httpx.Client(timeout=120) as client:
        yield client


@pytest.fixture(scope="session")
def shared(tmp_path_factory, new_database_url):
    """One server for most tests. Each is an owner of its own."""
    folder = tmp_path_factory.mktemp("proxy")
    for name, policy in POLICIES.items():
        (folder / name).write_text(yaml.safe_dump(policy))
    with closing(RecordingProvider()) as provider:
        policies = {name: folder / name for name in POLICIES}
        settings = Settings(
            home=folder / "home",
            database_url=new_database_url(),
            embedding_model="none",
            policies=policies,
            **upstreams(provider),
        )
        with closing(Services(settings)) as services, closing(Gateway(services)) as gateway:
            yield gateway, provider


@pytest.fixture
def tool(shared, http):
    gateway, provider = shared
    provider.requests.clear()
    provider.reply = says("Done.")
    return Tool(gateway, provider, http)


@pytest.fixture
def with_key(tool, http):
    """The same owner, with a key that has a policy or limits."""

    def make(**options):
        key = create_key(tool.gateway.services, Role.APP, tool.owner, KeyChoices(**options)).key
        return Tool(tool.gateway, tool.provider, http, tool.owner, key)

    return make


@pytest.fixture
def start_tool(start_gateway, provider, http):
    """A server of the test's own. All that one test starts share a store."""
    provider.reply = says("Done.")
    return lambda **given: Tool(start_gateway(**upstreams(provider) | given), provider, http, "me")


@pytest.fixture
def audited(tool):
    """The headers of a reply's request record and outcome record."""
    return lambda reply: [record["header"] for record in tool.records_of(reply).json()]
