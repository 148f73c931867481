"""What a file is, by its content: a download's name often has no ending, or a wrong one."""

import html
import io
import re
import zipfile
from pathlib import PurePath
from typing import Literal

from browser_agent.core.text import one_line
from browser_agent.data.wording import listed
from browser_agent.errors import SetupError

Kind = Literal["workbook", "PDF", "picture", "text"]

PDF = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-\d")
PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp(avi[fs]|he[iv][cxms]|m[is]f1)",
    re.DOTALL,
)
ARCHIVE = re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd")
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# Office's old container, which also wraps a new file that has a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
ZIPPED_DOCUMENTS = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "META-INF/manifest.xml": "an OpenDocument file",
}
REMEDY = "Get it as CSV, xlsx, JSON, PDF or text."

WEB_PAGE = re.compile(r"<(!doctype html|html|head|body|meta|title|script|table|div|h1)[\s>]", re.IGNORECASE)
TITLE = re.compile(r"<title[^<>]*>([^<]+)", re.IGNORECASE)
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".geojson")
JSON_LINE = re.compile(r"^[ \t]*[{\[]", re.MULTILINE)
# Not a header such as `[id],[name]` or `[1] Name`.
JSON_START = re.compile(r"""\s*(\{\s*("|\}\s*$)|\[\s*([{\["]|\]\s*$|(-?[\d.]+|true|false|null)\s*(,|\]\s*$)))""")


def kind_of(data: bytes, name: str) -> Kind:
    """Raises for what no reader takes. `text` is whatever has no other signature."""
    if data.startswith(ZIP):
        _check_is_workbook(data, name)
        return "workbook"
    if data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise SetupError(f"{name} is protected by a password. Get a copy without one.")
        raise SetupError(f"{name} is in an old Office format (.xls or .doc), which cannot be read. {REMEDY}")
    if ARCHIVE.match(data):
        raise SetupError(f"{name} is a compressed archive, which cannot be opened. {REMEDY}")
    if PDF.match(data) or (name.lower().endswith(".pdf") and b"%PDF-" in data[:1024]):
        return "PDF"
    return "picture" if PICTURE.match(data) else "text"


def _check_is_workbook(data: bytes, name: str) -> None:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise SetupError(f"{name} is a workbook or zip archive that is damaged or cut short. Get it again.") from error
    if document := next((words for part, words in ZIPPED_DOCUMENTS.items() if part in parts), None):
        raise SetupError(f"{name} is {document}, which cannot be read. {REMEDY}")
    if "[Content_Types].xml" not in parts:
        raise SetupError(f"{name} is a zip archive ({listed(parts) or 'empty'}), which cannot be opened. {REMEDY}")


def markup_in(text: str) -> str | None:
    """Words for a text that is HTML or XML, as when a site sends its login page in place of an export."""
    start = text[:10_000].lstrip()
    if start.startswith("<") and WEB_PAGE.search(start[:2000]):
        title = TITLE.search(start)
        return f'a web page titled "{one_line(html.unescape(title[1]), 80)}"' if title else "a web page"
    return "an XML document" if start.startswith("<?xml") else None


def promises_data(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".pdf", ".zip", *JSON_SUFFIXES)


def is_json(text: str, name: str) -> bool:
    """Broken JSON counts if the name says so, or it would pass for a table of one column."""
    is_named_so = name.lower().endswith(JSON_SUFFIXES) and JSON_LINE.search(text[:10_000])
    return bool(is_named_so or JSON_START.match(text))
