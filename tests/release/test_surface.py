"""Programs written against the first release keep working: its surface may grow, but not change."""

import json
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from tests.support import surface
from tests.support.processes import run_cli
from tests.support.servers import FIXTURES

RELEASED = json.loads((FIXTURES / "release-1/surface.json").read_text())


def missing(released, current):
    return [name for name in released if name not in current]


def test_commands_keep_their_flags_and_arguments():
    assert surface.breaks(RELEASED["commands"], surface.commands()) == []


def test_pytest_keeps_its_options():
    assert missing(RELEASED["pytest_options"], surface.pytest_options()) == []


def test_the_exports_stay():
    assert missing(RELEASED["exports"], browser_agent.__all__) == []
    assert issubclass(browser_agent.SetupError, Exception)


def test_import_paths_signatures_fields_and_defaults_stay():
    assert surface.breaks(RELEASED["python"], surface.python()) == []


@pytest.mark.parametrize("arguments", [["run", "Well?"], ["engine", "", "Well?"]], ids=lambda each: each[0])
def test_a_json_result_keeps_its_fields(model, arguments):
    model.script("final_answer('Yes.')")
    result = run_cli(*arguments, "--no-browser", "--json").json  # The help of `engine` does not list its --json.
    assert (result["status"], result["answer"]) == ("done", "Yes.")
    assert missing(RELEASED["json"][arguments[0]], result) == []
    assert missing(RELEASED["json"]["usage"], result["usage"]) == []


def test_a_batch_keeps_its_fields(model):
    model.script("final_answer('Yes.')")
    Path("rows.csv").write_text("task\nWell?\n")
    result = run_cli("batch", "rows.csv", "--out", "out.jsonl", "--no-browser", "--json").json
    assert missing(RELEASED["json"]["batch"], result["answer"]) == []
    assert missing(RELEASED["json"]["batch_line"], json.loads(Path("out.jsonl").read_text())) == []


def test_verify_keeps_the_arguments_that_its_help_hides(model):
    for width in (60, 70, 80):
        Image.new("RGB", (width, 50)).save(f"{width}.png")
    model.script("pass")
    images = ["--image", "60.png", "--image", "70.png", "80.png"]
    run_cli("verify", "--claim", "Thistlewick", *images, "--no-browser", "--max-steps", "1")
    assert [image.width for image in model.requests[0].images] == [60, 70, 80]


def test_code_can_use_every_name(model):
    names = RELEASED["code"]
    bare = [*names["helium"], *names["tools"], *names["builtins"], *names["modules"]]
    every = ", ".join([*bare, *(f"helium.{name}" for name in names["helium"])])
    model.script(f"import helium, {', '.join(names['modules'])}\nfinal_answer(len([{every}]))")
    steps = []
    result = browser_agent.run("Name them all.", max_steps=1, step_callbacks=[lambda step: steps.append(step)])
    assert result.answer == len(bare) + len(names["helium"]), steps[0].observations


@pytest.mark.parametrize(
    ("now", "is_kept"),
    [
        (lambda a, b=1, *, c=2, d=3, **rest: None, True),
        (lambda a, b=1, new=0, *, newer=0, c=2, d=3, **others: None, True),
        (lambda a=0, b=1, *, c=2, d=3, **rest: None, True),
        (lambda a, b=1, *, c=2, **rest: None, False),
        (lambda a, b=1, *, c=2, d=3: None, False),
        (lambda renamed, b=1, *, c=2, d=3, **rest: None, False),
        (lambda a, new=0, b=1, *, c=2, d=3, **rest: None, False),
        (lambda a, b=1, *, d=3, c=2, **rest: None, False),
        (lambda a, *, b=1, c=2, d=3, **rest: None, False),
        (lambda a, b=9, *, c=2, d=3, **rest: None, False),
        (lambda a, b, *, c=2, d=3, **rest: None, False),
        (lambda a, b=1, *, c=2, d=3, new, **rest: None, False),
    ],
)
def test_the_comparison_passes_additions_only(now, is_kept):
    released = {"f": surface.parameters(lambda a, b=1, *, c=2, d=3, **rest: None)}
    assert (surface.breaks(released, {"f": surface.parameters(now)}) == []) == is_kept
