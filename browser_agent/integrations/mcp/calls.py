"""An MCP tool call as a run: on a thread and in a browser of its own, with progress, and stopped when cancelled."""

import base64
import json
import logging
import queue
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path

import anyio
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from browser_agent.agent.progress import Progress
from browser_agent.api import BrowserAgent, discarded_after
from browser_agent.core.clock import POLL_SECONDS, Cancellation, in_background
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.integrations.run_notes import notes_on
from browser_agent.results import Result, Step
from browser_agent.settings import Settings

MOST_CALLS_AT_ONCE = 4

Work = Callable[[BrowserAgent, Cancellation], Result]
ReportProgress = Callable[[float, float | None, str | None], Awaitable[None]]


class _Updates(Progress):
    def __init__(self, most_steps: int | None) -> None:
        self.most_steps = most_steps
        self.unsent: queue.SimpleQueue[tuple[float, str]] = queue.SimpleQueue()
        self.last_screenshot: str | None = None

    def replied(self, step: Step) -> None:
        # The protocol wants a greater number each time, and a step reports twice.
        self.unsent.put((step.number - 0.5, f"Step {step.number}: {one_line(step.thought or step.code)}"))

    def step_ended(self, step: Step) -> None:
        self.last_screenshot = step.screenshot or self.last_screenshot
        outcome = f"failed: {step.error}" if step.error else f"ended on {step.url}" if step.url else "ended"
        self.unsent.put((step.number, one_line(f"Step {step.number} {outcome}")))

    def notice(self, text: str) -> None:
        logging.getLogger("browser_agent").warning(text)


class Calls:
    def __init__(self, settings: Settings) -> None:
        # Chrome lets only one process use a profile.
        self._places = anyio.Semaphore(1 if settings.profile else MOST_CALLS_AT_ONCE)
        self._running: set[Future[Result]] = set()
        self._until_shutdown = Cancellation()

    async def answer(
        self, settings: Settings, work: Work, report: ReportProgress, counts_steps: bool = True
    ) -> CallToolResult:
        """`counts_steps` says that `max_steps` bounds the run, and so is the total of its progress."""
        updates = _Updates(settings.max_steps if counts_steps else None)
        try:
            async with self._places:
                result = await self._run(BrowserAgent(settings, progress=updates), work, updates, report)
        except SetupError as error:
            result = Result(status="failed", error=str(error))
        return tool_result(result, _content_of(result, updates.last_screenshot))

    def stop_all(self) -> None:
        """Returns when every run has been saved and its Chrome closed. Any thread may call this."""
        self._until_shutdown.cancel()
        wait(self._running.copy())

    async def _run(self, agent: BrowserAgent, work: Work, updates: _Updates, report: ReportProgress) -> Result:
        cancellation = Cancellation(self._until_shutdown)

        def work_and_close() -> Result:
            with discarded_after(agent):
                return work(agent, cancellation)

        future = in_background(work_and_close)
        self._running.add(future)
        try:
            while not (future.done() and updates.unsent.empty()):
                if updates.unsent.empty():
                    await anyio.sleep(POLL_SECONDS)
                else:
                    number, message = updates.unsent.get()
                    await report(number, updates.most_steps, message)
            return future.result()
        finally:
            cancellation.cancel()
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(wait, [future])
            self._running.remove(future)


def result_texts(result: Result) -> list[str]:
    evidence = [f"Evidence: {json.dumps(result.evidence, ensure_ascii=False)}"] if result.evidence else []
    data = filter(None, [result.unsupported_text, *(f"File: {path}" for path in result.files)])
    return [result.reply_text, *evidence, *data, *notes_on(result)]


def tool_result(result: Result, content: list[ContentBlock]) -> CallToolResult:
    return CallToolResult(
        content=content, structured_content=result.model_dump(mode="json"), is_error=result.status != "done"
    )


def _content_of(result: Result, screenshot: str | None) -> list[ContentBlock]:
    content: list[ContentBlock] = [TextContent(type="text", text=text) for text in result_texts(result)]
    if screenshot and result.run_dir:
        with suppress(OSError):  # The answer is still worth having if its folder has been pruned.
            jpeg = Path(result.run_dir, screenshot).read_bytes()
            content.append(ImageContent(type="image", data=base64.b64encode(jpeg).decode(), mime_type="image/jpeg"))
    return content
