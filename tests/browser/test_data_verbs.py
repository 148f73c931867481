"""What `read_table`, `read_file`, `save_file` and `out=` do for a run. Each format has tests of its own."""

import csv
import io
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook
from PIL import Image

from browser_agent import ActionFailed, BrowserAgent, Settings, SetupError, run
from browser_agent.browser.run_files import RunFile, RunFiles
from browser_agent.core import clock
from tests.support.processes import run_cli
from tests.support.servers import Http

BOATS = "<table><tr><th>Boat<th>Longitude<tr><td>Tern<td>-89.2<tr><td>=Skua<td>4</table>"


def attachment(body, name):
    return Http(body, headers={"Content-Type": "text/csv", "Content-Disposition": f'attachment; filename="{name}"'})


def rows_in(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_rows_go_from_a_page_into_a_file_that_the_result_lists(browse, warm):
    _, saved = browse(BOATS, "save_file('../../boats.csv', read_table())")
    path = browse.folder / "files/boats.csv"
    assert warm[0].last_result.files == [str(path)]
    assert rows_in(path) == [["Boat", "Longitude"], ["Tern", "-89.2"], ["'=Skua", "4"]]
    assert "Saved files/boats.csv (2 rows)." in saved.notes


def test_a_loop_over_pages_is_told_once_and_a_text_page_is_read_as_its_format(browse, site):
    site.page(BOATS, "/2")
    site.routes["/shown.csv"] = Http('Boat,Note\r\nTern,"a, b"\r\n', headers={"Content-Type": "text/plain"})
    site.routes["/shown.json"] = Http({"rows": [{"Boat": "Tern", "Metres": 4}]})
    shown = [f"go_to({site.url(name)!r})\nprint(read_table())" for name in ("shown.csv", "shown.json")]
    page = f"{BOATS}<a href=/2 rel=next>Next</a>"
    _, one, both, text, data = browse(
        page, "a = read_table()", "a = read_table()\nclick('Next')\na = read_table()", *shown
    )
    assert one.notes == ['Read 2 rows. The table has more pages: see "Next".']
    assert both.notes[:2] == ['Clicked the link "Next".', "Read 4 rows in 2 calls."]
    assert [text.output, data.output] == ["[{'Boat': 'Tern', 'Note': 'a, b'}]", "[{'Boat': 'Tern', 'Metres': 4}]"]


def test_a_download_is_opened_in_the_step_that_starts_it(browse, site, warm):
    exports = iter([b"Boat\nTern\n", "Boat\nSké\n".encode("cp1252")])
    site.routes["/export"] = lambda _: attachment(next(exports), "boats.csv")
    export = "click('Export')\nprint(read_table('*.csv'))"
    _, first, second, by_name = browse("<a href=/export>Export</a>", export, export, "print(read_file('boats.csv'))")
    assert [first.output, second.output, by_name.output] == ["[{'Boat': 'Tern'}]", "[{'Boat': 'Ské'}]", "Boat\nTern"]
    assert "1252" in second.observation
    assert "The latest download of that name is boats (2).csv." in by_name.observation
    assert [Path(path).name for path in warm[0].last_result.files] == ["boats.csv", "boats (2).csv"]


def test_a_downloaded_picture_is_shown_and_one_on_the_page_keeps_its_name(browse, site):
    picture = io.BytesIO()
    Image.new("RGB", (300, 200), "red").save(picture, "PNG")
    site.routes["/flag"] = attachment(picture.getvalue(), "flag.png")
    page = "<a href=/flag>Get</a><img alt=logo.png src=/flag width=60>"
    _, step = browse(page, "click('Get')\nlook_at('flag.png')\nlook_at('logo.png')")
    assert [picture.source for picture in step.pictures] == ["flag.png", site.url("/flag")]
    assert Image.open(browse.folder / step.pictures[0].path).size == (300, 200)


def test_code_opens_no_other_file(model, tmp_path):
    (tmp_path / "given.csv").write_text("Boat\nTern\n")
    (private := tmp_path / "private.csv").write_text("Key\nunseen\n")
    tries = [f"read_file({str(private)!r})", "read_table('private.csv')", "read_file('../*')", "read_table()"]
    model.script(*tries, "final_answer(read_table('given.csv'))")
    result = run("Read", no_browser=True, file=tmp_path / "given.csv")
    assert (result.answer, result.files) == ([{"Boat": "Tern"}], [])
    assert ["These can: given.csv." in request.latest for request in model.requests[1:]] == [True, True, True, False]
    assert "no browser" in model.requests[-1].latest and "unseen" not in model.requests[-1].text


def test_plain_python_has_the_verbs_and_sees_no_secret(tmp_path, home, monkeypatch):
    monkeypatch.setenv("GATE", "open-sesame")
    (given := tmp_path / "keys.csv").write_bytes("Имя,Key\nGate,open-sesame\n".encode("cp1251"))
    with BrowserAgent(Settings(file=given, secret="GATE@example.org", encoding="cp1251")) as agent:
        assert agent.page.read_table("keys.csv") == [{"Имя": "Gate", "Key": "{{GATE}}"}]
        assert agent.page.save_file("note.json", {"n": 1}) == "note.json"
        endless = [["x" * 1000] * 1000] * 1000
        for data, problem in [(endless, "longer than the limit"), (object(), "text, numbers"), (None, "is None")]:
            with pytest.raises(ActionFailed, match=f"note.json was not saved: .*{problem}"):
                agent.page.save_file("note.json", data)
    assert json.loads((home / "files/note.json").read_text()) == {"n": 1}


@pytest.mark.parametrize(
    ("names", "limits", "pages_read"),
    [("abcdef", {}, 6), ("aaaaaa", {}, 3), ("abcdef", {"step_timeout": 60}, 2)],
    ids=["new rows", "the same rows", "a limit that the user set"],
)
def test_new_rows_restart_the_default_step_clock(model, tmp_path, monkeypatch, names, limits, pages_read):
    for name in names:
        (tmp_path / f"{name}.csv").write_text(f"Boat\n{name}\n")
    passed, elapsed = [0], clock.Clock.elapsed.fget
    monkeypatch.setattr(clock.Clock, "elapsed", property(lambda self: elapsed(self) + passed[0]))

    def turn_the_page() -> None:
        """Takes 20 seconds."""
        passed[0] += 20

    loop = f"n = 0\nfor name in {names!r}:\n    turn_the_page()\n    read_table(name + '.csv')\n    n += 1"
    model.script(loop, "final_answer(n)")
    files = list(tmp_path.glob("*.csv"))
    assert run("Read", no_browser=True, file=files, tools=[turn_the_page], **limits).answer == pages_read


def test_a_step_is_renewed_for_half_an_hour_at_most(monkeypatch):
    now = [0]
    monkeypatch.setattr(clock.Clock, "elapsed", property(lambda _: now[0]))
    timer = clock.Clock()
    with timer.limit(60, renewable=True):
        for now[0] in range(0, 1800, 50):
            timer.renew()
        assert timer.step_ends == 1800


def test_a_pattern_finds_nothing_that_an_earlier_run_downloaded_or_that_code_saved():
    files = RunFiles()
    files.add(old := RunFile(Path("/1/downloads/Café [1].csv"), "downloaded"))
    assert files.named("cafe\u0301 [1]*") == files.named("downloads/Café [1].csv") == old
    files.begin_run()
    files.add(RunFile(Path("/2/files/mine.csv"), "saved"))
    assert [files.named("*.csv"), files.named(old.name), files.named(old.name, False)] == [None, old, None]


def test_out_writes_the_answer_and_the_command_names_the_file(model, tmp_path):
    model.script("final_answer([{'Boat': '=Skua', 'Longitude': -89.2}])")
    done = run_cli("run", "List the boats", "--no-browser", "--out", "new/boats.xlsx", "--json")
    path = tmp_path / "new/boats.xlsx"
    assert json.loads(done.stdout)["files"] == [str(path)] and f"File: {path}" in done.stderr
    cells = load_workbook(path).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=Skua", "s"), (-89.2, "n")]
    assert "written to boats.xlsx" in model.requests[0].text


def test_out_takes_more_than_an_ordinary_answer(model):
    model.script("final_answer([{'Note': 'x' * 1000}] * 1500)")
    result = run("List", no_browser=True, out="notes.csv")
    assert (result.status, len(rows_in("notes.csv"))) == ("done", 1501)


def test_out_is_checked_first_and_a_run_with_no_answer_leaves_the_file(model, tmp_path):
    with pytest.raises(SetupError, match=r"\.csv, \.xlsx or \.json"):
        run("List", no_browser=True, out="boats.pdf")
    (path := tmp_path / "boats.csv").write_text("earlier")
    model.script("give_up('The site is down.')")
    assert run("List", no_browser=True, out=path).files == []
    assert path.read_text() == "earlier"


def test_older_programs_keep_their_own_tool_and_input_of_these_names(model):
    def read_file(path: str) -> str:
        """The user's own."""
        return f"own {path}"

    model.script("final_answer(read_file(save_file))")
    assert run("Read", tools=[read_file], inputs={"save_file": "a.txt"}).answer == "own a.txt"
    assert 'read_file("a.pdf"' not in model.requests[0].text
