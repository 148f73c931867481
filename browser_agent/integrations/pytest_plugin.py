"""The `browser_agent` pytest fixture. Every pytest run imports this file, so the rest is imported on first use."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from browser_agent.integrations.recorded_agent import RecordedAgent

MODES = {
    "record": "Use the live model and sites, and save the recording of each test that passes.",
    "heal": "Go live where a replay or a routine diverges, and save the repairs of each test that passes.",
    "live-model": "Play the recorded pages to the live model. Saves nothing.",
    "live-site": "Run the recorded steps on the live site, with no model. Saves nothing.",
}
NOTICES = "browser-agent notices"
AGENT = pytest.StashKey["RecordedAgent"]()
PASSED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("browser-agent")
    for mode, text in MODES.items():
        group.addoption(f"--browser-agent-{mode}", action="store_true", help=text)


def pytest_configure(config: pytest.Config) -> None:
    _mode(config)


@pytest.fixture
def browser_agent(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator["RecordedAgent"]:
    """`run` and `verify`, replayed from the recording that is named after the test, and `routine`."""
    from browser_agent.integrations.recorded_agent import RecordedAgent
    from browser_agent.integrations.recording_names import recording_folder

    test, mode = request.node, _mode(request.config)
    classes = [node.name for node in test.listchain() if isinstance(node, pytest.Class)]
    folder = recording_folder(test.path, [*classes, test.name])
    draft = tmp_path_factory.mktemp("recording") if mode in ("record", "heal") else None
    agent = test.stash[AGENT] = RecordedAgent(folder, draft, mode, str(request.config.cwd_relative_nodeid(test.nodeid)))
    if PASSED in test.stash:  # Left by an earlier attempt, under a plugin that reruns tests.
        del test.stash[PASSED]
    yield agent
    if test.stash.get(PASSED, False):
        agent.keep_recording()
    else:
        agent.undo_repairs()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if agent := item.stash.get(AGENT, None):
        if report.when == "call":  # Once for each subtest too.
            item.stash[PASSED] = report.passed and item.stash.get(PASSED, True)
        if report.failed and (notes := agent.notes_on_failure(will_be_kept=item.stash.get(PASSED, False))):
            report.sections.append(("browser-agent", "\n".join(notes)))
        if report.when == "teardown" and agent.notices:  # In the report, which is what an xdist worker sends back.
            report.sections.append((NOTICES, "\n".join(agent.notices)))
    return report


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    """Shows the notices, and names the reports when the options in use hide a failure's sections."""
    for report in terminalreporter.getreports(""):  # Teardowns that passed.
        if notices := dict(report.sections).get(NOTICES):
            terminalreporter.write_sep("-", f"browser-agent: {report.nodeid}")
            terminalreporter.write_line(notices)
    if config.getoption("tbstyle") not in ("no", "line") and config.getoption("showcapture") == "all":
        return
    for report in [*terminalreporter.getreports("failed"), *terminalreporter.getreports("error")]:
        if notes := dict(report.sections).get("browser-agent"):
            terminalreporter.write_sep("-", f"browser-agent: {report.nodeid}")
            terminalreporter.write_line(notes)


def _mode(config: pytest.Config) -> str:
    chosen = [mode for mode in MODES if config.getoption(f"--browser-agent-{mode}")]
    if len(chosen) > 1:
        raise pytest.UsageError(f"Choose one of {' and '.join(f'--browser-agent-{mode}' for mode in chosen)}.")
    return chosen[0] if chosen else "replay"
