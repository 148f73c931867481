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
        bool, typer.Option("--ask", help="Also have the model look and point at one picture. This costs a call.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check Chrome, its driver and the model settings."""
    settings = Settings(**options)
    checks: dict[str, Callable[[Settings], str]] = {
        "Home": _home,
        "Chrome": _chrome,
        "Model": _model,
        "Network": _network,
    }
    findings = []
    if ask:
        checks |= {"Model call": _model_call} | ({"Fallback call": _fallback_call} if settings.fallback_model else {})
    for name, check in checks.items():
        try:
            passed, detail = True, check(settings)
        except (SetupError, RunEnded, ActionFailed) as error:
            passed, detail = False, str(error)
        if not detail:
            continue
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
    server = f" at {without_login(settings.base_url).partition('?')[0]}" if settings.base_url else ""
    return f"{providers.model_name(settings)} through {settings.provider}{server} (--ask tries it)"


def _network(settings: Settings) -> str:
    """Empty if there is nothing to say."""
    from browser_agent.net.route import Route

    route = Route.of(settings)
    ways = [f"through {proxy}" for proxy in route.proxies.all]
    return ", ".join([*ways, *([f"also trusting {settings.ca_cert}"] if route.certificates else [])])


def _model_call(settings: Settings) -> str:
    from browser_agent.cli.eye_test import try_model

    return try_model(settings, CHECK_SECONDS)


def _fallback_call(settings: Settings) -> str:
    from browser_agent.model.providers import settings_for_fallback

    return _model_call(settings_for_fallback(settings).model_copy(update={"model": settings.fallback_model}))
