"""The grammar of formulas.

formula  = sum [ ("<" | "<=" | ">" | ">=" | "==" | "!=") sum ]
sum      = product { ("+" | "-") product }
product  = operand { ("*" | "/") operand }
operand  = number | placeholder | text | "-" operand | "(" formula ")" | call
call     = name "(" [ argument { "," argument } ] ")"
argument = [ name "=" ] formula | "[" formula { "," formula } "]"
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

MOST_CHARACTERS = 4_000
MOST_DEPTH = 16


class FormulaError(Exception):
    """Why a formula has no result, in words for the person who asked."""

    def __init__(self, cause: str, *, private_hint: str = "") -> None:
        """The hint may name the owner's data, so it belongs in an answer and never in an error."""
        super().__init__(cause)
        self.cause = cause
        self.explanation = f"{cause}; {private_hint}" if private_hint else cause


@dataclass(frozen=True, slots=True)
class Reference:
    placeholder: str


@dataclass(frozen=True, slots=True)
class Chain:
    """`first`, then each (operator, operand) from left to right."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    positional: tuple["Node", ...]
    named: dict[str, "Node"]


Node = Decimal | str | Reference | Chain | Call

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})

_REFERENCE = r"\\?\#?(?P<kind>[a-z]{2,20})\\?_(?P<index>[0-9]+)"
_QUOTED_REFERENCE = re.compile(_REFERENCE, re.IGNORECASE)
_TOKEN = re.compile(
    rf"""\s*(?: (?P<reference>{_REFERENCE})
              | (?P<number>[0-9]{{1,20}}(?:\.[0-9]{{1,20}})?)(?![0-9])
              | (?P<text>"(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | “[^”]*”)
              | (?P<keyword>[a-z_]+)\s*=(?!=)
              | (?P<name>[a-z_]+[0-9]?)\s*\(
              | (?P<flag>true|false)\b
              | (?P<symbol>[<>=!]=|[-+*/×÷−<>(),\[\]]) )""",
    re.VERBOSE | re.IGNORECASE,
)
_SYMBOL_SPELLINGS = {"×": "*", "÷": "/", "−": "-"}
# `sum(#amount_1, 1,500)` could mean 1500, or 1 and 500.
_GROUPED_NUMBER = re.compile(r"(?<![\w.])[0-9]{1,3}(?:,[0-9]{2})*,[0-9]{3}(?![0-9])")


@dataclass(frozen=True, slots=True)
class _Token:
    type: str
    text: str = ""


def parse(source: str) -> Node:
    if len(source) > MOST_CHARACTERS:
        raise FormulaError(f"it is longer than {MOST_CHARACTERS:,} characters")
    return _Parser(list(_tokens(source.strip()))).whole()


def _tokens(source: str) -> Iterator[_Token]:
    position = 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if not match or not match.lastgroup:
            raise FormulaError("it holds something that is not part of a formula")
        if match["number"] and _GROUPED_NUMBER.match(source, match.start("number")):
            raise FormulaError("a number in it has a comma, which could also part two numbers")
        yield _token(match, match.lastgroup)
        position = match.end()


def _token(match: re.Match[str], group: str) -> _Token:
    text = match[group]
    if group == "symbol":
        return _Token(_SYMBOL_SPELLINGS.get(text, text))
    if group == "text":
        text = re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])
    elif group != "reference":
        return _Token(group, text.lower())
    if reference := _QUOTED_REFERENCE.fullmatch(text):
        return _Token("reference", f"#{reference['kind'].lower()}_{reference['index']}")
    return _Token("text", text)


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = [_Token("end"), *reversed(tokens)]
        self._depth = 0

    def whole(self) -> Node:
        node = self._formula()
        self._expect("end")
        return node

    def _formula(self) -> Node:
        left = self._sum()
        if self._next in COMPARISONS:
            return Chain(left, ((self._tokens.pop().type, self._sum()),))
        return left

    def _sum(self) -> Node:
        return self._chain(("+", "-"), self._product)

    def _product(self) -> Node:
        return self._chain(("*", "/"), self._nested_operand)

    def _chain(self, operators: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        first, rest = operand(), []
        while self._next in operators:
            rest.append((self._tokens.pop().type, operand()))
        return Chain(first, tuple(rest)) if rest else first

    def _nested_operand(self) -> Node:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise FormulaError(f"it is nested more than {MOST_DEPTH} deep")
        node = self._operand(self._tokens.pop())
        self._depth -= 1
        return node

    def _operand(self, token: _Token) -> Node:
        match token.type:
            case "number":
                return Decimal(token.text)
            case "reference":
                return Reference(token.text)
            case "text" | "flag":
                return token.text
            case "-":
                return Chain(self._nested_operand(), (("*", Decimal(-1)),))
            case "(":
                node = self._formula()
                self._expect(")")
                return node
            case "name":
                return self._call(token.text)
        raise FormulaError("a value is missing in it")

    def _call(self, name: str) -> Call:
        positional: list[Node] = []
        named: dict[str, Node] = {}
        while self._next != ")":
            if self._next == "keyword":
                keyword = self._tokens.pop().text
                if keyword in named:
                    raise FormulaError(f"it gives {keyword} twice")
                named[keyword] = self._formula()
            else:
                positional += self._list() if self._accept("[") else [self._formula()]
            if not self._accept(","):
                break
        self._expect(")")
        return Call(name, tuple(positional), named)

    def _list(self) -> list[Node]:
        items = [self._formula()]
        while self._accept(","):
            items.append(self._formula())
        self._expect("]")
        return items

    @property
    def _next(self) -> str:
        return self._tokens[-1].type

    def _accept(self, wanted: str) -> bool:
        found = self._next == wanted
        if found:
            self._tokens.pop()
        return found

    def _expect(self, wanted: str) -> None:
        if not self._accept(wanted):
            raise FormulaError("its brackets, commas or operators are out of place")


def is_well_formed(source: str) -> bool:
    try:
        parse(source.strip())
    except FormulaError:
        return False
    return True


_BRACES = re.compile(r"\{\{|\}\}")


@dataclass(frozen=True, slots=True)
class Formula:
    source: str
    is_closed: bool = True

    @property
    def written(self) -> str:
        return "{{" + self.source + ("}}" if self.is_closed else "")


class FormulaSplitter:
    """Yields the same prose and formulas however the stream is cut."""

    def __init__(self) -> None:
        self._held = ""

    def feed(self, piece: str) -> Iterator[str | Formula]:
        return self._split(self._held + piece, is_last=False)

    def flush(self) -> Iterator[str | Formula]:
        return self._split(self._held, is_last=True)

    def _split(self, text: str, *, is_last: bool) -> Iterator[str | Formula]:
        cursor = 0
        while (start := text.find("{{", cursor)) >= 0:
            yield text[cursor:start]
            limit = start + MOST_CHARACTERS
            if (end := _closing(text, start, limit)) is not None:
                yield Formula(text[start + 2 : end - 2])
                cursor = end
            elif is_last or len(text) >= limit:
                yield Formula(text[start + 2 : limit], is_closed=False)
                cursor = limit
            else:
                self._held = text[start:]
                return
        rest = text[cursor:]
        self._held = "{" if rest.endswith("{") and not is_last else ""
        yield rest.removesuffix(self._held)


def _closing(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for braces in _BRACES.finditer(text, start, limit):
        depth += 1 if braces[0] == "{{" else -1
        if not depth:
            return braces.end()
    return None
