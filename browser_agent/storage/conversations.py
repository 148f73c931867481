"""Saved conversations: one private JSON file each, written whole under a lock."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_plus

from filelock import FileLock, Timeout
from pydantic import BaseModel

from browser_agent.core.clock import Clock
from browser_agent.core.files import cannot_write, read_versioned, write_atomically
from browser_agent.errors import SetupError
from browser_agent.safety.redaction import PLACEHOLDER, Secrets

MAX_MEGABYTES = 1000

Cookie = dict[str, Any]


class Turn(BaseModel):
    task: str
    digest: str = ""
    """The steps in brief."""
    outcome: str
    run_dir: str | None = None


class SavedImage(BaseModel):
    label: str
    jpeg_base64: str


class Conversation(BaseModel):
    version: int = 1
    turns: list[Turn] = []
    images: list[SavedImage] = []
    """Those of the latest turn that had any, for questions that follow on."""
    url: str | None = None
    logins: dict[str, str] = {}
    """For HTTP authentication, by origin, with each password as a placeholder."""
    cookies: list[Cookie] = []

    def keep_address(self, url: str, secrets: Secrets) -> None:
        """A user name can be a secret and also part of an address or a cookie. It is stored as its placeholder."""
        self.url = secrets.conceal(url, url) if url.startswith("http") else None

    def keep_page(self, url: str, cookies: list[Cookie], secrets: Secrets) -> None:
        self.keep_address(url, secrets)
        changed = (_changed(cookie, secrets.conceal, secrets) for cookie in cookies)
        self.cookies = [cookie for cookie in changed if None not in cookie.values()]

    def page(self, secrets: Secrets) -> tuple[str | None, list[Cookie]]:
        """Without what needs a secret that this turn has not been given."""
        url = self.url and secrets.reveal(self.url, self.url)
        cookies = [_changed(cookie, secrets.reveal, secrets) for cookie in self.cookies]
        return url if _is_whole(url) else None, list(filter(_is_whole, cookies))


def _is_whole(stored: object) -> bool:
    return not PLACEHOLDER.search(unquote_plus(str(stored)))


def _changed(cookie: Cookie, change: Callable[[str, str], str | None], secrets: Secrets) -> Cookie:
    url = next((s.host.example_url for s in secrets.typeable if s.host.gets_cookies_of(cookie["domain"])), "")
    return cookie | {part: change(cookie[part], url) for part in ("name", "value", "domain", "path")}


class ConversationFile:
    def __init__(self, home: Path, session_id: str) -> None:
        if not re.fullmatch(r"\w[\w.:@=+-]{0,79}", session_id, re.ASCII):
            raise SetupError(
                f"{session_id[:100]!r} is not a session id. Use a letter or digit, then up to 79 more or . _ - : @ = +"
            )
        self._path = home / "conversations" / f"{quote(session_id, safe='')}.json"

    @contextmanager
    def taking_turn(self, clock: Clock) -> Iterator[Conversation]:
        """The conversation as last saved, once no other process is in the middle of a turn."""
        lock = FileLock(f"{self._path}.lock", mode=0o600)
        while not lock.is_locked:
            try:
                for folder in (self._path.parent.parent, self._path.parent):
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                lock.acquire(blocking=False)
            except Timeout:
                clock.sleep(0.1)
            except OSError as error:
                raise SetupError(cannot_write(self._path.parent, error)) from error
        try:
            yield read_versioned(self._path, Conversation, MAX_MEGABYTES) if self._path.exists() else Conversation()
        finally:
            lock.release()

    def save(self, conversation: Conversation) -> None:
        try:
            write_atomically({self._path: conversation.model_dump_json(indent=1)})
        except OSError as error:
            raise SetupError(f"The conversation was not saved. {cannot_write(self._path, error)}") from error
