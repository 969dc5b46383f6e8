"""The digests that hold the log together. docs/audit.md gives the format.

A header names the header before it, and the last link of its body. A link names the link before
it, and a segment. A segment's digest is salted, so it tells nothing once the segment is erased.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from coatcheck.errors import AuditBroken, InvalidInput
from coatcheck.storage.keyring import Cipher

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


# Signed statements of where the log stood. Kept elsewhere, they expose a later cut or rewrite.
_CONTEXT = b"coatcheck checkpoint\n"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    statement: Mapping[str, Any]
    """`sequence`, `digest` and `time`. An export's last line adds `export`."""
    public_key: str
    signature: str

    @classmethod
    def sign(cls, cipher: Cipher, sequence: int, digest: str, **more: object) -> Self:
        statement = {"sequence": sequence, "digest": digest, "time": now(), **more}
        return cls(statement, public_key_of(cipher), cipher.signer.sign(_message(statement)).hex())

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """Raises ValueError, KeyError or TypeError if these are not a checkpoint's fields."""
        checkpoint = cls(fields["checkpoint"], fields["public_key"], fields["signature"])
        if len(fields) != 3 or not isinstance(checkpoint.statement["sequence"], int):
            raise ValueError
        return checkpoint

    @property
    def sequence(self) -> int:
        return int(self.statement["sequence"])

    @property
    def line(self) -> str:
        signed = {"public_key": self.public_key, "signature": self.signature}
        return json.dumps({"checkpoint": self.statement, **signed})

    def check(self, public_key: str) -> None:
        try:
            signature = bytes.fromhex(self.signature)
            if self.public_key != public_key or signature.hex() != self.signature:
                raise InvalidSignature
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
            key.verify(signature, _message(self.statement))
        except (InvalidSignature, ValueError, TypeError):
            raise AuditBroken(
                f"The checkpoint of record {self.sequence} was changed, or signed by another key."
            ) from None


def public_key_of(cipher: Cipher) -> str:
    return cipher.signer.public_key().public_bytes_raw().hex()


def read_checkpoints(lines: Iterable[str | bytes]) -> list[Checkpoint]:
    try:
        return [Checkpoint.of(json.loads(line)) for line in lines if line.strip()]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InvalidInput("That is not a checkpoint as `audit checkpoint` writes it.") from None


def _message(statement: Mapping[str, Any]) -> bytes:
    return _CONTEXT + canonical(statement).encode()
