"""Records out of the store."""

import json
from collections.abc import Iterator

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit.chain import Header, Record, Segment
from coatcheck.storage.cipher import BrokenSeal
from coatcheck.storage.queries import audit
from coatcheck.storage.store import Transaction


def stored_records(tx: Transaction) -> Iterator[Record]:
    return (record_of(tx, row) for row in audit.records(tx))


def record_of(tx: Transaction, row: audit.RecordRow) -> Record:
    header = header_of(row)
    try:
        segments = [Segment.of(salted) for salted in audit.salted_segments(tx, header["body"])]
    except BrokenSeal:
        raise AuditBroken(f"Record {row.sequence}: its body was changed.") from None
    return Record(header, row.digest, segments)


def header_of(row: audit.RecordRow) -> Header:
    """The columns beside a header find it, so they too must be as it says."""
    try:
        header: Header = json.loads(row.header)
        indexed = (header["sequence"], header["id"], header["request"])
        if indexed == (row.sequence, row.id, row.request_id) and isinstance(header["body"], str):
            return header
    except (ValueError, KeyError, TypeError):
        pass
    raise AuditBroken(f"Record {row.sequence}: its header was changed.")
