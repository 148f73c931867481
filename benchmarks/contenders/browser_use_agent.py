"""browser-use, with its telemetry, downloads and judge turned off. It needs an environment of its own."""

import asyncio
import os
import shutil

os.environ |= dict.fromkeys(("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK"), "false")

from browser_use import Agent, Browser, ChatOpenAI

browser = Browser(
    executable_path=shutil.which("chromium"),
    headless=True,
    chromium_sandbox=os.geteuid() != 0,
    enable_default_extensions=False,
    viewport={"width": 1280, "height": 900},
    args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
)
model = ChatOpenAI("gpt-4o", base_url=os.environ["OPENAI_BASE_URL"], api_key="none")
asyncio.run(Agent("Tour the manual.", model, browser=browser, use_judge=False).run(max_steps=9))
