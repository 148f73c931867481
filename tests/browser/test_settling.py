import itertools

import pytest

from tests.support.servers import HANG, Http

SHOW = "out.textContent = 'Arrived'"
LATE = {
    "slow request": f"fetch('/slow').then(() => {SHOW})",
    "two requests in a row": f"fetch('/slow').then(() => fetch('/slow')).then(() => {SHOW})",
    "XMLHttpRequest": f"r = new XMLHttpRequest(); r.onload = () => {SHOW}; r.open('GET', '/slow'); r.send()",
    "timer": f"setTimeout(() => {SHOW}, 900)",
    "timer, then request": f"setTimeout(() => fetch('/slow').then(() => {SHOW}), 400)",
    "animation": f"out.animate({{opacity: [0, 1]}}, 700).onfinish = () => {SHOW}",
    "countdown": f"n = 3; i = setInterval(() => --n ? out.textContent = n : (clearInterval(i), {SHOW}), 250)",
    "countdown that starts late": f"for (end = Date.now() + 600; Date.now() < end;); i = setInterval(() => (clearInterval(i), {SHOW}), 900)",
    "slow navigation": "location = '/slow'",
    "new frame": "out.innerHTML = '<iframe src=/slow></iframe>'",
}
RESTLESS = {
    "polls": "<script>setInterval(() => fetch('/poll?' + Date.now()).then(() => out.title = Date.now()), 200)</script>",
    "ticks": "<script>(function tick() { out.title = performance.now(); requestAnimationFrame(tick) })()</script>",
    "pulses": "<script>out.animate({opacity: [1, 0.5]}, {duration: 500, iterations: Infinity})</script>",
    "has a picture that hangs": "<img src=/hang>",
}


@pytest.fixture(autouse=True)
def routes(site):
    site.routes |= {"/slow": Http("<p>Arrived", delay=0.8), "/poll": "1", "/hang": HANG}


@pytest.mark.parametrize("script", LATE.values(), ids=LATE)
def test_what_a_click_loads_is_in_the_next_observation(browse, script):
    observation = browse(f'<button onclick="{script}">Load</button><p id=out>Waiting', "click('Load')")[1].observation
    assert "Arrived" in observation
    assert "not settled" not in observation


@pytest.mark.parametrize("html", RESTLESS.values(), ids=RESTLESS)
def test_a_restless_page_is_reported_and_can_still_be_used(browse, html):
    page = f"<button onclick=\"fetch('/slow').then(() => {SHOW})\">Load</button><p id=out>Waiting</p>{html}"
    steps = browse(page, "click('Load')")
    assert "not settled" in steps[0].observation
    assert "Arrived" in steps[1].observation


def test_a_response_that_the_page_never_reads_is_not_waited_for(browse, site):
    site.routes["/log"] = Http("ok", headers={"Cache-Control": "no-store"})
    assert "not settled" not in browse("<script>fetch('/log')</script><p>Hello")[0].observation


def test_a_tabs_icon_is_not_waited_for(browse, site):
    steps = browse("<link rel=icon href=/hang><p>Hello", "import time; time.sleep(0.3)", "refresh()")
    assert not [step for step in steps if "not settled" in step.observation]


def test_a_polling_page_is_waited_for_each_time_that_a_click_loads_something(browse, site):
    numbers = itertools.count(1)
    site.routes["/batch"] = lambda _: Http(f"Batch {next(numbers)}", delay=2)
    load = "fetch('/batch').then((reply) => reply.text()).then((text) => out.textContent = text)"
    steps = browse(
        f'<button onclick="{load}">Load</button><p id=out></p>{RESTLESS["polls"]}', "click('Load')", "click('Load')"
    )
    assert ("Batch 1" in steps[1].observation, "Batch 2" in steps[2].observation) == (True, True)


def test_a_shared_workers_script_is_not_waited_for_without_end(browse, site):
    site.routes["/shared.js"] = Http("onconnect = () => {}", headers={"Content-Type": "text/javascript"})
    assert "has not settled" not in browse("<script>new SharedWorker('/shared.js')</script>")[0].observation
