import json
import os
import runpy
import signal
import subprocess

import pytest

from browser_agent.cli.hosts import engine_arguments
from tests.support.processes import run_cli, start_cli, wait_for
from tests.support.servers import HANG, ScriptedModel, api_error


class StandInHost:
    """Starts one process for each turn, knowing nothing of the engine but its definition."""

    def __init__(self, definition, model):
        assert (definition["type"], definition["proxy"]["shape"]) == ("process", "openai")
        self.definition, self.session_id, proxy = definition, "", definition["proxy"]
        self.variables = {
            proxy["baseUrlEnv"]: model.base_url,
            proxy["keyEnv"]: "key-of-the-host",
            proxy["modelEnv"]: proxy["model"],
        }

    def send(self, message):
        definition = self.definition
        template = definition["argsResume" if self.session_id and definition["nativeSession"] else "argsNew"]
        arguments = [part.format(sessionId=self.session_id, message=message) for part in template]
        output = subprocess.check_output(
            [definition["file"], *arguments], cwd=definition["workdir"], env=os.environ | self.variables, timeout=120
        )
        reply = json.loads(output)
        self.session_id = reply[definition["sessionIdField"]]
        return reply[definition["replyField"]]


def test_a_host_holds_a_conversation_by_the_documented_definition(example, command_on_path, site):
    url = site.page("<h1>Cloakroom</h1><script>document.cookie = 'ticket=41'</script>")
    with ScriptedModel(f"go_to({url!r})", "final_answer('It is open')", "final_answer({'ticket': 41})") as model:
        host = StandInHost(json.loads(example("integrations.md", "Engine definition")), model)
        assert host.send("- Open the cloakroom") == "It is open"
        first_id = host.session_id
        assert host.send("--help") == '{"ticket": 41}'

    assert host.session_id == first_id
    last = model.requests[-1]
    assert all(text in last.text for text in ("- Open the cloakroom", "It is open", "--help"))
    assert [request.headers.get("cookie") for request in site.received if request.path == "/"] == [None, "ticket=41"]
    assert (last.body["model"], last.headers["authorization"]) == ("openai|gpt-6.1-sol", "Bearer key-of-the-host")


@pytest.mark.parametrize("message", ["hi", "--help", "--", "-", "--model", "--model=x", "-x y", ""])
@pytest.mark.parametrize(
    ("before", "between"),
    [
        ([], []),
        ([], ["--"]),
        (["--"], []),
        (["--no-browser"], []),
        (["--model", "m", "--timeout=3", "--json", "--"], []),
    ],
)
def test_the_argument_after_the_id_is_the_message(before, between, message):
    options = [word for word in before if word != "--"]
    assert engine_arguments(["engine", *before, "", *between, message]) == ["engine", *options, "--", "", message]


def test_options_may_stand_on_both_sides_of_a_message_of_two_dashes(model):
    model.script("final_answer('dashes')")
    done = run_cli("engine", "--max-steps", "2", "--", "mine", "--", "--no-browser")
    assert (done.returncode, done.json["result"], done.json["session_id"]) == (0, "dashes", "mine")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument"),
        (["", "hi", "--bogus"], "--bogus"),
        (["", "two", "words"], "as one argument"),
        (["", "hi", "--help"], "with nothing else"),
        (["../up", "hi"], "not a session id"),
    ],
)
def test_bad_arguments_still_give_one_object(model, arguments, cause):
    done = run_cli("engine", *arguments)
    assert (done.returncode, done.json["status"]) == (2, "failed")
    assert cause in done.json["result"]


def test_a_failed_turn_gives_its_reason_and_an_id(model):
    model.script(api_error(401, "Wrong key"))
    done = run_cli("engine", "", "hi", "--no-browser")
    assert done.returncode == 1
    assert done.json["result"].startswith("No answer (failed): ")
    assert "401" in done.json["result"] and done.json["session_id"]


def test_giving_up_is_a_failure(model):
    model.script("give_up('The site is down.')")
    done = run_cli("engine", "", "hi", "--no-browser")
    assert (done.returncode, done.json["gave_up"]) == (1, True)
    assert done.json["result"] == "No answer (failed): The site is down."


def test_sigterm_still_gives_one_object(model):
    model.script(HANG)
    with start_cli("engine", "--no-browser", "mine", "hi") as process:
        wait_for(lambda: model.requests)
        process.terminate()
        reply = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, reply["status"], reply["session_id"]) == (128 + signal.SIGTERM, "interrupted", "mine")


def test_a_library_that_prints_and_crashes_does_not_spoil_the_object(tmp_path):
    # A stand-in for the model's client, which `python -m` finds in the working folder.
    (tmp_path / "litellm.py").write_text("print('Give feedback!')\nraise RuntimeError('broken install')")
    done = run_cli("engine", "--provider", "litellm", "--model", "m", "--no-browser", "mine", "hi")
    assert (done.returncode, done.json["session_id"]) == (1, "mine")
    assert "broken install" in done.json["result"] and "Give feedback!" in done.stderr


def test_the_documented_runner_file(example, model, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BROWSER_AGENT_NO_BROWSER", "1")
    (tmp_path / "runner.py").write_text(example("integrations.md", "Runner file"))
    invoke = runpy.run_path("runner.py")["invoke"]
    model.script("final_answer('Noted')", "final_answer([7])", "final_answer('Who?')")

    assert [invoke("a", "My table is seven"), invoke("a", "Which?"), invoke("b", "Which?")] == ["Noted", "[7]", "Who?"]
    assert ["My table is seven" in request.text for request in model.requests] == [True, True, False]
    assert invoke("a", "") == "No answer (failed): The task is empty."
    assert capsys.readouterr().out == ""
