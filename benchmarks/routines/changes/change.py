"""One change to an app, tied to the job that it affects."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from benchmarks.routines.edits import id_of
from benchmarks.routines.job import Inputs, Job
from tests.apps.app import App
from tests.apps.gitea import REPOSITORY, Gitea


@dataclass
class Change:
    name: str
    job: Job
    launch: dict[str, Any] = field(default_factory=dict)
    """Keywords for the app's launcher."""
    prepare: Callable[[Any, Inputs], None] | None = None
    """Changes the running app's data, given the inputs that the job will run with."""

    @contextmanager
    def applied(self, inputs: Inputs) -> Iterator[App]:
        with self.job.app(**self.launch) as app:
            if self.prepare:
                self.prepare(app, inputs)
            yield app


def replacing(*pairs: tuple[str, str]) -> Callable[[str], str]:
    """An edit of one of Gitea's files. It fails on a version that lacks the text, where it would change nothing."""

    def edit(text: str) -> str:
        for old, new in pairs:
            if old not in text:
                raise ValueError(f"This version of Gitea's file has no {old!r}")
            text = text.replace(old, new)
        return text

    return edit


def issue_path(app: Gitea, title: str) -> str:
    data = app.data()
    issue = data["issue"][id_of(data, "issue", repository=REPOSITORY, title=title)]
    return f"/repos/{REPOSITORY}/issues/{issue['number']}"
