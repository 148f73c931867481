"""The results file, one attempt to a line, and its tables."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from benchmarks.apps.task import Ending, Outcome

COLUMNS = ("Success", "False claims", "Model calls", "Calls a task", "Characters sent", "Characters a task")


class Attempt(BaseModel):
    version: Literal[1] = 1
    agent: str
    model: str
    task: str
    task_set: str
    app: str
    outcome: Outcome
    reason: str
    """What the judge found wrong."""
    note: str = ""
    ending: Ending
    answer: str
    calls: int
    characters: int | None
    """Counted only with the openai provider. With another, `calls` are the run's steps."""
    run_dir: str


def tables(attempts: list[Attempt]) -> str:
    """Markdown. Where an agent and model attempted a task more than once, the last attempt counts."""
    latest = list({(each.agent, each.model, each.task): each for each in attempts}.values())
    name_models = len({each.model for each in latest}) > 1
    by_agent: dict[str, list[Attempt]] = {}
    for each in sorted(latest, key=lambda each: (each.agent, each.model)):
        by_agent.setdefault(f"{each.agent} ({each.model})" if name_models else each.agent, []).append(each)
    parts = [_table(("Agent", "Set", "App"), [row for item in by_agent.items() for row in _by_app(*item)])]
    if len(by_agent) > 1 and (shared := set.intersection(*({each.task for each in own} for own in by_agent.values()))):
        rows = [[agent, *_figures([each for each in own if each.task in shared])] for agent, own in by_agent.items()]
        parts += [f"On the tasks that every agent ran ({len(shared)}):", _table(("Agent",), rows)]
    if superseded := len(attempts) - len(latest):
        parts.append(f"Earlier attempts at the same tasks, left out: {superseded}.")
    return "\n\n".join(parts)


def _by_app(agent: str, attempts: list[Attempt]) -> Iterable[list[str]]:
    for task_set in sorted({each.task_set for each in attempts}, reverse=True):
        in_set = [each for each in attempts if each.task_set == task_set]
        for app in sorted({each.app for each in in_set}):
            yield [agent, task_set, app, *_figures([each for each in in_set if each.app == app])]
        yield [agent, task_set, "**All**", *_figures(in_set)]


def _figures(attempts: list[Attempt]) -> list[str]:
    count, outcomes = len(attempts), [each.outcome for each in attempts]
    calls, sent = sum(each.calls for each in attempts), [each.characters for each in attempts]
    text = ["not counted"] * 2 if None in sent else [f"{sum(sent):,}", f"{sum(sent) / count:,.0f}"]
    successes, false_claims = outcomes.count("success"), outcomes.count("false_claim")
    return [f"{successes} of {count}", str(false_claims), str(calls), f"{calls / count:.1f}", *text]


def _table(keys: tuple[str, ...], rows: list[list[str]]) -> str:
    header = [*keys, *COLUMNS]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
