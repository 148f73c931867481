"""Rows a minute, memory and CPU by number of workers: `python -m benchmarks.batch_throughput local|grid`."""

import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.batch_workload import ARTICLE, BROWSING, place_named_in_arguments, workload
from tests.support.grid import Grid

WORKERS = (1, 2, 4, 8)
ROWS_PER_WORKER, REPLY_SECONDS = 4, 3
SAMPLE_SECONDS = 1
TARGET = 3


@dataclass
class Sample:
    replies: int
    cpu_seconds: float
    coordinator_megabytes: float
    browser_megabytes: float
    java_megabytes: float


def megabytes(processes: list[psutil.Process]) -> float:
    """Proportional set size, which counts the pages that Chromes share only once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # Its own, and that of its children which have ended.
    return total


def sample(replies: int, coordinator: psutil.Process, grid: Grid | None) -> Sample:
    java = [part.process for part in (grid.hub, *grid.nodes)] if grid else []
    browsers = [child for parent in (coordinator, *java) for child in parent.children(recursive=True)]
    cpu = cpu_seconds([coordinator, *java, *browsers])
    return Sample(replies, cpu, megabytes([coordinator]), megabytes(browsers), megabytes(java))


def measure(workers: int, grid: Grid | None) -> tuple[float, list[Sample]]:
    """Rows a minute from the command's start to its exit, and samples taken while every worker was warm and busy."""
    rows, samples = workers * ROWS_PER_WORKER, []
    with workload(rows, BROWSING, REPLY_SECONDS, grid) as work:
        began, process = time.monotonic(), work.start(workers)
        coordinator = psutil.Process(process.pid)
        while process.poll() is None:
            if workers <= work.finished <= rows - workers:
                with suppress(psutil.NoSuchProcess):
                    samples.append(sample(len(work.model.requests), coordinator, grid))
                time.sleep(SAMPLE_SECONDS)
            time.sleep(0.05)
        seconds = time.monotonic() - began
        work.check_succeeded(process)
        assert [result["answer"] for result in work.results()] == [ARTICLE] * rows
    return 60 * rows / seconds, samples


def main() -> None:
    rates = {}
    with place_named_in_arguments(slots_per_node=max(WORKERS) // 2) as grid:
        columns = ["Workers", "Rows a minute", "Speed-up", "CPU a row", "Coordinator", "Browser, each worker"]
        columns += ["Hub and nodes"] * bool(grid)
        print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|", flush=True)
        for workers in WORKERS:
            rates[workers], samples = measure(workers, grid)
            first, last = samples[0], samples[-1]
            cpu = (last.cpu_seconds - first.cpu_seconds) / (last.replies - first.replies) * len(BROWSING)
            cells = [workers, f"{rates[workers]:.1f}", f"{rates[workers] / rates[1]:.1f}×", f"{cpu:.1f} s"]
            cells.append(f"{max(each.coordinator_megabytes for each in samples):.0f} MB")
            cells.append(f"{max(each.browser_megabytes for each in samples) / workers:.0f} MB")
            cells += [f"{max(each.java_megabytes for each in samples):.0f} MB"] * bool(grid)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nTarget, 4 workers at {TARGET}× one worker: {'met' if rates[4] >= TARGET * rates[1] else 'MISSED'}.")


if __name__ == "__main__":
    main()
