from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM, PKCS8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8


@pytest.fixture
def certify(tmp_path):
    """Writes a self-signed certificate for loopback, and its key."""

    def make(name, days=90, passphrase=None):
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        subject = x509.Name.from_rfc4514_string(f"CN={name}")
        period = now - timedelta(days=30), now + timedelta(days=days)
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, *period)
        certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
        lock = serialization.BestAvailableEncryption(passphrase) if passphrase else None
        cert_file, key_file = tmp_path / f"{name}.crt", tmp_path / f"{name}.key"
        cert_file.write_bytes(certificate.public_bytes(PEM))
        key_file.write_bytes(key.private_bytes(PEM, PKCS8, lock or serialization.NoEncryption()))
        return cert_file, key_file

    return make
