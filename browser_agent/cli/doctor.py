"""`doctor`: checking the set-up, with a remedy for each failure."""

import tempfile
from collections.abc import Callable
from typing import Annotated, Any

import typer

from browser_agent.cli.options import BROWSER, MODEL, AsJson, takes
from browser_agent.cli.terminal import print_json, print_out
from browser_agent.core.files import cannot_write
from browser_agent.errors import ActionFailed, RunEnded, SetupError
from browser_agent.safety.policy import without_login
from browser_agent.settings import Settings

CHECK_SECONDS = 60


@takes(MODEL | BROWSER)
def doctor(
    options: dict[str, Any],
    ask: Annotated[
        bool, typer.Option("--ask", help="Also send the model one small picture. This costs a call.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check Chrome, its driver and the model settings."""
    settings = Settings(**options)
    checks: dict[str, Callable[[Settings], str]] = {"Home": _home, "Chrome": _chrome, "Model": _model}
    findings = []
    for name, check in (checks | ({"Model call": _model_call} if ask else {})).items():
        try:
            passed, detail = True, check(settings)
        except (SetupError, RunEnded, ActionFailed) as error:
            passed, detail = False, str(error)
        findings.append({"check": name, "ok": passed, "detail": detail})
        if not as_json:
            print_out(f"{'ok  ' if passed else 'FAIL'}  {name}: {detail}")
    if as_json:
        print_json(findings)
    raise typer.Exit(0 if all(finding["ok"] for finding in findings) else 1)


def _home(settings: Settings) -> str:
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.home).close()
    except OSError as error:
        raise SetupError(f"{cannot_write(settings.home, error)} Set BROWSER_AGENT_HOME to another folder.") from error
    return f"runs are kept in {settings.home}"


def _chrome(settings: Settings) -> str:
    from browser_agent.browser.checkup import try_chrome

    return "not needed (--no-browser)" if settings.no_browser else try_chrome(settings, CHECK_SECONDS)


def _model(settings: Settings) -> str:
    from browser_agent.model import providers

    providers.check_configured(settings)
    server = f" at {without_login(settings.base_url)}" if settings.base_url else ""
    return f"{providers.model_name(settings)} through {settings.provider}{server} (--ask tries it)"


def _model_call(settings: Settings) -> str:
    from PIL import Image

    import browser_agent

    limits = {"no_browser": True, "max_steps": 2, "timeout": CHECK_SECONDS}
    red = Image.new("RGB", (64, 64), "red")
    result = browser_agent.run("Name the picture's colour in English.", images=red, settings=settings, **limits)
    if result.status != "done":
        raise SetupError(str(result.error))
    if "red" not in result.answer_text.lower():
        raise SetupError(f"The model called a red picture {result.answer_text[:80]!r}. Choose a vision model.")
    return "it saw the picture and answered"
