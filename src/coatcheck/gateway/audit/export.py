"""The log as JSON Lines, which can be verified without the store or any key."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit.chain import SALT_BYTES, Record, Segment

_FIELDS = {"header", "digest", "body", "segments"}


def export_line(record: Record) -> str:
    segments = [{"salt": s.salt.hex(), "bytes": len(s.data)} for s in record.segments]
    line = {"header": record.header, "digest": record.digest, "body": record.body}
    return json.dumps(line | {"segments": segments})


def exported_records(lines: Iterable[bytes]) -> Iterator[Record]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            yield _record(json.loads(line, object_pairs_hook=_without_repeats))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise AuditBroken(
                f"Line {number} is not a record as `audit export` writes it."
            ) from None


def _record(fields: dict[str, Any]) -> Record:
    body, segments, cursor = fields["body"].encode(), [], 0
    for part in fields["segments"]:
        segment = Segment(bytes.fromhex(part["salt"]), body[cursor : cursor + part["bytes"]])
        # Otherwise bytes could be moved out of the body and into the salt.
        if part != {"salt": segment.salt[:SALT_BYTES].hex(), "bytes": len(segment.data)}:
            raise ValueError
        segments.append(segment)
        cursor += len(segment.data)
    whole_salts = all(len(segment.salt) == SALT_BYTES for segment in segments)
    if fields.keys() != _FIELDS or cursor != len(body) or not whole_salts:
        raise ValueError
    return Record(dict(fields["header"].items()), fields["digest"], segments)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key given twice, a person could read one value while the other is verified."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError
    return fields
