"""Records out of the store."""

import json

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit.chain import NOTHING, Erased, Header, Record, Segment
from coatcheck.storage.cipher import BrokenSeal
from coatcheck.storage.queries import audit, audit_bodies
from coatcheck.storage.store import Transaction


def record_of(tx: Transaction, row: audit.RecordRow) -> Record:
    header = header_of(row)
    try:
        body = [] if header["body"] == NOTHING else audit_bodies.body(tx, header["body"])
    except BrokenSeal:
        raise AuditBroken(f"Record {row.sequence}: its body was changed.") from None
    segments = [Erased(digest) if salted is None else Segment.of(salted) for digest, salted in body]
    return Record(header, row.digest, segments)


def header_of(row: audit.RecordRow) -> Header:
    """The columns beside a header find it, so they too must be as it says."""
    try:
        header: Header = json.loads(row.header)
        said = [header[name] for name in ("sequence", "id", "request", "type", "time")]
        indexed = [row.sequence, row.id, row.request_id, row.type, row.time]
        if said == indexed and isinstance(header["body"], str):
            return header
    except (ValueError, KeyError, TypeError):
        pass
    raise AuditBroken(f"Record {row.sequence}: its header was changed.")
