"""`--ca-cert`: authorities that are trusted beside the usual ones."""

import base64
import hashlib
import os
import re
import ssl
from pathlib import Path

from browser_agent.core.files import cannot_write, read_bytes, write_atomically
from browser_agent.errors import SetupError

PEM = re.compile(rb"-----BEGIN CERTIFICATE-----(.*?)-----END CERTIFICATE-----", re.DOTALL)
MAX_MEGABYTES = 2


def read_certificates(path: Path) -> list[bytes]:
    """In DER, from a file of PEM blocks or from the one binary certificate that Windows exports."""
    data = read_bytes(path, MAX_MEGABYTES)
    try:
        # Windows PowerShell writes PEM as UTF-16.
        certificates = [base64.b64decode(block) for block in PEM.findall(data.replace(b"\0", b""))] or [data]
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=b"".join(certificates))
    except (ValueError, ssl.SSLError) as error:
        raise SetupError(f"--ca-cert {path} holds no certificate that can be read. Export it as PEM or DER.") from error
    return certificates


def write_bundle(certificates: list[bytes], folder: Path) -> Path:
    """One file with these and the usual authorities, since an HTTP client trusts only the file that it is given."""
    import certifi

    usual = os.getenv("SSL_CERT_FILE") or os.getenv("REQUESTS_CA_BUNDLE") or certifi.where()
    own = "".join(map(ssl.DER_cert_to_PEM_cert, certificates))
    content = own.encode() + read_bytes(Path(usual), MAX_MEGABYTES)
    path = folder / f"{hashlib.sha256(content).hexdigest()[:16]}.pem"
    try:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            write_atomically({path: content})
    except OSError as error:
        raise SetupError(cannot_write(folder, error)) from error
    return path
