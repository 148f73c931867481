"""How large a table on a page may be."""

from browser_agent.errors import ActionFailed

MOST_ROWS = 100_000
MOST_CELLS = 2_000_000
MOST_CHARACTERS = 50_000_000


def check_size(rows: int, columns: int, characters: int = 0) -> None:
    sizes = (
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
        (characters, MOST_CHARACTERS, "characters"),
    )
    for size, most, unit in sizes:
        if size > most:
            raise ActionFailed(
                f"This table has at least {size:,} {unit}, and the limit is {most:,}. Filter or export it."
            )
