"""What must hold for the parsers of text, whatever the text is."""

import atexit
import json
import random
import tempfile
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, AnyStr

from benchmarks.inbox import Inbox
from coatcheck.admin.services import Services
from coatcheck.gateway.egress.client import EventDecoder
from coatcheck.ingest.imports import post_messages
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.masking.policy import Policy
from coatcheck.masking.restoring.copies import Copies
from coatcheck.masking.restoring.reply import ReplyRestorer
from coatcheck.masking.values import Money, Value
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.cleaning import split_log, strip_noise
from coatcheck.prompts.formulas.quantities import LookupFunction
from coatcheck.prompts.json_writer import JsonWriter
from coatcheck.prompts.layout import quoted
from coatcheck.settings import Settings

VALUES = {
    "#amount_1": Value("amount", "1,250.50", Money(Decimal("1250.50"), "INR", "Rs.")),
    "#amount_2": Value("amount", "0.10", Money(Decimal("0.10"), "USD", "$")),
    "#amount_12": Value("amount", "0", Money(Decimal(0), None, "")),
    "#receiver_1": Value("receiver", 'A_B & "Co" {{ 1 }} \\'),
    "#url_1": Value("url", "short.example/x"),
    "#literal_1": Value("literal", "#amount_1"),
}

_POLICY = Policy(link_hosts=frozenset({"bank.example"}))
_SCHEMA = {
    "type": "object",
    "properties": {"sum": {"type": "number"}, "all": {"items": {"type": ["integer", "string"]}}},
}


def restorer(data: bytes) -> None:
    """Any cutting gives the same, and a reply that names no placeholder is left alone."""
    reply = _text(data)
    restored = _however_cut(reply, lambda: ReplyRestorer(VALUES, ["amount_2"], _POLICY))
    assert restored == reply or any(map(str.isdigit, reply))


def formulas(data: bytes) -> None:
    """Any cutting gives the same answer, as the proxy and as `ask` work it out."""
    _however_cut(_text(data), _proxy_writer)
    _however_cut(_text(data), lambda: AnswerWriter(VALUES, [], _POLICY, _ledger()))


def arguments(data: bytes) -> None:
    """Any cutting gives the same, and a tool's arguments that were JSON are still JSON."""
    masked = _text(data)
    restored = _however_cut(masked, lambda: JsonWriter(_proxy_writer, VALUES, _SCHEMA))
    assert _is_json(restored) or not _is_json(masked)


def sse(data: bytes) -> None:
    """Any cutting gives the same events."""
    decoders = ((EventDecoder(), pieces) for pieces in _cuttings(data))
    whole, *others = ([e for piece in pieces for e in it.feed(piece)] for it, pieces in decoders)
    assert all(events == whole for events in others)


def cleaner(data: bytes) -> None:
    """Cleaning only takes away, and what is left can be quoted on one line."""
    text = _text(data)
    kept = iter("".join(text.split()))
    assert all(character in kept for character in "".join(strip_noise(text).split()))
    for message in split_log(text.split("\n")):
        line = quoted(message.text)
        assert (len(line.splitlines()), line.count('"')) == (1, 2)


def _however_cut(text: str, new_writer: Callable[[], Any]) -> str:
    results = []
    for pieces in _cuttings(text):
        writer = new_writer()
        written = "".join(map(writer.feed, pieces)) + writer.flush()
        results.append((written, getattr(writer, "warnings", None)))
    assert all(result == results[0] for result in results), results
    return results[0][0]


def _cuttings(whole: AnyStr) -> list[list[AnyStr]]:
    """Not at all, everywhere, and at a few places."""
    chance, size = random.Random(whole), len(whole)
    few = sorted(chance.randint(0, size) for _ in range(4))
    places = ([0, size], list(range(size + 1)), [0, *few, size])
    return [[whole[a:b] for a, b in pairwise(cuts)] for cuts in places]


def _proxy_writer(argument: str = "") -> AnswerWriter:
    return AnswerWriter(VALUES, [], _POLICY, {}, Copies(), is_code=True, hint=argument)


@cache
def _ledger() -> Mapping[str, LookupFunction]:
    home = tempfile.TemporaryDirectory()
    atexit.register(home.cleanup)
    services = Services(Settings(home=Path(home.name), embedding_model="none"))
    caller = services.caller("me", "fuzz")
    post_messages(services.intake(), caller, list(Inbox(30).messages()))
    return ledger_functions(services.store, caller.owner)


def _text(data: bytes) -> str:
    return data.decode("utf-8", "ignore")


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
