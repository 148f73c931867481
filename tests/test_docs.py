"""The examples in the docs, run against a loopback site and a scripted model."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.browser.verbs import entries
from browser_agent.data.reading import table_in
from browser_agent.data.writing import write_file
from tests.support.processes import run_cli
from tests.support.terminal import virtual_display

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def examples(page, language, site):
    text = re.sub(r"https://(shop\.example|example\.org)", site.page("<h1>Capes</h1>"), (ROOT / page).read_text())
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_stepping_and_conversation_examples(model, site):
    model.respond = lambda _: "final_answer(S('h1').value)"
    commands = [line for block in examples("docs/interactive.md", "sh", site) for line in block.splitlines()]
    with virtual_display() as display:
        environment = os.environ | {"DISPLAY": display}
        answers = [run_cli(*shlex.split(line)[1:], stdin="c\n", env=environment).stdout for line in commands]
    assert answers == ["Capes\n"] * 3


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_the_python_examples(model, site, capsys, page):
    model.respond = lambda _: "final_answer({'heading': S('h1').value})"
    example, *_ = examples(page, "python", site)
    exec(example, {})
    assert re.match("done .*Capes", capsys.readouterr().out)


def test_the_examples_on_tables_and_files(model, site):
    page = (ROOT / "docs/data.md").read_text().replace("https://data.example", site.url("/1")).replace("\\\n", "")
    (learn, repeat), (ask, _) = (block.splitlines() for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    collect, export = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    links = "<a href=/2>Next page</a> <a href=/postings.xlsx download>Export</a>"
    for number, rest in [(1, links), (2, "")]:
        site.page(f"<table><tr><th>Code<th>State<tr><td>A{number}<td>TX</table>{rest}", f"/{number}")
    write_file(Path("postings.xlsx"), [{"Party": "Tern", "Amount": 9}, {"Party": "Skua", "Amount": 12}])
    site.routes["/postings.xlsx"] = Path("postings.xlsx").read_bytes()
    model.script(f"assert state\n{collect}", export)
    *_, asked = [run_cli(*shlex.split(line, comments=True)[1:]) for line in (learn, repeat, ask)]
    assert Path("airports.csv").read_text().split() == ["Code,State", "A1,TX", "A2,TX"]
    assert table_in(Path("ohio.xlsx")).rows == [["A1", "TX"], ["A2", "TX"]]
    assert asked.stdout == '{"Party": "Skua", "Amount": 12}\n' and "postings.xlsx Skua" in asked.stderr


def test_the_plain_python_example(site, capsys):
    (example,) = examples("docs/browsing.md", "python", site)
    exec(example, {})
    assert re.match("Capes\n.*Text in view:\nCapes", capsys.readouterr().out, re.DOTALL)


def test_the_documented_verb_reaches_the_code_the_prompt_and_the_page(model, site):
    (example,) = examples("docs/architecture.md", "python", site)
    exec(example, dict(vars(entries)))
    try:
        model.script("final_answer(text_of('Cap'))")
        with BrowserAgent() as agent:
            assert agent.run("Go", url=site.url()).answer == agent.page.text_of("Cap") == "Capes"
        assert "part by part, `text_of(target)` returns its words." in model.requests[0].text
    finally:
        del entries.VERBS["text_of"]


def test_the_vocabulary_lists_every_verb():
    assert [name for name in entries.VERBS if f"`{name}" not in (ROOT / "docs/browsing.md").read_text()] == []


def test_the_reference_lists_every_setting():
    reference = (ROOT / "docs/reference.md").read_text()
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def exists(target, anchor):
        path = page.parent / target if target else page
        return path.is_file() and (not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text().lower())

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not exists(*link)] == []
