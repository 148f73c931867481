"""The last step for every kind of table: named columns become a `Table`."""

from dataclasses import dataclass

from browser_agent.browser.tables.drawn import Cell
from browser_agent.browser.tables.limits import check_size
from browser_agent.data.table import Table, unique_names


@dataclass
class Column:
    name: str
    cells: list[Cell]


def as_table(columns: list[Column], links: bool, remarks: list[str]) -> Table:
    names: list[str] = []
    values: list[list[str]] = []
    for name, column in zip(unique_names(column.name for column in columns), columns, strict=True):
        names.append(name)
        values.append([cell.text for cell in column.cells])
        if links and any(cell.link for cell in column.cells):
            names.append(f"{name} link")
            values.append([cell.link for cell in column.cells])
    check_size(len(values[0]) if values else 0, len(columns), sum(sum(map(len, each)) for each in values))
    return Table(unique_names(names), [list(row) for row in zip(*values, strict=True)], remarks)
