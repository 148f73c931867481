import asyncio
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pydantic import BaseModel
from smolagents import CodeAgent, OpenAIModel

from browser_agent import Settings, SetupError
from browser_agent.integrations import agent_pool
from tests.support.processes import still_running, wait_for
from tests.support.servers import HANG, api_error, completion

pytest.importorskip("agentkernel", reason="needs Python 3.12 or newer and the extra `agentkernel`")

from agentkernel.core import Runtime, Session
from agentkernel.core.model import AgentReplyAny, AgentReplyText, AgentRequestText
from agentkernel.smolagents import SmolagentsModule

from browser_agent.integrations.agent_kernel import KernelAgent


class Kernel:
    def __init__(self, *others, browser=False, **options):
        self.agent = KernelAgent(settings=Settings(no_browser=not browser), **options)
        self.module = SmolagentsModule([self.agent, *others])

    async def turn(self, session, text, name="browser_agent"):
        return await Runtime.current().run(self.module.get_agent(name), session, [AgentRequestText(prompt=text)])

    def ask(self, *arguments):
        return asyncio.run(self.turn(*arguments))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.agent.close()
        self.module.unload()


def test_the_documented_cli(example, model, site, tmp_path):
    (tmp_path / "door.py").write_text(example("integrations.md", "Agent Kernel"))
    model.script(
        f"go_to({site.page('<h1>Hall</h1>')!r})",
        "final_answer(f'Table {table_for(\"Thistlewick\")}')",
        "final_answer('Still here')",
        "final_answer('Who?')",
    )
    typed = "Seat the gnome\nAnd now?\n!clear\nAnd now?\n!quit\n"
    done = subprocess.run([sys.executable, "door.py"], input=typed, capture_output=True, text=True, timeout=120)

    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert all(text in done.stdout for text in ("(doorman) >>", "Table 7", "Still here", "Who?"))
    assert "The number of the table" in model.requests[0].text
    assert [("Seat the gnome" in r.text, bool(r.screenshots)) for r in model.requests[2:]] == [
        (True, True),
        (False, False),
    ]


def test_replies_and_run_options(model):
    class Seat(BaseModel):
        table: int

    model.script("final_answer({'a': 1})", "final_answer([True])", "final_answer({'table': '7'})", "print('hm')")
    with Kernel() as kernel:
        as_dict, as_list = kernel.ask(Session("a"), "Dict"), kernel.ask(Session("b"), "List")
        kernel.module.run_options(kernel.agent, output=Seat, max_steps=1, images=[Image.new("RGB", (30, 20))])
        as_model, unfinished = kernel.ask(Session("c"), "Seat"), kernel.ask(Session("d"), "Dither")
        kernel.module.run_options(kernel.agent, colour="red")
        refused = kernel.ask(Session("e"), "Paint")

    assert [type(reply) for reply in (as_dict, as_list, as_model)] == [AgentReplyAny, AgentReplyText, AgentReplyAny]
    assert (as_dict.content, as_list.response, as_model.content) == ({"a": 1}, "[true]", {"table": 7})
    assert unfinished.response.startswith("No answer (max_steps)")
    assert [image.size for image in model.requests[-1].images] == [(30, 20)]
    assert "colour" in refused.response


def test_giving_up_is_no_answer(model):
    model.script("give_up('The site is down.')")
    with Kernel() as kernel:
        assert kernel.ask(Session("a"), "Look").response == "No answer (failed): The site is down."


def test_beside_another_agent_and_with_the_kernels_own_tools(model):
    def stamp(text: str) -> str:
        """Stamp a ticket."""
        return f"[{text}]"

    model.script(completion("<code>final_answer('from the clerk')</code>"), "final_answer(stamp('ok'))")
    clerk = CodeAgent([], OpenAIModel("m", model.base_url, "key"), name="clerk", verbosity_level=-1)
    with Kernel(clerk, description="Browses.") as kernel:
        wrapped, session = kernel.module.get_agent("browser_agent"), Session("shared")
        wrapped.attach_tool(stamp)
        wrapped.override_system_prompt("Stamp every answer.")
        assert kernel.ask(session, "Hello", "clerk").response == "from the clerk"
        assert kernel.ask(session, "Hello").response == "[ok]"
        assert wrapped.get_description() == "Browses."
    assert "Stamp every answer." in model.requests[1].text


def test_framework_context_round_trips_its_seeded_keys(model):
    model.script("cart.append('hat')\nvisits += 1\nextra = 1\nfinal_answer('ok')", api_error(401, "Wrong key"))
    session = Session("a")
    session.set_framework_context({"cart": ["cloak"], "visits": 1})
    with Kernel() as kernel:
        kernel.ask(session, "Add a hat")
        assert session.get_framework_context() == {"cart": ["cloak", "hat"], "visits": 2}
        assert "cart = ['cloak']" in model.requests[0].text

        session.set_framework_context({"cart": []})
        assert kernel.ask(session, "Pay").response.startswith("No answer (failed)")
        assert session.get_framework_context() == {"cart": []}


def test_a_stored_session_with_a_failed_step_continues_in_a_new_agent(model):
    model.script("1 / 0", "final_answer('Noted')", "final_answer('Seven')")
    session, loaded = Session("a"), Session("a")
    with Kernel() as kernel:
        kernel.ask(session, "My table is seven")
    for key, value in session.get_all(volatile=False):
        loaded.set(key, pickle.loads(pickle.dumps(value)))
    with Kernel() as kernel:
        assert kernel.ask(loaded, "Which table?").response == "Seven"
    assert "My table is seven" in model.requests[-1].text


def test_concurrent_sessions_share_nothing(model, site):
    names, seen_by_callback, both_underway = ("alpha", "omega"), [], threading.Barrier(2)
    for name in names:
        site.page(f"<script>document.cookie = '{name}=1'</script>", f"/{name}")
        site.page("Checked", f"/check-{name}")

    def respond(request):
        (name,) = [name for name in names if f"I am {name}" in request.text]
        both_underway.wait(60)
        if "Second turn" not in request.text:
            return f"go_to({site.url(name)!r})\nmine = {name!r}\nowner += '!'\nfinal_answer('ok')"
        return f"go_to({site.url(f'check-{name}')!r})\nfinal_answer(mine)"

    def note_session(step):
        seen_by_callback.append((Session.current().id, step.code_action))

    async def converse(name):
        session = Session(name)
        session.set_framework_context({"owner": name})
        await kernel.turn(session, f"I am {name}")
        return (await kernel.turn(session, "Second turn")).response, session.get_framework_context()["owner"]

    async def both():
        return await asyncio.gather(*map(converse, names))

    model.respond = respond
    with Kernel(browser=True, step_callbacks=[note_session]) as kernel:
        assert asyncio.run(both()) == [("alpha", "alpha!"), ("omega", "omega!")]

    cookies = {request.path: request.headers.get("cookie") for request in site.received if "check" in request.path}
    assert cookies == {"/check-alpha": "alpha=1", "/check-omega": "omega=1"}
    assert len(seen_by_callback) == 4 and all(name in code for name, code in seen_by_callback)


def test_an_idle_browser_is_closed_and_the_next_turn_resumes(model, site, new_processes):
    url, alive = site.page("<script>document.cookie = 'ticket=41'</script>"), []
    model.script(f"go_to({url!r})\nn = 5\nfinal_answer('ok')", "final_answer(n)")
    with Kernel(browser=True, idle_seconds=0.05, step_callbacks=[lambda _: alive.append(new_processes())]) as kernel:
        session = Session("a")
        kernel.ask(session, "Open it")
        wait_for(lambda: not still_running(alive[0]))
        assert alive[0] and kernel.ask(session, "And n?").response == "5"
    assert [request.headers.get("cookie") for request in site.received if request.path == "/"] == [None, "ticket=41"]


def test_the_oldest_idle_session_gives_up_its_browser_and_variables(model, site, new_processes, monkeypatch):
    monkeypatch.setattr(agent_pool, "MOST_IDLE_BROWSERS", 1)
    monkeypatch.setattr(agent_pool, "MOST_IDLE_AGENTS", 1)
    model.script(
        f"go_to({site.page('Hall')!r})\nn = 5\nfinal_answer('ok')", "final_answer('ok')", "n", "final_answer(0)"
    )
    with Kernel(browser=True) as kernel:
        oldest = Session("a")
        kernel.ask(oldest, "Open the hall")
        its_browser = new_processes()
        kernel.ask(Session("b"), "Hello")
        assert its_browser and wait_for(lambda: not still_running(its_browser))
        kernel.ask(oldest, "And n?")
    assert "Open the hall" in model.requests[-1].text and "not defined" in model.requests[-1].latest


def test_close_stops_a_turn(model):
    model.script(HANG)
    with Kernel() as kernel, ThreadPoolExecutor() as threads:
        turn = threads.submit(kernel.ask, Session("a"), "Wait")
        wait_for(lambda: model.requests)
        kernel.agent.close()
        assert turn.result(60).response.startswith("No answer (interrupted)")


def test_bad_options_are_refused():
    with pytest.raises(SetupError, match="share its logins"):
        KernelAgent(settings=Settings(profile="profile"))
    with pytest.raises(SetupError, match="idle_seconds"):
        KernelAgent(idle_seconds=-1)
