"""Remembering what was worked out about an ordinary word."""

from typing import Final, TypeVar

Value = TypeVar("Value")

_MOST_WORDS: Final = 16384
_LONGEST_WORD: Final = 40


class Memo(dict[str, Value]):
    """All owners share it, so it is only for words that the lexicon's own files hold."""

    def remember(self, word: str, value: Value) -> None:
        if len(self) >= _MOST_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:  # Accents without end still spell a listed word.
            self[word] = value
