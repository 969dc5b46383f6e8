"""Restoring JSON as it streams: a tool's arguments, or a structured answer."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import regex

from coatcheck.masking.money.currencies import is_currency
from coatcheck.masking.restoring.copies import LONGEST_LEAD, Copies
from coatcheck.masking.restoring.spellings import listed
from coatcheck.masking.values import PLACEHOLDER, Value
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.formulas.views import VIEWS
from coatcheck.prompts.json_schema import NUMBER_TYPES, Expected

_PLAIN = re.compile(r"[0-9]{1,40}(?:\.[0-9]{1,40})?")
_STAND_IN = re.compile(
    rf"""(?P<minus>-?) (?P<before>[^\s\d#{{-]{{0,5}}) \ ?
         (?: (?P<placeholder>{PLACEHOLDER.pattern.replace("#", "[#]")})
           | (?P<formula>\{{\{{.*\}}\}})
           | (?P<plain>{_PLAIN.pattern}) )
         \ ? (?P<after>[^\s\d]{{0,5}})""",
    re.VERBOSE | re.DOTALL,
)
# Between the groups of a card's or a phone's digits.
_GROUPING = re.compile(r"[ ()+-]")


def number_for(
    masked: str,
    types: Collection[str],
    values: Mapping[str, Value],
    writer: AnswerWriter,
) -> str | None:
    """None unless the text stands for exactly one number. Where a string would do as well, only
    money becomes a number: an account's leading zeros matter."""
    match = _STAND_IN.fullmatch(masked.strip())
    if not match or not all(map(_is_sign, match.group("before", "after"))):
        return None
    value = values.get(match["placeholder"])
    if match["formula"]:
        number = _result_of(match["formula"], writer, types)
    elif value and value.money:
        number = value.money.value
    else:
        digits = _GROUPING.sub("", value.text) if value else match["plain"] or ""
        is_unclear = value and value.kind in ("amount", "balance") and not digits.isdigit()
        is_number = _PLAIN.fullmatch(digits) and not is_unclear and "string" not in types
        number = Decimal(digits) if is_number else None
    if number is None:
        return None
    if "number" not in types and number == number.to_integral_value():
        number = number.to_integral_value()
    return f"{number.copy_negate() if match['minus'] else number:f}"


def _is_sign(text: str) -> bool:
    return not text or is_currency(text.rstrip("."))


def _result_of(formula: str, writer: AnswerWriter, types: Collection[str]) -> Decimal | None:
    written = writer.feed(formula)
    figures = [figure for calculation in writer.calculations for figure in calculation.figures]
    if len(writer.calculations) == len(figures) == 1:
        return Decimal(figures[0].value)
    return Decimal(written) if _PLAIN.fullmatch(written) and "string" not in types else None


# What may yet be one value, whose type is then decided.
_ONE_VALUE = regex.compile(r"-?(?:#[a-z]{1,20}_[0-9]{1,20}|\{\{.{0,4000})", regex.DOTALL)
_ASKS_FOR_THE_END = re.compile(r"last|ending|suffix|tail", re.IGNORECASE)
_FILE_KEY = re.compile(r"(?:target_?)?(?:file_?)?(?:path|file|filename)", re.IGNORECASE)
_TEXT_KEY = re.compile(r"content|text|new|old|replace", re.IGNORECASE)
_MISFIT = "Left masked, because its value does not fit the schema of the field that it stands in"
_NO_NUMBER = "A field that must be a number holds text, which the model wrote in its place."
_BETWEEN_STRINGS = re.compile(r'#\w{0,40}|[^"{}\[\],:#]+|.')
_IN_STRING = re.compile(r'[^"\\]+|"|(?P<escape>\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])|\\')
_UNFINISHED_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{0,3})?")


@dataclass(slots=True)
class _OpenBracket:
    step: str | int
    """The current key of an object, or position in a list."""
    expects_key: bool


@dataclass(slots=True)
class _String:
    expected: Expected
    is_held_whole: bool
    held: str = ""
    """As the model wrote it, until there is a writer."""
    writer: AnswerWriter | None = None


@dataclass
class JsonWriter:
    """Each string is unescaped, restored alone, and escaped again, however the stream is cut.

    A string is held back only while its type or its fit with the schema is undecided. Text that
    does not begin as JSON is restored as plain text.
    """

    new_writer: Callable[[str], AnswerWriter]
    """Takes the name of the argument."""
    values: Mapping[str, Value]
    schema: Any = None
    copies: Copies = field(default_factory=Copies)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The client's own name for each key that was sent under another."""
    warn: Callable[[str], None] = lambda warning: None

    def __post_init__(self) -> None:
        self._has_begun = False
        self._plain: AnswerWriter | None = None
        self._containers: list[_OpenBracket] = []
        self._string: _String | None = None
        self._held = self._suffix = ""
        self._recent = ""  # Up to the string or the value that is being read.

    def feed(self, piece: str) -> str:
        if not self._has_begun and (start := piece.lstrip()):
            self._has_begun = True
            self._plain = None if start[0] in '{["' else self.new_writer("")
        return self._plain.feed(piece) if self._plain else self._read(piece, is_last=False)

    def flush(self) -> str:
        if self._plain:
            return self._plain.flush()
        written, string = self._read("", is_last=True), self._string
        if string and string.writer:
            return written + _escaped(string.writer.flush())
        # Cut short, so it may be any value.
        return f'{written}"{_escaped(string.held)}' if string else written

    def _read(self, piece: str, *, is_last: bool) -> str:
        text, cursor, output = self._held + piece, 0, []
        while token := (_IN_STRING if self._string else _BETWEEN_STRINGS).match(text, cursor):
            if not is_last and self._is_undecided(token):
                break
            string = self._string
            output.append(self._inside(string, token) if string else self._outside(token[0]))
            cursor = token.end()
        self._held = text[cursor:]
        return "".join(output)

    def _is_undecided(self, token: re.Match[str]) -> bool:
        if self._string:
            return _UNFINISHED_ESCAPE.fullmatch(token.string, token.start()) is not None
        return token[0].startswith("#") and token.end() == len(token.string)

    def _outside(self, token: str) -> str:
        self._recent = self._recent[-LONGEST_LEAD:] + ('"' if token in self.values else token)
        if token == '"':  # noqa: S105 - a token of JSON
            expected = self._expected()
            is_typed = not NUMBER_TYPES.isdisjoint(expected.types) or expected.limits_strings
            self._string = _String(expected, is_typed or self._at_key or self._names_a_file)
            return ""
        if token in self.values:  # The model left out the quotes.
            return self._whole(token, self._expected())
        self._follow(token)
        return token

    def _follow(self, mark: str) -> None:
        if mark in ("{", "["):
            self._containers.append(_OpenBracket("" if mark == "{" else 0, mark == "{"))
        elif not self._containers:
            return
        elif mark in ("}", "]"):
            self._containers.pop()
        elif mark in (",", ":"):
            container = self._containers[-1]
            if isinstance(container.step, int):
                container.step += 1
            else:
                container.expects_key = mark == ","

    @property
    def _at_key(self) -> bool:
        return bool(self._containers) and self._containers[-1].expects_key

    @property
    def _key(self) -> str:
        return next((c.step for c in reversed(self._containers) if isinstance(c.step, str)), "")

    @property
    def _names_a_file(self) -> bool:
        return _FILE_KEY.fullmatch(self._key) is not None

    @property
    def _hint(self) -> str:
        """What is written into a file is in that file's language."""
        return self._suffix if self._suffix and _TEXT_KEY.search(self._key) else self._key

    def _expected(self) -> Expected:
        if self._at_key or self.schema is None:
            return Expected()
        return Expected(self.schema, [container.step for container in self._containers])

    def _inside(self, string: _String, token: re.Match[str]) -> str:
        if token[0] == '"':
            self._string, written = None, self._close(string)
            self._recent += f'{string.held}"'
            return written
        text = json.loads(f'"{token[0]}"') if token["escape"] else token[0]
        if string.writer:
            return _escaped(string.writer.feed(text))
        string.held += text
        if string.is_held_whole or _ONE_VALUE.fullmatch(string.held, partial=True):
            return ""
        string.writer = self.new_writer(self._hint)
        return '"' + _escaped(string.writer.feed(string.held))

    def _close(self, string: _String) -> str:
        if string.writer:
            return _escaped(string.writer.flush()) + '"'
        if not self._at_key:
            if self._names_a_file:
                self._suffix = PurePath(string.held).suffix.removeprefix(".")
            return self._whole(string.held, string.expected)
        key = self.aliases.get(string.held, string.held)
        self._containers[-1].step = key = self._restored(key) if "#" in key else key
        return f'"{_escaped(key)}"'

    def _whole(self, masked: str, expected: Expected) -> str:
        if number := self._number(masked, expected.types):
            return number
        text = self._restored(masked)
        if not expected.takes_string(text):
            text = self._fitted(masked, text, expected)
        return f'"{_escaped(text)}"'

    def _number(self, masked: str, types: set[str]) -> str | None:
        """As the schema says; else typed as it was; else a number only for money."""
        if types and NUMBER_TYPES.isdisjoint(types):
            return None
        if not types or "string" in types:
            placeholder = masked.removeprefix("-")
            sign = masked.removesuffix(placeholder)
            if stood := self.copies.number_for(placeholder, self._recent + sign):
                return sign + stood.removeprefix("-")
            if self.copies.holds(f'"{masked}"') or not (types or _ONE_VALUE.fullmatch(masked)):
                return None
        types = types or {"number", "string"}
        return number_for(masked, types, self.values, self.new_writer(self._hint))

    def _restored(self, masked: str) -> str:
        writer = self.new_writer(self._hint)
        return writer.feed(masked) + writer.flush()

    def _fitted(self, masked: str, text: str, expected: Expected) -> str:
        """A card fits without its spaces, and a field for its last digits gets those."""
        if "string" not in expected.types:
            if not NUMBER_TYPES.isdisjoint(expected.types):
                self.warn(_NO_NUMBER)
            return text
        if text == masked:
            return text
        views = ("digits", "last4")[: 2 if _ASKS_FOR_THE_END.search(self._key) else 1]
        parts = (VIEWS[view](text) for view in views if _GROUPING.sub("", text).isdigit())
        if fitting := next(filter(expected.takes_string, parts), None):
            return fitting
        self.warn(f"{_MISFIT}: {listed(m[0] for m in PLACEHOLDER.finditer(masked))}.")
        return masked


def _escaped(text: str) -> str:
    """Each half of a character that came as two escapes goes on as an escape."""
    return json.dumps(text, ensure_ascii=False)[1:-1].encode("utf-8", "backslashreplace").decode()
