"""The master key, the working keys that it wraps, and what is done with them.

The master key encrypts nothing else, so replacing it rewrites one small file or row.
"""

import base64
import contextlib
import hmac
import json
import os
import secrets
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Protocol

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.private_files import (
    create_private_file,
    discard_drafts,
    replace_private_file,
)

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


_KEY_BYTES = 32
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
    keyring = Keyring(*(secrets.token_bytes(_KEY_BYTES) for _ in fields(Keyring)))
    place.write(_wrapped(keyring, _master_key_at(master_key_file)))


def open_keyring(place: KeyringPlace, master_key_file: Path) -> Keyring:
    master = Sealer(_read_master_key(master_key_file))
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
        f"The master key in {master_key_file} is the wrong one for this store. "
        "Point COATCHECK_MASTER_KEY_FILE at the key that the store was made with."
    )


def replace_master_key(place: KeyringPlace, master_key_file: Path, retired_file: Path) -> None:
    """After each step, whichever key is in the file opens the store, so a kill loses nothing."""
    keyring = open_keyring(place, master_key_file)
    old, new = _read_master_key(master_key_file), secrets.token_bytes(_KEY_BYTES)
    discard_drafts(master_key_file)
    discard_drafts(master_key_file.resolve())
    create_private_file(retired_file, _key_text(old))
    place.write(_wrapped(keyring, old, new))
    replace_private_file(master_key_file.resolve(), _key_text(new))
    place.write(_wrapped(keyring, new))


def move_to_master_key(place: KeyringPlace, master_key_file: Path, new_key_file: Path) -> None:
    """For a key that others manage. One atomic step: before it the old key works, then the new."""
    keyring = open_keyring(place, master_key_file)
    place.write(_wrapped(keyring, _master_key_at(new_key_file)))


def _wrapped(keyring: Keyring, *master_keys: bytes) -> bytes:
    wrappings = [
        {name: Sealer(master).seal(name, key).hex() for name, key in asdict(keyring).items()}
        for master in master_keys
    ]
    return json.dumps({"format": _FORMAT, "wrappings": wrappings}, indent=2).encode()


def _key_text(key: bytes) -> bytes:
    return f"{key.hex()}\n".encode()


def _master_key_at(path: Path) -> bytes:
    if not path.exists():
        with contextlib.suppress(FileExistsError):  # Another store may share the key.
            create_private_file(path, _key_text(secrets.token_bytes(_KEY_BYTES)))
    return _read_master_key(path)


def _read_master_key(path: Path) -> bytes:
    try:
        text = path.read_bytes().strip()
    except FileNotFoundError:
        raise KeyProblem(
            f"The master key {path} is missing, and the store cannot be opened without it. "
            "Put it back, or point COATCHECK_MASTER_KEY_FILE at it."
        ) from None
    with contextlib.suppress(ValueError):
        is_hex = len(text) == 2 * _KEY_BYTES
        key = bytes.fromhex(text.decode()) if is_hex else base64.b64decode(text, validate=True)
        if len(key) == _KEY_BYTES:
            return key
    raise KeyProblem(f"{path} is not a master key: it must hold 32 bytes in hex or base64.")
