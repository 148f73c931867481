"""`engine` and `mcp`: the commands that other programs start."""

from importlib.util import find_spec
from typing import Annotated, Any

import typer

import browser_agent
from browser_agent.cli.options import BROWSER, COMMON, GUARDS, LIMITS, MODEL, GalleryFolder, ImageList, Url, takes
from browser_agent.cli.terminal import TerminalProgress, outcome_of, print_json
from browser_agent.errors import SetupError
from browser_agent.integrations.engine import new_session_id
from browser_agent.results import Result
from browser_agent.settings import Settings


@takes(COMMON)
def engine(
    options: dict[str, Any],
    session_id: Annotated[str, typer.Argument(help='"" starts a conversation.')],
    message: Annotated[str, typer.Argument(help="The user's message. It may begin with a dash.")],
    url: Url = None,
    image: ImageList = None,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Take one turn for a process host, and print one JSON object."""
    session = session_id or new_session_id()
    options |= {"session": session, "url": url, "images": image, "progress": TerminalProgress()}
    result, status = outcome_of(lambda: browser_agent.run(message, **options))
    print_engine_result(result.model_copy(update={"session_id": session}))
    raise typer.Exit(status)


def engine_arguments(arguments: list[str]) -> list[str]:
    """The arguments with `--` before the id and the message, so that a message is never read as an option."""
    command, *rest = arguments
    if rest[-2:-1] == ["--"] and len(rest) > 2:  # ID -- MESSAGE
        del rest[-2]
    if rest[-3:-2] == ["--"]:
        return arguments
    if rest[:1] and rest[0].startswith("-"):
        return [command, *rest[:-2], "--", *rest[-2:]]
    return [command, *rest[2:], "--", *rest[:2]]


def print_engine_result(result: Result) -> None:
    print_json(result.model_dump(mode="json") | {"result": result.reply_text})


@takes(MODEL | LIMITS | BROWSER | GUARDS)
def mcp(options: dict[str, Any], gallery: GalleryFolder = None) -> None:
    """Serve `browse` and `verify` over MCP, on standard input and output."""
    if not find_spec("mcp"):
        raise SetupError("`mcp` needs an extra: pip install 'browser-agent[mcp]'.")
    from browser_agent.integrations.mcp_server import serve

    serve(Settings(**options), gallery)
