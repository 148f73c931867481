"""`demo`: a replay of the recording that ships with the package."""

from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import typer

import browser_agent
from browser_agent.cli.options import BROWSER, STEP, AsJson, takes
from browser_agent.cli.terminal import TerminalProgress, outcome_of, print_json, print_out, say
from browser_agent.core.files import read_json
from browser_agent.results import Result
from browser_agent.settings import Settings

# Whatever the user's environment says, the demo is the same offline replay.
UNCHANGED_BY_ENVIRONMENT = ("home", "chrome", "chromedriver", "headed", "step", "grid")


@takes({"headed": BROWSER["headed"]} | STEP)
def demo(options: dict[str, Any], as_json: AsJson = False) -> None:
    """See it work: real Chrome, recorded pages and saved model replies. Needs no key or network."""
    from browser_agent.storage.report import write_report

    folder, chosen = Path(str(files("browser_agent.demo"))), Settings(**options)
    plain = {name: getattr(chosen, name) for name in UNCHANGED_BY_ENVIRONMENT}
    settings = Settings.model_construct(replay=folder / "recording", **plain)
    say("This demo replays saved replies, written by a vision model when it was recorded. Chrome is real.", "yellow")
    with browser_agent.BrowserAgent(settings, progress=TerminalProgress()) as agent:
        for scene in read_json(folder / "scenes.json"):
            say(f"\n{scene['title']}", "bold underline")
            result, status = outcome_of(partial(play_scene, agent, scene, folder))
            if status:
                break
            report = write_report(Path(str(result.run_dir)))
            if not as_json:
                verdict = "claim" in scene and f"{result.answer['verdict']}: {result.answer['reason']}"
                print_out(verdict or result.answer_text)
            (say if as_json else print_out)(f"Report: {report}")
    if as_json:
        print_json(result.model_dump(mode="json"))
    raise typer.Exit(status)


def play_scene(agent: "browser_agent.BrowserAgent", scene: dict[str, str], folder: Path) -> Result:
    agent.reset()
    if "task" in scene:
        return agent.run(scene["task"], url=scene["url"])
    return agent.verify(scene["claim"], folder / scene["image"], gallery=folder / "gallery", url=scene.get("url"))
