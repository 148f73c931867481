"""Pages made from npm's consent-banner libraries, each judged by what its library has stored."""

import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from browser_agent import BrowserAgent, Settings
from tests.support.servers import Site

HERE = Path(__file__).parent
GROUPS = ("tuned", "held_out")
"""`close_popups` is worked on with the first. The second, every third library by name, shows what carries over."""
LIBRARIES = {path.stem: group for group in GROUPS for path in sorted((HERE / group).glob("*.js"))}
OUTCOMES = ("declined", "hidden", "left standing", "wrong click")
SECONDS_TO_APPEAR = 15
ARTICLE = "<p>The ferry leaves the north quay every hour, and takes bicycles at no charge.</p>" * 60


def built() -> Path:
    """The folder with the packages and the pages' scripts."""
    if not shutil.which("npm"):
        raise SystemExit("The banner libraries come from npm, which is not installed.")
    manifest = (HERE / "package.json").read_bytes()
    folder = user_cache_path("browser-agent") / f"consent-{hashlib.sha256(manifest).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "package-lock.json").exists():
            (folder / "package.json").write_bytes(manifest)
            subprocess.run(
                ["npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--loglevel=error"], cwd=folder, check=True
            )
        _bundle(folder, "library", *(f"{group}/*.js" for group in GROUPS))
        _bundle(folder, "autoconsent", "page/autoconsent.js")
    return folder


def _bundle(folder: Path, global_name: str, *sources: str) -> None:
    command = [folder / "node_modules/.bin/esbuild", *sources, "--bundle", "--external:crypto", "--log-level=error"]
    command += ["--outbase=.", f"--outdir={folder / 'bundles'}", f"--global-name={global_name}"]
    subprocess.run(command, cwd=HERE, env=os.environ | {"NODE_PATH": str(folder / "node_modules")}, check=True)


class Banners:
    def __init__(self, agent: BrowserAgent, site: Site) -> None:
        self.agent, self._site = agent, site
        judge = (HERE / "page/judge.js").read_text(encoding="utf-8")
        for library, group in LIBRARIES.items():
            scripts = f"<script src=/bundles/{group}/{library}.js></script><script type=module>{judge}</script>"
            article = f"<main id=article style='padding:2em'><h1>Ferries</h1>{ARTICLE}</main>"
            site.page(f"<body style='margin:0'>{article}{scripts}", f"/{library}", "Ferries")

    def setups(self, library: str) -> list[str]:
        self.agent.page.go_to(self._site.url(library))
        return list(self.evaluate("Object.keys(library.setups)"))

    def show(self, library: str, setup: str) -> None:
        self.agent.reset()
        self.agent.page.go_to(f"{self._site.url(library)}?{urlencode({'setup': setup})}")
        deadline = time.monotonic() + SECONDS_TO_APPEAR
        while (outcome := self.outcome(library)) != "left standing":
            if time.monotonic() > deadline:
                raise RuntimeError(f"{library} ({setup}) shows no banner: it starts as {outcome!r}.")
            time.sleep(0.1)

    def outcome(self, library: str) -> str:
        self.agent.page.observe()
        driver = self.agent.driver
        has_left = len(driver.window_handles) > 1 or urlsplit(driver.current_url).path != f"/{library}"
        return "wrong click" if has_left else str(self.evaluate("outcome()"))

    def evaluate(self, expression: str) -> Any:
        return self.agent.driver.execute_script(f"return {expression}")


@contextmanager
def banners() -> Iterator[Banners]:
    with Site(built()) as site, BrowserAgent(Settings(allow=["127.0.0.1"])) as agent:
        yield Banners(agent, site)
