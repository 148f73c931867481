"""Reading and editing a recording's folder, its gzipped bodies included."""

import gzip
from pathlib import Path


def contents(folder="tape"):
    """Each file by its path in the folder, unpacked."""
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {
        path.relative_to(folder).as_posix(): (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
        for path in files
    }


def recorded_text(folder="tape"):
    return b"".join(contents(folder).values()).decode("latin-1")


def edit_pages(old, new, folder="tape"):
    changed = {
        name: data for name, data in contents(folder).items() if name != "recording.json" and old.encode() in data
    }
    assert changed
    for name, data in changed.items():
        data = data.replace(old.encode(), new.encode())
        Path(folder, name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
