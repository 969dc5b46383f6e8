"""Restoring a model's reply as it streams, whatever it did to the placeholders.

It never looks ahead, so it gives the same answers however the stream is cut.
It errs towards seeing a link: that only leaves a value masked.
"""

import html
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote, urlsplit

import regex

from coatcheck.masking.policy import Policy
from coatcheck.masking.values import PLACEHOLDER, Value, exact_pattern, kind_of
from coatcheck.masking.vault import Vault

_HASH = r"\\?\#|&\#0{0,2}35;|&\#x0{0,2}23;|&num;|%23|＃"
_UNDERSCORE = r"\\?_|&\#0{0,2}95;|&\#x0{0,2}5f;|&lowbar;|%5f"
_IN_EVERY_MENTION = re.compile(r"[#＃_%;\\]")
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]<>#|~]")


@cache
def _pattern(kinds: frozenset[str]) -> regex.Pattern[str]:
    kind = "|".join(sorted(kinds))
    return regex.compile(
        rf"""
          (?P<hash>{_HASH}) (?P<kind>{kind}) (?P<joint>{_UNDERSCORE}|[ -]?) (?P<number>[0-9]+)
        | (?<!\w)           (?P<kind>{kind}) (?P<joint>{_UNDERSCORE})       (?P<number>[0-9]+)
        """,
        regex.VERBOSE | regex.IGNORECASE,
    )


def mention_pattern(kinds: Collection[str]) -> regex.Pattern[str]:
    return _pattern(frozenset(kinds))


@dataclass(frozen=True, slots=True)
class Respelling:
    """A placeholder as the model wrote it."""

    written: str
    placeholder: str
    is_damaged: bool
    """Without its underscore, as in `#amount 1`, it may be prose, so it is only flagged."""

    @classmethod
    def of(cls, match: regex.Match[str]) -> "Respelling":
        placeholder = f"#{match['kind'].casefold()}_{match['number']}"
        return cls(match[0], placeholder, is_damaged=match["joint"] in ("", " ", "-"))

    @property
    def is_exact(self) -> bool:
        return self.written == self.placeholder

    def escape(self, value: str) -> str:
        """Escape the value as the placeholder was escaped, since its reader will unescape it."""
        if "&" in self.written:
            return html.escape(value)
        if "%" in self.written:
            return quote(value, safe="", errors="surrogatepass")
        if "\\" in self.written:
            return _MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", value)
        return value


def lookalikes(text: str, kinds: Collection[str]) -> set[str]:
    """The words of a request that would pass for a respelt placeholder in its reply."""
    exact, pattern = exact_pattern(frozenset(kinds)), mention_pattern(kinds)
    odd_lines = (line for line in text.split("\n") if _IN_EVERY_MENTION.search(exact.sub("", line)))
    mentions = (Respelling.of(match) for line in odd_lines for match in pattern.finditer(line))
    return {mention.written for mention in mentions if not mention.is_exact}


_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class Unmasked:
    text: str
    warnings: list[str]


def unmask(text: str, vault: Vault, kinds: Collection[str]) -> Unmasked:
    """Restore every placeholder that the scope knows, in one pass: values are not read again."""
    mentioned = dict.fromkeys(match[0] for match in PLACEHOLDER.finditer(text))
    values = vault.values_of(mentioned)

    def restore(match: re.Match[str]) -> str:
        return values[match[0]].text if match[0] in values else match[0]

    unknown = [p for p in mentioned if p not in values and kind_of(p) in kinds]
    warnings = [f"Left as written, because the vault does not hold it: {listed(unknown)}."]
    return Unmasked(PLACEHOLDER.sub(restore, text), warnings if unknown else [])


def listed(placeholders: Iterable[str]) -> str:
    """Placeholders for a warning. A long number is cut: it may be a value and not a count."""
    names = [re.sub(r"(?<=[0-9]{6})[0-9]+", "…", placeholder) for placeholder in placeholders]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


_MEMORY = 300
_FENCE = 3

# Each opener maps to the characters that end its link.
_DELIMITED_LINKS = (
    (re.compile(r"\]\(\Z"), ")"),
    (re.compile(r"""\b(?:href|src|srcset|action|poster|data)\s*=\s*"\Z""", re.I), '"'),
    (re.compile(r"""\b(?:href|src|srcset|action|poster|data)\s*=\s*'\Z""", re.I), "'"),
    (re.compile(r"\burl\(\Z", re.I), ")"),
)
_BARE_LINK = re.compile(
    r"""(?: (?:\b[a-z][a-z0-9+.-]{1,20}:)? // | \bwww\.
          | \b(?:https?|ftp|mailto|javascript):
          | \b(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24} (?::[0-9]{1,5})? [/?] )\Z""",
    re.I | re.X,
)
# Outside a link, only these signs change anything.
_PLAIN_THEN_SIGN = re.compile(r"""([^`\n("'/?.:]*+)(.?)""", re.DOTALL)
_AFTER_HOST = re.compile(r"(?:https?://)?[a-z0-9.-]+(?::[0-9]+)?[/?]", re.I)


class Surroundings:
    def __init__(self) -> None:
        self._recent = ""
        self._backticks = 0
        self._code_opened_by = 0
        self._link: str | None = None
        self._link_closer = ""
        self._open_brackets = 0

    @property
    def in_code(self) -> bool:
        return self._code_after_backticks() > 0

    @property
    def in_link(self) -> bool:
        return self._link is not None

    @property
    def at_link_start(self) -> bool:
        return self._link == ""

    @property
    def link_host(self) -> str | None:
        """The host of the current link, once nothing that follows can change it."""
        start = _AFTER_HOST.match(self._link or "")
        return urlsplit(f"//{start[0].split('//')[-1]}").hostname if start else None

    def start_link(self) -> None:
        """A restored link is about to be read, and whatever is glued to it extends it."""
        if self._link is None:
            self._link, self._link_closer = "", ""

    def read(self, text: str) -> None:
        for plain, sign in _PLAIN_THEN_SIGN.findall(text):
            if plain and self._link is None:
                self._recent = self._recent[-_MEMORY:] + plain
                self._follow_code(plain[0])
                plain = ""
            for character in plain + sign:
                self._recent = self._recent[-_MEMORY:] + character
                self._follow_code(character)
                self._follow_links(character)

    def _follow_code(self, character: str) -> None:
        if character == "`":
            self._backticks += 1
            return
        self._code_opened_by, self._backticks = self._code_after_backticks(), 0
        if character == "\n" and self._code_opened_by < _FENCE:
            self._code_opened_by = 0

    def _code_after_backticks(self) -> int:
        if not self._code_opened_by:
            return self._backticks
        return 0 if self._backticks >= self._code_opened_by else self._code_opened_by

    def _follow_links(self, character: str) -> None:
        if self._link is not None:
            self._extend_link(self._link, character)
        if character in "(\"'" and not self._link_closer:
            for opener, closer in _DELIMITED_LINKS:
                if opener.search(self._recent[-40:]):
                    self._link, self._link_closer, self._open_brackets = "", closer, 0
        elif character in "/?.:" and self._link is None:
            start = _BARE_LINK.search(self._recent.rsplit(" ", 1)[-1])
            self._link = start[0] if start else None

    def _extend_link(self, link: str, character: str) -> None:
        if self._ends_link(character):
            self._link, self._link_closer = None, ""
        elif len(link) < _MEMORY:
            self._link = link + character

    def _ends_link(self, character: str) -> bool:
        if not self._link_closer:
            return character in " \t\r\n"
        if self._link_closer != ")":
            return character == self._link_closer
        if not self._recent.endswith(("\\(", "\\)")):
            self._open_brackets += (character == "(") - (character == ")")
        return self._open_brackets < 0 or self._recent.endswith("\n\n")


_NOT_SENT = "Left as written, because the request did not hold it and the model may have made it up"
_DAMAGED = "Left as written, because the model changed it too much to be sure"
_IN_LINK = "Left masked, because it stands in a link that could carry the value away"


class ReplyRestorer:
    """Restores only what its request sent, and holds back only what may still be a placeholder."""

    def __init__(
        self,
        values: Mapping[str, Value],
        request_texts: Iterable[str],
        policy: Policy,
        *,
        is_code: bool = False,
    ) -> None:
        """`is_code`: a program will read all of the reply, as it does a tool's arguments."""
        self._is_code = is_code
        self._values = values
        self._link_hosts = policy.link_hosts
        kinds = policy.kinds.union(map(kind_of, values))
        self._pattern = mention_pattern(kinds)
        # `amount_1` in a reply is the user's own word if the request held it.
        self._own_words = {w for text in request_texts for w in lookalikes(text, kinds)}
        self._surroundings = Surroundings()
        self._previous = " "
        self._held = ""
        self._left: dict[str, dict[str, None]] = {}

    @property
    def warnings(self) -> list[str]:
        return [f"{reason}: {listed(placeholders)}." for reason, placeholders in self._left.items()]

    @property
    def may_reveal(self) -> bool:
        """Whether a private value may be written at this point of the reply."""
        place = self._surroundings
        return not place.in_link or place.link_host in self._link_hosts

    @property
    def in_code(self) -> bool:
        return self._is_code or self._surroundings.in_code

    def holds_placeholder(self, text: str) -> bool:
        """Whether the text, at this point of the reply, has one that the user did not type."""
        return any(
            not (self._is_plain_word(mention) or mention.is_damaged)
            and (mention.placeholder not in self._values or not self._is_typed(mention))
            for mention in map(Respelling.of, self._pattern.finditer(text))
        )

    def feed(self, piece: str) -> str:
        return self._restore(self._held + piece, is_last=False)

    def flush(self) -> str:
        return self._restore(self._held, is_last=True)

    def insert(self, text: str) -> str:
        """Put local text into the reply, after a `flush`. It is never scanned for placeholders."""
        self._previous = " "
        return self._emit(text)

    def _restore(self, masked: str, *, is_last: bool) -> str:
        # The character before decides whether a bare `amount_1` starts a word.
        text, cursor, output = self._previous + masked, 1, []
        decided = len(text)
        while match := self._pattern.search(text, cursor, partial=not is_last):
            if not is_last and match.end() == len(text):
                decided = match.start()
                break
            output.append(self._emit(text[cursor : match.start()]))
            output.append(self._emit(self._value_of(Respelling.of(match))))
            cursor = match.end()
        output.append(self._emit(text[cursor:decided]))
        self._previous, self._held = text[decided - 1], text[decided:]
        return "".join(output)

    def _emit(self, text: str) -> str:
        self._surroundings.read(text)
        return text

    def _value_of(self, mention: Respelling) -> str:
        if self._is_plain_word(mention):
            return mention.written
        if mention.is_damaged:
            return self._leave(mention, _DAMAGED)
        value = self._values.get(mention.placeholder)
        if value is None:
            return self._leave(mention, _NOT_SENT)
        if self._is_typed(mention):
            return mention.written
        is_whole_link = value.kind == "url" and self._surroundings.at_link_start
        if not (self.may_reveal or is_whole_link):
            return self._leave(mention, _IN_LINK)
        if value.kind == "url":
            self._surroundings.start_link()
        return mention.escape(value.text)

    def _is_plain_word(self, mention: Respelling) -> bool:
        return not mention.is_exact and (self.in_code or mention.written in self._own_words)

    def _is_typed(self, mention: Respelling) -> bool:
        return self._values[mention.placeholder].text == mention.placeholder

    def _leave(self, mention: Respelling, reason: str) -> str:
        self._left.setdefault(reason, {})[mention.placeholder] = None
        return mention.written
