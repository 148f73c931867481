import pytest

from browser_agent import BrowserAgent, Settings
from tests.support.servers import ScriptedModel
from tests.support.tab_reuse import reset_in_same_tab


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    with ScriptedModel() as model:
        settings = Settings(base_url=model.base_url, home=tmp_path_factory.mktemp("warm"), search="off")
        with BrowserAgent(settings) as agent:
            yield agent, model


@pytest.fixture
def cite(warm, site):
    """`cite(html_or_url, *codes)` is a run with just so many steps. `cite.told` is what came back after each."""
    agent, model = warm

    def cite(page, *codes, **options):
        reset_in_same_tab(agent)
        model.replies, model.requests = list(codes), []
        url = page if page.startswith("http") else site.page(page)
        result = agent.run("A test", url=url, cite=True, **{"max_steps": len(codes)} | options)
        cite.told = [request.latest for request in model.requests[1:]]
        return result

    return cite
