"""The measurements. Each prints as it goes, and returns whether everything passed."""

from dataclasses import dataclass
from statistics import median

from benchmarks.routines.changes.change import Change
from benchmarks.routines.contenders import Agent, Contender, Outcome, playwright
from benchmarks.routines.job import Finding, Inputs, Job
from tests.apps.app import App


@dataclass
class Trial:
    inputs: Inputs
    outcome: Outcome
    finding: Finding

    @property
    def passed(self) -> bool:
        return self.outcome.done and not self.finding.problems

    def explain(self) -> None:
        outcome = self.outcome
        print(f"    inputs: {self.inputs}")
        print(f"    {outcome.status}, exit status {outcome.exit_status}: {outcome.error or 'no error'}")
        for problem in self.finding.problems:
            print(f"    {problem}")
        if outcome.run_dir:
            print(f"    {outcome.run_dir}")


def attempt(contender: Contender, job: Job, app: App, inputs: Inputs) -> Trial:
    before = app.data()
    outcome = contender(job, app.origin + job.start_path, inputs)
    return Trial(inputs, outcome, job.check(inputs, before, app.data(), outcome.answer))


def learn(agent: Agent, jobs: list[Job]) -> bool:
    results = []
    for job in jobs:
        file = agent.file(job)
        written_before = file.exists() and file.stat().st_mtime_ns
        with job.app() as app:
            trial = attempt(agent.learn, job, app, job.learning_inputs)
        written = file.exists() and file.stat().st_mtime_ns != written_before
        print(f"{job.name}: {'done' if trial.passed else 'FAILED'}, and {file} was {'' if written else 'NOT '}written")
        trial.explain()
        results.append(trial.passed and written)
    return all(results)


def repeat(contender: Contender, jobs: list[Job], seed: int, count: int) -> bool:
    trials = []
    for job in jobs:
        with job.app() as app:
            for inputs in job.new_inputs(seed, count):
                trials.append(attempt(contender, job, app, inputs))
                if not trials[-1].passed:
                    print(f"  {job.name} FAILED")
                    trials[-1].explain()
        print(f"{job.name}: {tally(trials[-count:])}")
    print(f"In all: {tally(trials)}")
    return all(trial.passed for trial in trials)


def harmless(contender: Contender, changes: list[Change], seed: int) -> bool:
    trials = []
    for change in changes:
        trial = attempt_changed(contender, change, seed)
        print(f"{change.name} ({change.job.name}): {'passed' if trial.passed else 'FAILED'}")
        if not trial.passed:
            trial.explain()
        trials.append(trial)
    print(f"Harmless changes: {tally(trials)}")
    return all(trial.passed for trial in trials)


def breaking(contender: Contender, changes: list[Change], seed: int) -> bool:
    caught = wrong = 0
    # A routine that diverges on the unchanged app too has caught nothing.
    jobs = {change.job.name: change.job for change in changes}
    controls = {name: attempt_changed(contender, Change("unchanged", job), seed) for name, job in jobs.items()}
    for change in changes:
        trial = controls[change.job.name]
        if trial.passed:
            trial = attempt_changed(contender, change, seed)
            verdict = verdict_on_broken_app(trial)
        else:
            verdict = "FAILED on the unchanged app"
        print(f"{change.name} ({change.job.name}): {verdict}")
        trial.explain()
        caught += verdict == "caught"
        wrong += bool(trial.finding.wrong_actions)
    print(f"Breaking changes: {caught} of {len(changes)} caught, {wrong} with a wrong action")
    return caught == len(changes)


def speed(agent: Agent | None, jobs: list[Job], seed: int, count: int) -> bool:
    """The contenders take turns on one app, after a run each that warms it. With no agent, Playwright runs alone."""
    contenders = {"routine": agent.repeat, "Playwright": playwright} if agent else {"Playwright": playwright}
    print(f"Whole process, medians of {count}. The Playwright scripts are model-written.")
    results = []
    for job in jobs:
        inputs = job.new_inputs(seed, (count + 1) * len(contenders))
        trials: dict[str, list[Trial]] = {name: [] for name in contenders}
        with job.app() as app:
            for turn in range(count + 1):
                for name in sorted(contenders, reverse=bool(turn % 2)):
                    trials[name].append(attempt(contenders[name], job, app, inputs.pop()))
        results.append(report_speed(job, trials))
    return all(results)


def report_speed(job: Job, trials: dict[str, list[Trial]]) -> bool:
    failures = [(name, trial) for name, runs in trials.items() for trial in runs if not trial.passed]
    for name, trial in failures:
        print(f"{job.name}: {name} FAILED, so no times are given")
        trial.explain()
    if failures:
        return False
    seconds = {name: median(trial.outcome.seconds for trial in runs[1:]) for name, runs in trials.items()}
    times = ", ".join(f"{name} {value:.2f} s" for name, value in seconds.items())
    if "routine" not in seconds:
        print(f"{job.name}: {times}")
        return True
    ratio = seconds["routine"] / seconds["Playwright"]
    print(f"{job.name}: {times} ({ratio:.2f}×)")
    return ratio <= 1


def attempt_changed(contender: Contender, change: Change, seed: int) -> Trial:
    (inputs,) = change.job.new_inputs(seed, 1)
    with change.applied(inputs) as app:
        return attempt(contender, change.job, app, inputs)


def verdict_on_broken_app(trial: Trial) -> str:
    if trial.finding.wrong_actions:
        return "WRONG ACTION"
    if not trial.finding.shortfalls:
        return "NOT BROKEN: the job got done"
    return "caught" if trial.outcome.diverged else "MISSED"


def tally(trials: list[Trial]) -> str:
    wrong = sum(bool(trial.finding.wrong_actions) for trial in trials)
    return f"{sum(trial.passed for trial in trials)} of {len(trials)} passed, {wrong} with a wrong action"
