"""Certificates for servers on loopback, made with the openssl command.

    authority = Authority(folder)
    server = Server(tls=authority.issue().context())
    weir("--ca-certificate", authority.certificate, server.url())

For one that is untrusted, use a second Authority. For nginx, an Identity has `chain` and `key`.
"""

import ssl
import subprocess
import tempfile
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

LOOPBACK = "DNS:localhost, IP:127.0.0.1, IP:127.0.0.2, IP:::1"
CURRENT = (-1, 30)
EXPIRED = (-30, -1)
FUTURE = (10, 30)

AUTHORITY = ("basicConstraints = critical, CA:TRUE", "keyUsage = keyCertSign")
SERVER = ("basicConstraints = CA:FALSE", "extendedKeyUsage = serverAuth")

ELLIPTIC = "ec -pkeyopt ec_paramgen_curve:prime256v1"

CONFIG = """
[ca]
default_ca = own
[own]
database = index
new_certs_dir = .
rand_serial = yes
default_md = sha256
policy = names
x509_extensions = extensions
[names]
commonName = supplied
[extensions]
"""


class Identity(NamedTuple):
    chain: Path
    """The certificate, followed by any intermediate ones."""
    key: Path

    def context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.chain, self.key)
        return context


class Authority:
    """A root, or an intermediate below `parent`. Its files go in a new folder inside `folder`."""

    def __init__(
        self,
        folder: Path,
        parent: "Authority | None" = None,
        extensions: Sequence[str] = AUTHORITY,
        kind: str = ELLIPTIC,
    ) -> None:
        self._folder = folder
        self.certificate, self.key = _make(folder, parent, extensions, CURRENT, kind)
        self._intermediates: str = (
            self.certificate.read_text() + parent._intermediates if parent else ""
        )

    def issue(
        self,
        names: str = LOOPBACK,
        days: tuple[int, int] = CURRENT,
        extensions: Sequence[str] = SERVER,
        with_chain: bool = True,
        kind: str = ELLIPTIC,
    ) -> Identity:
        """A server's certificate, valid between these two numbers of days from now."""
        extensions = [*extensions, f"subjectAltName = {names}"]
        chain, key = _make(self._folder, self, extensions, days, kind)
        if with_chain:
            chain.write_text(chain.read_text() + self._intermediates)
        return Identity(chain, key)

    def staple(self, identity: Identity, revoked: bool) -> Path:
        """An OCSP response about a certificate, for its server to send along."""
        folder = identity.chain.parent
        if revoked:
            _openssl(folder, "ca", "-config", "config", "-revoke", identity.chain,
                     "-cert", self.certificate, "-keyfile", self.key)
        _openssl(folder, "ocsp", "-index", "index", "-CA", self.certificate, "-ndays", "1",
                 "-rsigner", self.certificate, "-rkey", self.key, "-no_nonce",
                 "-issuer", self.certificate, "-cert", identity.chain, "-respout", "staple.der")
        return folder / "staple.der"


def _make(
    parent: Path,
    issuer: Authority | None,
    extensions: Sequence[str],
    days: tuple[int, int],
    kind: str,
) -> tuple[Path, Path]:
    folder = Path(tempfile.mkdtemp(dir=parent, prefix="certificate-")).resolve()
    (folder / "index").touch()
    (folder / "config").write_text(CONFIG + "\n".join(extensions) + "\n")
    start, end = (f"{datetime.now(timezone.utc) + timedelta(day):%Y%m%d%H%M%SZ}" for day in days)
    signer: list[str | Path] = ["-selfsign", "-keyfile", "key.pem"]
    if issuer:
        signer = ["-cert", issuer.certificate, "-keyfile", issuer.key]

    _openssl(folder, "req", "-new", "-newkey", *kind.split(),
             "-nodes", "-keyout", "key.pem", "-out", "request.pem", "-subj", f"/CN={folder.name}")
    _openssl(folder, "ca", "-batch", "-notext", "-config", "config", "-in", "request.pem",
             "-out", "certificate.pem", "-startdate", start, "-enddate", end, *signer)
    return folder / "certificate.pem", folder / "key.pem"


def _openssl(folder: Path, *arguments: str | Path) -> None:
    result = subprocess.run(["openssl", *arguments], cwd=folder, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
