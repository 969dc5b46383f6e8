"""The inverse of masking, and what models do to placeholders on the way."""

import html
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import regex

from coatcheck.masking.values import PLACEHOLDER, exact_pattern, kind_of
from coatcheck.masking.vault import Vault

# After a name or another backslash, a backslash parts a path. Elsewhere it is Markdown's escape.
_HASH = r"(?:(?<![\w\\:.$~])\\|\\(?=\#[a-z]+\\_))?\#|&\#0{0,2}35;|&\#x0{0,2}23;|&num;|%23|＃"
_UNDERSCORE = r"\\?_|&\#0{0,2}95;|&\#x0{0,2}5f;|&lowbar;|%5f"
_IN_EVERY_MENTION = re.compile(r"[#＃_%;\\]")
_DIGIT = re.compile("[0-9]")
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]<>#|~]")


@cache
def _pattern(kinds: frozenset[str], with_quotes: bool) -> regex.Pattern[str]:
    kind = "|".join(sorted(kinds))
    quoted = (
        rf"""(?P<lead>\\*"-?) \#(?P<kind>{kind}) (?P<joint>_) (?P<number>[0-9]+) (?P<tail>\\*"?)|"""
    )
    return regex.compile(
        rf"""{quoted if with_quotes else ""}
          (?P<hash>{_HASH}) (?P<kind>{kind}) (?P<joint>{_UNDERSCORE}|[ -]?) (?P<number>[0-9]+)
        | (?<!\w)           (?P<kind>{kind}) (?P<joint>{_UNDERSCORE})       (?P<number>[0-9]+)
        """,
        regex.VERBOSE | regex.IGNORECASE,
    )


def mention_pattern(kinds: Collection[str], *, with_quotes: bool = False) -> regex.Pattern[str]:
    """`with_quotes`: the quotes of a string that is one placeholder are its `lead` and `tail`."""
    return _pattern(frozenset(kinds), with_quotes)


class Respelling(NamedTuple):
    """A placeholder as the model wrote it."""

    written: str
    placeholder: str
    is_damaged: bool
    """Without its underscore, as in `#amount 1`, it may be prose, so it is only flagged."""

    @classmethod
    def of(cls, match: regex.Match[str]) -> "Respelling":
        placeholder = f"#{match['kind'].casefold()}_{match['number']}"
        is_quoted = "lead" in match.re.groupindex and match["lead"]
        written = f"#{match['kind']}_{match['number']}" if is_quoted else match[0]
        return cls(written, placeholder, is_damaged=match["joint"] in ("", " ", "-"))

    @property
    def is_exact(self) -> bool:
        return self.written == self.placeholder

    @property
    def exact(self) -> "Respelling":
        return Respelling(self.placeholder, self.placeholder, is_damaged=False)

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
    lines = zip(text.split("\n"), exact.sub("", text).split("\n"), strict=True)
    odd_lines = (
        line for line, rest in lines if _IN_EVERY_MENTION.search(rest) and _DIGIT.search(line)
    )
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
