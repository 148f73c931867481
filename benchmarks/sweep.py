"""A sweep of real apps for silent misses, with no model: `python -m benchmarks.sweep [APP…]`.

It exits 1 if a control is missed, or a trial does not come out right.
"""

import argparse
import sys
from collections import Counter, defaultdict

from tests.apps.sweep.census import FAULTS, MISSED, Finding
from tests.apps.sweep.plan import Scene, Trial
from tests.apps.sweep.plans import PLANS
from tests.apps.sweep.sweeping import Sweep, open_page, sweep
from tests.apps.sweep.trials import RIGHT, VERDICTS

EXAMPLES = 3
LEGEND = """
missed      in view and interactive by Chrome's accessibility tree, but not listed
twice       two lines for one control
unseen      listed, but neither in that tree nor found by a hit test
nameless    a line with no name, row, value or hint
alike       the same line as another control's
misnamed    its name neither holds nor is part of Chrome's
misleading  by its listed name, a verb finds another element or none
unsettled   a page at rest that is said not to have settled"""


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("apps", nargs="*", metavar="APP", help=f"any of {', '.join(PLANS)}; by default all")
    parser.add_argument("--only", choices=("census", "trials"), help="leave out the other half")
    parser.add_argument("--match", default="", help="only pages and trials with this in their address or name")
    parser.add_argument("--all", action="store_true", help=f"print every finding, not {EXAMPLES} of a kind for a page")
    options = parser.parse_args()
    if unknown := set(options.apps) - set(PLANS):
        parser.error(f"no such app: {', '.join(sorted(unknown))}")

    def is_wanted(part: Scene | Trial) -> bool:
        half, words = ("trials", f"{part.path} {part.name}") if isinstance(part, Trial) else ("census", str(part))
        return options.only in (None, half) and options.match.casefold() in words.casefold()

    plans = {name: PLANS[name].only(is_wanted) for name in options.apps or PLANS}
    plans = {name: plan for name, plan in plans.items() if plan.scenes or plan.trials}
    if not plans:
        parser.error(f"nothing matches {options.match!r}")
    sweeps = {}
    for name, plan in plans.items():
        with open_page() as page:
            sweeps[name] = sweep(page, plan)
        print_findings(name, sweeps[name], None if options.all else EXAMPLES)
    print_table(sweeps)
    return int(any(map(has_failed, sweeps.values())))


def has_failed(result: Sweep) -> bool:
    misses = any(finding.kind == MISSED for finding in result.census.findings)
    return misses or any(outcome.verdict != RIGHT for outcome in result.outcomes)


def print_findings(app: str, result: Sweep, examples: int | None) -> None:
    groups: dict[tuple[str, str], dict[str, Finding]] = defaultdict(dict)
    known = set()
    for finding in sorted(result.census.findings, key=lambda finding: FAULTS.index(finding.kind)):
        if (finding.kind, finding.subject) not in known:  # A header's faults are on every page.
            known.add((finding.kind, finding.subject))
            groups[finding.kind, str(finding.scene)][finding.subject] = finding
    for (kind, scene), findings in groups.items():
        print(f"\n{app}, {kind} ({len(findings)}): {scene}")
        for finding in list(findings.values())[:examples]:
            print(f"  {finding.detail}\n    {finding.subject}")
    for outcome in result.outcomes:
        if outcome.verdict != RIGHT:
            trial = outcome.trial
            print(f"\n{app}, {outcome.verdict}: {trial.name}, at {trial.path}\n  {trial.code}\n  {outcome.detail}")
    sys.stdout.flush()


def print_table(sweeps: dict[str, Sweep]) -> None:
    headings = ["app", "screens", "controls", "over the limit", *FAULTS, *VERDICTS]
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for app, result in sweeps.items():
        census = result.census
        counts = Counter(finding.kind for finding in census.findings)
        counts.update(outcome.verdict for outcome in result.outcomes)
        cells = [app, census.positions, census.controls, census.over_the_limit]
        print(f"| {' | '.join(map(str, cells + [counts[kind] for kind in FAULTS + VERDICTS]))} |")
    print(LEGEND)


if __name__ == "__main__":
    sys.exit(main())
