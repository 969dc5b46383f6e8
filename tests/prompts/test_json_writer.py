import json
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from coatcheck.masking.policy import Policy
from coatcheck.masking.values import Money, Value
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.json_writer import JsonWriter

VALUES = {
    "#secret_1": Value("secret", 'a"b\\c\n'),
    "#amount_1": Value("amount", "1,250.50", Money(Decimal("1250.50"), "EUR")),
}
SCHEMA = {"properties": {"n": {"items": {"type": "number"}}}}
WRITTEN = (
    r'{"s": "\ud83e\uddfe\u0023secret_1 secret_1", "n": ["-#amount_1", #amount_1, "€#amount_1"]}'
)


@given(st.sets(st.integers(0, len(WRITTEN))))
def test_json_is_restored_and_escaped_however_it_is_cut(cuts):
    writer = JsonWriter(
        lambda _: AnswerWriter(VALUES, (), Policy(), {}, is_code=True), VALUES, SCHEMA
    )
    edges = [0, *sorted(cuts), len(WRITTEN)]
    pieces = [writer.feed(WRITTEN[edges[i] : edges[i + 1]]) for i in range(len(edges) - 1)]

    restored = json.loads("".join(pieces) + writer.flush())
    assert restored == {"s": '🧾a"b\\c\n secret_1', "n": [-1250.5, 1250.5, 1250.5]}
