"""What would fail every row stops the batch, and leaves its rows."""

import resource
from pathlib import Path

import pytest

from tests.support.processes import run_cli
from tests.support.providers import gemini_error, refusal
from tests.support.servers import api_error


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (api_error(401, "Incorrect API key"), "refused the key"),
        (gemini_error(400, "API key expired."), "refused the key"),
        (api_error(429, "insufficient_quota"), "out of credit"),
        (api_error(429, "Limit on requests per day. Please try again in 7m12s."), "wait of 432 s"),
        (api_error(404, "No such model"), "does not know the model"),
    ],
)
def test_a_fault_of_the_account_stops_the_batch_at_once(batch, model, fault, cause):
    batch.write(*"abcdef")
    answer = model.respond
    model.respond = lambda request: answer(request) if batch.task_of(request) == "a" else fault
    stopped = batch.run(no_browser=True)
    assert (stopped.status, stopped.answer["left"], len(model.requests), list(batch.lines)) == ("failed", 5, 2, ["a"])
    assert cause in stopped.error and "same command continues" in stopped.error
    model.respond = answer
    assert batch.run(no_browser=True).answer["done"] == 6


def test_a_bad_key_stops_a_batch_that_heals(batch, model):
    Path("broken.py").write_text("Config.implicit_wait_secs = 0\nclick(guest)")
    batch.write(*({"id": name, "guest": name} for name in "abc"))
    model.respond = lambda _: api_error(401, "Incorrect API key")
    stopped = batch.run(routine=Path("broken.py"), heal=True)
    assert (batch.column("status"), stopped.answer["left"]) == ({"a": "diverged"}, 2)


def test_a_refusal_fails_only_its_row(batch, model):
    batch.write(*"ab")
    answer = model.respond
    model.respond = lambda request: refusal("No.") if batch.task_of(request) == "a" else answer(request)
    batch.run(no_browser=True)
    assert batch.column("status") == {"a": "failed", "b": "done"}


def test_a_full_disk_stops_the_batch(batch, model):
    batch.write(*"abc")
    model.respond = lambda _: "print('x' * 9000)"

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000,) * 2)

    done = run_cli(*batch.command, "--no-browser", "--json", preexec_fn=fill_disk)
    assert (done.json["answer"]["left"], batch.count, set(map(batch.task_of, model.requests))) == (3, 0, {"a"})
    assert done.json["error"].startswith("Cannot write to")
