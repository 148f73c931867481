"""A 50-row guest list, killed twice by SIGKILL: `python -m benchmarks.batch_kills local|grid`."""

import re
import sys
from contextlib import suppress

import psutil

from benchmarks.batch_workload import ARTICLE, BROWSING, Workload, place_named_in_arguments, workload
from tests.support.grid import Grid
from tests.support.processes import still_running, wait_for

ROWS, WORKERS = 50, 4
KILL_AT = (12, 31)
CLEAN_UP_SECONDS = 30


def kill_at(rows: int, work: Workload, grid: Grid | None) -> int:
    """Returns how many processes and Grid sessions outlive the batch."""
    process = work.start(WORKERS)
    try:
        wait_for(lambda: work.finished >= rows or process.poll() is not None, 240)
        children = psutil.Process(process.pid).children(recursive=True)
    finally:
        process.kill()
        process.wait()

    def left_behind() -> int:
        return len(still_running(children)) + (len(grid.sessions()) if grid else 0)

    with suppress(AssertionError):
        wait_for(lambda: not left_behind(), CLEAN_UP_SECONDS)
    return left_behind()


def main() -> None:
    with place_named_in_arguments(WORKERS // 2) as grid, workload(ROWS, BROWSING, 0.1, grid) as work:
        left_behind, stops = 0, []
        for rows in KILL_AT:
            left_behind += kill_at(rows, work, grid)
            stops.append(({result["id"] for result in work.results()}, len(work.model.requests)))
        work.check_succeeded(work.start(WORKERS))
        results, asked = work.results(), [re.findall(r"guest-\d+", request.text)[0] for request in work.model.requests]
    right = {result["id"] for result in results if result["answer"] == ARTICLE}
    paid_again = {row_id for finished, requests in stops for row_id in finished & set(asked[requests:])}
    figures = [len(results), len(right), len(paid_again), left_behind]
    print("| Browsers | Killed after rows | Lines | Distinct rows right | Finished rows asked again | Left running |")
    print("|---" * 6 + "|")
    killed_after = " and ".join(str(len(finished)) for finished, _ in stops)
    print("|", " | ".join(map(str, [sys.argv[1], killed_after, *figures])), "|")
    sys.exit(0 if figures == [ROWS, ROWS, 0, 0] else "MISSED.")


if __name__ == "__main__":
    main()
