"""Large downloads in a recording. They lie among the bodies, but are redacted, packed and read a piece at a time."""

import gzip
import hashlib
import io
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from browser_agent.errors import SetupError
from browser_agent.net.large_bodies import BodyFile

MAX_DOWNLOAD_MEGABYTES = 2000
"""For all those of a recording together."""
# Far longer than any spelling of a secret.
OVERLAP_BYTES = 16 * 1024
PACKS_WELL = 0.9


class PackedFile(BodyFile):
    digest: str
    is_scrubbed = False
    """Whether this process has taken its secrets out."""


def open_packed(path: Path, room: int) -> PackedFile:
    """Reads it through once, so that a damaged file stops a replay before it starts."""
    try:
        if path.exists() and not path.is_file():
            raise SetupError(f"{path} is not a file.")
        packed, digest = PackedFile(path.open("rb"), 0, is_gzipped=True), hashlib.sha256()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        for piece in packed.pieces():
            packed.size += len(piece)
            if packed.size > room:
                raise SetupError(f"With {path}, downloads are larger than the limit of {MAX_DOWNLOAD_MEGABYTES:,} MB.")
            digest.update(piece)
    except (OSError, EOFError, zlib.error) as error:
        raise SetupError(f"{path} is damaged: {error}.") from error
    if not packed.size:
        raise SetupError(f"{path} is damaged: it is empty.")
    packed.digest = digest.hexdigest()
    return packed


def pack(pieces: Iterator[bytes], folder: Path) -> PackedFile:
    """Into a file with no name. An archive or a film is not packed again, which would take long and save nothing."""
    piece, digest = next(pieces), hashlib.sha256()
    level = 1 if len(zlib.compress(piece, 1)) < PACKS_WELL * len(piece) else 0
    packed = PackedFile(file := tempfile.TemporaryFile(dir=folder), 0, is_gzipped=True)  # noqa: SIM115
    with gzip.GzipFile("", "wb", level, file, mtime=0) as packer:
        while piece:
            packed.size += packer.write(piece)
            digest.update(piece)
            piece = next(pieces, b"")
    packed.digest = digest.hexdigest()
    return packed


def in_memory(body: bytes) -> BodyFile:
    return BodyFile(io.BytesIO(body), len(body))


def redacted_pieces(pieces: Iterable[bytes], redact: Callable[[bytes], bytes]) -> Iterator[bytes]:
    """What `redact` would make of the whole. The text is parted only where that cuts no secret."""
    held = b""
    for piece in pieces:
        held += piece
        if cut := _safe_cut(held, redact):
            yield redact(held[:cut])
            held = held[cut:]
    if held:
        yield redact(held)


def _safe_cut(data: bytes, redact: Callable[[bytes], bytes]) -> int:
    # An odd stride, so that a text which repeats itself is not met at the same place each time.
    for cut in range(len(data) - OVERLAP_BYTES, OVERLAP_BYTES, -1009):
        before, after = data[cut - OVERLAP_BYTES : cut], data[cut : cut + OVERLAP_BYTES]
        if redact(before) + redact(after) == redact(before + after):
            return cut
    return 0
