"""The options that commands share. Each is a field of Settings, and is None unless given."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from browser_agent.settings import DEFAULT_MODEL

Command = Callable[..., None]


def _option(kind: Any, panel: str, flag: str, metavar: str | None, text: str) -> Any:
    return Annotated[
        kind | None, typer.Option(flag, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)
    ]


MODEL = {
    "provider": _option(str, "Model", "--provider", "NAME", "openai (any compatible server), litellm or huggingface."),
    "model": _option(str, "Model", "--model", "NAME", f"The model's name. Default: {DEFAULT_MODEL}."),
    "fallback_model": _option(str, "Model", "--fallback-model", "NAME", "Takes over when the first keeps failing."),
    "instructions": _option(str, "Model", "--instructions", "TEXT", "Standing guidance for the model."),
    "coordinates": _option(str, "Model", "--coordinates", "KIND", "How the model points: auto, pixels, grid or WxH."),
}
LIMITS = {
    "max_steps": _option(int, "Limits", "--max-steps", "N", "Default: 20."),
    "timeout": _option(float, "Limits", "--timeout", "S", "Seconds for a run. Default: no limit."),
    "step_timeout": _option(float, "Limits", "--step-timeout", "S", "For an action and its observation. Default: 60."),
    "max_tokens": _option(int, "Limits", "--max-tokens", "N", "Stop once this many tokens are used."),
    "max_cost": _option(float, "Limits", "--max-cost", "USD", "Stop once this much is spent."),
}
BROWSER = {
    "no_browser": _option(bool, "Browser", "--no-browser", None, "Images only; Chrome never starts."),
    "headed": _option(bool, "Browser", "--headed", None, "Show the browser."),
    "profile": _option(Path, "Browser", "--profile", "DIR", "Keep logins in this Chrome profile."),
    "grid": _option(str, "Browser", "--grid", "URL", "Use a Selenium Grid."),
    "cdp_url": _option(str, "Browser", "--cdp-url", "URL", "Use a Chrome that is running, and leave it running."),
    "storage_state": _option(Path, "Browser", "--storage-state", "FILE", "Start from Playwright's saved logins."),
    "viewport": _option(str, "Browser", "--viewport", "WxH", "The page's size. Default: 1280x900."),
    "chrome_arg": _option(list[str], "Browser", "--chrome-arg", "ARG", "An extra flag for Chrome. Repeatable."),
    "proxy": _option(
        str, "Network", "--proxy", "URL", "For Chrome, the model, search and images. It may hold a login."
    ),
    "ca_cert": _option(Path, "Network", "--ca-cert", "FILE", "Also trust this certificate authority."),
}
GUARDS = {
    "allow": _option(
        list[str], "Guards", "--allow", "HOST", "Reach only these hosts, such as *.example.org. Repeatable."
    ),
    "secret": _option(list[str], "Guards", "--secret", "NAME@HOST", "Let the model type the variable NAME on HOST."),
    "file": _option(list[Path], "Guards", "--file", "PATH", "A file that the agent may read or upload. Repeatable."),
    "encoding": _option(
        str, "Guards", "--encoding", "NAME", "Of text files that are not UTF-8, UTF-16 or Windows-1252."
    ),
}
RECORDING = {
    "record": _option(Path, "Recording", "--record", "DIR", "Save pages, searches and replies here."),
    "replay": _option(Path, "Recording", "--replay", "DIR_OR_HAR", "Play a recording back, offline."),
    "live_model": _option(bool, "Recording", "--live-model", None, "With --replay: recorded pages, live model."),
    "live_site": _option(bool, "Recording", "--live-site", None, "With --replay: recorded steps, live site."),
    "heal": _option(bool, "Recording", "--heal", None, "Let the model take over where a replay or routine diverges."),
}
STEP = {"step": _option(bool, "Browser", "--step", None, "Pause before each action.")}
SESSION = {"session": _option(str, "Recording", "--session", "ID", "Start or continue a saved conversation.")}
TRUST = {
    "trust": _option(list[str], "Guards", "--trust", "HOST", "Only these hosts are evidence for a claim. Repeatable.")
}
COMMON = MODEL | LIMITS | BROWSER | GUARDS | RECORDING

Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="Open this page before the first step.")]
ImageList = Annotated[list[str] | None, typer.Option("--image", metavar="PATH_OR_URL", help="A picture. Repeatable.")]
Schema = Annotated[
    Path | None, typer.Option("--schema", metavar="FILE", help="JSON Schema that the answer must satisfy.")
]
InputList = Annotated[
    list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Fills {NAME}, and is a variable. Repeatable.")
]
OutFile = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Also write the answer as .csv, .xlsx or .json.")
]
Cite = Annotated[bool, typer.Option("--cite", help="Require evidence, and check it.")]
GalleryFolder = Annotated[Path | None, typer.Option("--gallery", metavar="DIR", help="Your own reference photos.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]


def takes(shared: dict[str, Any]) -> Callable[[Command], Command]:
    """Add these options to a command, which receives them as the dict `options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def invoke(**given: Any) -> None:
            options = {name: given.pop(name) for name in shared}
            command(options={name: value for name, value in options.items() if value not in (None, [])}, **given)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
        keyword = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in shared.items()]
        invoke.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
        return invoke

    return decorate
