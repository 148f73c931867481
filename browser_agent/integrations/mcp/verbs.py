"""`mcp --verbs`: the browser itself as MCP tools, with the client as the model."""

import base64
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent, ToolAnnotations
from pydantic import Field

from browser_agent.agent.credentials import secrets_of
from browser_agent.agent.job import Job
from browser_agent.agent.progress import Progress
from browser_agent.agent.prompting import instructions, prompt, standing_guidance
from browser_agent.agent.tasks import task_job
from browser_agent.answers.shapes import schema_shape
from browser_agent.api import routine as routine_apart
from browser_agent.core.clock import POLL_SECONDS, Cancellation, in_background
from browser_agent.core.files import cannot_write
from browser_agent.core.images import Picture, Screenshot
from browser_agent.core.text import one_line, well_formed
from browser_agent.errors import SetupError
from browser_agent.integrations.mcp.calls import result_texts, tool_result
from browser_agent.integrations.mcp.client_runs import UNNAMED_TASK, ClientRuns, Turn
from browser_agent.integrations.mcp.routines import RoutineFolder
from browser_agent.integrations.mcp.server import Inputs, Schema, StrictServer, Url, offer_listing, run_server
from browser_agent.model.sight import Sight
from browser_agent.model.transcript import untrusted
from browser_agent.results import Result
from browser_agent.routines.inputs import checked
from browser_agent.routines.saving import write_routine
from browser_agent.safety.policy import with_scheme
from browser_agent.settings import Settings
from browser_agent.storage.report import write_report

# A client has limits of its own, and pays for its own steps.
MOST_STEPS = 500
ONLY_WHAT_RAN = "Only code that acts is saved, so a sign-in is part of it only if it happens in this task."
RAN_APART = "It ran in a browser of its own, now closed, so its control numbers are void. Yours is where you left it."
RAN_WITHOUT_ANSWER = "The routine ran to its end, and each of its checks held. It gives no answer."
NOT_FOR_VERBS = ("no_browser", "step", "replay", "max_tokens", "max_cost")


def serve_verbs(settings: Settings, routines: Path | None = None, learn: bool = False) -> None:
    """Serve until the client closes standard input, or a signal interrupts."""
    if unfit := [name.replace("_", "-") for name in NOT_FOR_VERBS if getattr(settings, name)]:
        raise SetupError(f"--verbs cannot keep --{unfit[0]}: the client is the model, on the live site.")
    if "max_steps" not in settings.model_fields_set:
        settings = settings.changed(max_steps=MOST_STEPS)
    folder = RoutineFolder(routines or _own_routines(settings.home), learn or not routines, encoding=settings.encoding)
    runs = ClientRuns(settings)
    run_server(_server(settings, folder, runs), runs.close)


def _own_routines(home: Path) -> Path:
    try:
        for private in (home, home / "routines"):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(cannot_write(home, error)) from error
    return home / "routines"


def _server(settings: Settings, folder: RoutineFolder, runs: ClientRuns) -> MCPServer:
    secrets, one_at_a_time = secrets_of(settings), anyio.Lock()
    guide = "\n\n".join([prompt("mcp_verbs", untrusted=prompt("untrusted")), *standing_guidance(settings, secrets)])
    server = StrictServer("browser-agent", instructions=guide, version=version("browser-agent"), log_level="WARNING")
    acts_on_the_web = ToolAnnotations(read_only_hint=False, open_world_hint=True)
    # Clients cut a long description, and not all of them show a server's instructions.
    verbs = instructions(settings, secrets)
    untold = [guide, verbs, f"If you mean to call save_routine afterwards: {prompt('learn')} {ONLY_WHAT_RAN}"]

    async def answer(work: Callable[[], CallToolResult]) -> CallToolResult:
        async with one_at_a_time:
            working = in_background(work)
            try:
                await anyio.to_thread.run_sync(wait, [working], abandon_on_cancel=True)
                return working.result()
            except SetupError as error:
                return CallToolResult(content=[_text(str(error))], is_error=True)
            except anyio.get_cancelled_exc_class():
                with anyio.CancelScope(shield=True):
                    while not working.done():  # It may not have begun its run yet.
                        runs.cancel()
                        await anyio.sleep(POLL_SECONDS)
                    await anyio.to_thread.run_sync(runs.interrupt)
                raise

    def with_guide(reply: CallToolResult) -> CallToolResult:
        reply.content[:0] = map(_text, untold)
        untold.clear()
        return reply

    @server.tool(title="Start a task", annotations=acts_on_the_web)
    async def start_task(
        context: Context,
        task: Annotated[str, Field(description="The job in plain words, with {NAME} where an input goes.")],
        url: Url = None,
        inputs: Inputs = None,
        schema: Schema = None,
        cite: Annotated[bool, Field(description="Have the answer's quotes checked against the pages.")] = False,
    ) -> CallToolResult:
        """Begin a job in the browser, and learn how to drive it. This ends an unfinished one; tabs and logins stay."""

        def work() -> CallToolResult:
            job = _job(task, url, inputs, schema, cite)
            reply = _reply(runs.start(job, _name_of(context)), runs.sight)
            reply.content.insert(0, _text(job.prompt(secrets)))
            return reply

        return with_guide(await answer(work))

    @server.tool(
        title="Act in the browser",
        annotations=acts_on_the_web,
        description=f"Run one step of Python, and see the page. End a job with final_answer(value).\n\n{verbs}",
    )
    async def run_code(
        context: Context,
        code: Annotated[str, Field(description='Such as click("Sign in").')],
        thought: Annotated[str, Field(description="Why, in a sentence, for the report.")] = "",
    ) -> CallToolResult:
        def work() -> CallToolResult:
            if not code.strip():
                raise SetupError("There is no code to run. To just see the page, send `pass`.")
            opening = Turn() if runs.is_open else runs.start(_job(UNNAMED_TASK), _name_of(context))
            turn = opening if opening.result else runs.step(well_formed(code), well_formed(thought))
            turn.notices[:0] = [] if turn is opening else opening.notices
            return _reply(turn, runs.sight)

        return with_guide(await answer(work))

    @server.tool(title="Save the task as a routine", annotations=ToolAnnotations(read_only_hint=False))
    async def save_routine(
        name: Annotated[str, Field(description="A new name, such as book-table.")],
    ) -> CallToolResult:
        """Save what worked in the latest job as a script that needs no model. An unfinished job is ended first."""

        def work() -> CallToolResult:
            with folder.new_file(name) as path:
                ending = runs.step('final_answer("done")') if runs.is_open else None
                if ending and not ending.result:
                    raise SetupError("This task needs an answer. End it with final_answer(value), then save it.")
                _with_report(ending)
                script = runs.script()
                write_routine(path, script.source)
            texts = [f"Saved as the routine {name}, in {path}:\n{script.source}", *script.warnings]
            return CallToolResult(content=list(map(_text, texts)))

        return await answer(work)

    @server.tool(title="Run a saved routine", annotations=acts_on_the_web)
    async def routine(
        name: Annotated[str, Field(description="One of the names that list_routines gives.")],
        inputs: Inputs = None,
        url: Annotated[
            str | None, Field(description="Replaces the start page, and moves its site's addresses.")
        ] = None,
        schema: Schema = None,
    ) -> CallToolResult:
        """Repeat a saved job with new inputs. One that signs in gets a new browser; any other runs in yours.

        It stops as `diverged` where the site is not as expected. It may have submitted something by then, so do not
        simply call it again.
        """

        def work() -> CallToolResult:
            loaded = folder.load(name)
            # It expects a login form, which a browser that is signed in does not show.
            is_apart = bool(loaded.secrets) and not (settings.profile or settings.cdp_url)

            def follow(cancellation: Cancellation, progress: Progress) -> Result:
                options: dict[str, Any] = {"inputs": inputs, "url": url, "schema": schema}
                options |= {"cancellation": cancellation, "progress": progress}
                if is_apart:
                    return routine_apart(loaded, settings=settings, **options)
                return runs.agent.routine(loaded, **options)

            turn = runs.follow(follow)
            if turn.result and turn.result.status == "done" and turn.result.answer is None:
                turn.notices.append(RAN_WITHOUT_ANSWER)
            if is_apart:
                turn.notices.append(RAN_APART)
            return _reply(turn, runs.sight)

        return await answer(work)

    offer_listing(server, folder)
    return server


def _job(
    task: str,
    url: str | None = None,
    inputs: dict[str, str] | None = None,
    schema: dict[str, Any] | None = None,
    cite: bool = False,
) -> Job:
    shape = None if schema is None else schema_shape(schema)
    return task_job(well_formed(task), [], url and with_scheme(url), shape, cite, {}, checked(inputs))


def _name_of(context: Context) -> str:
    introduction = context.session.client_params
    return f"MCP client {one_line(introduction.client_info.name, 60)}" if introduction else "MCP client"


def _reply(turn: Turn, sight: Sight) -> CallToolResult:
    step, result = turn.step, turn.result
    content: list[ContentBlock] = list(map(_text, turn.notices))
    if step and not (result and result.status == "done"):
        content.append(_text(step.observation))
    for picture in map(sight.shown, _pictures_of(turn)):
        data = base64.b64encode(picture.jpeg).decode()
        content += [_text(f"{picture.label}:"), ImageContent(type="image", data=data, mime_type="image/jpeg")]
    if not result:
        return CallToolResult(content=content or [_text("No page is open yet.")], is_error=bool(step and step.error))
    place = f", on {step.url}" if step and step.url else ""
    # An answer, its evidence, the reason for a failure and an address can all quote a page.
    outcome = untrusted("\n".join([*result_texts(result), f"The run ended as {result.status}{place}."]))
    return tool_result(result, [*map(_text, [outcome, *_with_report(turn)]), *content])


def _pictures_of(turn: Turn) -> list[Picture]:
    if not (turn.step and turn.run_dir):
        return []
    pictures = [Picture((turn.run_dir / stored.path).read_bytes(), stored.label) for stored in turn.step.pictures]
    if turn.step.screenshot:
        pictures.append(Screenshot((turn.run_dir / turn.step.screenshot).read_bytes(), "Screenshot"))
    return pictures


def _with_report(turn: Turn | None) -> list[str]:
    """Writes it, and says where. The answer is still worth having without one."""
    with suppress(SetupError):
        return [f"Report: {write_report(turn.run_dir)}"] if turn and turn.run_dir else []
    return []


def _text(text: str) -> TextContent:
    return TextContent(type="text", text=well_formed(text))
