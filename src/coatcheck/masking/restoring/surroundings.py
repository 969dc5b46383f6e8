"""Whether a reply is, at this point, inside code or inside a link.

It never looks ahead, so it gives the same answers however the stream is cut.
It errs towards seeing a link: that only leaves a value masked.
"""

import re
from urllib.parse import urlsplit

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
