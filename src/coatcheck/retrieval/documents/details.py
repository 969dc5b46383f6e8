"""Checking what an importer says of a document."""

from dataclasses import fields, replace
from datetime import UTC, datetime

import msgspec

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.retrieval.documents.limits import MAX_METADATA_BYTES
from coatcheck.retrieval.documents.model import Details

_LONGEST_LABEL = 200
_LONGEST_URL = 2000


def check_label(what: str, label: str | None, longest: int = _LONGEST_LABEL) -> None:
    if label is not None and not (
        0 < len(label) <= longest and label.isprintable() and label == label.strip()
    ):
        raise InvalidInput(
            f"`{what}` must be 1 to {longest:,} printable characters, with no space at an end."
        )


def check_metadata(metadata: object) -> None:
    try:
        size = len(msgspec.json.encode(metadata))
    except (UnicodeError, RecursionError):
        raise InvalidInput("`metadata` is not valid UTF-8, or is nested too deeply.") from None
    if size > MAX_METADATA_BYTES:
        raise TooLarge(f"`metadata` is over {MAX_METADATA_BYTES >> 10} KB.")


def check_details(details: Details) -> None:
    for name in ("project", "doc_type", "audience", "version"):
        check_label(name, getattr(details, name))
    check_label("source_url", details.source_url, _LONGEST_URL)
    check_metadata(details.metadata)


def overlaid(upper: Details, lower: Details) -> Details:
    """Each of `upper`'s details, or `lower`'s where it has none."""
    given = {field.name: getattr(upper, field.name) for field in fields(upper)}
    return replace(lower, **{name: value for name, value in given.items() if value is not None})


def read_time(what: str, text: str) -> datetime:
    """A day, or a day and a time. Without a zone it is in UTC."""
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(f"Write `{what}` as 2026-01-15, or as 2026-01-15T10:30:00Z.") from None
