"""A download or a user's file as rows, text or a picture. Whatever cannot be read raises SetupError."""

from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from browser_agent.core import images
from browser_agent.core.encodings import decode_text
from browser_agent.core.files import read_bytes
from browser_agent.core.imports import preload
from browser_agent.core.text import counted
from browser_agent.data.limits import MAX_MEGABYTES
from browser_agent.data.reading import kinds
from browser_agent.data.reading.csv_table import csv_table
from browser_agent.data.reading.json_table import json_table
from browser_agent.data.reading.pdf import pdf_pages, pdf_picture, pdf_text
from browser_agent.data.reading.tiff import tiff_pages, tiff_picture
from browser_agent.data.table import Table
from browser_agent.errors import SetupError

__all__ = ["Document", "pdf_pages", "picture_in", "table_in", "table_of_text", "text_in"]

WORKBOOKS = "browser_agent.data.reading.xlsx_table"  # openpyxl is slow to import.


@dataclass
class Document:
    text: str
    remarks: list[str] = field(default_factory=list)


def table_in(path: Path, encoding: str | None = None, sheet: str | None = None) -> Table:
    """`sheet` names a workbook's sheet, or one of the lists in a JSON object."""
    name, data, kind = _open(path)
    if kind == "workbook":
        preload(WORKBOOKS)
        from browser_agent.data.reading.xlsx_table import xlsx_table

        return xlsx_table(data, name, sheet)
    if kind != "text":
        raise _wrong_kind(name, kind, "a table")
    text, remark = decode_text(data, name, encoding)
    if markup := kinds.markup_in(text):
        raise SetupError(f"{name} is {markup}, not a CSV, xlsx or JSON file. read_file({name!r}) gives its text.")
    table = table_of_text(text, name, sheet)
    table.remarks[:0] = [remark] if remark else []
    return table


def table_of_text(text: str, name: str, sheet: str | None = None) -> Table:
    if kinds.is_json(text, name):
        return json_table(text, name, sheet)
    if sheet is not None:
        raise SetupError(f"{name} is not a workbook, so it has no sheets. Leave out `sheet`.")
    return csv_table(text, name)


def text_in(path: Path, encoding: str | None = None) -> Document:
    name, data, kind = _open(path)
    if kind == "workbook":
        preload(WORKBOOKS)
        from browser_agent.data.reading.xlsx_table import xlsx_text

        return Document(*xlsx_text(data, name))
    if kind == "PDF":
        return Document(*pdf_text(data, name))
    if kind != "text":
        raise _wrong_kind(name, kind, "text")
    text, remark = decode_text(data, name, encoding)
    remarks = [remark] if remark else []
    if not text.strip():
        remarks.append(f"{name} is empty.")
    elif kinds.promises_data(name) and (markup := kinds.markup_in(text)):
        remarks.append(f"{name} is not what its name says: it is {markup}.")
    return Document(text.replace("\r\n", "\n").replace("\r", "\n"), remarks)


def picture_in(path: Path, page: int = 1) -> tuple[Image.Image, int]:
    """A picture or one page of a PDF, and how many pages the file has."""
    name, data, kind = _open(path)
    if kind == "PDF":
        return pdf_picture(data, name, page)
    if kind == "workbook":
        raise _wrong_kind(name, kind, "a picture")
    image = images.decode(data, name)
    pages = tiff_pages(data, name)
    if not 1 <= page <= pages:
        raise SetupError(f"{name} has {counted(pages, 'page')}, so there is no page {page}.")
    return image if page == 1 else tiff_picture(data, name, page), pages


def _open(path: Path) -> tuple[str, bytes, kinds.Kind]:
    data = read_bytes(path, MAX_MEGABYTES, path.name)
    return path.name, data, kinds.kind_of(data, path.name)


def _wrong_kind(name: str, kind: kinds.Kind, wanted: str) -> SetupError:
    verb = {"workbook": "read_table", "PDF": "read_file", "picture": "look_at"}[kind]
    return SetupError(f"{name} is a {kind}, not {wanted}. Use {verb}({name!r}).")
