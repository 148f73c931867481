"""Eight steps through the Python manual, timed from the scripted model's side: `python -m benchmarks.tour [ROUNDS]`.

Set BROWSER_USE_PYTHON to an interpreter that has browser-use, to include it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from tests.support.processes import COMMAND
from tests.support.servers import Http, ModelRequest, ScriptedModel, Site, completion

MANUAL = Path("/usr/share/doc/python3.11/html")
FIRST_REPLY_SECONDS = 2
TASK = "Tour the manual."

Figures = tuple[float, float | None, int | None]
Replier = Callable[[int, ModelRequest], str]


def tour(site: str) -> list[str]:
    return [
        f"go_to('{site}/index.html')",
        "click('Library Reference')",
        f"go_to('{site}/library/json.html')",
        "search_item_ctrl_f('Command Line Interface')",
        "scroll_down(800)",
        f"go_to('{site}/library/stdtypes.html')",
        "scroll_down(800)",
        "go_back()",
        "final_answer('done')",
    ]


def as_code(site: str, opening: str = "```python", closing: str = "```") -> Replier:
    return lambda step, _: f"The next step of the tour.\n{opening}\n{tour(site)[step]}\n{closing}"


def as_browser_use_actions(site: str) -> Replier:
    def reply(step: int, request: ModelRequest) -> str:
        link = re.search(r"\[(\d+)\]<a[^\[]*Library Reference", request.text)
        scroll = {"scroll": {"down": True, "pages": 800 / 900}}
        actions = [
            {"navigate": {"url": f"{site}/index.html"}},
            {"click": {"index": link and int(link[1])}},
            {"navigate": {"url": f"{site}/library/json.html"}},
            {"find_text": {"text": "Command Line Interface"}},
            scroll,
            {"navigate": {"url": f"{site}/library/stdtypes.html"}},
            scroll,
            {"go_back": {}},
            {"done": {"text": "done", "success": True}},
        ]
        notes = dict.fromkeys(("thinking", "evaluation_previous_goal", "memory", "next_goal"), "The tour.")
        return json.dumps(notes | {"action": [actions[step]]})

    return reply


def time_agent(command: list[str], reply: Replier, first_reply_seconds: float = FIRST_REPLY_SECONDS) -> Figures:
    """Seconds for the eight steps, seconds to the first request, and characters sent."""
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home:

        def respond(request: ModelRequest) -> Http:
            step = len(model.requests) - 1
            return completion(reply(step, request), delay=0 if step else first_reply_seconds)

        model.respond = respond
        environment = os.environ | {"OPENAI_BASE_URL": model.base_url, "BROWSER_AGENT_HOME": home}
        began = time.monotonic()
        subprocess.run(command, env=environment, capture_output=True, check=True)
    first, *_, last = model.requests
    if len(model.requests) != 9 or "library/index.html" not in model.requests[2].text or "Error:" in last.latest:
        raise RuntimeError(f"{command} did not complete the tour:\n{last.latest}")
    return last.time - first.time - first_reply_seconds, first.time - began, sum(len(r.text) for r in model.requests)


def time_floor(site: str) -> Figures:
    return float(subprocess.check_output([sys.executable, "-m", "benchmarks.contenders.floor", site])), None, None


def main(rounds: int) -> None:
    figures: dict[str, list[Figures]] = defaultdict(list)
    with Site(MANUAL) as server:
        site = server.origin
        for _ in range(rounds):
            figures["Bare Selenium, one JPEG a step (the floor)"].append(time_floor(site))
            figures["browser-agent"].append(time_agent([*COMMAND, "run", TASK], as_code(site)))
            smolagents = [sys.executable, "-m", "benchmarks.contenders.smolagents_browser"]
            figures["smolagents' `vision_web_browser`"].append(
                time_agent(smolagents, as_code(site, "<code>", "</code>"))
            )
            if python := os.getenv("BROWSER_USE_PYTHON"):
                command = [python, "-m", "benchmarks.contenders.browser_use_agent"]
                figures["browser-use"].append(time_agent(command, as_browser_use_actions(site)))
    print("| | Eight steps | Start to first model call | Text sent over 9 requests |\n|---|---|---|---|")
    for name, runs in figures.items():
        steps, start, text = (None if None in column else median(column) for column in zip(*runs, strict=True))
        print(f"| {name} | {steps:.1f} s |", f"{start:.1f} s | {text / 1000:.0f}k characters |" if start else "| |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
