"""The master key: in a file, or in the system's keychain, under a name that a file beside holds."""

import base64
import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from coatcheck.errors import KeyProblem
from coatcheck.storage.private_files import (
    create_private_file,
    discard_drafts,
    replace_private_file,
)

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

KEY_BYTES = 32

_SERVICE = "coatcheck"


class NoKeychain(KeyProblem):
    pass


class MasterKey:
    """A file at `path` comes first, so that putting a recovery copy there opens the store."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._pointer = path.with_name(f"{path.name}.keychain")

    def __str__(self) -> str:
        return (
            f"the system's keychain, as {self._entry()}" if self.is_in_keychain else str(self.path)
        )

    @property
    def exists(self) -> bool:
        return self.path.exists() or self._pointer.exists()

    @property
    def is_in_keychain(self) -> bool:
        return self._pointer.exists() and not self.path.exists()

    def read(self) -> bytes:
        if not self.exists:
            raise KeyProblem(
                f"The master key {self.path} is missing, and the store cannot be opened without "
                "it. Put it back, or point COATCHECK_MASTER_KEY_FILE at it."
            )
        text = self._from_keychain() if self.is_in_keychain else self.path.read_bytes().strip()
        with contextlib.suppress(ValueError):
            is_hex = len(text) == 2 * KEY_BYTES
            key = bytes.fromhex(text.decode()) if is_hex else base64.b64decode(text, validate=True)
            if len(key) == KEY_BYTES:
                return key
        raise KeyProblem(f"{self} is not a master key: it must hold 32 bytes in hex or base64.")

    def read_or_create(self) -> bytes:
        if not self.exists:
            with contextlib.suppress(FileExistsError):  # Another store may share the key.
                self.create(secrets.token_bytes(KEY_BYTES))
        return self.read()

    def create(self, key: bytes, *, in_keychain: bool = False) -> None:
        """Raises FileExistsError rather than replace a key."""
        if not in_keychain:
            create_private_file(self.path, _as_text(key))
            return
        entry = f"master-{secrets.token_hex(6)}"
        self._save_in_keychain(entry, key)
        create_private_file(self._pointer, f"{entry}\n".encode())

    def replace(self, key: bytes) -> None:
        if self.is_in_keychain:
            self._save_in_keychain(self._entry(), key)
            return
        discard_drafts(self.path)
        discard_drafts(self.path.resolve())
        replace_private_file(self.path.resolve(), _as_text(key))

    def move_to_keychain(self) -> None:
        """The file goes only once the keychain has given the key back."""
        key = self.read()
        self._pointer.unlink(missing_ok=True)
        self.create(key, in_keychain=True)
        self.path.unlink()

    def _entry(self) -> str:
        return self._pointer.read_text(encoding="ascii", errors="replace").strip()

    def _from_keychain(self) -> bytes:
        advice = f"Or put the key's recovery copy at {self.path}."
        with _keychain(advice) as keychain:
            if text := keychain.get_password(_SERVICE, self._entry()):
                return text.strip().encode()
        raise KeyProblem(f"The keychain has no entry {self._entry()}. Restore that. {advice}")

    def _save_in_keychain(self, entry: str, key: bytes) -> None:
        with _keychain("Or name a key file with COATCHECK_MASTER_KEY_FILE.") as keychain:
            keychain.set_password(_SERVICE, entry, key.hex())
            if keychain.get_password(_SERVICE, entry) != key.hex():
                raise NoKeychain("The system's keychain did not keep the key.")


@contextlib.contextmanager
def _keychain(advice: str) -> Iterator["KeyringBackend"]:
    import keyring  # Only these stores need it, and finding its backend is slow.
    from keyring.errors import InitError, KeyringLocked, NoKeyringError

    missing = NoKeychain(f"No keychain can be reached. Log in to the desktop that has it. {advice}")
    try:
        chosen = keyring.get_keyring()
        # A backend below 1 keeps secrets in a plain file, or nowhere.
        backends = [each for each in getattr(chosen, "backends", [chosen]) if each.priority >= 1]
        if not backends:
            raise missing
        yield backends[0]
    except KeyProblem:
        raise
    except (InitError, NoKeyringError):
        raise missing from None
    except Exception as error:  # Each system's backend has errors of its own.
        state = "is locked" if isinstance(error, KeyringLocked) else "is locked or has failed"
        raise KeyProblem(f"The system's keychain {state}. Unlock it. {advice}") from None


def _as_text(key: bytes) -> bytes:
    return f"{key.hex()}\n".encode()
