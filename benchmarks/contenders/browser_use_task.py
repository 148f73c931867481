"""browser-use on one assignment of `benchmarks.apps`, read as JSON from standard input. It writes `report.json`.

Its telemetry, extensions and judge are turned off. It needs an environment of its own.
"""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

given = SimpleNamespace(**json.load(sys.stdin))
folder = Path(given.folder)
step_seconds = 3 * given.timeout  # A step's `extract` actions ask the model again.
os.environ |= dict.fromkeys(("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK"), "false")
os.environ |= {"BROWSER_USE_ACTION_TIMEOUT_S": str(step_seconds), "BROWSER_USE_CONFIG_DIR": str(folder / "config")}

from browser_use import Agent, Browser, ChatOpenAI  # noqa: E402

# `extract` gives the model this long, and has no setting for it.
EXTRACT_SECONDS = 120.0
wait_for = asyncio.wait_for
asyncio.wait_for = lambda fut, timeout: wait_for(fut, given.timeout if timeout == EXTRACT_SECONDS else timeout)

browser = Browser(
    executable_path=given.chrome or shutil.which("chromium"),
    headless=True,
    chromium_sandbox=os.geteuid() != 0,
    enable_default_extensions=False,
    viewport={"width": given.width, "height": given.height},
    storage_state=given.storage_state,
    downloads_path=folder / "downloads",
    args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
)
# In the prompt, its schema of actions reaches servers that ignore `response_format`, and is counted as text once.
model = ChatOpenAI(
    given.model, base_url=given.base_url, timeout=given.timeout, max_retries=0, add_schema_to_system_prompt=True
)
agent = Agent(
    given.task,
    model,
    browser=browser,
    use_judge=False,
    initial_actions=[{"navigate": {"url": given.url}}],
    directly_open_url=False,
    available_file_paths=given.files,
    file_system_path=str(folder),
    llm_timeout=int(given.timeout),
    step_timeout=int(step_seconds),
)
history = asyncio.run(agent.run(max_steps=given.max_steps))
history.save_to_file(folder / "history.json")
steps = sum(step.metadata is None or step.metadata.step_number > 0 for step in history.history)
ending = {True: "done", False: "gave_up", None: "stopped"}[history.is_successful()]
if ending == "gave_up" and steps >= given.max_steps:
    ending = "stopped"  # At the limit it is made to call `done`, which is no finding that the task is impossible.
report = {"ending": ending, "answer": history.final_result() or "", "steps": steps}
(folder / "report.json").write_text(json.dumps(report), encoding="utf-8")
