"""A batch's peak memory at 100 and at 1,000 rows, and with rows that hoard: `python -m benchmarks.batch_memory`."""

import time
from contextlib import suppress

import psutil

from benchmarks.batch_workload import workload

ROWS = (100, 1000)
WORKERS = 4
REPLIES = ("print('looking')", "print('thinking')", "final_answer('A long answer. ' * 200)")
LEVEL_WITHIN = 1.1
HOARDING = ("hoard = 'x' * 200_000_000", "final_answer(len(hoard))")


def peak_of_hoarding_rows() -> float:
    """Megabytes in the command and all its processes, over ten rows on one worker."""
    with workload(10, HOARDING, reply_seconds=0.2, browser=False) as work:
        process, peak = work.start(1), 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                command = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
            time.sleep(0.05)
        work.check_succeeded(process)
    return peak / 2**20


def main() -> None:
    peaks = []
    print("| Rows | Peak resident memory | Time |\n|---|---|---|", flush=True)
    for rows in ROWS:
        with workload(rows, REPLIES, reply_seconds=0, browser=False) as work:
            began, process, peak = time.monotonic(), work.start(WORKERS), 0
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                time.sleep(0.05)
            work.check_succeeded(process)
            peaks.append(peak)
            print(f"| {rows:,} | {peak / 2**20:.0f} MB | {time.monotonic() - began:.0f} s |", flush=True)
    print(f"\nTen rows that each hold 200 MB: {peak_of_hoarding_rows():.0f} MB in all.")
    print(
        f"\nTarget, level within {LEVEL_WITHIN - 1:.0%}: {'met' if peaks[1] <= LEVEL_WITHIN * peaks[0] else 'MISSED'}."
    )


if __name__ == "__main__":
    main()
