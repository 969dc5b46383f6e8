"""Telling formulas from prose in a stream."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from coatcheck.prompts.formulas.syntax import MOST_CHARACTERS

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
