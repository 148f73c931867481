from datetime import UTC, datetime, timedelta

import pytest

from browser_agent.safety.redaction import Secrets
from browser_agent.storage.folder import RunFolder, RunInfo


@pytest.fixture
def runs_home(tmp_path):
    return tmp_path / "runs home"


@pytest.fixture
def start_run(runs_home):
    """Starts a run in `runs_home`. It counts as running until it is finished or killed."""
    folders = []

    def start(task="Find the rival", *, images=(), days_ago=0, **info):
        info.setdefault("started", datetime.now(UTC) - timedelta(days=days_ago))
        folders.append(RunFolder(runs_home, RunInfo(task=task, model="test-model", **info), list(images), Secrets()))
        return folders[-1]

    yield start
    for folder in folders:
        folder._lock.release()


@pytest.fixture
def kill_run():
    """Leaves a run as its process's death would: no result, and nobody holding the lock."""
    return lambda folder: folder._lock.release()
