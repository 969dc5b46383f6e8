import json

import anyio
import pytest

from coatcheck.gateway.flows.asking.answering import ask
from coatcheck.gateway.flows.asking.results import Question
from coatcheck.gateway.flows.documents.attachments import Attachment


@pytest.fixture
def ask_file(open_runtime, provider):
    def ask_(name, content, question="What does it say?", **settings):
        runtime = open_runtime(openai_base_url=provider.url, **settings)
        data = content if isinstance(content, bytes) else content.encode()

        async def run():
            asked = Question(question, files=(Attachment(name, data),))
            try:
                return await ask(runtime, runtime.caller("me", "test"), asked)
            finally:
                await runtime.egress.aclose()

        return anyio.run(run)

    return ask_


@pytest.fixture
def run_json(run, monkeypatch):
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")
    return lambda *arguments, exits=0: json.loads(run(*arguments, "--json", exits=exits).stdout)
