"""A run as a generator of its steps."""

import queue
from collections.abc import Callable, Generator
from concurrent.futures import wait

from browser_agent.agent.progress import Progress
from browser_agent.core.clock import Cancellation, in_background
from browser_agent.results import Result, Step


def streamed(run: Callable[..., Result], outer: Progress, cancellation: Cancellation) -> Generator[Step, None, Result]:
    """`run` takes `progress=` and obeys `cancellation`, which is how leaving the generator stops it."""
    steps: queue.SimpleQueue[Step | None] = queue.SimpleQueue()

    class Forward(Progress):
        run_started, replied, notice = outer.run_started, outer.replied, outer.notice

        def step_ended(self, step: Step) -> None:
            outer.step_ended(step)
            steps.put(step)

    running = in_background(lambda: run(progress=Forward()))
    running.add_done_callback(lambda _: steps.put(None))
    try:
        yield from iter(steps.get, None)
        return running.result()
    finally:
        cancellation.cancel()
        wait([running])
