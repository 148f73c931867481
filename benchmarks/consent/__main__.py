"""`close_popups` and autoconsent on real banner libraries. Needs npm.

python -m benchmarks.consent [LIBRARY|GROUP…]
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.consent.banners import GROUPS, LIBRARIES, OUTCOMES, Banners, banners

OPT_OUT = """fetch("/bundles/page/autoconsent.js").then((reply) => reply.text())
    .then((source) => new Function(`${source}; return autoconsent.optOut()`)())"""


def contest(pages: Banners, library: str, setup: str, only_ours: bool) -> Iterator[tuple[str, str, float, str]]:
    """Each contender's name, outcome, seconds and own account."""
    pages.show(library, setup)
    seconds, account = _close_popups(pages)
    yield "close_popups", pages.outcome(library), seconds, account
    if only_ours:
        return
    pages.show(library, setup)
    start = time.monotonic()
    pages.evaluate(OPT_OUT)
    first = time.monotonic() - start
    yield "autoconsent alone", pages.outcome(library), first, ""
    seconds, account = _close_popups(pages)
    yield "autoconsent, then close_popups", pages.outcome(library), first + seconds, account


def _close_popups(pages: Banners) -> tuple[float, str]:
    start = time.monotonic()
    account = pages.agent.page.close_popups()
    return time.monotonic() - start, account


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join([*GROUPS, *LIBRARIES]))
    parser.add_argument("--only-ours", action="store_true", help="leave autoconsent out")
    arguments = parser.parse_args()
    names = set(arguments.names or GROUPS)
    if unknown := names - {*GROUPS, *LIBRARIES}:
        parser.error(f"no such library or group: {', '.join(sorted(unknown))}")
    results: defaultdict[tuple[str, str], list[tuple[str, float]]] = defaultdict(list)
    with banners() as pages:
        for library, group in LIBRARIES.items():
            for setup in pages.setups(library) if names & {library, group} else []:
                for contender, outcome, seconds, account in contest(pages, library, setup, arguments.only_ours):
                    results[group, contender].append((outcome, seconds))
                    print(f"{library} ({setup}), {contender}: {outcome}. {account}", flush=True)
    print(f"\n| Libraries | Contender | Pages | {' | '.join(map(str.capitalize, OUTCOMES))} | Median seconds |")
    print("|---" * (len(OUTCOMES) + 4) + "|")
    for (group, contender), rows in results.items():
        outcomes, seconds = zip(*rows, strict=True)
        counts = " | ".join(str(Counter(outcomes)[outcome]) for outcome in OUTCOMES)
        print(f"| {group} | {contender} | {len(rows)} | {counts} | {median(seconds):.1f} |")


if __name__ == "__main__":
    main()
