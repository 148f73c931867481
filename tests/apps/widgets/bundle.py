"""Installs and bundles `site/` on first use, in the user's cache folder."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

SITE = Path(__file__).parent / "site"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "browser-agent-widgets"
COMMAND_SECONDS = 600


def built_site() -> Path:
    """The folder of bundles. A change to a page builds again, and only a change to package.json installs again."""
    project = CACHE / _digest([SITE / "package.json"])
    sources = project / _digest(sorted(path for path in SITE.rglob("*") if path.is_file()))
    project.mkdir(parents=True, exist_ok=True)
    with (project / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (project / "installed").exists():
            shutil.copy(SITE / "package.json", project)
            _run(project, "npm", "install", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts")
            (project / "installed").touch()
        if not (sources / "built").exists():
            shutil.copytree(SITE, sources, dirs_exist_ok=True)
            _run(sources, "node", "build.mjs")
            (sources / "built").touch()
    return sources / "dist"


def _digest(paths: list[Path]) -> str:
    contents = [(path.relative_to(SITE).as_posix(), path.read_bytes()) for path in paths]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def _run(folder: Path, *command: str) -> None:
    if not shutil.which(command[0]):
        raise RuntimeError(f"The widgets site needs `{command[0]}`. Install Node.js and npm.")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=COMMAND_SECONDS)
    if done.returncode:
        raise RuntimeError(f"`{' '.join(command)}` failed in {folder}:\n{done.stdout}{done.stderr}")
