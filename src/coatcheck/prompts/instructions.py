"""What a model is told. The instruction is constant, so it holds nothing private and is cached."""

import json
from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib.resources import files


class Constant(str):
    """Text of ours that no user's data has gone into."""

    __slots__ = ()


def _read(name: str) -> str:
    return files(__package__).joinpath("wording", name).read_text(encoding="utf-8").strip()


ASK_INSTRUCTION = Constant(_read("ask.txt"))
PROXY_INSTRUCTION = Constant(_read("proxy.txt"))
DOCUMENTS_INSTRUCTION = Constant(_read("documents.txt"))


def todays_facts(today: date, categories: Sequence[str]) -> Constant:
    """All that a model is told of the ledger."""
    return Constant(f"Today is {today:%A}, {today}.\nCategories: {', '.join(categories)}.")


@cache
def _wordings() -> list[str]:
    return [_read(file.name) for file in files(__package__).joinpath("wording").iterdir()]


def without_constants(sent: str) -> str:
    """A text or a piece of JSON that was sent, less our own instructions."""
    for wording in _wordings():
        sent = sent.replace(wording, "").replace(json.dumps(wording, ensure_ascii=False)[1:-1], "")
    return sent
