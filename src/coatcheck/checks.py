"""Checks of what callers give, which several features share."""

from datetime import date

from coatcheck.errors import InvalidInput

_LONGEST_NAME = 200


def check_days(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise InvalidInput("`since` is after `until`.")


def check_identifier(what: str, name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise InvalidInput(
            f"{what} must be 1 to {_LONGEST_NAME} printable characters, with no space at an end."
        )
