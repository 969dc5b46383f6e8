"""The master key, and the working keys that it wraps.

The master key encrypts nothing else, so replacing it rewrites one small file or row.
"""

import base64
import contextlib
import json
import secrets
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Protocol

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.cipher import BrokenSeal, Cipher, Sealer
from coatcheck.storage.private_files import (
    create_private_file,
    discard_drafts,
    replace_private_file,
)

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
