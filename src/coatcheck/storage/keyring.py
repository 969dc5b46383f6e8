"""The working keys that the master key wraps, and what is done with them.

The master key encrypts nothing else, so replacing it rewrites one small file or row.
"""

import contextlib
import json
import os
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Protocol

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes, hmac
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.master_key import KEY_BYTES, MasterKey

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
        self._keyed = hmac.HMAC(lookup_key, hashes.SHA256())

    def lookup(self, *parts: str | int | bytes) -> bytes:
        """A keyed hash that finds a value without revealing it."""
        keyed = self._keyed.copy()
        keyed.update(framed(*parts))
        return keyed.finalize()

    def lookups(self, *first: str | int | bytes) -> Callable[[str | bytes], bytes]:
        """`lookup`, for many values that differ only in their last part."""
        begun = self._keyed.copy()
        begun.update(framed(*first))

        def lookup(last: str | bytes) -> bytes:
            keyed = begun.copy()
            keyed.update(framed(last))
            return keyed.finalize()

        return lookup


def framed(*parts: str | int | bytes) -> bytes:
    """Each part after its length, so that no other parts give the same bytes."""
    message = b""
    for part in parts:
        data = part if isinstance(part, bytes) else str(part).encode("utf-8", "surrogatepass")
        message += len(data).to_bytes(8) + data
    return message


_FORMAT = 1


@dataclass(frozen=True, repr=False)
class Keyring:
    database: bytes
    data: bytes
    lookup: bytes
    signing: bytes

    def cipher(self) -> Cipher:
        return Cipher(self.data, self.lookup, self.signing)


class KeyringPlace(Protocol):
    """Where the wrapped keys rest."""

    name: str

    def read(self) -> bytes: ...

    def write(self, wrapped: bytes) -> None:
        """All or nothing."""


def create_keyring(place: KeyringPlace, master_key_file: Path) -> None:
    """Make the working keys, and the master key too unless the operator has supplied one."""
    keyring = Keyring(*(secrets.token_bytes(KEY_BYTES) for _ in fields(Keyring)))
    place.write(_wrapped(keyring, MasterKey(master_key_file).read_or_create()))


def open_keyring(place: KeyringPlace, master_key_file: Path) -> Keyring:
    master = Sealer(MasterKey(master_key_file).read())
    try:
        content = json.loads(place.read())
        if content["format"] > _FORMAT:
            raise StoreError(f"{place.name} was written by a newer Coatcheck. Upgrade this one.")
        for wrapping in content["wrappings"]:
            wrapped = {key.name: bytes.fromhex(wrapping[key.name]) for key in fields(Keyring)}
            with contextlib.suppress(BrokenSeal):
                return Keyring(**{name: master.unseal(name, key) for name, key in wrapped.items()})
    except (ValueError, KeyError, TypeError):
        raise KeyProblem(f"{place.name} is damaged. Restore it from a backup.") from None
    raise KeyProblem(
        f"The master key in {MasterKey(master_key_file)} is the wrong one for this store. "
        "Point COATCHECK_MASTER_KEY_FILE at the key that the store was made with."
    )


def replace_master_key(place: KeyringPlace, master_key_file: Path, retired_file: Path) -> None:
    """After each step, whichever key is in place opens the store, so a kill loses nothing."""
    keyring = open_keyring(place, master_key_file)
    master = MasterKey(master_key_file)
    old, new = master.read(), secrets.token_bytes(KEY_BYTES)
    MasterKey(retired_file).create(old, in_keychain=master.is_in_keychain)
    place.write(_wrapped(keyring, old, new))
    master.replace(new)
    place.write(_wrapped(keyring, new))


def move_to_master_key(place: KeyringPlace, master_key_file: Path, new_key_file: Path) -> None:
    """For a key that others manage. One atomic step: before it the old key works, then the new."""
    keyring = open_keyring(place, master_key_file)
    place.write(_wrapped(keyring, MasterKey(new_key_file).read_or_create()))


def _wrapped(keyring: Keyring, *master_keys: bytes) -> bytes:
    wrappings = [
        {name: Sealer(master).seal(name, key).hex() for name, key in asdict(keyring).items()}
        for master in master_keys
    ]
    return json.dumps({"format": _FORMAT, "wrappings": wrappings}, indent=2).encode()
