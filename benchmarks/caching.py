"""The input that a 30-step run is billed for: `python -m benchmarks.caching [OTHER_CHECKOUT]`.

The run is real, on the Python manual, with scripted replies. The bill is worked out by tests/support/caches.py.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.tour import MANUAL
from browser_agent.settings import DEFAULT_MODEL
from tests.support.caches import Cache, anthropic_cache, openai_cache
from tests.support.processes import COMMAND
from tests.support.servers import ScriptedModel, Site, completion

STEPS = 30
MODELS = {DEFAULT_MODEL: openai_cache, "claude-sonnet-5-5": anthropic_cache}
MODULES = ("json", "pathlib", "functools", "itertools", "datetime", "logging")
THOUGHT = "This page has told me what I needed of this part, which I note here. Next I look at what follows it."


def replies(site: str) -> list[str]:
    visits = (
        [
            f"go_to('{site}/library/{name}.html')",
            "scroll_down(800)",
            "read_page(1)",
            "search_item_ctrl_f('example')",
            "click('next')",
        ]
        for name in MODULES
    )
    return [*[code for visit in visits for code in visit][: STEPS - 1], "final_answer('done')"]


def bill(checkout: Path, name: str, site: str) -> Cache:
    scripted = (completion(f"{THOUGHT}\n```python\n{code}\n```") for code in replies(site))
    with ScriptedModel(*scripted) as model, tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"OPENAI_BASE_URL": model.base_url, "BROWSER_AGENT_HOME": home}
        command = [*COMMAND, "run", "Survey six modules.", "--model", name, "--max-steps", str(STEPS)]
        subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
    cache = MODELS[name]()
    for request in model.requests:
        cache.charge(request.body)
    return cache


def main(others: list[str]) -> None:
    print("| Checkout | Rules of | Tokens sent | Billed, in tokens at the plain price |\n|---|---|---|---|")
    with Site(MANUAL) as site:
        for checkout in (*others, "."):
            for name in MODELS:
                cache = bill(Path(checkout), name, site.origin)
                print(f"| {checkout} | {name} | {cache.sent:,} | {cache.billed:,.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
