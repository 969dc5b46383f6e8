"""A long conversation has many values, of which few can stand in its newest text."""

import re
from collections.abc import Sequence

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.values import Value

# Each value costs a pass over the text, so beyond this it is quicker to look for all at once.
_LONGEST_TEXT = 8000
# A long value is found by its beginning.
_BEGINNING = 24
_PIECE = re.compile(r"[a-z]+|[0-9]+")


def may_stand_in(texts: Sequence[str], values: Sequence[Value]) -> Sequence[Value]:
    """Leaves out only values that no spelling of theirs could match in any of the texts.

    Every spelling keeps the value's runs of letters and of digits, or an amount's whole part.
    """
    if not values or sum(map(len, texts)) > _LONGEST_TEXT:
        return values
    folded = word_key(normalise("\n".join(texts)).text)
    ungrouped, holds = folded.replace(",", ""), folded.__contains__

    def may_stand(value: Value) -> bool:
        if value.kind == "secret" or not value.text.isascii():
            return True
        if value.money and str(int(value.money.value)) in ungrouped:
            return True
        parts = value.text.split() if value.kind == "person" else [value.text]
        return any(all(map(holds, _PIECE.findall(part[:_BEGINNING].lower()))) for part in parts)

    return list(filter(may_stand, values))
