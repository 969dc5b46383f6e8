import json

import anyio
import pytest

from coatcheck.gateway.ask.answer import ask
from coatcheck.gateway.ask.question import Question
from coatcheck.ingest.documents import Attachment


@pytest.fixture
def ask_file(open_services, provider):
    def ask_(name, content, question="What does it say?", **settings):
        services = open_services(openai_base_url=provider.url, **settings)
        data = content if isinstance(content, bytes) else content.encode()

        async def run():
            asked = Question(question, files=(Attachment(name, data),))
            try:
                return await ask(services.gateway(), services.caller("me", "test"), asked)
            finally:
                await services.egress.aclose()

        return anyio.run(run)

    return ask_


@pytest.fixture
def run_json(run, monkeypatch):
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    return lambda *arguments, exits=0: json.loads(run(*arguments, "--json", exits=exits).stdout)
