"""Responses that are not held back until they are whole, or not held in memory: above all, downloads."""

import gzip
import re
import threading
import weakref
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import IO

from browser_agent.core.files import MEGABYTE
from browser_agent.net.exchanges import Headers, Request, Response, header

# Chrome drops a DevTools connection that sends it a message of 100 MB, and a body goes in one, as base64.
MAX_BODY_MEGABYTES = 64
TOO_LARGE = f"larger than the limit of {MAX_BODY_MEGABYTES} MB"
BROKEN_OFF = "the page or the site broke it off"
DOWNLOAD = "download"
"""The kind of a request made by a link with the `download` attribute."""
TABLES_AND_CARDS = re.compile(
    r"text/(x-)?(csv|tsv|tab-separated-values|comma-separated-values|v?calendar|vcard|vcf|rtf)"
)
SHOWN_APPLICATIONS = re.compile(r"application/(.*\+)?(x-)?(pdf|json|xml|javascript|ecmascript|ogg|unknown|mimearchive)")
DOCUMENTS = re.compile(r"application/(pdf|(x-)?(g?zip|tar|7z).*|vnd\.(ms-excel|openxmlformats|oasis).*|msword)")
# Servers mark these as attachments only so that no browser shows them.
DATA_FOR_SCRIPTS = re.compile(r"json|javascript|text/plain|protobuf")


class BodyFile:
    """A body that is read in pieces. It stays open, so its file may be moved or removed meanwhile."""

    def __init__(self, file: IO[bytes], size: int, is_gzipped: bool = False) -> None:
        self._file, self.size, self._is_gzipped = file, size, is_gzipped
        self._lock = threading.Lock()
        weakref.finalize(self, file.close)

    def pieces(self, as_stored: bool = False) -> Iterator[bytes]:
        with self._lock:
            self._file.seek(0)
            source = gzip.GzipFile(fileobj=self._file, mode="rb") if self._is_gzipped and not as_stored else self._file
            while piece := source.read(MEGABYTE):
                yield piece


@dataclass(frozen=True, kw_only=True)
class FileResponse(Response):
    file: BodyFile
    """In place of `body`."""


@dataclass(frozen=True, kw_only=True)
class LateResponse(Response):
    """Takes its place on the tape while its body is still coming."""

    whole: Future[Response]


def media_type(headers: Headers) -> str:
    return header(headers, "content-type").partition(";")[0].strip().lower()


def stated_size(headers: Headers) -> int | None:
    length = header(headers, "content-length").strip()
    return int(length) if length.isdecimal() else None


def becomes_download(request: Request, response: Response) -> bool:
    """Whether Chrome is sure to save it. It also saves some that it has had to look into."""
    if request.kind not in ("document", DOWNLOAD) or response.status != 200:
        return False
    kind = media_type(response.headers)
    is_never_shown = kind.startswith("application/") and not SHOWN_APPLICATIONS.fullmatch(kind)
    return bool(
        request.kind == DOWNLOAD or _is_attachment(response.headers) or is_never_shown or TABLES_AND_CARDS.match(kind)
    )


def is_file_for_the_user(headers: Headers) -> bool:
    """Whether a script that has asked for this will probably offer it as a download."""
    kind = media_type(headers)
    is_attachment = _is_attachment(headers) and not DATA_FOR_SCRIPTS.search(kind)
    return bool(is_attachment or TABLES_AND_CARDS.match(kind) or DOCUMENTS.match(kind))


def _is_attachment(headers: Headers) -> bool:
    return header(headers, "content-disposition").strip().lower().startswith("attachment")
