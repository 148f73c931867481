from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.integrations.mcp.routines import RoutineFolder
from tests.integrations.test_mcp import connect
from tests.integrations.test_pytest_live import BOOK, bookings, shop


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def folder():
    Path("routines").mkdir()
    Path("routines/book.py").write_text(f'{BOOK}final_answer(S("h1").value)\n')
    return Path("routines")


def texts(reply):
    return "\n".join(block.text for block in reply.content if block.type == "text")


@pytest.mark.anyio
async def test_a_server_with_no_key_runs_the_routines_of_its_folder_under_its_guards(folder, site):
    Path("outside.py").write_text("final_answer('private')")
    (folder / "torn.py").write_text("click(")
    call = {"name": "book", "inputs": {"guest": "Al"}, "url": shop(site)}
    refusals = [
        ({"name": "../outside.py"}, "no routine named '../outside.py'. The server has: book, torn"),
        ({"name": str(Path("outside.py").absolute())}, "no routine named"),
        ({"inputs": {}}, "guest"),
        ({"heal": True}, "does not heal routines"),
        ({"url": site.url(host="localhost")}, "Cannot open"),
        ({"secret": ["PIN@127.0.0.1"]}, "does not take secret"),
    ]
    async with connect("--routines", folder, "--allow", "127.0.0.1") as client:
        book, torn = (await client.call_tool("list_routines", {})).structured_content["routines"]
        for arguments, cause in refusals:
            reply = await client.call_tool("routine", call | arguments)
            assert reply.is_error and cause in texts(reply)
        assert site.received == []
        reply = await client.call_tool("routine", call)

    assert (book["name"], book["inputs"], book["problem"]) == ("book", ["guest"], None) and "line 1" in torn["problem"]
    assert (reply.is_error, reply.content[0].text, bookings(site)) == (False, "Booked", [b"guest=Al"])


@pytest.mark.anyio
async def test_a_client_learns_a_routine_and_the_server_heals_it(folder, model, site):
    model.script(BOOK, 'final_answer(S("h1").value)', 'click("Reserve")')
    model.script("give_up('We are closed.')")
    task = {"task": "Book for {guest}", "url": shop(site), "inputs": {"guest": "Al"}, "learn": "table"}
    async with connect("--routines", folder, "--learn", "--heal") as client:
        learnt = await client.call_tool("browse", task)
        shop(site, "Reserve")
        file = folder / "table.routine.py"
        file.write_text(file.read_text().replace("\nwrite(", "\nConfig.implicit_wait_secs = 0\nwrite("))
        healed = await client.call_tool("routine", {"name": "table", "inputs": {"guest": "Bo"}})
        gave_up = await client.call_tool("browse", {"task": "Book", "learn": "other"})

    assert "Saved as the routine table." in texts(learnt) and "Book for Al" in model.requests[0].text
    assert (healed.is_error, bookings(site)) == (False, [b"guest=Al", b"guest=Bo"]) and "The repair of" in texts(healed)
    assert (gave_up.is_error, gave_up.structured_content["gave_up"]) == (True, True)
    assert "We are closed.\nNo routine was saved." in texts(gave_up)
    assert {path.name for path in folder.glob("*.py")} == {"book.py", "table.routine.py"}


@pytest.mark.parametrize("name", ["book", "../up", "a/b", "x.py", "test_x", "", "busy"])
def test_learning_writes_only_a_new_file_in_the_folder(folder, name):
    routines = RoutineFolder(folder, may_learn=True)
    with routines.new_file("busy"), pytest.raises(SetupError), routines.new_file(name):
        pass


def test_a_client_gets_only_what_the_owner_turned_on(folder):
    with pytest.raises(SetupError, match="start it with --routines DIR"):
        RoutineFolder(None).load("book")
    with pytest.raises(SetupError, match="does not learn"), RoutineFolder(folder).new_file("new"):
        pass
    heals = RoutineFolder(folder, may_heal=True).heals
    assert [heals(None, None), heals(False, None), heals(None, "http://127.0.0.1/")] == [True, False, False]
    with pytest.raises(SetupError, match="only on its own start page"):
        heals(True, "http://127.0.0.1/")
