"""The digests that hold the log together. docs/audit.md gives the format.

A header names the header before it, and the last link of its body. A link names the link before
it, and a segment. A segment's digest is salted, so it tells nothing once the segment is erased.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar

VERSION = 1
NOTHING = "0" * 64
SALT_BYTES = 16

Header = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Segment:
    salt: bytes
    data: bytes

    @classmethod
    def of(cls, salted: bytes) -> "Segment":
        return cls(salted[:SALT_BYTES], salted[SALT_BYTES:])

    @property
    def salted(self) -> bytes:
        return self.salt + self.data

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.salted).hexdigest()


@dataclass(frozen=True, slots=True)
class Erased:
    """What is left of a segment. An erasure record of the log must name it."""

    digest: str
    data: ClassVar[bytes] = b"[erased]"


@dataclass(frozen=True, slots=True)
class Record:
    header: Header
    digest: str
    segments: list[Segment | Erased]

    @property
    def body(self) -> str:
        return b"".join(segment.data for segment in self.segments).decode("utf-8", "replace")

    @property
    def erased(self) -> list[str]:
        return [segment.digest for segment in self.segments if isinstance(segment, Erased)]


def canonical(header: Header) -> str:
    return json.dumps(header, sort_keys=True, separators=(",", ":"))


def header_digest(header: Header) -> str:
    return hashlib.sha256(canonical(header).encode()).hexdigest()


def links(segment_digests: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each link's digest, the digest of the link before, and its segment's."""
    previous = NOTHING
    for segment in segment_digests:
        digest = hashlib.sha256(f"{previous}{segment}".encode()).hexdigest()
        yield digest, previous, segment
        previous = digest


def body_digest(segment_digests: Iterable[str]) -> str:
    return [NOTHING, *(digest for digest, _, _ in links(segment_digests))][-1]


def now() -> str:
    """Always of one length, so that times sort as text."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")
