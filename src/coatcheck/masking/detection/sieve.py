"""Few of a conversation's values stand in its newest text, and few stand there twice."""

from collections.abc import Sequence
from functools import cached_property

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.findings import Money
from coatcheck.masking.lexicon.spelling import word_key

# Each value costs a pass over the text, so beyond this it is quicker to look for all at once.
_LONGEST_TEXT = 8000
# A long value is found by its beginning.
_BEGINNING = 24


class Sieve:
    """Says no only if no spelling of the value could match in any of the texts.

    Every spelling keeps the value's runs of letters and of digits, or an amount's whole part.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._is_too_long = sum(map(len, texts)) > _LONGEST_TEXT

    def may_hold(self, kind: str, value: str, money: Money | None, *, again: bool = False) -> bool:
        """`again`: the value was found in these texts, and that place does not count."""
        if self._is_too_long or kind == "secret":
            return True
        if money:
            whole = str(int(money.value))
            if self._ungrouped.count(whole) > (again and whole in value.replace(",", "")):
                return True
        count = self._folded.count
        for part in value.split() if kind == "person" else [value]:
            for run in name_key(part[:_BEGINNING]).split():
                if count(run) <= again:
                    break
            else:
                return True
        return False

    @cached_property
    def _folded(self) -> str:
        return word_key(normalise("\n".join(self._texts)).text)

    @cached_property
    def _ungrouped(self) -> str:
        return self._folded.replace(",", "")
