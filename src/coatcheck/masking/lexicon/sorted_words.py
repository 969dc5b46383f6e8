"""A long list of words, held in an eighth of the memory of a set."""

from bisect import bisect_right

_BLOCK_CHARACTERS = 256


class SortedWords:
    def __init__(self, lines: str) -> None:
        """`lines` has a word on each line, in order."""
        self._first_words: list[str] = []
        self._blocks = [""]  # For what sorts before the first word.
        lines, start = f"\n{lines.strip()}\n", 0
        while start < len(lines) - 1:
            end = lines.index("\n", min(start + _BLOCK_CHARACTERS, len(lines) - 1))
            self._first_words.append(lines[start + 1 : lines.index("\n", start + 1)])
            self._blocks.append(lines[start : end + 1])
            start = end

    def __contains__(self, word: str) -> bool:
        return f"\n{word}\n" in self._blocks[bisect_right(self._first_words, word)]
