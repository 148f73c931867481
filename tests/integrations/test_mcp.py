import base64
import io
import json
import os
import signal
from contextlib import asynccontextmanager

import pytest
from PIL import Image

from tests.support.processes import COMMAND, run_cli, start_cli, still_running, wait_for
from tests.support.servers import FIXTURES, HANG

mcp = pytest.importorskip("mcp", reason="needs the extra `mcp`")
anyio = pytest.importorskip("anyio")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connect(*arguments, **options):
    command, *rest = map(str, [*COMMAND, "mcp", *arguments])
    server = mcp.StdioServerParameters(command=command, args=rest, env=dict(os.environ))
    async with mcp.Client(server, read_timeout_seconds=120, **options) as client:
        yield client


def statuses(home):
    results = [json.loads(path.read_text())["result"] for path in home.glob("runs/*/run.json")]
    return [result and result["status"] for result in results]


@pytest.mark.anyio
async def test_browse_by_the_documented_configuration(example, command_on_path, model, site):
    configured = json.loads(example("integrations.md", "MCP"))["mcpServers"]["browser-agent"]
    configured["env"] = os.environ | dict.fromkeys(configured["env"], "key-of-the-client")
    url = site.page("<body style='background: red'><h1>Doors open at 8</h1>")
    evidence = [{"source": url, "quote": "Doors open at 8"}]
    model.script("1 / 0", f"final_answer({{'hour': 8}}, evidence={evidence})")
    progress = []

    async def note(*update):
        progress.append(update)

    async with mcp.Client(mcp.StdioServerParameters(**configured), read_timeout_seconds=120) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        arguments = {"task": "When?", "url": url, "schema": {"required": ["hour"]}, "cite": True}
        reply = await client.call_tool("browse", arguments, progress_callback=note)

    assert set(tools) == {"browse", "verify", "routine", "list_routines"}
    assert "status" in tools["browse"].output_schema["properties"]
    assert (reply.is_error, reply.structured_content["answer"]) == (False, {"hour": 8})
    assert '"required": ["hour"]' in model.requests[0].text
    answer, cited, screenshot = reply.content
    assert answer.text == '{"hour": 8}' and "Doors open at 8" in cited.text
    red, green, _ = Image.open(io.BytesIO(base64.b64decode(screenshot.data))).getpixel((600, 600))
    assert red > 240 and green < 20
    assert [update[:2] for update in progress] == [(0, 15), (0.5, 15), (1, 15), (1.5, 15), (2, 15)]
    assert "ZeroDivisionError" in progress[2][2]


@pytest.mark.anyio
async def test_verify_takes_paths_and_data_urls_from_an_older_client(model):
    photo = FIXTURES / "guests" / "guest-01.jpg"
    images = [str(photo), f"data:image/jpeg;base64,{base64.b64encode(photo.read_bytes()).decode()}"]
    verdict = {"appearance": ["top hat"] * 2, "verdict": "mismatch", "reason": "Another hat."}
    verdict["traits"] = [{"trait": "hat", "agrees": False}]
    model.script(f"final_answer({verdict | {'evidence': [{'source': 'gallery:Thistlewick', 'quote': ''}]}})")
    options = ("--no-browser", "--gallery", FIXTURES / "demo" / "gallery", "--trust", "example.org")

    async with connect(*options, mode="legacy") as client:
        reply = await client.call_tool("verify", {"claim": "Thistlewick", "images": images, "facts": ["is a baron"]})
        widened = await client.call_tool("verify", {"claim": "Thistlewick", "trust": ["example.com"]})

    answer = reply.structured_content["answer"]
    assert (reply.is_error, answer["verdict"]) == (False, "mismatch")
    assert answer["facts"] == [{"fact": "is a baron", "finding": "unknown", "evidence": []}]
    assert len(model.requests[0].images) == 3
    assert widened.is_error and "has set the trusted hosts (example.org)" in widened.content[0].text


@pytest.mark.anyio
async def test_refusals_are_tool_errors_and_no_call_loosens_a_guard(model, site):
    model.respond = "print('still thinking')"
    refusals = [
        ({"task": " "}, "The task is empty"),
        ({"images": ["missing.png"]}, "missing.png"),
        ({"images": ["data:image/png;base64,@@"]}, "Image 1 is not a base64"),
        ({"schema": {"type": "wrong"}}, "not a valid JSON Schema"),
        ({"max_steps": 0}, "greater than 0"),
        ({"url": site.url()}, "Cannot open"),
        ({"images": [site.url("/photo.png")]}, "Cannot fetch"),
        ({"allow": ["127.0.0.1"], "file": ["a"], "secret": ["A@localhost"]}, "does not take allow, file, secret"),
        ({"max_steps": 50}, "No answer within 2 steps"),
        ({"max_steps": 1}, "No answer within 1 step"),
    ]
    async with connect("--allow", "localhost", "--max-steps", 2) as client:
        for arguments, cause in refusals:
            reply = await client.call_tool("browse", {"task": "Look"} | arguments)
            assert reply.is_error and cause in reply.content[0].text

    assert reply.structured_content["status"] == "max_steps"
    assert site.received == []


@pytest.mark.anyio
async def test_cancelling_stops_the_run_and_closes_chrome(model, site, home, new_processes):
    model.script(HANG, "final_answer('still serving')")
    async with connect() as client:
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "browse", {"task": "Wait", "url": site.page("Hall")})
            await anyio.to_thread.run_sync(wait_for, lambda: model.requests)
            started = new_processes("chrom")
            calls.cancel_scope.cancel()
        assert started
        await anyio.to_thread.run_sync(wait_for, lambda: not still_running(started))
        assert statuses(home) == ["interrupted"]
        assert (await client.call_tool("browse", {"task": "Again"})).content[0].text == "still serving"


@pytest.mark.parametrize(("leaves_by", "exit_status"), [("closing", 0), ("sigterm", 128 + signal.SIGTERM)])
def test_a_client_that_goes_away_leaves_no_chrome(model, site, home, new_processes, leaves_by, exit_status):
    model.script("print('not protocol')", HANG)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "browse", "arguments": {"task": "Wait", "url": site.page("Hall")}, "_meta": {"progressToken": 1}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    with start_cli("mcp") as server:
        try:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            wait_for(lambda: len(model.requests) == 2)
            started = new_processes("chrom")
            server.stdin.close() if leaves_by == "closing" else server.terminate()
            assert server.wait(60) == exit_status
        finally:
            server.kill()
        assert {json.loads(line)["jsonrpc"] for line in server.stdout} == {"2.0"}
        assert server.stderr.read() == ""

    assert started and wait_for(lambda: not still_running(started))
    assert statuses(home) == ["interrupted"]


def test_a_missing_gallery_is_reported_at_the_start():
    done = run_cli("mcp", "--gallery", "nowhere")
    assert (done.returncode, done.stdout) == (2, "")
    assert "nowhere" in done.stderr


@pytest.mark.anyio
async def test_runaway_code_in_one_call_leaves_the_others_running(model, home, new_processes):
    def is_running_away():
        return [child for child in new_processes("execution.child") if child.cpu_times().user > 0.3]

    model.script("import re\nre.findall(r'(\\w+\\s?)+:', 'word ' * 30)", "final_answer('fine')")
    async with connect("--no-browser", "--step-timeout", 600) as client, anyio.create_task_group() as calls:
        calls.start_soon(client.call_tool, "browse", {"task": "Run away"})
        await anyio.to_thread.run_sync(wait_for, is_running_away)
        reply = await client.call_tool("browse", {"task": "Answer"})
        assert (reply.structured_content["answer"], bool(is_running_away())) == ("fine", True)
        calls.cancel_scope.cancel()
    wait_for(lambda: set(statuses(home)) == {"done", "interrupted"} and not is_running_away())
