import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from browser_agent.errors import SetupError
from browser_agent.results import Result, Step
from browser_agent.storage import catalog
from browser_agent.storage.catalog import latest_run, list_runs, prune_runs

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def finished_run(start_run):
    def finish(*arguments, **info):
        folder = start_run(*arguments, **info)
        folder.finish(Result(status="done", steps=3, cost_usd=0.25), 4.5)
        return folder.path

    return finish


def test_a_new_home_has_no_runs(runs_home):
    assert list_runs(runs_home) == []
    assert prune_runs(runs_home, keep=0) == []
    with pytest.raises(SetupError, match=r"no runs.*browser-agent demo"):
        latest_run(runs_home)


def test_a_home_that_is_a_file_is_refused(runs_home):
    runs_home.write_text("")
    with pytest.raises(SetupError, match="BROWSER_AGENT_HOME"):
        list_runs(runs_home)


def test_a_finished_run_is_summarized(runs_home, finished_run):
    path = finished_run("Kiln Warden", kind="verify", started=NOON)
    [run] = list_runs(runs_home)
    assert (run.run_dir, run.started, run.status, run.kind) == (path, NOON, "done", "verify")
    assert (run.task, run.steps, run.seconds, run.cost_usd) == ("Kiln Warden", 3, 4.5, 0.25)


def test_an_unfinished_run_is_summarized_from_its_steps(runs_home, start_run, kill_run):
    folder = start_run()
    for step in (Step(number=0), Step(number=1, cost_usd=0.5), Step(number=2, cost_usd=0.25)):
        folder.add_step(step)
    assert [(run.status, run.steps, run.cost_usd) for run in list_runs(runs_home)] == [("running", 2, 0.75)]
    kill_run(folder)
    assert [run.status for run in list_runs(runs_home)] == ["killed"]


def test_runs_are_ordered_by_start_within_a_second_and_across_zones(runs_home, finished_run):
    zones = [timezone(timedelta(hours=hours)) for hours in (9, -7, 0, 3, -2, 1)]
    paths = [finished_run(started=(NOON + timedelta(milliseconds=n)).astimezone(zone)) for n, zone in enumerate(zones)]
    assert [run.run_dir for run in list_runs(runs_home)] == paths[::-1]
    assert latest_run(runs_home) == paths[-1]


@pytest.mark.parametrize(
    ("content", "problem"), [("{", "not valid JSON"), (json.dumps({"version": 99}), "newer"), (None, "no run.json")]
)
def test_an_unreadable_run_is_listed_in_its_place_and_never_pruned(runs_home, finished_run, content, problem):
    old, broken, new = (finished_run(days_ago=days) for days in (3, 2, 1))
    (broken / "run.json").unlink()
    if content:
        (broken / "run.json").write_text(content)
    runs = list_runs(runs_home)
    assert [(run.run_dir, run.status) for run in runs] == [(new, "done"), (broken, "unreadable"), (old, "done")]
    assert problem in runs[1].problem
    assert prune_runs(runs_home, keep=2) == []
    assert prune_runs(runs_home, keep=0) == [new, old]
    assert broken.is_dir()


def test_stray_files_are_ignored(runs_home, finished_run):
    path = finished_run()
    (runs_home / "runs" / "notes.txt").write_text("mine")
    assert [run.run_dir for run in list_runs(runs_home)] == [path]
    assert latest_run(runs_home) == path


def test_finding_the_latest_run_reads_no_older_one(runs_home, finished_run, monkeypatch):
    paths = [finished_run(days_ago=days) for days in range(5)]
    opened, stored_run = [], catalog.StoredRun
    monkeypatch.setattr(catalog, "StoredRun", lambda path: opened.append(path) or stored_run(path))
    assert latest_run(runs_home) == paths[0]
    assert opened == paths[:1]


def test_a_renamed_run_is_the_latest_only_if_it_started_last(runs_home, finished_run):
    finished_run(days_ago=3).rename(runs_home / "runs" / "worth keeping")
    middle = finished_run(days_ago=2)
    (runs_home / "runs" / "empty").mkdir()
    assert latest_run(runs_home) == middle
    newest = finished_run(days_ago=1).rename(runs_home / "runs" / "0 first")
    assert latest_run(runs_home) == newest


@pytest.mark.parametrize(
    ("keep", "older_than_days", "ages_left"),
    [
        (2, None, [1, 5]),
        (0, None, []),
        (None, 7.5, [1, 5]),
        (3, 2, [1, 5, 10]),
        (1, 7, [1, 5]),
        (9, 0, [1, 5, 10, 20]),
    ],
)
def test_a_run_goes_only_when_no_limit_protects_it(runs_home, finished_run, keep, older_than_days, ages_left):
    paths = {age: finished_run(days_ago=age) for age in (1, 5, 10, 20)}
    removed = prune_runs(runs_home, keep=keep, older_than_days=older_than_days)
    assert [age for age, path in paths.items() if path.exists()] == ages_left
    assert removed == [path for age, path in paths.items() if age not in ages_left]


def test_pruning_takes_killed_runs_and_leaves_running_ones(runs_home, start_run, kill_run):
    running, killed = start_run(days_ago=9), start_run(days_ago=8)
    kill_run(killed)
    assert prune_runs(runs_home, keep=0) == [killed.path]
    assert running.path.is_dir()


def test_pruning_follows_no_symlink(runs_home, finished_run, tmp_path):
    archived = finished_run().rename(tmp_path / "archived")
    (runs_home / "runs" / "shortcut").symlink_to(archived)
    run = finished_run()
    (run / "inner").symlink_to(archived)
    assert prune_runs(runs_home, keep=0) == [run]
    assert (archived / "run.json").is_file()


@pytest.mark.parametrize(("keep", "days"), [(None, None), (-1, None), (None, -1), (None, float("nan"))])
def test_pruning_needs_a_sensible_limit(runs_home, finished_run, keep, days):
    path = finished_run(days_ago=1)
    with pytest.raises(SetupError):
        prune_runs(runs_home, keep=keep, older_than_days=days)
    assert path.is_dir()
