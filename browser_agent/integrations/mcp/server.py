"""The tools `browse`, `verify`, `routine` and `list_routines`, served over MCP on standard input and output."""

import base64
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from browser_agent.agent.job import ImageSource
from browser_agent.api import BrowserAgent
from browser_agent.core.clock import Cancellation, in_background
from browser_agent.errors import SetupError
from browser_agent.identity.gallery import Gallery
from browser_agent.integrations.mcp.calls import Calls
from browser_agent.integrations.mcp.routines import Listing, RoutineFolder
from browser_agent.results import Result
from browser_agent.settings import Settings

Url = Annotated[str | None, Field(description="A page to open before the first step.")]
Images = Annotated[
    list[str] | None, Field(description="Pictures: http(s) URLs, base64 data: URLs, or paths on the server's machine.")
]
MaxSteps = Annotated[int | None, Field(gt=0, description="Lowers the server's limit on steps.")]
Timeout = Annotated[float | None, Field(gt=0, description="Lowers the server's limit on seconds.")]
Schema = Annotated[dict[str, Any] | None, Field(description="JSON Schema for the answer.")]
Inputs = Annotated[dict[str, str] | None, Field(description="A text for each input, by its name.")]
Reply = Annotated[CallToolResult, Result]


class StrictServer(MCPServer):
    """The SDK drops unknown arguments, which would let a caller believe that its `allow` had been applied."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(set(arguments) - set(known))):
                raise ToolError(f"{name} does not take {', '.join(unknown)}. It takes {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def serve(settings: Settings, gallery: Path | None = None, routines: Path | None = None, learn: bool = False) -> None:
    """Serve until the client closes standard input, or a signal interrupts."""
    if settings.heal and not (routines or settings.replay):
        raise SetupError("--heal needs --routines DIR.")
    folder = RoutineFolder(routines, may_learn=learn, may_heal=settings.heal, encoding=settings.encoding)
    if not settings.replay:  # A task has nothing to heal.
        settings = settings.model_copy(update={"heal": False})
    if gallery:
        Gallery(gallery.expanduser())  # A bad folder is better reported now than at the first guest.
    calls = Calls(settings)
    run_server(_server(settings, gallery, folder, calls), calls.stop_all)


def run_server(server: MCPServer, stop: Callable[[], None]) -> None:
    # Off the main thread, because the SDK cannot be interrupted while it waits for a line of input.
    serving = in_background(server.run)
    try:
        while not wait([serving], 0.5).done:
            pass  # On Windows a wait without a limit does not see Ctrl-C.
        serving.result()
    except* BrokenPipeError:
        pass  # The client went away in the middle of a message.
    finally:
        stop()


def _server(settings: Settings, gallery: Path | None, folder: RoutineFolder, calls: Calls) -> MCPServer:
    server = StrictServer("browser-agent", version=version("browser-agent"), log_level="WARNING")
    acts_on_the_web = ToolAnnotations(read_only_hint=False, open_world_hint=True)

    @server.tool(title="Browse the web", annotations=acts_on_the_web)
    async def browse(
        context: Context,
        task: Annotated[str, Field(description="The whole task in plain words, with what to return.")],
        url: Url = None,
        images: Images = None,
        schema: Schema = None,
        cite: Annotated[bool, Field(description="Require quotes from pages, and check them.")] = False,
        inputs: Annotated[dict[str, str] | None, Field(description="Texts that fill each {NAME} in the task.")] = None,
        learn: Annotated[
            str | None, Field(description="Save what worked as a routine of this new name, if the server allows it.")
        ] = None,
        max_steps: MaxSteps = None,
        timeout: Timeout = None,
    ) -> Reply:
        """Have an agent that sees pages do a task in real Chrome. Returns its answer and the last screenshot.

        Each call starts with a new browser and remembers nothing of earlier calls.
        """
        remarks: list[str] = []

        def work(agent: BrowserAgent, cancellation: Cancellation) -> Result:
            with nullcontext() if learn is None else folder.new_file(learn) as path:
                result = agent.run(
                    task,
                    url=url,
                    images=_sources(images),
                    schema=schema,
                    cite=cite,
                    inputs=inputs,
                    learn=path,
                    cancellation=cancellation,
                )
                if path:
                    remarks.append(f"Saved as the routine {learn}." if path.exists() else "No routine was saved.")
            return result

        reply = await calls.answer(_lowered(settings, max_steps, timeout), work, context.report_progress)
        reply.content[1:1] = [TextContent(type="text", text=remark) for remark in remarks]
        return reply

    @server.tool(title="Check a claimed identity", annotations=acts_on_the_web)
    async def verify(
        context: Context,
        claim: Annotated[str, Field(description="The character or person that the guest claims to be.")],
        images: Images = None,
        facts: Annotated[
            list[str] | None, Field(description="What the guest states, each on its own: 'works for Harbour Lights'.")
        ] = None,
        trust: Annotated[
            list[str] | None, Field(description="The only hosts that count as evidence, unless the server has its own.")
        ] = None,
        url: Url = None,
        max_steps: MaxSteps = None,
        timeout: Timeout = None,
    ) -> Reply:
        """Check a claim: photos by costume, against the server's gallery or the web, and facts by what is published.

        The answer's `verdict` is match, mismatch or inconclusive, with a reason and evidence. Pass on its `notes`.
        """

        def work(agent: BrowserAgent, cancellation: Cancellation) -> Result:
            if trust and settings.trust:
                raise SetupError(
                    f"The server has set the trusted hosts ({', '.join(settings.trust)}). Leave out trust."
                )
            return agent.verify(
                claim, _sources(images), facts=facts, trust=trust, gallery=gallery, url=url, cancellation=cancellation
            )

        return await calls.answer(_lowered(settings, max_steps, timeout), work, context.report_progress)

    @server.tool(title="Run a saved routine", annotations=acts_on_the_web)
    async def routine(
        context: Context,
        name: Annotated[str, Field(description="One of the names that list_routines gives.")],
        inputs: Inputs = None,
        url: Annotated[
            str | None, Field(description="Replaces the start page, and moves its site's addresses.")
        ] = None,
        schema: Schema = None,
        heal: Annotated[
            bool | None, Field(description="Let a model repair it where it diverges. Default: as the server allows.")
        ] = None,
        max_steps: MaxSteps = None,
        timeout: Timeout = None,
    ) -> Reply:
        """Repeat a saved job on the live site with new inputs: fast, and with no model.

        It stops as `diverged` where the site is not as expected. It may have submitted something by then, so do not
        simply call it again.
        """

        def work(agent: BrowserAgent, cancellation: Cancellation) -> Result:
            loaded, heals = folder.load(name), folder.heals(heal, url)
            return agent.routine(loaded, inputs=inputs, url=url, schema=schema, heal=heals, cancellation=cancellation)

        lowered = _lowered(settings, max_steps, timeout)
        return await calls.answer(lowered, work, context.report_progress, counts_steps=False)

    offer_listing(server, folder)
    return server


def offer_listing(server: MCPServer, folder: RoutineFolder) -> None:
    @server.tool(title="List the saved routines", annotations=ToolAnnotations(read_only_hint=True))
    def list_routines() -> Listing:
        """The jobs that `routine` can repeat, each with its task, start page and inputs."""
        try:
            return folder.listing()
        except SetupError as error:
            raise ToolError(str(error)) from error


def _lowered(settings: Settings, max_steps: int | None, timeout: float | None) -> Settings:
    return settings.model_copy(
        update={
            "max_steps": min(filter(None, [settings.max_steps, max_steps])),
            "timeout": min(filter(None, [settings.timeout, timeout]), default=None),
        }
    )


def _sources(images: list[str] | None) -> list[ImageSource]:
    return [_decoded(image, n) if image.startswith("data:") else image for n, image in enumerate(images or [], 1)]


def _decoded(data_url: str, number: int) -> bytes:
    problem = f"Image {number} is not a base64 data: URL, such as data:image/png;base64,iVBOR…"
    _, is_base64, data = data_url.partition(";base64,")
    if not is_base64:
        raise SetupError(problem)
    try:
        return base64.b64decode("".join(data.split()), validate=True)
    except ValueError as error:
        raise SetupError(problem) from error
