"""Plain values into a file, in the format that its name ends with. Whatever does not fit raises SetupError."""

from pathlib import Path
from typing import Any

from browser_agent.core.imports import preload
from browser_agent.core.replacing import replace_file
from browser_agent.data.writing.changes import Changes
from browser_agent.data.writing.csv_output import csv_content
from browser_agent.data.writing.rows import rows_of
from browser_agent.data.writing.text_output import json_content, json_lines_content, text_content
from browser_agent.data.writing.xlsx_output import check_fits_sheet, xlsx_content
from browser_agent.errors import SetupError

__all__ = ["check_fits", "write_file"]

# Text under such a name would not open, or would open in a spreadsheet with its formulas unguarded.
NOT_WRITTEN = {
    *(".xls", ".xlsm", ".xlsb", ".ods", ".slk", ".dif", ".numbers"),
    *(".pdf", ".doc", ".docx", ".odt", ".pptx", ".zip", ".gz", ".parquet", ".sqlite"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp"),
}


def write_file(path: Path, data: Any) -> list[str]:
    """Replaces the file in one step. The remarks tell what had to be altered."""
    changes = Changes()
    replace_file(path, [_content(path.suffix.lower(), data, path.name, changes)], is_locked=False)
    return changes.remarks()


def check_fits(suffix: str, data: Any) -> None:
    """Raises what writing would."""
    suffix = suffix.lower()
    name = f"The {suffix or 'text'} file"
    if suffix == ".xlsx":
        check_fits_sheet(rows_of(data, name), name)
    else:
        _content(suffix, data, name, Changes())


def _content(suffix: str, data: Any, name: str, changes: Changes) -> bytes:
    if suffix in NOT_WRITTEN:
        raise SetupError(f"{suffix} files cannot be written. End the name with .csv, .xlsx, .json or .txt.")
    if suffix in (".csv", ".tsv"):
        return csv_content(rows_of(data, name), "\t" if suffix == ".tsv" else ",", changes)
    if suffix == ".xlsx":
        rows = rows_of(data, name)
        check_fits_sheet(rows, name)
        preload("openpyxl")
        return xlsx_content(rows, name, changes)
    if suffix == ".json":
        return json_content(data, changes)
    if suffix in (".jsonl", ".ndjson"):
        return json_lines_content(data, changes)
    return text_content(data, changes)
