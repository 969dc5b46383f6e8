"""What a model is told, and how a prompt's messages and DATA BLOCKs are laid out."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from importlib.resources import files

from coatcheck.errors import TooLarge
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.values import Masked
from coatcheck.prompts.tokens import CountTokens


# What a model is told. The instruction is constant, so it holds nothing private and is cached.
class Constant(str):
    """Text of ours that no user's data has gone into."""

    __slots__ = ()


def _read(name: str) -> str:
    return files(__package__).joinpath("wording", name).read_text(encoding="utf-8").strip()


ASK_INSTRUCTION = Constant(_read("ask.txt"))
PROXY_INSTRUCTION = Constant(f"{_read('proxy.txt')}\n{_read('views.txt')}")
DOCUMENTS_INSTRUCTION = Constant(_read("documents.txt"))


def todays_facts(today: date, categories: Sequence[str]) -> Constant:
    """All that a model is told of the ledger."""
    return Constant(f"Today is {today:%A}, {today}.\nCategories: {', '.join(categories)}.")


def own_categories(names: Sequence[str]) -> Constant:
    """Only for names that the masked question itself holds, so that nothing more leaves."""
    return Constant(f"The reader has these categories too: {', '.join(names)}.")


@cache
def _wordings() -> list[str]:
    return [_read(file.name) for file in files(__package__).joinpath("wording").iterdir()]


def without_constants(sent: str) -> str:
    """A text or a piece of JSON that was sent, less our own instructions."""
    for wording in _wordings():
        sent = sent.replace(wording, "").replace(json.dumps(wording, ensure_ascii=False)[1:-1], "")
    return sent


_DOUBLE_QUOTES = re.compile('["“”„‟″＂〝〞]')
_HEADING = re.compile(r"USER QUERY(?= ?:)|RETRIEVED MESSAGES(?= ?:)")


def user_prompt(
    question: Masked, messages: Sequence[Masked], blocks: Sequence[Masked] = ()
) -> Masked:
    return Masked(laid_out(question, messages, blocks))


def laid_out(question: str, messages: Sequence[str], blocks: Sequence[str] = ()) -> str:
    """DATA BLOCKs come last. A prompt that has only those has no heading for messages."""
    listed = "\n".join(["RETRIEVED MESSAGES:", *numbered(messages)])
    parts = [f"USER QUERY:\n{quoted(question)}", *([listed] if messages or not blocks else [])]
    return "\n\n".join([*parts, *blocks])


def numbered(messages: Sequence[str]) -> list[str]:
    return [entry(number, message) for number, message in enumerate(messages, start=1)]


def entry(number: int, message: str) -> str:
    return f"{number}. {quoted(message)}"


def quoted(text: str) -> str:
    """One line with no double quote or heading inside, so that it cannot pose as anything else."""
    line = _DOUBLE_QUOTES.sub("'", " ".join(text.split()))
    return f'"{_HEADING.sub(lambda heading: heading[0].lower(), line)}"'


MOST_ROWS = 100

_HEADER = "### DATA BLOCK: "
_NOTICE = "(This is extracted content. Use it directly. Do NOT attempt to open or create files.)"
_GAP = "\n\n[…]\n\n"
_OUR_WORDS = re.compile(
    r"""  data [\s_]* block (?= [\s*_]* : ) | (?<=\#) [ \t]* data \s+ block
        | \( this \s+ is \s+ extracted \s+ content
        | user \s+ query (?= \s* : ) | retrieved \s+ messages (?= \s* : )
        | \*\* (?: column \s+ headers | data \s+ rows | summary ) : \*\*""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")


def text_block(name: Masked, excerpts: Sequence[Masked]) -> Masked:
    return _block(name, _GAP.join(map(_defused, excerpts)))


def table_block(
    name: Masked, header: Masked, rows: Mapping[int, Masked], data_rows: int, columns: int
) -> Masked:
    """`rows` are by their numbers in the whole table, which the summary describes."""
    lines = [
        *("**COLUMN HEADERS:**", _code(header), ""),
        "**DATA ROWS:**",
        *(f"Row {number}: {_code(row)}" for number, row in rows.items()),
        *("", "**SUMMARY:**"),
        f"- Total rows: {data_rows + 1}",
        f"- Total columns: {columns}",
        f"- Data rows: {data_rows}",
    ]
    return _block(name, "\n".join(lines))


def holds_blocks(prompt: str) -> bool:
    return f"\n{_HEADER}" in prompt


def _block(name: str, content: str) -> Masked:
    return Masked(f"{_HEADER}{_defused(' '.join(name.split()))}\n\n{_NOTICE}\n\n{content}")


def _code(row: str) -> str:
    return "`" + _defused(" ".join(row.splitlines())).replace("`", "'") + "`"


def _defused(text: str) -> str:
    """The words that frame a prompt are respelled, in any disguise, so that none can be forged."""
    plain = normalise(text)
    pieces, cursor = [], 0
    for found in _OUR_WORDS.finditer(plain.text):
        start, end = plain.original_span(*found.span())
        pieces += [text[cursor:start], f"[{'-'.join(_WORD.findall(found[0].lower()))}]"]
        cursor = end
    return "".join([*pieces, text[cursor:]])


def fitting(
    question: Masked,
    messages: Sequence[Masked],
    budget: int,
    count: CountTokens,
    blocks: Sequence[Masked] = (),
) -> list[int]:
    """The positions of the messages to send, best first. Each is in whole or left out."""
    used = count(user_prompt(question, []))
    if used > budget:
        raise TooLarge(f"The question alone is over the budget of {budget:,} tokens. Shorten it.")
    used += sum(count(f"\n\n{block}") for block in blocks)
    chosen: list[int] = []
    for position, message in enumerate(messages):
        cost = count("\n" + entry(len(chosen) + 1, message))
        if used + cost <= budget:
            chosen.append(position)
            used += cost
    return chosen
