"""Throw-away certificate authorities."""

import datetime
import ipaddress
import ssl
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

# spot.test resolves nowhere; it lets a test reach the gateway through a proxy.
HOSTS = [
    x509.DNSName("localhost"),
    x509.DNSName("spot.test"),
    x509.IPAddress(ipaddress.ip_address("127.0.0.1")),
]


@dataclass(frozen=True)
class Identity:
    ca: Path
    certificate: Path
    key: Path

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, self.key)
        return context


def _issue(
    subject: str, key: ec.EllipticCurvePrivateKey, issuer: str, signer: ec.EllipticCurvePrivateKey
) -> bytes:
    now = datetime.datetime.now(datetime.UTC)
    is_ca = key is signer
    usage = x509.KeyUsage(True, False, False, False, False, is_ca, False, False, False)
    builder = (
        x509.CertificateBuilder()
        .subject_name(x509.Name.from_rfc4514_string(f"CN={subject}"))
        .issuer_name(x509.Name.from_rfc4514_string(f"CN={issuer}"))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + datetime.timedelta(days=30))
        .add_extension(x509.BasicConstraints(ca=is_ca, path_length=None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False
        )
    )
    if not is_ca:
        builder = builder.add_extension(x509.SubjectAlternativeName(HOSTS), critical=False)
    return builder.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def _write_key(path: Path, key: ec.EllipticCurvePrivateKey) -> None:
    form = serialization.PrivateFormat.TraditionalOpenSSL
    path.write_bytes(
        key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption())
    )


def make_cli_identity(directory: Path) -> Identity:
    """As Terraform's own: self-signed, on P-521."""
    key = ec.generate_private_key(ec.SECP521R1())
    identity = Identity(directory / "cli.pem", directory / "cli.pem", directory / "cli.key")
    identity.ca.write_bytes(_issue("localhost", key, "localhost", key))
    _write_key(identity.key, key)
    return identity


def make_identity(directory: Path, name: str) -> Identity:
    """A new CA, and a loopback certificate that it signed."""
    ca_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    ca_name = f"Spot sandbox {name} CA"
    identity = Identity(*(directory / f"{name}{end}" for end in ("-ca.pem", ".pem", ".key")))
    identity.ca.write_bytes(_issue(ca_name, ca_key, ca_name, ca_key))
    identity.certificate.write_bytes(_issue(name, key, ca_name, ca_key))
    _write_key(identity.key, key)
    return identity
