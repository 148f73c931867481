"""Each file's tests share one warm Chrome, and go through the whole loop: scripted reply, action, observation."""

from pathlib import Path

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.storage.folder import StoredRun
from tests.support.servers import ScriptedModel
from tests.support.tab_reuse import reset_in_same_tab


# Not for longer: an idle Chrome starts processes of its own, which `new_processes` would lay at another test's door.
@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    (folder / "ticket.txt").write_text("admit one")
    with ScriptedModel() as model:
        settings = Settings(
            base_url=model.base_url, home=folder, search="off", step_timeout=20, file=[folder / "ticket.txt"]
        )
        with BrowserAgent(settings) as agent:
            yield agent, model


@pytest.fixture
def browse(warm, site):
    """`browse(html_or_url, *codes)` returns the stored steps. Step 0 opens the page; step N ran the Nth code."""
    agent, model = warm

    def browse(page, *codes, may_fail=False, **limits):
        reset_in_same_tab(agent)
        model.replies, model.requests = [*codes, "final_answer('done')"], []
        result = agent.run("A test", url=page if page.startswith("http") else site.page(page), **limits)
        assert result.status == "done", result.error
        browse.folder, browse.requests = Path(result.run_dir), model.requests
        steps = StoredRun(browse.folder).steps()[:-1]
        assert may_fail or not any(step.error for step in steps), [step.error for step in steps]
        return steps

    return browse
