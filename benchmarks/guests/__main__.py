"""Runs `verify` on hard, generated cases with the configured model, or prints the tables of earlier runs."""

import argparse
import re
from pathlib import Path

from benchmarks import attempts
from benchmarks.guests import results, staging
from benchmarks.guests.case import Case
from benchmarks.guests.deck import ROUND, deal
from benchmarks.guests.running import attempt
from browser_agent import Settings, SetupError
from browser_agent.model.providers import check_configured, model_name

MODEL_SECONDS = 1800
"""Time is not measured, so a slow model gets this long for a reply, unless BROWSER_AGENT_MODEL_TIMEOUT is set."""


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.guests", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=_count, help=f"how many (default: a round of {ROUND}, or its share of --kind)")
    parser.add_argument("--kind", action="append", default=[], help="only this kind, or family such as near-miss")
    parser.add_argument("--only", nargs="+", default=[], metavar="ID", help="only these of the cases")
    parser.add_argument("--part", type=_part, default=(1, 1), metavar="K/N", help="every Nth case, from the Kth")
    parser.add_argument("--describe-first", action="store_true", help="have each photo described before the claim")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--results", type=Path, metavar="FILE", help="run the cases that this file lacks, and append")
    action.add_argument("--list", action="store_true", help="list the cases' kinds and claims")
    action.add_argument("--write", type=Path, metavar="DIR", help="draw the cases, with their labels, into a folder")
    action.add_argument("--table", type=Path, nargs="+", metavar="FILE", help="print these results")
    options = parser.parse_args(arguments)
    try:
        if options.table:
            print(results.tables([each for path in options.table for each in attempts.read(path, results.Attempt)]))
        elif options.list:
            print("\n".join(f"{case.id} ({case.kind}): {case.claim}" for case in chosen(options)))
        elif options.write:
            for case in chosen(options):
                staging.write(case, options.write / case.id)
        else:
            run(chosen(options), options.results, options.describe_first)
    except (SetupError, OSError) as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Interrupted. The same command goes on from the case that was cut short.\n")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _part(text: str) -> tuple[int, int]:
    given = re.fullmatch(r"(\d+)/(\d+)", text)
    if not given or not 1 <= int(given[1]) <= int(given[2]):
        raise argparse.ArgumentTypeError("must be like 1/4, the first of four parts")
    return int(given[1]), int(given[2])


def chosen(options: argparse.Namespace) -> list[Case]:
    cases = deal(options.seed, options.cases, options.kind)
    if unknown := sorted(set(options.only) - {case.id for case in cases}):
        raise SetupError(f"No such case with this --seed, --cases and --kind: {', '.join(unknown)}. See --list.")
    part, parts = options.part
    return [case for case in cases if not options.only or case.id in options.only][part - 1 :: parts]


def run(cases: list[Case], path: Path, describe_first: bool) -> None:
    """Prints no kind, label or outcome, so that whoever answers as the model may watch."""
    settings = Settings()
    check_configured(settings)
    if "model_timeout" not in settings.model_fields_set:
        settings = settings.changed(model_timeout=MODEL_SECONDS)
    path.touch()  # A bad path must not cost a run.
    done = {each.key for each in attempts.read(path, results.Attempt)}
    left = [case for case in cases if (model_name(settings), describe_first, case.id) not in done]
    print(f"Cases to run: {len(left)}. Already in {path}: {len(cases) - len(left)}.", flush=True)
    for number, case in enumerate(left, 1):
        made = attempt(case, settings, describe_first)
        attempts.append(path, made)
        print(f"Ended {case.id}, {number} of {len(left)}. Model calls: {made.calls}.", flush=True)
    print("All done.")


if __name__ == "__main__":
    main()
