"""Reading a Playwright storage-state file."""

import time
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from browser_agent.core.files import read_json
from browser_agent.core.text import counted, describe_invalid
from browser_agent.errors import SetupError

MAX_MEGABYTES = 100
SESSION_COOKIE = -1


class _Part(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)


class Cookie(_Part):
    name: str
    value: str
    domain: str | None = None
    url: str | None = None
    path: str = "/"
    expires: float = SESSION_COOKIE
    httpOnly: bool = False
    secure: bool = False
    sameSite: Annotated[Literal["Strict", "Lax", "None"], BeforeValidator(lambda word: str(word).capitalize())] = "Lax"
    partitionKey: str | None = None
    crosses_sites: bool = Field(True, alias="_crHasCrossSiteAncestor")

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if not (self.domain or self.url):
            raise ValueError("it needs a domain")
        return self

    def for_chrome(self) -> dict[str, Any]:
        cookie = self.model_dump(exclude={"partitionKey", "crosses_sites"}, exclude_none=True)
        # Firefox and WebKit write "None" for a cookie that did not say, and Chrome drops that unless it is secure.
        if self.sameSite == "None" and not self.secure:
            del cookie["sameSite"]
        if self.partitionKey:
            cookie["partitionKey"] = {"topLevelSite": self.partitionKey, "hasCrossSiteAncestor": self.crosses_sites}
        return cookie


class Item(_Part):
    name: str
    value: str


class Store(_Part):
    model_config = ConfigDict(extra="allow")
    name: str
    records: list[dict[str, Any]] = []
    indexes: list[dict[str, Any]] = []


class Database(_Part):
    name: str
    version: int
    stores: list[Store] = []


class Origin(_Part):
    origin: Annotated[str, Field(pattern=r"^https?://[^/\s]+/?$")]
    localStorage: list[Item] = []
    indexedDB: list[Database] = []
    opfs: list[Any] = Field([], exclude=True)


class StorageState(_Part):
    cookies: list[Cookie] = []
    origins: list[Origin] = []

    @property
    def losses(self) -> list[str]:
        """What the browser will not get."""
        expired = sum(cookie.expires != SESSION_COOKIE and cookie.expires < time.time() for cookie in self.cookies)
        records = (r for origin in self.origins for db in origin.indexedDB for s in db.stores for r in s.records)
        encoded = sum("valueEncoded" in record or "keyEncoded" in record for record in records)
        files = sum(len(origin.opfs) for origin in self.origins)
        counts = {"expired cookie": expired, "non-JSON IndexedDB record": encoded, "origin-private file": files}
        return [counted(count, noun) for noun, count in counts.items() if count]


def read_storage_state(path: Path, encoding: str | None = None) -> StorageState:
    content = read_json(path, MAX_MEGABYTES, encoding)
    remedy = "Save it with Playwright's `storage_state(path=…)`."
    if not isinstance(content, dict) or not content.keys() & StorageState.model_fields.keys():
        raise SetupError(f"{path} is not a storage state: it has no `cookies` and no `origins`. {remedy}")
    try:
        return StorageState.model_validate(content)
    except ValidationError as error:
        raise SetupError(f"{path} is not a storage state: {describe_invalid(error)}. {remedy}") from None
