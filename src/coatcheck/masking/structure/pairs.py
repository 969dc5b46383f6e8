"""Keys and their values, in one tolerant reading of JSON, YAML, TOML, INI, HCL, XML, environment
lists, log lines, code and commands.

No parser of one syntax would do: what people paste is cut short, and mixed with prose.
"""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

from coatcheck.masking.lexicon.vocabulary import FastEnum
from coatcheck.masking.structure.tables import trimmed


class Written(FastEnum):
    QUOTED: ClassVar[Self]
    """Its ends are certain, as a cell's or an element's are too."""
    LINE: ClassVar[Self]
    """The rest of a line that began with its key."""
    WORD: ClassVar[Self]


class Pair(NamedTuple):
    path: tuple[str, ...]
    """Its key, after the keys above it."""
    start: int
    end: int
    written: Written


_DEEPEST = 8
_STRING = r"""(?: (?<![0-9\\]) "(?:[^"\\\n]|\\.)*+" | (?<!\w)'[^'\n]{0,999}+' )"""
_KEY = r"[^\W\d][\w.\[\]-]{0,80}+"
_SIGN = r"(?: =>|:=|=(?![=~]) | :(?![:/]) )"
_LINE = re.compile(r"[^\n]++")
_MARGIN = re.compile(r"[ \t>]*+(?P<item>[-*] +)?(?:export |ENV |set )?")
_FIRST_KEY = re.compile(
    rf"""\** (?P<key>{_KEY} (?:\ [^\W\d][\w.']{{0,20}}+){{0,3}}) \** [ \t]*+ {_SIGN} \** [ \t]*+""",
    re.VERBOSE,
)
_SECTION = re.compile(r"\[\[?(?P<key>[^\W\d][\w. -]{0,80})\]\]?\s*")
_BLOCK = re.compile(r"""\w++ (?:\ +"(?P<key>[\w.-]{1,80})"){1,2} \ *\{""", re.VERBOSE)
_TOKEN = re.compile(
    rf"""
      (?P<string>{_STRING})
      (?: \]? [ \t]*+ (?P<sign>{_SIGN}) [ \t]*+
        | [\])]? \ ?(?:,|\|\||\?\?|or) \ ?(?=(?P<next>["'])) )?
    | < (?P<tag>{_KEY}(?::\w++)?) [^<>]{{0,200}}+ > (?=(?P<content>[^<>]{{1,999}}+)</)
    | (?<![\w-]) --(?P<flag>[a-z][\w.-]{{0,40}}+) \ (?![-|>]|{_KEY}=)
    | (?<![\w.\[\]]) (?P<key>{_KEY})
      (?: :-(?=[^\s}}]++\}}) | \ ?{_SIGN} \ ? | \ (?:\|\||\?\?)\ (?=["']) )
    | (?P<bracket>[\[\]{{}}])
    """,
    re.VERBOSE,
)
# Each token has one of these, with at most one word before it. Other words are passed over.
_MARK = re.compile(r"""["'<:=\[\]{}]|--|\|\||\?\?""")
_VALUE = re.compile(
    rf"""[bruf]?(?P<string>{_STRING}) | (?P<opens>[\[{{])
      | (?:new\ )?\w{{0,3}}(?:Decimal|Money|float)\(
      | (?P<word>(?: [^\s,;&"')}}\]] | ,(?=\d) ){{1,999}}+)""",
    re.VERBOSE,
)
_REST_OF_LINE = re.compile(
    r"(?:(?! \#| //|[,;]\s*$|[,;& ][\w.-][\w. -]{0,30}=|[,;] [\w ]{1,30}: ).)*+"
)
_NO_VALUE = re.compile(r"(?:[|>][-+]?)?\s*(?:#.*)?")
_IS_A_NAME = re.compile(r"[A-Za-z][\w.-]*")
_STEP = re.compile(r"[^.\[\]]+")
_NAMING_KEYS = frozenset({"name", "key", "parameterkey", "field", "label"})
_VALUE_KEYS = frozenset({"value", "parametervalue"})
_SECRET_OBJECT = re.compile(r"""kind["']?: *["']?Secret\b""")
# Normalising has made a space and a return of the line break before a number.
_ESCAPE = re.compile(r'\\([nrt"\\/])| \r')
_SPELT = {"n": "\n", "r": "\r", "t": "\t", None: "\n"}
_HAS_STRUCTURE = re.compile(r'[:=<\r]|\\[n"]|VALUES')


class PairReader:
    """`strings` are the quoted texts that may have a structure of their own."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._indented: list[tuple[int, str]] = []
        self._brackets: list[str] = []
        self._opening = ""
        self._value_start = -1
        self._pairs: list[Pair] = []
        self.strings: list[tuple[int, int]] = []
        for line in _LINE.finditer(text):
            self._read_line(line.start(), line.start() + len(line[0].rstrip()))

    @property
    def pairs(self) -> Iterator[Pair]:
        """A `value` takes the `name` that stands beside it as its key."""
        text, pairs = self._text, self._pairs
        is_secret = _SECRET_OBJECT.search(text)
        for at, pair in enumerate(pairs):
            *above, key = pair.path
            if key.lower() in _VALUE_KEYS:
                for other in (*pairs[max(at - 1, 0) : at], *pairs[at + 1 : at + 2]):
                    if list(other.path[:-1]) == above and other.path[-1].lower() in _NAMING_KEYS:
                        pair = pair._replace(path=(*above, text[other.start : other.end], key))
                        break
            elif is_secret and not {"data", "stringData"}.isdisjoint(above):
                pair = pair._replace(path=(*pair.path, "password", "value"))
            yield pair

    def _read_line(self, start: int, end: int) -> None:
        text = self._text
        margin = _MARGIN.match(text, start, end)
        position = margin.end() if margin else start
        if position == end:
            return
        while self._indented and self._indented[-1][0] >= position - start:
            self._indented.pop()
        if section := _SECTION.fullmatch(text, position, end):
            self._indented = [(-1, section["key"])]
            return
        if block := _BLOCK.match(text, position, end):
            self._opening, position = block["key"], block.end() - 1
        elif first := _FIRST_KEY.match(text, position, end):
            if _NO_VALUE.fullmatch(text, first.end(), end):
                self._indented.append((position - start, first["key"]))
                return
            self._read_value(first["key"], first.end(), end, is_first=True)
            position = first.end()
        elif self._indented and self._indented[-1][0] >= 0 and not self._brackets:
            self._read_value("", position, end, is_first=True)
        while mark := _MARK.search(text, position, end):
            word = text.rfind(" ", position, max(mark.start() - 1, position)) + 1
            if not (token := _TOKEN.search(text, max(word, position), end)):
                return
            self._read_token(token, end)
            position = token.end()

    def _read_token(self, token: re.Match[str], end: int) -> None:
        if token["bracket"] in ("[", "{"):
            self._brackets.append(self._opening)
            self._opening = ""
        elif token["bracket"]:
            del self._brackets[-1:]
        elif token["tag"]:
            self._add(token["tag"], *trimmed(self._text, *token.span("content")), Written.QUOTED)
        elif not token["string"]:
            self._read_value(token["key"] or token["flag"], token.end(), end)
        else:
            name, start = token["string"][1:-1], token.start()
            is_argument = self._text.endswith(("(", "["), 0, start) and name.isupper()
            if token["sign"] or (token["next"] and is_argument and _IS_A_NAME.fullmatch(name)):
                self._read_value(name.strip(), token.end(), end)  # The second is a default.
            elif start + 1 != self._value_start and self._brackets and self._brackets[-1]:
                self._add("", start + 1, token.end("string") - 1, Written.QUOTED)
            if _HAS_STRUCTURE.search(name):
                self.strings.append((start + 1, token.end("string") - 1))

    def _read_value(self, key: str, start: int, end: int, *, is_first: bool = False) -> None:
        value = _VALUE.match(self._text, start, end)
        if value and not value.lastgroup:  # It is wrapped, as in Decimal("9.50").
            value, is_first = _VALUE.match(self._text, value.end(), end), False
        if value and value["opens"]:
            self._opening = key
        elif value and value["string"]:
            self._add(key, value.start("string") + 1, value.end() - 1, Written.QUOTED)
        elif is_first and (line := _REST_OF_LINE.match(self._text, start, end)):
            self._add(key, *trimmed(self._text, *line.span()), Written.LINE)
        elif value:
            self._add(key, value.start(), value.start() + len(value[0].rstrip(".:")), Written.WORD)

    def _add(self, key: str, start: int, end: int, written: Written) -> None:
        above = (*(name for _, name in self._indented[-_DEEPEST:]), *self._brackets[-_DEEPEST:])
        steps = (step for name in (*above, key) for step in _STEP.findall(name))
        path = tuple(step for step in steps if not step.isdigit())
        start, end = (
            trimmed(self._text, start, end) if written is not Written.QUOTED else (start, end)
        )
        self._value_start = start
        if path and start < end:
            self._pairs.append(Pair(path if key else (*path, ""), start, end, written))


def unescaped(string: str) -> tuple[str, Sequence[int]]:
    """What a string of JSON spells, and where each of its characters, and its end, stood."""
    dropped = {escape.start() + 1 for escape in _ESCAPE.finditer(string)}
    places = [at for at in range(len(string) + 1) if at not in dropped]
    return _ESCAPE.sub(lambda escape: _SPELT.get(escape[1], escape[1]), string), places
