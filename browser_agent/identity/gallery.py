"""The host's photo library. Opening one reads names only, so its size costs nothing until pictures are asked for."""

from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from browser_agent.agent.job import digest
from browser_agent.answers.sources import GALLERY
from browser_agent.core import images
from browser_agent.core.files import Notify, read_bytes, read_text, read_utf8
from browser_agent.core.images import Picture
from browser_agent.core.text import name_key, shorten, well_formed, words_of
from browser_agent.errors import SetupError

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
PICTURES_PER_ENTRY = 4
NOTES_LIMIT = 4000
REFERENCE_SIDE = 1024
REFERENCE_LABEL = "Reference picture, source "
# Left by file managers, archivers and network drives.
STRAY_PREFIXES = (".", "__MACOSX", "@eaDir", "$RECYCLE")


@dataclass
class Entry:
    name: str
    paths: list[Path] = field(default_factory=list)
    """Picture files, and folders of them."""
    notes_path: Path | None = None

    @property
    def source(self) -> str:
        return f"{GALLERY}{self.name}"

    def files(self) -> list[Path]:
        inside = [file for path in self.paths for file in (_listing(path) if path.is_dir() else [path])]
        return [file for file in inside if file.suffix.lower() in SUFFIXES and not file.is_dir()]

    def notes(self, encoding: str | None = None, notify: Notify | None = None) -> str:
        return _trimmed(read_text(self.notes_path, encoding=encoding, notify=notify)) if self.notes_path else ""

    def notes_as_first_released(self) -> str:
        """For older recordings: only UTF-8 was read, and NULs were let through."""
        return _trimmed(read_utf8(self.notes_path)) if self.notes_path else ""

    def digests(self, notes: str) -> list[str]:
        """Of what `pictures` are made from, and of the notes."""
        files = [read_bytes(file, images.MAX_MEGABYTES) for file in self.files()[:PICTURES_PER_ENTRY]]
        return [digest(data) for data in (*files, notes.encode()) if data]

    def pictures(self) -> list[Picture]:
        label = f"{REFERENCE_LABEL}{self.source}"
        files = self.files()[:PICTURES_PER_ENTRY]
        return [Picture(images.encode(open_picture(file, REFERENCE_SIDE)), label, self.source) for file in files]


def open_picture(path: Path, longest_side: int) -> Image.Image:
    return images.decode(read_bytes(path, images.MAX_MEGABYTES), well_formed(str(path)), longest_side)


def _trimmed(notes: str) -> str:
    return shorten(notes.replace("\r\n", "\n").strip(), NOTES_LIMIT)


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted((path for path in folder.iterdir() if not path.name.startswith(STRAY_PREFIXES)), key=str)
    except OSError as error:
        raise SetupError(f"Cannot read the gallery folder {folder}: {error.strerror}.") from error


class Gallery:
    def __init__(self, folder: Path) -> None:
        by_name: dict[str, Entry] = {}
        notes: dict[str, Path] = {}
        for path in _listing(folder):
            if path.suffix.lower() == ".txt":
                notes[name_key(path.stem)] = path
            elif (is_picture := path.suffix.lower() in SUFFIXES) or path.is_dir():
                name = well_formed(path.stem if is_picture else path.name)
                by_name.setdefault(name, Entry(name)).paths.append(path)
        self.entries = list(by_name.values())
        if not self.entries:
            raise SetupError(f"The gallery {folder} has no pictures. Name them NAME.jpg, or put them in NAME/.")
        for entry in self.entries:
            entry.notes_path = notes.get(name_key(entry.name))

    def find(self, name: str) -> Entry | None:
        """The entry with this name, or None. Raises SetupError if the name could mean several."""
        key = name_key(name)
        same = [entry for entry in self.entries if name_key(entry.name) == key and entry.files()]
        if len(same) == 1:
            return same[0]
        if len(candidates := same or self.containing(name)) > 1:
            if exact := next((entry for entry in same if entry.name == name.strip()), None):
                return exact
            listed = ", ".join(entry.name for entry in candidates[:20]) + (", …" if len(candidates) > 20 else "")
            raise SetupError(f"{name!r} is ambiguous in the gallery. It could be: {listed}.")
        return None

    def containing(self, name: str) -> list[Entry]:
        """Entries of whose names this is only a part."""
        words = set(words_of(name))
        return [entry for entry in self.entries if words and words < set(words_of(entry.name))]
