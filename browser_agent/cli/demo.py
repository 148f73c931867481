"""`demo`: a replay of the recording that ships with the package, and then a routine on its site."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import typer

import browser_agent
from browser_agent.cli.options import BROWSER, STEP, AsJson, takes
from browser_agent.cli.terminal import TerminalProgress, outcome_of, print_json, print_out, say
from browser_agent.core.clock import POLL_SECONDS, in_background
from browser_agent.core.files import read_json
from browser_agent.results import Result
from browser_agent.settings import Settings

# Whatever the user's environment says, the demo is the same.
UNCHANGED_BY_ENVIRONMENT = ("home", "chrome", "chromedriver", "chrome_arg", "headed", "step")
HERO = "Kiln Warden"


@takes({"headed": BROWSER["headed"]} | STEP)
def demo(options: dict[str, Any], as_json: AsJson = False) -> None:
    """See it work: real Chrome, saved model replies, and a routine. Needs no key or network."""
    folder, chosen = Path(str(files("browser_agent.demo"))), Settings(**options)
    plain = {name: getattr(chosen, name) for name in UNCHANGED_BY_ENVIRONMENT}
    settings = Settings.model_construct(replay=folder / "recording", grid=chosen.grid, **plain)
    say("This demo replays saved replies, written by a vision model when it was recorded. Chrome is real.", "yellow")
    with browser_agent.BrowserAgent(settings, progress=TerminalProgress()) as agent:
        for scene in read_json(folder / "scenes.json"):
            work = partial(play_scene, agent, scene, folder)
            result, status = _show(scene["title"], work, as_json, is_verdict="claim" in scene)
            if status:
                break
    if not status:
        title = "4. Run a routine on the live site, with no model"
        routine_result, status = _show(title, partial(_run_routine, folder, Settings.model_construct(**plain)), as_json)
        result = routine_result if status else result  # Programs read the last verdict from --json.
    if as_json:
        print_json(result.model_dump(mode="json"))
    raise typer.Exit(status)


def play_scene(agent: "browser_agent.BrowserAgent", scene: dict[str, str], folder: Path) -> Result:
    agent.reset()
    if "task" in scene:
        return agent.run(scene["task"], url=scene["url"])
    return agent.verify(scene["claim"], folder / scene["image"], gallery=folder / "gallery", url=scene.get("url"))


def _show(title: str, work: Callable[[], Result], as_json: bool, is_verdict: bool = False) -> tuple[Result, int]:
    from browser_agent.storage.report import write_report

    say(f"\n{title}", "bold underline")
    result, status = outcome_of(work)
    if not status:
        report = write_report(Path(str(result.run_dir)))
        if not as_json:
            print_out(f"{result.answer['verdict']}: {result.answer['reason']}" if is_verdict else result.answer_text)
        (say if as_json else print_out)(f"Report: {report}")
    return result, status


def _run_routine(folder: Path, settings: Settings) -> Result:
    with _served(folder / "site") as url, browser_agent.BrowserAgent(settings, progress=TerminalProgress()) as agent:
        say(f'browser-agent routine {folder / "costume.py"} --input "hero={HERO}" --url {url}', "yellow")
        return agent.routine(folder / "costume.py", inputs={"hero": HERO}, url=url)


@contextmanager
def _served(site: Path) -> Iterator[str]:
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: Any) -> None: ...

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(site))) as server:
        in_background(partial(server.serve_forever, POLL_SECONDS))
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
