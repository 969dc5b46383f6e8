"""Checking a certificate and its key. OpenSSL's own errors name neither file nor cause."""

import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from coatcheck.errors import SettingsError
from coatcheck.gateway.settings import Settings

_NOTICE = timedelta(days=14)


def check_tls(settings: Settings) -> list[str]:
    """Raises unless the files can serve. Returns what the operator should know."""
    cert_file, key_file = settings.tls_cert, settings.tls_key
    if cert_file is None and key_file is None:
        return []
    if cert_file is None or key_file is None:
        raise SettingsError("TLS needs both a certificate and its key: --tls-cert and --tls-key.")
    certificate = _certificate_in(cert_file)
    _check_key(key_file)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert_file, key_file)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise SettingsError(
                f"{key_file} is not the key of the first certificate in {cert_file}."
            ) from None
        raise SettingsError(f"OpenSSL refuses {cert_file}: {error.reason}.") from None
    end, now = certificate.not_valid_after_utc, datetime.now(UTC)
    if end - now > _NOTICE:
        return []
    return [f"The TLS certificate {'expired' if end < now else 'expires'} on {end:%Y-%m-%d}."]


def _certificate_in(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(_read(path, "certificate"))
    except ValueError:
        raise SettingsError(f"{path} holds no certificate in PEM form.") from None


def _check_key(path: Path) -> None:
    try:
        load_pem_private_key(_read(path, "key"), None)
    except TypeError:
        raise SettingsError(
            f"The TLS key {path} has a passphrase. `openssl pkey` writes a copy without one."
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise SettingsError(f"{path} holds no private key in PEM form.") from None


def _read(path: Path, what: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SettingsError(f"The TLS {what} {path} cannot be read: {error.strerror}.") from None
