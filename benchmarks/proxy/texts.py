"""Text that is new each time: dense with messages, or source code."""

import json
import random
import re
import sysconfig
from pathlib import Path

MESSAGES = Path(__file__).parents[1] / "data" / "tuning_messages.jsonl"

_VALUE = re.compile(r"(?<![0-9])(?!20[0-9]{2}(?![0-9]))[0-9]{3,}")


class Texts:
    """Messages in random order, one to a line, with new digits in every number but dates."""

    def __init__(self, path: Path = MESSAGES, seed: int = 1) -> None:
        self._messages = [json.loads(line)["text"] for line in path.read_bytes().splitlines()]
        self._chance = random.Random(seed)
        self._modules = iter(sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py")))
        self._code = ""

    def new(self, kilobytes: int) -> str:
        lines, size = [], 0
        while size < kilobytes * 1024:
            lines.append(_VALUE.sub(self._other_digits, self._chance.choice(self._messages)))
            size += len(lines[-1].encode()) + 1
        return "\n".join(lines).encode()[: kilobytes * 1024].decode(errors="ignore")

    def unrepeated(self, kilobytes: int) -> str:
        """Each line ends in dots and spaces of its own, so no wording comes twice."""
        lines = self.new(kilobytes).split("\n")
        text = "\n".join(f"{line} {''.join(self._chance.choices(' .', k=10))}" for line in lines)
        return text.encode()[: kilobytes * 1024].decode(errors="ignore")

    def code(self, kilobytes: int) -> str:
        """From Python's own library."""
        while len(self._code) < kilobytes * 1024:
            self._code += next(self._modules).read_text(encoding="utf-8")
        text, self._code = self._code[: kilobytes * 1024], self._code[kilobytes * 1024 :]
        return text

    def _other_digits(self, number: re.Match[str]) -> str:
        return number[0][0] + "".join(self._chance.choices("0123456789", k=len(number[0]) - 1))
