"""Telling a secret from the code or the stand-in that so often takes its place."""

import re
from dataclasses import dataclass
from typing import Self

from coatcheck.masking.lexicon.ordinary import is_ordinary

_QUOTED = r"""
    (?P<quote>\\?["'`]) (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\\\n])){1,4096}+) (?P=quote)
"""
# Up to a space, an escape, a closing tag, or the next pair of a query or a connection string.
_BARE = r"(?P<bare>(?:(?!\\[nr\"]|[&;][\w ]{1,32}=|</)\S){1,4096}+)"
VALUE = rf"(?:[bru]?{_QUOTED}|{_BARE})"
SHORTEST_TOKEN = 6

_STAND_IN = re.compile(
    r"""
      \$\{.* | \$\(.* | \$[A-Z_]+ | %\w+% | (?:\W?%(?:\(\w+\))?s)+ | \{.*\} | \{\{.*  # templates
    | <.*> | \[.*\] | [*x•.…-]+ | pass(?:w(?:or)?d)? | your[ _-].* | \#[a-z]+_\d+  # examples
    | (?:https?://|\.{0,2}/\w+/).*  # where the secret is kept
    """,
    re.VERBOSE,
)
# Matched at the start of a value without quotes. A made-up password may hold brackets too.
_CODE = re.compile(
    r"""
      (?:[A-Za-z_]\w*+(?:\??\.|::))*+ (?:[A-Za-z_]\w*+)? [(\[{]  # a call, an index or a literal
      (?: [)\]}](?![\w!@\#$%]) | ["'\s] | $ | [A-Za-z_]++[,.=(]
        | (?:[A-Za-z_]++|\d\d?) [)\]}] (?![^.,;)\s]) )
    | f["'] | [|>]-?$
    | (?:self|this|os|process|settings|config|env|args|req|request|user|var)\.[A-Za-z_.]++ (?!\w)
    | (?<==\ ) [a-z]++ (?:[._][A-Za-z]++|[A-Z][a-z]++)++ (?![^\s:;,)])  # a variable after ` = `
    | (?<==\ ) (?i:pwd|secret|token|key) (?!\S)
    | [A-Za-z_.]{0,40} (?i:pass|pwd|secret|token|key) [A-Za-z_]{0,40} (?=[,)]|;\s*$)  # an argument
    | (?i:none|null|nil|true|false|undefined|str|string|int|bytes|bool|text|await|new)
      (?![^\s,;)}\]])
    """,
    re.VERBOSE | re.MULTILINE,
)
_END_OF_CLAUSE = re.compile(r"[.,;!]|[ \t]*(?:$|\\n|\r|#)| and\b", re.MULTILINE)
_MADE_UP = re.compile(r"\d|\w[@#$%^&*!]\w|[a-z][A-Z]{2}|^[A-Za-z]{16}")
_LONGEST_CODE = 200
_SHORTEST = 3


def is_stand_in(text: str) -> bool:
    """Such as `${DB_PASSWORD}` or `<your key>`."""
    return _STAND_IN.fullmatch(text) is not None


@dataclass(frozen=True, slots=True)
class Value:
    span: tuple[int, int]
    text: str
    is_quoted: bool
    ends_clause: bool

    @classmethod
    def read(cls, match: re.Match[str]) -> Self | None:
        """What the `VALUE` of a match holds, unless it is code or a stand-in."""
        is_quoted = match["quoted"] is not None
        group = "quoted" if is_quoted else "bare"
        start = match.start(group)
        text = match[group] if is_quoted else _without_closing_marks(match[group])
        if len(text) < _SHORTEST or is_stand_in(match[group]) or is_stand_in(text):
            return None
        if not is_quoted and _CODE.match(match.string, start, start + _LONGEST_CODE):
            return None
        end = start + len(text)
        return cls((start, end), text, is_quoted, bool(_END_OF_CLAUSE.match(match.string, end)))

    @property
    def is_word(self) -> bool:
        return all(map(is_ordinary, re.split("[ '-]", self.text.rstrip("!"))))

    @property
    def looks_made_up(self) -> bool:
        return len(self.text) >= SHORTEST_TOKEN and bool(_MADE_UP.search(self.text))


def _without_closing_marks(value: str) -> str:
    """What ends the sentence or the call is not part of the password, unless it opened in it."""
    closers = "".join(pair[1] for pair in ("()", "[]", "{}") if pair[0] not in value)
    return value.rstrip(".,;:?\"'`" + closers)
