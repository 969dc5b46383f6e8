"""Where in a reply a placeholder stands: in a link, in code, between which quotes.

All of it is read from the masked text that came before, so no value can change it.
"""

import re
import shlex
from dataclasses import dataclass
from typing import Literal

_MEMORY = 300
_LONGEST_CODE = 2000
_FENCE = 3

_OPENS_LINK = re.compile(
    r"""  (?P<bracket> \]\( | \burl\( )
        | (?: \b(?:href|src|srcset) | <\w[^<>]{0,200}?\b(?:action|poster|data) )
          \s{0,9}=\s{0,9} (?P<quote>["'])
        | (?:\b[a-z][a-z0-9+.-]{1,20}:)? // | \bwww\. | \b(?:https?|ftp|mailto|javascript):
        | (?<![\w/\\.-]) (?: (?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24} | \#(?:ip|email)_[0-9]+ )
          (?::[0-9]{1,5})? [/?]""",
    re.IGNORECASE | re.VERBOSE,
)
# Every opening ends in one of these, so text without one opens no link.
_ENDS_AN_OPENING = re.compile(r"""[(/?:"']|(?<=[wW])\.""")
_BRACKETS = re.compile(r"(?<!\\)[()]|\n\n")
_AUTHORITY = re.compile(r"""(?:[a-z][a-z0-9+.-]*:)?/*[^/?\s"'<>`\\)]*""", re.IGNORECASE)
_FENCE_OR_LINE = re.compile(r"`+|\n")


def holds_link(text: str) -> bool:
    return _OPENS_LINK.search(text) is not None


@dataclass(eq=False, slots=True)
class WrittenLink:
    """It errs towards being too long: that only leaves a value masked."""

    text: str
    closer: re.Pattern[str]
    is_ended: bool = False
    _open_brackets: int = 0

    @property
    def authority(self) -> str:
        """Its scheme, credentials, host and port."""
        found = _AUTHORITY.match(self.text)
        return found[0].rstrip(".,;:") if found else ""

    def extend(self, text: str) -> str:
        """Returns what lies beyond its end."""
        start, self.text = len(self.text), self.text + text
        for mark in self.closer.finditer(self.text, max(start - 1, 0)):
            if mark.end() > start and self.closer is _BRACKETS and mark[0] in "()":
                self._open_brackets += 1 if mark[0] == "(" else -1
                self.is_ended = self._open_brackets < 0
            else:
                self.is_ended = mark.end() > start
            if self.is_ended:
                self.text, rest = self.text[: mark.start()], self.text[mark.start() :]
                return rest
        return ""


class Surroundings:
    def __init__(self, *, is_code: bool = False) -> None:
        self._is_all_code = is_code
        self._link: WrittenLink | None = None
        self._unsearched = ""
        self._searched = 0
        """How much of that is kept only because an opening may have begun in it."""
        self._backticks = 0
        self._code_opened_by = 0
        self._was_in_code = False
        self.recent = ""
        """The text so far, or since the code began."""

    @property
    def in_code(self) -> bool:
        return self._is_all_code or self._code_after_backticks() > 0

    def read(self, text: str) -> None:
        self._unsearched += self._link.extend(text) if self._link else text
        if self._link and self._link.is_ended:
            self._link = None
        if not self._is_all_code:
            text = self._follow_code(text)
        self.recent = (self.recent + text)[-_LONGEST_CODE:]

    def link(self) -> WrittenLink | None:
        """The one that the text so far ends in."""
        text, cursor = self._unsearched, 0
        may_open = _ENDS_AN_OPENING.search(text, self._searched)
        while may_open and not self._link and (opening := _OPENS_LINK.search(text, cursor)):
            if opening["bracket"] or opening["quote"]:
                link = WrittenLink(
                    "", re.compile(opening["quote"]) if opening["quote"] else _BRACKETS
                )
            else:
                link = _bare_link(
                    opening[0], text[max(opening.start() - _MEMORY, 0) : opening.start()]
                )
            cursor = len(text) - len(link.extend(text[opening.end() :]))
            self._link = None if link.is_ended else link
        self._unsearched = "" if self._link else text[cursor:][-_MEMORY:]
        self._searched = len(self._unsearched)
        return self._link

    def start_link(self) -> None:
        """A value that is a link is about to be read, and whatever is glued to it extends it."""
        self._link = self.link() or _bare_link("", self._unsearched)
        self._unsearched, self._searched = "", 0

    def _follow_code(self, text: str) -> str:
        """Returns the part after any code's opening."""
        cursor = opened_at = 0
        for mark in (*_FENCE_OR_LINE.finditer(text), None):
            start = mark.start() if mark else len(text)
            if self._backticks and (start > cursor or (mark and mark[0] == "\n")):
                self._code_opened_by, self._backticks = self._code_after_backticks(), 0
                if self._code_opened_by and not self._was_in_code:
                    self.recent, opened_at = "", cursor
            if mark and mark[0] == "\n":
                self._code_opened_by *= self._code_opened_by >= _FENCE
            elif mark:
                self._was_in_code = self._code_opened_by > 0
                self._backticks += len(mark[0])
            cursor = mark.end() if mark else cursor
        return text[opened_at:]

    def _code_after_backticks(self) -> int:
        if not self._code_opened_by:
            return self._backticks
        return 0 if self._backticks >= self._code_opened_by else self._code_opened_by


def _bare_link(opening: str, before: str) -> WrittenLink:
    """It ends at a space, or with the string in which it stands."""
    line = before.rpartition("\n")[2]
    quotes = [quote for quote in "\"'`" if line.count(quote) % 2]
    return WrittenLink(
        opening, re.compile("|".join([r"[ \t\r\n]", *quotes, *[r"\\[nrt]"][: len(quotes)]]))
    )


Language = Literal["shell", "sql", "yaml", "backslash"]

_LANGUAGES: dict[Language, re.Pattern[str]] = {
    "shell": re.compile(r"(?:ba|z)?sh|shell|console|commands?|cmd"),
    "sql": re.compile(r"\w*sql\w*"),
    "yaml": re.compile(r"ya?ml"),
    "backslash": re.compile(r"py(?:thon)?|[jt]sx?|(?:java|type)script|json|ruby|php"),
}
_SQL = re.compile(
    r"\b(?:select\b.*\bfrom|insert\s+into|update\b.*\bset|delete\s+from|where\s+[\w.]+\s*(?:=|i?like|in)\W)",
    re.IGNORECASE | re.DOTALL,
)
_COMMAND = re.compile(
    r"\s*(?:\$ )?(?:sudo|e?grep|rg|curl|wget|sed|awk|git|psql|mysql|sqlite3|jq|echo) "
)
_INTERPRETERS: dict[Language, re.Pattern[str]] = {
    "sql": re.compile(r"\b(?:psql|mysql|mariadb|sqlite3|duckdb) [^|;&\n]*\Z"),
    "backslash": re.compile(r"\b(?:python[0-9.]*|node|ruby|perl|php) +-[cepr] +\Z"),
    "shell": re.compile(r"\b(?:ba|z)?sh +-l?c +\Z"),
}
_PROGRAM = re.compile(r"\w\(|\b(?:def|import|const|let|var|return) ")
# An apostrophe follows a letter, and a quote follows none but a prefix such as f or N.
_QUOTE = re.compile(r"""\\.|"|(?:(?<![^\W\d_])|(?<=\b[fbrNE]))'|(?P<apostrophe>')""", re.DOTALL)
_BEFORE_A_LITERAL = re.compile(r"[:=(,\[{+]\s*[fb]?\Z")
_SPECIAL = re.compile(r"""["'\\$`\n]""")


def escaped(value: str, before: str, hint: str) -> str | None:
    """The value as it must be written after this code. None if it would end a string of a
    language that is not known. `hint` is a fence's language, or the name of an argument."""
    language: Language | None = next((n for n, p in _LANGUAGES.items() if p.fullmatch(hint)), None)
    line = before.rpartition("\n")[2]
    if language == "shell" and "<<" in before:
        language = None  # A here-document holds anything.
    is_command = language == "shell" and " " in before.strip() + before[-1:]
    if not (is_command or _SPECIAL.search(value)):
        return value
    code = before if language in ("shell", "sql") else line
    quotes = _open_quotes(code)
    if not quotes:
        return shlex.quote(value) if is_command else value
    outer, *inner = quotes
    written: str | None = value
    if inner and (its_language := _language_within(code[:outer], code[outer + 1 : inner[0] + 1])):
        written = _between(code[inner[0]], value, its_language)
    language = language or _language_of(code[:outer], before[: len(before) - len(code)])
    if language is None and code[outer] == '"' and _BEFORE_A_LITERAL.search(code[:outer]):
        language = "backslash"
    return written and _between(code[outer], written, language)


def _open_quotes(code: str) -> list[int]:
    """Where the string that is still open began, and then any string within it."""
    starts: list[int] = []
    for mark in _QUOTE.finditer(code):
        opened = [code[start] for start in starts]
        if mark[0] in opened:
            del starts[opened.index(mark[0]) :]
        elif len(mark[0]) == 1 and not mark["apostrophe"]:
            starts.append(mark.start())
    return starts


def _language_within(command: str, string: str) -> Language | None:
    """Of a string that holds code: by the program that is given it, or else by its own words."""
    named: Language | None = next((n for n, p in _INTERPRETERS.items() if p.search(command)), None)
    return named or _language_of(string, "")


def _language_of(line: str, lines_above: str) -> Language | None:
    if _COMMAND.match(line):
        return "shell"
    if _SQL.search(line):
        return "sql"
    if line.lstrip().startswith(("{", "[")) or _PROGRAM.search(line):
        return "backslash"
    return "sql" if _SQL.search(lines_above) and not _PROGRAM.search(lines_above) else None


def _between(quote: str, value: str, language: Language | None) -> str | None:
    match language, quote:
        case "shell", "'":
            return value.replace("'", r"'\''")
        case "shell", _:
            return re.sub(r'["\\$`]', r"\\\g<0>", value)
        case ("sql", _) | ("yaml", "'"):
            return value.replace(quote, quote * 2)
        case None, _:
            return None if quote in value else value
    return re.sub(rf"[\\{quote}]", r"\\\g<0>", value).replace("\n", r"\n")
