"""Finding Chrome and its driver: the settings, then PATH and the usual places, then Selenium Manager."""

import os
import shutil
from functools import cache
from pathlib import Path

from browser_agent.core.text import one_line
from browser_agent.errors import SetupError
from browser_agent.settings import Settings

CHROME_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
DRIVER_NAMES = ("chromedriver", "chromium.chromedriver", "/usr/lib/chromium-browser/chromedriver")
INSTALL_HINT = (
    "Install both (Debian: `apt-get install chromium chromium-driver`), "
    "or name them in BROWSER_AGENT_CHROME and BROWSER_AGENT_CHROMEDRIVER."
)
LONGEST_WRAPPER = 8192


def usual_places() -> list[str]:
    mac_apps = ("Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium")
    windows_roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    return [
        "/opt/google/chrome/chrome",
        "/snap/bin/chromium",
        *(str(root / "Applications" / app) for root in (Path("/"), Path.home()) for app in mac_apps),
        *(str(Path(root, "Google", "Chrome", "Application", "chrome.exe")) for root in windows_roots),
    ]


def find_binaries(settings: Settings) -> tuple[str, str]:
    """The paths of the first Chrome and of its driver."""
    chrome = find_chromes(settings)[0]
    return chrome, next(iter(drivers_for(chrome, settings)), None) or managed(chrome)[1]


def find_chromes(settings: Settings) -> list[str]:
    """In the order in which to try them. One that the user has named has no rival."""
    for variable, name in (("CHROME", settings.chrome), ("CHROMEDRIVER", settings.chromedriver)):
        if name and not shutil.which(name):
            raise SetupError(f"BROWSER_AGENT_{variable} names {name}, which is not a program that can be run.")
    return _programs([settings.chrome] if settings.chrome else [*CHROME_NAMES, *usual_places()]) or [managed(None)[0]]


def drivers_for(chrome: str, settings: Settings) -> list[str]:
    """Those that are installed. A snap's driver can start nothing outside its snap."""
    if settings.chromedriver:
        return _programs([settings.chromedriver])
    return [driver for driver in _programs(list(DRIVER_NAMES)) if is_snap(chrome) or not is_snap(driver)]


def is_snap(program: str) -> bool:
    """On Ubuntu, `chromium-browser` and `chromedriver` are short scripts that start the snap's."""
    with Path(program).open("rb") as file:
        start = file.read(LONGEST_WRAPPER)
    return "/snap/bin/" in program or (start.startswith(b"#!") and b"/snap/bin/" in start)


def snap_folder() -> Path:
    """A snap has a /tmp of its own, and cannot see the hidden folders of the home. This one both sides can use."""
    return Path.home() / "snap" / "chromium" / "common"


def _programs(names: list[str]) -> list[str]:
    distinct: dict[Path, str] = {}
    for path in (Path(found).absolute() for name in names if (found := shutil.which(name))):
        # Every command of every snap is a link to one program.
        distinct.setdefault(path if path.resolve().name == "snap" else path.resolve(), str(path))
    return list(distinct.values())


@cache
def managed(chrome: str | None) -> tuple[str, str]:
    """Selenium Manager downloads a driver that fits this Chrome, or with None a Chrome too."""
    from selenium.common.exceptions import WebDriverException
    from selenium.webdriver.common.selenium_manager import SeleniumManager

    browser = ["--browser-path", chrome] if chrome else []
    try:
        found = SeleniumManager().binary_paths(
            ["--browser", "chrome", "--avoid-stats", "--skip-driver-in-path", *browser]
        )
    except WebDriverException as error:
        missing = "chromedriver" if chrome else "Chrome"
        cause = one_line(error.msg, 120)
        raise SetupError(f"{missing} was not found, and could not be downloaded ({cause}). {INSTALL_HINT}") from error
    return found["browser_path"], found["driver_path"]
