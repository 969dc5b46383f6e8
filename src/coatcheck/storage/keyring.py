"""The master key, and the working keys that it wraps.

The master key encrypts nothing else, so replacing it rewrites one small file.
"""

import base64
import contextlib
import json
import secrets
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from coatcheck.errors import KeyProblem, StoreError
from coatcheck.storage.cipher import BrokenSeal, Sealer
from coatcheck.storage.private_files import create_private_file

_KEY_BYTES = 32
_FORMAT = 1


@dataclass(frozen=True, repr=False)
class Keyring:
    database: bytes
    data: bytes
    lookup: bytes
    signing: bytes


def create_keyring(path: Path, master_key_file: Path) -> None:
    """Make the working keys, and the master key too unless the operator has supplied one."""
    if not master_key_file.exists():
        with contextlib.suppress(FileExistsError):  # Another store may share the key.
            create_private_file(master_key_file, f"{secrets.token_hex(_KEY_BYTES)}\n".encode())
    master = Sealer(_read_master_key(master_key_file))
    keyring = Keyring(*(secrets.token_bytes(_KEY_BYTES) for _ in fields(Keyring)))
    wrapped = {name: master.seal(name, key).hex() for name, key in asdict(keyring).items()}
    create_private_file(path, json.dumps({"format": _FORMAT, "keys": wrapped}, indent=2).encode())


def open_keyring(path: Path, master_key_file: Path) -> Keyring:
    master = Sealer(_read_master_key(master_key_file))
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > _FORMAT:
            raise StoreError(f"{path} was written by a newer Coatcheck. Upgrade this one.")
        wrapped = {key.name: bytes.fromhex(content["keys"][key.name]) for key in fields(Keyring)}
        return Keyring(**{name: master.unseal(name, key) for name, key in wrapped.items()})
    except BrokenSeal:
        raise KeyProblem(
            f"The master key in {master_key_file} is the wrong one for the store in {path.parent}. "
            "Point COATCHECK_MASTER_KEY_FILE at the key that the store was made with."
        ) from None
    except (ValueError, KeyError, TypeError):
        raise KeyProblem(f"{path} is damaged. Restore it from a backup.") from None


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
