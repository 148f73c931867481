"""What it costs to read a long table and a virtual grid: `python -m benchmarks.tables`.

Each figure is a whole routine on a page that has loaded: the verb, the rows' way to the code's process, and the
observation and the report after it. The routine that reads nothing shows what those last two cost.
"""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from browser_agent import BrowserAgent, Settings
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


def cpu_seconds() -> tuple[float, float, float]:
    """Of this process, of the code's, and of Chrome's."""
    code = chrome = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "python" in child.name():
                code += sum(child.cpu_times()[:2])
            else:
                chrome += sum(child.cpu_times()[:2])
    return time.process_time(), code, chrome


def wait_until_idle() -> None:
    """Chrome goes on working on a large page after it has settled."""
    for _ in range(60):
        before = sum(cpu_seconds())
        time.sleep(1)
        if sum(cpu_seconds()) - before < 0.1:
            return


def measure(agent: BrowserAgent, routine: Path, call: str, rows: int) -> str:
    routine.write_text(f"final_answer(len({call}))")
    samples = []
    for _ in range(SAMPLES):
        wait_until_idle()
        before = (time.perf_counter(), *cpu_seconds())
        result = agent.routine(routine)
        samples.append([now - then for now, then in zip((time.perf_counter(), *cpu_seconds()), before, strict=True)])
        if result.answer != rows:
            raise SystemExit(f"{call} gave {result.answer} rows, of {rows:,}. {result.error or ''}")
    wall, ours, code, chrome = map(median, zip(*samples, strict=True))
    return f"{wall:.2f} s; CPU {ours + code + chrome:.2f} s ({ours:.2f} here, {code:.2f} code, {chrome:.2f} Chrome)"


def main() -> None:
    pages = [
        *(("Table of 8 columns", table(rows), rows) for rows in (100, 2000, 20_000)),
        ("Cards of 4 fields", f"<ul>{''.join(map(CARD.format, range(2000)))}</ul>", 2000),
        ("Virtual grid of 8 columns", GRID % {"rows": 2000}, 2000),
    ]
    with tempfile.TemporaryDirectory() as folder, Site() as site, BrowserAgent(Settings(home=Path(folder))) as agent:
        routine = Path(folder, "reading.py")
        for number, (name, html, rows) in enumerate(pages):
            agent.page.go_to(site.page(html, f"/{number}"))
            print(f"{name}, {rows:,} rows")
            print(f"  reading nothing: {measure(agent, routine, '[]', 0)}")
            for call in ("read_table()", "read_table(links=True)") if "href" in html else ("read_table()",):
                print(f"  {call}: {measure(agent, routine, call, rows)}", flush=True)


if __name__ == "__main__":
    main()
