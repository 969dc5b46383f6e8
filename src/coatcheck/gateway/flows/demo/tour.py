"""The demo's steps. They call the same flows as any other command."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from coatcheck.gateway.flows.asking.results import Answer
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.demo.sample_inbox import sample_inbox
from coatcheck.gateway.flows.importing import post_messages
from coatcheck.gateway.flows.masking import mask_text
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import Settings
from coatcheck.masking.detection.context import Profile
from coatcheck.masking.vault import Vault
from coatcheck.prompts.answer_writer import AnswerWriter

MAIN_QUESTION = "How much did I spend at swiggy?"
MORE_QUESTIONS = (
    "How much did I spend on food last month?",
    "What was my biggest payment at amazon?",
    "How many times did I pay uber in the last 3 months?",
    "How much did I spend in the last 12 months?",
    "How much did Ravi Menon send me?",
    "What is my balance?",
)

_PROVIDER_SETTINGS = (
    "provider",
    "openai_base_url",
    "openai_api_key",
    "anthropic_base_url",
    "anthropic_api_key",
)


@dataclass(frozen=True, slots=True)
class Demo:
    runtime: Runtime
    caller: Caller
    messages: int


@contextmanager
def open_demo(settings: Settings, *, with_provider: bool) -> Iterator[Demo]:
    """The user's own store, key and policy are never touched."""
    with tempfile.TemporaryDirectory(prefix="coatcheck-demo-") as folder:
        unset = (
            "master_key_file",
            "database_url",
            "policy",
            *(() if with_provider else _PROVIDER_SETTINGS),
        )
        own: dict[str, object] = dict.fromkeys(unset) | {
            "home": Path(folder),
            "timezone": "Asia/Kolkata",
        }
        own |= {"policies": {}, "upstreams": settings.upstreams if with_provider else {}}
        with closing(Runtime(settings.model_copy(update=own))) as runtime:
            caller = runtime.caller("demo", "cli")
            report = post_messages(runtime, caller, sample_inbox(caller.owner.today()))
            yield Demo(runtime, caller, report.added)


def formula_example(demo: Demo, answer: Answer) -> tuple[str, str]:
    """A formula over the first two sources, written here and by no model, and what it becomes."""
    texts = [source.text for source in answer.sources[:2]]
    masked = [mask_text(demo.runtime, demo.caller, text, Profile.STRICT) for text in texts]
    amounts = [next(s.placeholder for s in each.spans if s.kind == "amount") for each in masked]
    with demo.runtime.store.reading() as tx:
        values = Vault(tx, demo.caller.scope).values_of(amounts)
    reply = f"The first two come to {{{{ sum({', '.join(amounts)}) }}}}."
    writer = AnswerWriter(values, [each.text for each in masked], demo.runtime.policy, {})
    return reply, writer.feed(reply) + writer.flush()
