"""Text that is dense with messages, and new each time."""

import json
import random
import re
from pathlib import Path

MESSAGES = Path(__file__).parents[1] / "data" / "tuning_messages.jsonl"

_VALUE = re.compile(r"(?<![0-9])(?!20[0-9]{2}(?![0-9]))[0-9]{3,}")


class Texts:
    """Messages in random order, one to a line, with new digits in every number but dates."""

    def __init__(self, path: Path = MESSAGES, seed: int = 1) -> None:
        self._messages = [json.loads(line)["text"] for line in path.read_bytes().splitlines()]
        self._chance = random.Random(seed)

    def new(self, kilobytes: int) -> str:
        lines, size = [], 0
        while size < kilobytes * 1024:
            lines.append(_VALUE.sub(self._other_digits, self._chance.choice(self._messages)))
            size += len(lines[-1].encode()) + 1
        return "\n".join(lines).encode()[: kilobytes * 1024].decode(errors="ignore")

    def _other_digits(self, number: re.Match[str]) -> str:
        return number[0][0] + "".join(self._chance.choices("0123456789", k=len(number[0]) - 1))
