"""Replies by a capable model that saw only the outgoing prompts, replayed over the same inbox.

The replies are model-written. What each must hold comes from the generated inbox's own truth.
"""

import json
import re
from contextlib import closing
from pathlib import Path

from benchmarks.inbox import Inbox
from coatcheck.admin.services import Services
from coatcheck.ingest.imports import post_messages
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.masking.values import Value
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.settings import Settings
from coatcheck.storage.prepared import batched

REPLIES = Path(__file__).with_name("data") / "model_written_replies.jsonl"


def is_right(answer, expected):
    return all(
        re.search(rf"(?<![\w,.]){re.escape(part)}(?![\w,]?\d)", answer, re.I) for part in expected
    )


def test_the_models_formulas_give_the_true_figures(tmp_path, database_url):
    cases = [json.loads(line) for line in REPLIES.read_text(encoding="utf-8").splitlines()]
    settings = Settings(
        home=tmp_path, database_url=database_url, timezone="Asia/Kolkata", embedding_model="none"
    )
    wrong = {}
    with closing(Services(settings)) as services:
        caller = services.caller("me", "test")
        for batch in batched(Inbox(1000).messages()):
            post_messages(services.intake(), caller, batch)
        for case in cases:
            values = {
                p: Value.from_bytes(json.dumps(v).encode()) for p, v in case["values"].items()
            }
            lookups = ledger_functions(services.store, caller.owner)
            writer = AnswerWriter(values, [], services.scanner().policy, lookups)
            answer = writer.feed(case["reply"]) + writer.flush()
            if not is_right(answer, case["expected"]):
                wrong[case["question"]] = (answer, case["expected"])

    assert (len(cases), wrong) == (40, {})
