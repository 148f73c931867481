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


def usual_places() -> list[str]:
    mac_apps = ("Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium")
    windows_roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    return [
        "/opt/google/chrome/chrome",
        "/snap/bin/chromium",
        *(str(root / "Applications" / app) for root in (Path("/"), Path.home()) for app in mac_apps),
        *(str(Path(root, "Google", "Chrome", "Application", "chrome.exe")) for root in windows_roots),
    ]


def _check_named(settings: Settings) -> None:
    for variable, name in (("CHROME", settings.chrome), ("CHROMEDRIVER", settings.chromedriver)):
        if name and not shutil.which(name):
            raise SetupError(f"BROWSER_AGENT_{variable} names {name}, which is not a program that can be run.")


def find_binaries(settings: Settings) -> tuple[str, str]:
    """The paths of Chrome and of chromedriver."""
    _check_named(settings)
    chrome = _first_program([settings.chrome, *CHROME_NAMES, *usual_places()])
    driver = _first_program([settings.chromedriver, *DRIVER_NAMES])
    return (chrome, driver) if chrome and driver else _from_selenium_manager(chrome, settings.chromedriver)


def _first_program(names: list[str | None]) -> str | None:
    return next((str(Path(path).absolute()) for name in names if name and (path := shutil.which(name))), None)


@cache
def _from_selenium_manager(chrome: str | None, named_driver: str | None) -> tuple[str, str]:
    from selenium.common.exceptions import WebDriverException
    from selenium.webdriver.common.selenium_manager import SeleniumManager

    arguments = ["--browser", "chrome", "--avoid-stats", *(["--browser-path", chrome] if chrome else [])]
    try:
        found = SeleniumManager().binary_paths(arguments)
    except WebDriverException as error:
        missing = "chromedriver" if chrome else "Chrome"
        cause = one_line(error.msg, 120)
        raise SetupError(f"{missing} was not found, and could not be downloaded ({cause}). {INSTALL_HINT}") from error
    return found["browser_path"], named_driver or found["driver_path"]
