"""`engine` and `mcp`: the commands that other programs start."""

import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

import browser_agent
from browser_agent.cli.options import (
    BROWSER,
    COMMON,
    GUARDS,
    LIMITS,
    MODEL,
    TRUST,
    Cite,
    GalleryFolder,
    ImageList,
    Schema,
    Url,
    takes,
)
from browser_agent.cli.terminal import TerminalProgress, outcome_of, print_json
from browser_agent.core.installing import install_line
from browser_agent.errors import SetupError
from browser_agent.integrations.engine import new_session_id
from browser_agent.results import Result
from browser_agent.settings import Settings

# The options that take no value.
SWITCHES = {"--help", "--json", "--cite"} | {
    f"--{name.replace('_', '-')}" for name, option in COMMON.items() if get_args(option)[0] == bool | None
}


@takes(COMMON)
def engine(
    options: dict[str, Any],
    session_id: Annotated[str, typer.Argument(help='"" starts a conversation.')],
    message: Annotated[str, typer.Argument(help="The user's message. It may begin with a dash.")],
    url: Url = None,
    image: ImageList = None,
    schema: Schema = None,
    cite: Cite = False,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Take one turn for a process host, and print one JSON object."""
    session = session_id or new_session_id()
    options |= {"session": session, "url": url, "images": image, "schema": schema, "cite": cite}
    options["progress"] = TerminalProgress()
    with redirect_stdout(sys.stderr):  # Whatever a model's library prints would spoil the host's JSON.
        result, status = outcome_of(lambda: _turn(message, options))
    print_engine_result(result.model_copy(update={"session_id": session}))
    raise typer.Exit(status)


def _turn(message: str, options: dict[str, Any]) -> Result:
    try:
        return browser_agent.run(message, **options)
    except SetupError:
        raise
    except Exception as error:  # Even after a bug of ours, the host must get its session id back.
        return Result(status="failed", error=f"{type(error).__name__}: {error}")


def engine_arguments(arguments: list[str]) -> list[str]:
    """The arguments with the id and the message last, after `--`, so that a message is never read as an option."""
    command, *rest = arguments
    start = 0
    while start < len(rest) and rest[start].startswith("-") and rest[start] != "--":
        start += 1 if rest[start] in SWITCHES or "=" in rest[start] else 2
    before, after = rest[:start], rest[start:]
    if after[:1] == ["--"]:
        del after[0]
    elif after[1:2] == ["--"] and len(after) > 2:
        del after[1]
    options = [*before, *after[2:]]
    if after[2:] and not after[2].startswith("-"):
        raise typer.BadParameter(f"unexpected {after[2]!r}. Pass the whole message as one argument.")
    if "--help" in options:
        raise typer.BadParameter("--help would spoil the JSON. Run `browser-agent engine --help` with nothing else.")
    return [command, *options, "--", *after[:2]]


def print_engine_result(result: Result) -> None:
    print_json(result.model_dump(mode="json") | {"result": result.reply_text})


@takes(MODEL | LIMITS | BROWSER | GUARDS | TRUST)
def mcp(
    options: dict[str, Any],
    gallery: GalleryFolder = None,
    routines: Annotated[Path | None, typer.Option(metavar="DIR", help="The routines that clients may run.")] = None,
    learn: Annotated[bool, typer.Option("--learn", help="Let clients add routines to that folder.")] = False,
    heal: Annotated[bool, typer.Option("--heal", help="Let the model repair a routine that diverges.")] = False,
    verbs: Annotated[bool, typer.Option("--verbs", help="Offer the browser itself: the client is the model.")] = False,
) -> None:
    """Serve `browse`, `verify` and `routine` over MCP, on standard input and output."""
    if not find_spec("mcp"):
        raise SetupError(f"`mcp` needs an extra: {install_line('mcp')}")
    from browser_agent.integrations.mcp.server import serve
    from browser_agent.integrations.mcp.verbs import serve_verbs

    settings = Settings(**options, heal=heal or None)
    for_a_model = {"--gallery": gallery, "--heal": settings.heal, "--trust": options.get("trust")}
    if verbs and (unfit := next((flag for flag, value in for_a_model.items() if value), None)):
        raise SetupError(f"--verbs asks no model of its own, so it takes no {unfit}.")
    serve_verbs(settings, routines, learn) if verbs else serve(settings, gallery, routines, learn)
