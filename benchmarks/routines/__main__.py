"""Routines on Django admin and Gitea, judged by those apps' own data.

It needs the `test` and `apps` extras, and Gitea on PATH or in GITEA. `speed` and `--playwright` also need
`pip install playwright`; those scripts are model-written. The exit status is 1 if anything fell short.
"""

import argparse
import signal
import sys
from contextlib import suppress
from pathlib import Path

from benchmarks.routines import trials
from benchmarks.routines.changes import first, second, third
from benchmarks.routines.changes.change import Change
from benchmarks.routines.contenders import Agent, playwright
from benchmarks.routines.jobs import JOBS
from tests.apps.app import PASSWORD, USER
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import Gitea

APPS = {"django": DjangoAdmin, "gitea": Gitea}
SETS = {"first": first, "second": second, "third": third}
COMMANDS = {
    "serve": "keep an app up, and print its address",
    "learn": "have the configured model do each job, and save its routine",
    "repeat": "run each routine with new inputs and no model",
    "harmless": "run the routines on apps that have changed but still work",
    "breaking": "run the routines on broken apps",
    "speed": "time each routine against its model-written Playwright script",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.routines", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == "serve":
            command.add_argument("app", choices=APPS)
        else:
            command.add_argument("jobs", nargs="*", metavar="JOB", help=f"default: all of {', '.join(JOBS)}")
            command.add_argument("--learnt", type=Path, default=Path(__file__).parent / "learnt", metavar="DIR")
        if name != "learn":
            command.add_argument("--seed", type=int, default=1, help="of the new inputs")
        if name not in ("serve", "learn"):
            command.add_argument("--playwright", action="store_true", help="run the scripts, and no routines")
        if name in ("repeat", "speed"):
            command.add_argument("--count", type=int, default=20 if name == "repeat" else 5, help="runs of each job")
        if name in ("serve", "harmless", "breaking"):
            command.add_argument("--change", metavar="NAME", help="this change alone")
            command.add_argument("--set", choices=SETS, default="first", help="of changes (default: first)")
    arguments = parser.parse_args()
    if unknown := [name for name in getattr(arguments, "jobs", []) if name not in JOBS]:
        parser.error(f"no job is named {unknown[0]}; choose from {', '.join(JOBS)}")
    if getattr(arguments, "count", 1) < 1:
        parser.error("--count must be at least 1")
    return arguments


def named(changes: list[Change], name: str | None) -> list[Change]:
    chosen = [change for change in changes if name in (None, change.name)]
    if not chosen:
        sys.exit(f"No such change. Those that fit: {', '.join(change.name for change in changes) or 'none'}")
    return chosen


def serve(arguments: argparse.Namespace) -> None:
    launcher = APPS[arguments.app]
    running = launcher()
    if arguments.change:
        chosen_set = SETS[arguments.set]
        fitting = [change for change in chosen_set.HARMLESS + chosen_set.BREAKING if change.job.app is launcher]
        (change,) = named(fitting, arguments.change)
        (inputs,) = change.job.new_inputs(arguments.seed, 1)
        print(f"This affects {change.job.name} with {inputs}", file=sys.stderr)
        running = change.applied(inputs)
    with running as app, suppress(KeyboardInterrupt):
        print(app.login_url)
        print(f"Sign in as {USER} with {PASSWORD}. Ctrl-C stops it.", file=sys.stderr)
        signal.pause()


def measure(arguments: argparse.Namespace) -> bool:
    jobs = [JOBS[name] for name in arguments.jobs or JOBS]
    agent = Agent(arguments.learnt)
    if arguments.command == "learn":
        return trials.learn(agent, jobs)
    if not arguments.playwright and (missing := [job.name for job in jobs if not agent.file(job).exists()]):
        sys.exit(f"Not learnt yet: {', '.join(missing)}. Run `learn`, or name other jobs.")
    if arguments.command == "speed":
        return trials.speed(None if arguments.playwright else agent, jobs, arguments.seed, arguments.count)
    contender = playwright if arguments.playwright else agent.repeat
    if arguments.command == "repeat":
        return trials.repeat(contender, jobs, arguments.seed, arguments.count)
    chosen_set = SETS[arguments.set]
    if arguments.command == "harmless":
        run, changes = trials.harmless, chosen_set.HARMLESS
    else:
        run, changes = trials.breaking, chosen_set.BREAKING
    fitting = [change for change in changes if change.job in jobs]
    if not fitting and not arguments.change:
        print(f"The {arguments.set} set has no {arguments.command} changes{' for these jobs' if changes else ''}.")
        return True
    return run(contender, named(fitting, arguments.change), arguments.seed)


def main() -> None:
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the app is stopped too.
    arguments = parse_arguments()
    if arguments.command == "serve":
        serve(arguments)
    elif not measure(arguments):
        sys.exit(1)


if __name__ == "__main__":
    main()
