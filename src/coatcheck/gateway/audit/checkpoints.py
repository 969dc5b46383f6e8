"""Signed statements of where the log stood. Kept elsewhere, they expose a later cut or rewrite."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from coatcheck.errors import AuditBroken, InvalidInput
from coatcheck.gateway.audit import chain
from coatcheck.storage.cipher import Cipher

_CONTEXT = b"coatcheck checkpoint\n"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    statement: Mapping[str, Any]
    """`sequence`, `digest` and `time`. An export's last line adds `export`."""
    public_key: str
    signature: str

    @classmethod
    def sign(cls, cipher: Cipher, sequence: int, digest: str, **more: object) -> Self:
        statement = {"sequence": sequence, "digest": digest, "time": chain.now(), **more}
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
    return _CONTEXT + chain.canonical(statement).encode()
