import gc
import os

import psutil
import pytest
from hypothesis import settings

from tests.support.processes import still_running
from tests.support.servers import ScriptedModel, Site

settings.register_profile("seeded", derandomize=True, database=None, max_examples=150, deadline=None)
settings.load_profile("seeded")

# Workers hold the large libraries for minutes, and by default the collector would walk them over and over.
gc.set_threshold(50_000)

QUICK_FOLDERS = ("execution", "net", "identity", "data", "model", "storage")


def pytest_collection_modifyitems(items):
    """These folders' files are short, so with them last no worker is left with a long one while the others idle."""
    items.sort(key=lambda item: item.path.parent.name in QUICK_FOLDERS)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps each test from the user's own settings, runs and search engine."""
    for name in os.environ:
        if name.startswith(("OPENAI_", "BROWSER_AGENT_", "HF_")) and "CHROME" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("BROWSER_AGENT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BROWSER_AGENT_SEARCH", "off")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def model(home, monkeypatch):
    with ScriptedModel() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        yield server


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def new_processes():
    """`new_processes(argument)` lists what this test has started and is still running with that in its command."""
    older = set(psutil.Process().children(recursive=True))
    return lambda argument="": still_running(set(psutil.Process().children(recursive=True)) - older, argument)
