from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import browser_agent
from tests.support.processes import kill
from tests.support.servers import HANG, Http, ScriptedModel

RECOVERED = "final_answer(Text('Fine').exists())"


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("go_to('/hang')", "/hang did not answer"),
        ("click('Hang')", "/hang did not answer"),
        ("go_to('/reset')", "failed: Could not load"),
        ("go_to('/blocked-by-script')", "not settled: it is waiting for"),
        ("click('Spin')", "a new browser takes over"),
        ("go_to('/spin')", "a new browser takes over"),
        ("go_to('/frame-spins')", "Around the frame"),
    ],
)
def test_the_run_goes_on_after_a_page_hangs(model, site, code, told):
    site.routes |= {"/hang": HANG, "/reset": Http(reset=True)}
    site.page("<p>Half a page<script src=/hang></script>", "/blocked-by-script")
    spinning = site.page("<script>while (true);</script>", "/spin", host="localhost")
    site.page(f"<p>Around the frame<iframe src='{spinning}'></iframe>", "/frame-spins")
    model.script(code, f"go_to({site.page('<p>Fine', '/fine')!r})", RECOVERED)
    start = site.page("<a href=/hang>Hang</a> <button onclick='while (true);'>Spin</button>")
    result = browser_agent.run("Go", url=start, step_timeout=10 if "frame" in code else 5)
    assert told in model.requests[1].latest
    assert ("new browser" in model.requests[1].latest) == ("new browser" in told)
    assert result.answer is True


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-port", "chromedriver"])
def test_the_run_goes_on_after_a_crash(model, site, new_processes, victim):
    def crash(_):
        kill(new_processes(victim))
        return "press(ENTER)"

    model.script(crash, f"go_to({site.page('<p>Fine', '/fine')!r})\npress(ENTER)", RECOVERED)
    assert browser_agent.run("Go", url=site.page("<p>Start")).answer is True
    told = model.requests[1].latest
    assert ("The tab crashed" in told) == (victim == "--type=renderer")
    assert f"logins are lost. You were at {site.url()}" in told


def test_a_chrome_that_died_between_runs_is_replaced(model, site, new_processes):
    model.respond = lambda _: RECOVERED
    with browser_agent.BrowserAgent() as agent:
        agent.run("First", url=site.page("<p>Fine"))
        kill(new_processes("--remote-debugging-port"))
        assert agent.run("Second", url=site.url()).answer is True


def test_a_chrome_that_cannot_start_fails_in_one_line(model):
    model.script("go_to('http://127.0.0.1:1')")
    result = browser_agent.run("Go", chrome="/bin/false")
    assert result.status == "failed"
    assert result.error.startswith("Chrome did not start")


def test_two_agents_on_two_threads_see_only_their_own_pages(site):
    import helium

    both_open = Barrier(2, timeout=60)

    def own_title() -> str:
        """The title, through Helium itself."""
        both_open.wait()
        return helium.get_driver().title

    def visit(name):
        url = site.page(
            f"<h1>{name}</h1><script>document.cookie = '{name}=1'</script><input aria-label=Name>", f"/{name}", name
        )
        steps = (
            f"title = own_title()\nwrite('{name}', into='Name')",
            "refresh()\nfinal_answer([title, S('h1').value])",
        )
        with ScriptedModel(*steps) as model:
            return browser_agent.run("Go", url=url, base_url=model.base_url, tools=[own_title]).answer

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(visit, ["one", "two"])) == [["one", "one"], ["two", "two"]]
    assert {(r.path, r.headers["cookie"]) for r in site.received if "cookie" in r.headers and "ico" not in r.path} == {
        ("/one", "one=1"),
        ("/two", "two=1"),
    }
