"""smolagents' own web agent, changed only to run headless with the local driver."""

import os

import helium
from smolagents import vision_web_browser

from benchmarks.contenders.chrome import start_chrome


def headless_driver() -> object:
    helium.set_driver(start_chrome())
    return helium.get_driver()


vision_web_browser.initialize_driver = headless_driver
vision_web_browser.run_webagent(
    "Tour the manual.", "OpenAIModel", "gpt-4o", None, os.environ["OPENAI_BASE_URL"], "none"
)
helium.kill_browser()
