"""Trials of the configured vision model: `python -m benchmarks.trials guests|demo [ID…]`.

Both also make the recordings in fixtures/ anew.
"""

import json
import sys
from collections import Counter

import browser_agent
from browser_agent.cli.demo import play_scene
from browser_agent.core.text import fold
from browser_agent.results import VERDICTS, Result
from tests.support.servers import FIXTURES, Received, Site

CODEX_PORT = 8800


def codex(port: int = CODEX_PORT) -> Site:
    """The demo's encyclopedia, with a stand-in search engine that knows only its articles."""
    site = Site(FIXTURES / "demo/site", port=port)
    slugs = [path.stem for path in sorted((FIXTURES / "demo/site/images").iterdir())]

    def search(request: Received) -> dict[str, object]:
        found = [slug for slug in slugs if all(word in fold(request.query["q"]) for word in slug.split("-"))]
        results = [
            {
                "title": f"{slug.replace('-', ' ').title()} – The Cape Codex",
                "url": site.url(f"wiki/{slug}.html", "localhost"),
                "content": "An article in the encyclopedia of Port Sallow.",
                "img_src": site.url(f"images/{slug}.jpg", "localhost"),
            }
            for slug in found
        ]
        return {"results": results}

    site.routes["/search"] = search
    return site


def show(name: object, result: Result) -> None:
    print(f"{name}: {result.status} in {result.steps} steps: {result.reply_text}\n  {result.run_dir}", flush=True)


def guests(chosen: list[str]) -> None:
    table: Counter[tuple[str, str]] = Counter()
    with codex() as site:
        for case in json.loads((FIXTURES / "guests/cases.json").read_text(encoding="utf-8")):
            if chosen and case["id"] not in chosen:
                continue
            result = browser_agent.verify(
                case["claim"],
                FIXTURES / "guests" / case["image"],
                gallery=FIXTURES / "demo/gallery",
                url=case["start"] and site.url(case["start"], "localhost"),
                search=site.origin,
                record=FIXTURES / "guests/recordings" / case["id"],
            )
            show(case["id"], result)
            table[case["expected"], result.answer["verdict"] if result.answer else "inconclusive"] += 1
    print("| Expected \\ given |", " | ".join(VERDICTS), "|\n|---|---|---|---|")
    for expected in VERDICTS:
        print(f"| {expected} |", " | ".join(str(table[expected, given]) for given in VERDICTS), "|")


def demo(_: list[str]) -> None:
    folder = FIXTURES / "demo"
    with codex() as site:
        settings = browser_agent.Settings(record=folder / "recording", search=site.origin)
        with browser_agent.BrowserAgent(settings) as agent:
            for scene in json.loads((folder / "scenes.json").read_text(encoding="utf-8")):
                show(scene["title"], play_scene(agent, scene, folder))


if __name__ == "__main__":
    {trial.__name__: trial for trial in (guests, demo)}[sys.argv[1]](sys.argv[2:])
