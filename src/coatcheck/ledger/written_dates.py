"""The day of a message that came without a time, if its own text leaves no doubt."""

import re
from contextlib import suppress
from datetime import UTC, date

from coatcheck.retrieval.readers.dates import read_date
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


def written_day(text: str, order: DateOrder | None) -> date | None:
    days = set()
    for written in _WHOLE_DATE.finditer(text):
        with suppress(BadRow):
            if moment := read_date(written[0], ReadOptions(UTC, order)):
                days.add(moment.date())
    return days.pop() if len(days) == 1 else None
