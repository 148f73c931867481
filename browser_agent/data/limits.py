"""How much is read from a file, or written to one."""

from browser_agent.errors import SetupError

MAX_MEGABYTES = 100
MAX_UNPACKED_MEGABYTES = 300
# As many as a spreadsheet has: some exports include every empty row.
MAX_ROWS = 2**20
MAX_COLUMNS = 2**14
MAX_CELLS = 5_000_000
MAX_PDF_PAGES = 2000


def check_size(name: str, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    sizes = (rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns"), (cells or rows * columns, MAX_CELLS, "cells")
    for size, limit, unit in sizes:
        if size > limit:
            raise SetupError(f"{name} has more than the limit of {limit:,} {unit}. Split it.")
