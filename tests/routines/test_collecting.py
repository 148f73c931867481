"""Routines and recordings that read tables and files."""

import json
from pathlib import Path

from tests.support.servers import Http

COLLECT = """rows = []
while True:
    rows += read_table()
    if not Link("Next").exists():
        break
    click("Next")"""


def serve_boats(site, *pages):
    for number, boats in enumerate(pages, 1):
        onward = f"<a href=/{number + 1}>Next</a>" if number < len(pages) else ""
        site.page(f"<table><tr><th>Boat{''.join(f'<tr><td>{boat}' for boat in boats)}</table>{onward}", f"/{number}")
    return site.url("/1")


def test_a_collection_repeats_on_pages_that_have_changed(learn, agent, site):
    url = serve_boats(site, "AB", "C")
    lines = learn(url, "print(read_table())", COLLECT, "save_file('boats.json', rows)", "final_answer(rows)", task="Go")
    assert "print" not in "".join(lines) and not [line for line in lines if "#" in line]
    serve_boats(site, "AB", "XY", "Z")
    result = agent.routine("job.py", out="out.json")
    expected = [{"Boat": boat} for boat in "ABXYZ"]
    assert [json.loads(Path(path).read_text()) for path in result.files] == [expected, expected]

    site.page("<table><tr><th>Notice<tr><td>Closed for the winter</table>", "/2")
    result = agent.routine("job.py", out="out.json")
    assert (result.status, result.files) == ("diverged", [])
    assert 'Expected a table with the column "Boat"; saw Notice.' in result.error


def test_a_routine_warns_of_rows_that_it_could_not_read(agent, site):
    Path("job.py").write_text("final_answer(len(read_table()))")
    url = site.page("<table role=grid aria-rowcount=41><tr><th>Boat<tr><td>Tern<tr><td>Skua</table>")
    result = agent.routine("job.py", url=url)
    assert (result.answer, result.warnings) == (2, ["The page gives the table 40 rows, but 2 could be read."])


def test_an_export_that_is_named_by_its_day_is_found_on_another(learn, agent, site):
    def export(day, boat):
        site.routes["/export"] = Http(
            f"Boat\n{boat}\n", headers={"Content-Disposition": f"attachment; filename=b-{day}.csv"}
        )

    export("2025-01-31", "Tern")
    url = site.page("<a href=/export>Export</a>")
    steps = ["click('Export')", "rows = read_table('b-2025-01-31.csv')\nsave_file('typed.txt', 'Tern')"]
    learn(url, *steps, "final_answer(rows)", task="Go")
    assert any("typed out what it saved" in warning for warning in agent.last_result.warnings)
    export("2025-02-01", "Skua")
    assert agent.routine("job.py").answer == [{"Boat": "Skua"}]


def test_a_routine_with_no_answer_fails_rather_than_leave_an_old_file_unremarked(agent):
    Path("job.py").write_text("x = 1")
    result = agent.routine("job.py", out="out.csv")
    assert (result.status, Path("out.csv").exists()) == ("failed", False)
    assert "out.csv was not written" in result.error


def test_an_input_may_still_be_named_like_a_newer_verb(agent):
    Path("job.py").write_text("final_answer(save_file.upper())")
    assert agent.routine("job.py", inputs={"save_file": "a.txt"}).answer == "A.TXT"


def test_a_routines_answer_is_judged_by_the_rules_in_its_header(agent):
    deep = "answer = []\nfor _ in range(70):\n    answer = [answer]\nfinal_answer(answer)"
    statuses = []
    for rules in (1, 6):
        Path("job.py").write_text(f"ROUTINE = {{'version': 1, 'rules': {rules}}}\n{deep}")
        statuses.append(agent.routine("job.py").status)
    assert statuses == ["done", "diverged"]
