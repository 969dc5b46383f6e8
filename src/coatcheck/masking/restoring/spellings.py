"""What models do to placeholders: change their case, escape them, drop the `#`."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

import regex

from coatcheck.masking.placeholders import exact_pattern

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
class Mention:
    """A placeholder as the model wrote it."""

    written: str
    placeholder: str
    is_damaged: bool
    """Without its underscore, as in `#amount 1`, it may be prose, so it is only flagged."""

    @classmethod
    def of(cls, match: regex.Match[str]) -> "Mention":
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
    mentions = (Mention.of(match) for line in odd_lines for match in pattern.finditer(line))
    return {mention.written for mention in mentions if not mention.is_exact}
