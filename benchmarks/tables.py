"""What it costs to read a long table and a virtual grid: `python -m benchmarks.tables`."""

import time
from contextlib import suppress
from statistics import median

import psutil

from browser_agent import Settings
from browser_agent.browser.actions.navigation import go_to
from browser_agent.browser.context import RunContext
from browser_agent.browser.page.settling import settle
from browser_agent.browser.session import Browser
from browser_agent.browser.tables.reading import read_from_page
from browser_agent.core.clock import Clock
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets
from tests.support.servers import Site

HEADERS = ("Id", "Boat", "Port", "Kind", "Built", "Length", "Fee", "State")
ROW = "<tr><td>{0}<td><a href=/{0}>Boat {0}</a><td>Oslo<td>Ketch<td>1987<td>12.5<td>{0}.00<td><b class=tag>Afloat</b>"
CARD = "<li><h3><a href=/{0}>Boat {0}</a></h3><span class=port>Oslo</span> <span class=fee>{0}.00</span><p>Built: 1987"
GRID = """<div role=grid aria-rowcount=%(rows)d><div id=view style="height: 600px; overflow: auto">
<div id=sheet style="position: relative; height: calc(%(rows)d * 25px)"></div></div></div><script>
const row = (n) => `<div role=row aria-rowindex=${n + 1} style="position: absolute; top: ${n * 25}px; height: 25px">`
  + [...Array(8).keys()].map((c) => `<span role=gridcell>${n}.${c} </span>`).join("") + "</div>";
(view.onscroll = () => {
  const first = Math.floor(view.scrollTop / 25);
  sheet.innerHTML = Array.from({length: Math.min(30, %(rows)d - first)}, (_, n) => row(first + n)).join("");
})()</script>"""
SAMPLES = 5


def table(rows: int) -> str:
    return f"<table><thead><tr><th>{'<th>'.join(HEADERS)}<tbody>{''.join(map(ROW.format, range(rows)))}</table>"


def cpu_seconds() -> tuple[float, float]:
    """Of this process, and of Chrome's."""
    chrome = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            chrome += sum(child.cpu_times()[:2])
    return time.process_time(), chrome


def wait_until_idle() -> None:
    """Chrome goes on working on a large page after it has settled."""
    for _ in range(60):
        _, before = cpu_seconds()
        time.sleep(1)
        if cpu_seconds()[1] - before < 0.05:
            return


def measure(browser: Browser, name: str, url: str, rows: int) -> None:
    go_to(browser, url)
    settle(browser)
    samples = []
    for _ in range(SAMPLES):
        wait_until_idle()
        before = (time.perf_counter(), *cpu_seconds())
        read = len(read_from_page(browser, None, links=False).rows)
        samples.append([now - then for now, then in zip((time.perf_counter(), *cpu_seconds()), before, strict=True)])
        if read != rows:
            raise SystemExit(f"{name}: {read:,} rows were read, of {rows:,}.")
    wall, ours, chrome = map(median, zip(*samples, strict=True))
    print(f"{name}, {rows:,} rows: {wall:.2f} s; CPU {ours + chrome:.2f} s ({ours:.2f} here, {chrome:.2f} in Chrome)")


def main() -> None:
    pages = [
        *(("Table of 8 columns", table(rows), rows) for rows in (100, 2000, 20_000)),
        ("Cards of 4 fields", f"<ul>{''.join(map(CARD.format, range(2000)))}</ul>", 2000),
        ("Virtual grid of 8 columns", GRID % {"rows": 2000}, 2000),
    ]
    browser = Browser(Settings(), RunContext(Clock(), HostPolicy(), Secrets()))
    try:
        with Site() as site:
            for number, (name, html, rows) in enumerate(pages):
                measure(browser, name, site.page(html, f"/{number}"), rows)
    finally:
        browser.close()


if __name__ == "__main__":
    main()
