"""A profile's cookies, kept beside Chrome's own files: Chrome drops session cookies, and with them many logins."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from browser_agent.core.files import cannot_write, read_versioned, write_atomically
from browser_agent.errors import SetupError

FILE_NAME = "browser-agent-cookies.json"


class SavedCookies(BaseModel):
    version: int = 1
    cookies: list[dict[str, Any]] = []


def open_profile(profile: Path) -> list[dict[str, Any]]:
    try:
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(cannot_write(profile, error)) from error
    path = profile / FILE_NAME
    return read_versioned(path, SavedCookies).cookies if path.exists() else []


def save_cookies(profile: Path, cookies: list[dict[str, Any]]) -> None:
    try:
        write_atomically({profile / FILE_NAME: SavedCookies(cookies=cookies).model_dump_json(indent=1)})
    except OSError as error:
        raise SetupError(cannot_write(profile, error)) from error
