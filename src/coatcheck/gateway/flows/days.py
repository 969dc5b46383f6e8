"""The first and last day that a caller gives for a period."""

from datetime import date

from coatcheck.errors import InvalidInput


def check_days(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise InvalidInput("`since` is after `until`.")
