"""A question that is crossed out as it is understood."""

import re

_WORD = re.compile(r"[^\s\0.,;:!?'\"()]+(?:[.,][^\s\0.,;:!?'\"()]+)*")


def plain(question: str) -> str:
    return " ".join(question.casefold().replace("’", "'").split())


class Remaining:
    def __init__(self, question: str) -> None:
        self.text = question

    def cross_out(self, start: int, end: int) -> None:
        self.text = self.text[:start] + "\0" * (end - start) + self.text[end:]

    def take(self, pattern: str) -> list[re.Match[str]]:
        found = list(re.finditer(rf"(?<![\w@])(?:{pattern})(?![\w@])", self.text))
        for match in found:
            self.cross_out(*match.span())
        return found

    def words(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.text))
