import gc
import os
from contextlib import ExitStack, closing

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tests.support.inbox import PAYMENTS, QUESTION
from tests.support.provider import RecordingProvider

pytest_plugins = ["tests.support.certificates", "tests.support.stores"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

gc.set_threshold(20_000)  # As in a server. At the default, collecting takes a sixth of the time.


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test sees the developer's settings or data."""
    for name in [name for name in os.environ if name.startswith("COATCHECK_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("COATCHECK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("COATCHECK_TIMEZONE", "Asia/Kolkata")


@pytest.fixture(scope="session")
def embedder():
    from coatcheck.retrieval.embedders import DEFAULT_MODEL, load_embedder

    return load_embedder(DEFAULT_MODEL) or pytest.fail("Run `coatcheck setup` first.")


@pytest.fixture(scope="session")
def count_tokens():
    from coatcheck.prompts.tokens import load_encoding, token_counter

    return token_counter(load_encoding())


@pytest.fixture
def provider():
    with closing(RecordingProvider()) as recording:
        yield recording


@pytest.fixture
def open_services(embedder, count_tokens, database_url):
    """Opens the test's store with these settings. Models are loaded once for all tests."""
    from coatcheck.admin.services import Services
    from coatcheck.settings import load_settings

    with ExitStack() as stack:

        def open_(**given):
            services = stack.enter_context(closing(Services(load_settings(given))))
            services.tokens.count = count_tokens
            if "embedding_model" not in given:
                services.finder.embedder = embedder
            return services

        yield open_


@pytest.fixture
def services(open_services):
    return open_services()


@pytest.fixture
def caller(services):
    return services.caller("me", "test")


@pytest.fixture
def start_gateway(open_services, provider):
    """Starts a server whose provider is the recording one, unless the settings say otherwise."""
    from tests.support.gateway import Gateway

    with ExitStack() as stack:

        def start(**given):
            usual = {"openai_base_url": f"{provider.url}/v1", "openai_api_key": "sk-upstream"}
            return stack.enter_context(closing(Gateway(open_services(**(usual | given)))))

        yield start


@pytest.fixture
def gateway(start_gateway):
    return start_gateway()


@pytest.fixture
def run(database_url):
    """Runs the real command in this process, and checks how it exits."""
    from coatcheck.cli.main import coatcheck

    def run_(*arguments, stdin=None, exits=0):
        result = CliRunner().invoke(
            coatcheck, list(map(str, arguments)), stdin, catch_exceptions=False
        )
        assert result.exit_code == exits, result.output
        return result

    return run_


@pytest.fixture
def asked(gateway, provider):
    """An app's client, after two messages and a conversation of two turns."""
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})
    provider.reply = "You paid #receiver_1 and #receiver_2."
    for question in (QUESTION, "And in all?"):
        assert app.post("/v1/ask", json={"question": question, "conversation_id": "c"}).is_success
    return app
