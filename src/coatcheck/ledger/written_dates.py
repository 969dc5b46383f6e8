"""The day that a message's own text gives."""

import re
from contextlib import suppress
from datetime import UTC, date

from coatcheck.retrieval.readers.dates import possible_orders, read_date
from coatcheck.retrieval.readers.problems import BadRow
from coatcheck.retrieval.readers.rows import DateOrder, ReadOptions

_WHOLE_DATE = re.compile(
    r"""(?<![\w/.,-])
        (?: \d{4}-\d\d-\d\d
          | \d\d? ([-/.]) \d\d? \1 (?:\d{4}|\d\d)
          | \d\d? [-/]? [^\W\d_]{3,9} [-/]? (?:\d{4}|\d\d)
          | \d\d? [ ] [^\W\d_]{3,9} ,? [ ] 20\d\d
          | [^\W\d_]{3,9} [ ] \d\d? , [ ] 20\d\d )
        (?![\w/-]|[.,]\d)""",
    re.VERBOSE,
)
# The date of something else: a bill, a period, a cheque.
_OF_ANOTHER = re.compile(
    r"(?i)\b(?:due|dated|from|since|till|until|for|of|to|ending|period)\W(?:\w+\W)?$"
)


def written_days(text: str, order: DateOrder | None, unless_day: int = 0) -> tuple[date, ...]:
    """Two, if either the day or the month could come first. None, if there are several dates.

    Most begin with the day of the month on which they came, and need no parsing.
    """
    meanings = set()
    for written in _WHOLE_DATE.finditer(text):
        if written[0].startswith(f"{unless_day:02}") and not written[0][2].isdigit():
            return ()
        if not _OF_ANOTHER.search(text, max(written.start() - 12, 0), written.start()):
            meanings.add(_meanings(written[0], order))
    meanings.discard(())
    return meanings.pop() if len(meanings) == 1 else ()


def _meanings(written: str, order: DateOrder | None) -> tuple[date, ...]:
    days = set()
    for each in [order] if order else possible_orders(written) or [None]:
        with suppress(BadRow):
            if moment := read_date(written, ReadOptions(UTC, each)):
                days.add(moment.date())
    return tuple(sorted(days))
