"""What had to be altered on the way into a file."""

from browser_agent.data.wording import MAX_LISTED


class Changes:
    def __init__(self) -> None:
        self._places: dict[str, list[tuple[int, int]]] = {}

    def add(self, sentence: str, cell: tuple[int, int] | None = None) -> None:
        """`cell` is a row and a column, from 1."""
        self._places.setdefault(sentence, []).extend([cell] if cell else [])

    def remarks(self) -> list[str]:
        return [f"{sentence}{_where(cells)}." for sentence, cells in self._places.items()]


def _where(cells: list[tuple[int, int]]) -> str:
    if not cells:
        return ""
    names = ", ".join(cell_name(*cell) for cell in cells[:MAX_LISTED])
    return f": {names} and {len(cells) - MAX_LISTED:,} more cells" if cells[MAX_LISTED:] else f": {names}"


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet has it. openpyxl's function for this would cost a CSV file the import."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
