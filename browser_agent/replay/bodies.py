"""The bodies beside a HAR file: each stored once, gzipped, under a name made from its content."""

import gzip
import hashlib
import io
import os
import re
import tempfile
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from browser_agent.core.files import MEGABYTE, read_bytes
from browser_agent.errors import SetupError
from browser_agent.net.large_bodies import MAX_BODY_MEGABYTES
from browser_agent.replay.large_files import MAX_DOWNLOAD_MEGABYTES, PackedFile, open_packed

FOLDER = "bodies"
OUR_NAME = re.compile(rf"{FOLDER}/[0-9a-f]{{32}}\.gz")
MAX_MEGABYTES = 500

Bodies = dict[str, bytes | PackedFile]


def name_of(body: bytes | PackedFile) -> str:
    digest = body.digest if isinstance(body, PackedFile) else hashlib.sha256(body).hexdigest()
    return f"{FOLDER}/{digest[:32]}.gz"


class BodyReader:
    """Reads the files that one HAR names. It may come from anyone, so neither the names nor the sizes are trusted."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._resolved = folder, folder.resolve()
        self._read: dict[tuple[str, bool], bytes] = {}
        self._size = 0
        self._downloads: dict[str, PackedFile] = {}

    def read(self, name: str, is_gzipped: bool) -> bytes:
        if (name, is_gzipped) not in self._read:
            path = self._path(name)
            body = self._read[name, is_gzipped] = _unpack(path) if is_gzipped else read_bytes(path, MAX_MEGABYTES)
            self._size += len(body)
            if self._size > MAX_MEGABYTES * MEGABYTE:
                raise SetupError(f"With {path}, the bodies are larger than the limit of {MAX_MEGABYTES} MB.")
        return self._read[name, is_gzipped]

    def open_download(self, name: str) -> PackedFile:
        if name not in self._downloads:
            room = MAX_DOWNLOAD_MEGABYTES * MEGABYTE - sum(file.size for file in self._downloads.values())
            self._downloads[name] = open_packed(self._path(name), room)
        return self._downloads[name]

    def _path(self, name: str) -> Path:
        if not _is_inside(path := self._folder / name, self._resolved):
            raise SetupError(f"{name} is outside the folder of the HAR file, so it is not read.")
        return path


def check_folder(folder: Path) -> None:
    """Through a link, we would write and delete files that belong elsewhere."""
    place = folder / FOLDER
    if place.is_symlink() or (place.exists() and not place.is_dir()):
        raise SetupError(f"{place} is a file or a link, and a recording needs that name for a folder. Move it away.")


def write(folder: Path, bodies: Bodies) -> None:
    """A file that is already right stays as it is, since another zlib may pack the same body differently."""
    for name, body in bodies.items():
        if _rightful_name(folder / name) != name:
            (folder / FOLDER).mkdir(exist_ok=True)
            packed = body.pieces(as_stored=True) if isinstance(body, PackedFile) else [gzip.compress(body, 6, mtime=0)]
            write_pieces(folder / name, packed)


def write_pieces(path: Path, pieces: Iterable[bytes]) -> None:
    """Replace the file with one that is private to the user, once that is safely on disk."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_others(folder: Path, kept: Collection[str], listed_before: Collection[str]) -> None:
    """A file is ours if the last HAR listed it, or if it is named after its content, as one left by a crash is."""
    for path in list((folder / FOLDER).glob("*.gz")):
        name = f"{FOLDER}/{path.name}"
        if name not in kept and (name in listed_before or name == _rightful_name(path)):
            path.unlink()
    for draft in list((folder / FOLDER).glob(".draft-*")):
        draft.unlink()
    with suppress(OSError):  # Unless it is empty, it stays.
        (folder / FOLDER).rmdir()


def _is_inside(path: Path, folder: Path) -> bool:
    try:
        return path.resolve().is_relative_to(folder)
    except (OSError, RuntimeError):  # A loop of links.
        return False


def _rightful_name(path: Path) -> str | None:
    try:
        return None if path.is_symlink() else name_of(open_packed(path, MAX_DOWNLOAD_MEGABYTES * MEGABYTE))
    except SetupError:
        return None


def _unpack(path: Path) -> bytes:
    packed, limit = read_bytes(path, MAX_MEGABYTES), MAX_BODY_MEGABYTES * MEGABYTE
    if not packed:
        raise SetupError(f"{path} is damaged: it is empty.")
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SetupError(f"{path} is damaged: {error}.") from error
    if len(body) > limit:
        raise SetupError(f"{path} unpacks to more than the limit of {MAX_BODY_MEGABYTES} MB.")
    return body
