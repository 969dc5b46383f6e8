"""Checking a log from its first record."""

from collections.abc import Iterable
from dataclasses import dataclass

from coatcheck.errors import AuditBroken
from coatcheck.gateway.audit import chain


@dataclass(frozen=True, slots=True)
class Verified:
    records: int
    head: str
    """The last record's digest. Kept elsewhere, it shows later that the end was not cut off."""


def verify(records: Iterable[chain.Record]) -> Verified:
    """Raises `AuditBroken`, naming the first record that is not as it was written."""
    verified = Verified(0, chain.NOTHING)
    for record in records:
        if fault := _fault(record, verified):
            raise AuditBroken(f"Record {verified.records + 1}: {fault}.")
        verified = Verified(verified.records + 1, record.digest)
    return verified


def _fault(record: chain.Record, before: Verified) -> str | None:
    header = record.header
    if chain.header_digest(header) != record.digest:
        return "its header was changed"
    if header.get("version") != chain.VERSION:
        return "it was written by a newer Coatcheck"
    if header.get("sequence") != before.records + 1:
        return "another stands in its place, so records were removed, inserted or reordered"
    if header.get("previous") != before.head:
        return "it does not follow the record before, so one of the two was rewritten"
    if chain.body_digest(segment.digest for segment in record.segments) != header.get("body"):
        return "its body was changed"
    return None
