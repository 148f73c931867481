"""Time and memory to write and read an export, by format and size: `python -m benchmarks.exports`."""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from browser_agent.data.reading import table_in
from browser_agent.data.writing import write_file

SIZES = (25_000, 100_000)
SUFFIXES = (".csv", ".xlsx", ".json")
LINEAR_WITHIN = 1.5
# The unit of `ru_maxrss`.
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10

Cost = tuple[float, float]


def row(number: int) -> dict[str, object]:
    return {
        "id": number,
        "code": f"{number:07}",
        "name": f"Harbour {number}, pier {number % 9}",
        "city": ("Tromsø", "São Luís", "Oslo")[number % 3],
        "latitude": round(number * 0.000731 - 40, 6),
        "longitude": round(-number * 0.001409, 6),
        "opened": f"20{number % 27:02}-03-{number % 28 + 1:02}",
        "notes": 'Two\n"lines"' if number % 10 == 0 else "",
    }


def cost_of(work: Callable[[], object]) -> Cost:
    """CPU seconds, and the megabytes by which the process's peak memory grew."""
    began, before = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work()
    return time.process_time() - began, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / MEGABYTE


def write(path: Path, count: int) -> Cost:
    rows = [row(number) for number in range(count)]
    return cost_of(lambda: write_file(path, rows))


def read(path: Path, count: int) -> Cost:
    rows: list[list[object]] = []
    cost = cost_of(lambda: rows.extend(table_in(path).rows))
    for number, cells in zip(range(count), rows, strict=True):
        expected = [str(value) if path.suffix == ".csv" else value for value in row(number).values()]
        assert cells == expected, f"{path.name}: {cells} is not {expected}"
    return cost


def in_new_process(work: Callable[[Path, int], Cost], path: Path, count: int) -> Cost:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, (path, count))


def main() -> None:
    growths = []
    print("| Format | Rows | File | Writing | Reading |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in SUFFIXES:
            figures = []
            for count in SIZES:
                path = Path(folder, f"export{suffix}")
                costs = [in_new_process(work, path, count) for work in (write, read)]
                cells = " | ".join(f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in costs)
                print(f"| {suffix} | {count:,} | {path.stat().st_size / 2**20:.1f} MB | {cells} |", flush=True)
                figures.append([figure / count for cost in costs for figure in cost])
            growths += [large / small for small, large in zip(*figures, strict=True)]
    print(f"\nEvery cell read back equal. The cost of a row grew by a factor of {max(growths):.2f} at most.")
    print(f"Target, linear within a factor of {LINEAR_WITHIN}: {'met' if max(growths) <= LINEAR_WITHIN else 'MISSED'}.")


if __name__ == "__main__":
    main()
