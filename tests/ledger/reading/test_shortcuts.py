"""What makes reading quick changes no reading."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from coatcheck.ledger.reading.reader import read_message
from coatcheck.masking.cues.layouts import layout_of
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.lexicon.tokens import tokenise
from coatcheck.masking.policy import Policy
from coatcheck.retrieval.words import stems_of, without_numbers

TUNING = Path(__file__).parents[3] / "benchmarks" / "data" / "tuning_messages.jsonl"
PIECES = [*"aAcCwdMP1 2.,:/-'&%!*_\n\t\x1c\x0b", "AM", "Rs", "12"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_ascii_is_split_as_any_other_text(text):
    ascii_only, other = f"{text} ~", f"{text} €"
    assert tokenise(ascii_only) == tokenise(other)
    assert stems_of(ascii_only) == stems_of(other)
    assert without_numbers(ascii_only)[:-1] == without_numbers(other)[:-1]


def test_a_message_reads_the_same_after_others_of_its_template():
    texts = [json.loads(line)["text"] for line in TUNING.read_bytes().splitlines()[::16]]
    for party in ("Ilse Varga", "Will Varga", "Ilse Declined", "Refund Varga"):
        texts += [f"Rs 90 to {party} from a/c XX3308", f"Rs 90 debited UPI/123/{party} due"]
    detector, context = Detector(Policy()), Context(Profile.STRICT, is_question=False)
    after_others = [read_message(text, detector.detect(text, context)) for text in texts * 2]
    for text, reading in zip(texts * 2, after_others, strict=True):
        layout_of.cache_clear()
        assert read_message(text, detector.detect(text, context)) == reading
