from pathlib import Path

import pytest

from browser_agent import BrowserAgent, Settings
from tests.routines.desk import Desk
from tests.support.notices import Notices
from tests.support.numbered import by_number
from tests.support.servers import ScriptedModel
from tests.support.tab_reuse import reset_in_same_tab

BOOK = """\
ROUTINE = {
    "version": 1, "rules": 5,
    "task": "Book {guest}",
    "url": "URL",
    "inputs": ["guest"],
    "secrets": [],
}

click(Link("New booking"))
expect(page="/new")

write(guest, into=TextField("Guest"))
select(ComboBox("Room"), "Loft")
tick(CheckBox("Paid"))
click(Button("Save"))
expect(page=f"/bookings/{NUMBER}", message=f"Booking {NUMBER} for {guest} was saved.", sent=True)
final_answer(int(S("#no").value))
"""


@pytest.fixture
def desk():
    with Desk() as server:
        yield server


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    """One Chrome and one model server for a whole file."""
    with ScriptedModel() as server:
        settings = Settings(base_url=server.base_url, home=tmp_path_factory.mktemp("home"), search="off")
        with BrowserAgent(settings) as agent:
            yield agent, server


@pytest.fixture
def model(warm):
    _, server = warm
    server.replies, server.requests = [], []
    return server


@pytest.fixture
def agent(warm, model):
    agent, _ = warm
    reset_in_same_tab(agent)
    agent.page.Config.implicit_wait_secs = 0.2
    return agent


@pytest.fixture
def book(desk, tmp_path):
    path = tmp_path / "book.py"
    path.write_text(BOOK.replace("URL", desk.url()), encoding="utf-8")
    return path


@pytest.fixture
def learn(agent, model):
    def learn(url, *replies, task="Do it for {guest}", **inputs):
        model.script(*map(by_number, replies))
        learn.notices = Notices()
        result = agent.run(task, url=url, inputs=inputs, learn="job.py", progress=learn.notices)
        assert result.status == "done", result.error
        assert not model.replies
        return Path("job.py").read_text(encoding="utf-8").partition("}\n\n")[2].splitlines()

    return learn
