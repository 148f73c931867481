"""What grows with the page and with the run: `python -m benchmarks.growth`."""

import os
import tempfile
import time
from statistics import median

import psutil

from browser_agent import Settings
from browser_agent.browser.actions.navigation import go_to
from browser_agent.browser.context import RunContext
from browser_agent.browser.page.observing import observe, screenshot
from browser_agent.browser.session import Browser
from browser_agent.core.clock import Clock
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from tests.support.processes import start_cli
from tests.support.servers import ModelRequest, ScriptedModel, Site

ROW = "<div><a href='/{0}'>Item {0}</a> <span>costs <b>{0}</b></span> <button>Add</button></div>"
ELEMENTS_PER_ROW = 5
SAMPLES = 30


def observation_cost(site: Site) -> None:
    browser = Browser(Settings(), RunContext(Clock(), HostPolicy(), Secrets()))
    try:
        for elements in (5000, 50_000):
            go_to(browser, site.page("".join(map(ROW.format, range(elements // ELEMENTS_PER_ROW))), f"/{elements}"))
            observe(browser)
            browser.tab.send("Runtime.evaluate", expression="scrollTo(0, document.body.scrollHeight / 2)")
            observe(browser)
            drawing, whole = [], []
            for _ in range(SAMPLES):
                for times, work in ((drawing, lambda: screenshot(browser.tab)), (whole, lambda: observe(browser))):
                    began = time.perf_counter()
                    work()
                    times.append(1000 * (time.perf_counter() - began))
            ours = median(whole) - median(drawing)
            print(
                f"{elements:,} elements: screenshot {median(drawing):.0f} ms, the rest of an observation {ours:.0f} ms"
            )
    finally:
        browser.close()


def memory_over_steps(site: Site) -> None:
    urls = [site.page("".join(map(ROW.format, range(first, first + 300))), f"/from-{first}") for first in (0, 300)]
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home:

        def respond(_: ModelRequest) -> str:
            step = len(model.requests)
            if step in (20, 100, 200):
                print(f"Step {step}: the runner holds {psutil.Process(runner.pid).memory_info().rss / 2**20:.0f} MB")
            return f"go_to({urls[step % 2]!r})" if step < 200 else "final_answer('done')"

        model.respond = respond
        environment = os.environ | {"OPENAI_BASE_URL": model.base_url, "BROWSER_AGENT_HOME": home}
        runner = start_cli("run", "Go back and forth.", "--max-steps", 200, env=environment)
        runner.communicate()


if __name__ == "__main__":
    with Site() as server:
        observation_cost(server)
        memory_over_steps(server)
