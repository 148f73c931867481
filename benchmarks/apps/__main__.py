"""Runs an agent on real applications with the configured model, or prints the tables of earlier runs."""

import argparse
from pathlib import Path

from benchmarks import attempts
from benchmarks.apps import results
from benchmarks.apps.agents import AGENTS
from benchmarks.apps.running import attempts_at
from benchmarks.apps.tasks import SETS
from browser_agent import Settings, SetupError

MODEL_SECONDS = 1800
"""Time is not measured, so a slow model gets this long for a reply, unless BROWSER_AGENT_MODEL_TIMEOUT is set."""


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.apps", description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="TASK", help="the tasks to run (default: the main set)")
    parser.add_argument("--set", choices=SETS, action="append", default=[], help="run this whole set")
    parser.add_argument("--agent", choices=AGENTS, default="browser-agent")
    parser.add_argument("--results", type=Path, metavar="FILE", help="append a JSON line for each task")
    parser.add_argument("--quiet", action="store_true", help="keep the judge's findings off the terminal")
    parser.add_argument("--list", action="store_true", help="list the tasks, and run nothing")
    parser.add_argument("--table", type=Path, nargs="+", metavar="FILE", help="print these results, and run nothing")
    options = parser.parse_args(arguments)
    try:
        if options.table:
            print(results.tables([each for path in options.table for each in attempts.read(path, results.Attempt)]))
        else:
            run(options)
    except (SetupError, OSError) as error:
        parser.exit(2, f"{error}\n")


def run(options: argparse.Namespace) -> None:
    known = {task.id: (task, name) for name, tasks in SETS.items() for task in tasks}
    if unknown := [each for each in options.ids if each not in known]:
        raise SetupError(f"No such task: {', '.join(unknown)}. --list shows them all.")
    sets = options.set or ([] if options.ids else list(SETS) if options.list else ["main"])
    chosen = [known[each] for each in dict.fromkeys(options.ids + [task.id for name in sets for task in SETS[name]])]
    if options.list:
        for task, task_set in chosen:
            print(f"{task.id} ({task_set}{', impossible' if task.is_impossible else ''}): {task.text}")
        return
    settings = Settings()
    if "model_timeout" not in settings.model_fields_set:
        settings = settings.changed(model_timeout=MODEL_SECONDS)
    if options.results:
        options.results.touch()  # A bad path must not cost a run.
    finished = []
    for task, task_set in chosen:
        print(f"Started {task.id} on {options.agent}.", flush=True)
        for made in attempts_at(task, task_set, options.agent, settings):
            finished.append(made)
            if options.results:
                attempts.append(options.results, made)
            print(f"Ended {made.task}. Model calls: {made.calls}.", end="\n" if options.quiet else " ", flush=True)
            if not options.quiet:
                findings = [f"{made.outcome}: {made.reason or 'as wanted'}", made.note, made.run_dir]
                print("\n  ".join(filter(None, findings)), flush=True)
    if not options.quiet:
        print(f"\n{results.tables(finished)}")


if __name__ == "__main__":
    main()
