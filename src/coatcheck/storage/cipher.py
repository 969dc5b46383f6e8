"""What is done with keys: sealing a value, hashing one so that it can be found, and signing."""

import hmac
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from coatcheck.errors import StoreError

_VERSION = b"\x01"
_NONCE_BYTES = 12


class BrokenSeal(StoreError):
    def __init__(self) -> None:
        super().__init__("A stored value is damaged or was changed. Restore the store's backup.")


class Sealer:
    """AES-256-GCM. The purpose is authenticated, so a sealed value cannot be moved elsewhere."""

    def __init__(self, key: bytes) -> None:
        self._aead = AESGCM(key)

    def seal(self, purpose: str, plain: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return _VERSION + nonce + self._aead.encrypt(nonce, plain, purpose.encode())

    def unseal(self, purpose: str, sealed: bytes) -> bytes:
        if not sealed.startswith(_VERSION):
            raise BrokenSeal
        nonce, body = sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
        try:
            return self._aead.decrypt(nonce, body, purpose.encode())
        except (InvalidTag, ValueError):
            raise BrokenSeal from None


class Cipher(Sealer):
    def __init__(self, data_key: bytes, lookup_key: bytes, signing_key: bytes) -> None:
        super().__init__(data_key)
        self.signer = Ed25519PrivateKey.from_private_bytes(signing_key)
        self._keyed = hmac.new(lookup_key, digestmod="sha256")

    def lookup(self, *parts: str | int | bytes) -> bytes:
        """A keyed hash that finds a value without revealing it."""
        message = b""
        for part in parts:
            data = part if isinstance(part, bytes) else str(part).encode("utf-8", "surrogatepass")
            message += len(data).to_bytes(8) + data
        keyed = self._keyed.copy()
        keyed.update(message)
        return keyed.digest()
