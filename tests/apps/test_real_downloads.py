"""Real applications' downloads, live, recorded and replayed, judged by their bytes."""

import random

import pytest

import browser_agent
from tests.apps.datasette import Datasette
from tests.apps.gitea import REPOSITORY, Gitea, find_gitea
from tests.support.downloads import files_of


def check_downloads(model, url, code, wanted):
    for options in ({}, {"record": "tape"}, {"replay": "tape"}):
        model.replies = [f"{code}\nfinal_answer('done')"]
        result = browser_agent.run("Download them", url=url, **options)
        assert (result.status, result.warnings) == ("done", []), options
        assert files_of(result) == wanted(), options


def test_datasettes_streamed_export(model):
    with Datasette() as app:
        whole = app.http.get(f"{app.origin}/data/voyages.csv?_dl=on&_labels=on&_stream=on&_size=max").content
        assert whole.count(b"\n") == 4201
        code = "click(CheckBox('download file'))\nclick(CheckBox('stream all rows'))\nclick('Export CSV')"
        check_downloads(model, f"{app.origin}/data/voyages", code, lambda: {"voyages.csv": whole})


@pytest.mark.skipif(not find_gitea(), reason="Gitea is not installed.")
def test_giteas_archives_and_attachments(model):
    name, chart = "समुद्री नक्शा.tar.gz", random.Random(0).randbytes(6_000_000)
    with Gitea() as app:
        release = app.api("POST", f"/repos/{REPOSITORY}/releases", tag_name="v1", name="First")
        assets = f"{app.origin}/api/v1/repos/{REPOSITORY}/releases/{release['id']}/assets"
        app.http.post(assets, params={"name": name}, files={"attachment": chart}).raise_for_status()

        def wanted():
            archive = f"{app.origin}/{REPOSITORY}/archive/v1"
            return {name: chart} | {
                f"regatta-v1{end}": app.http.get(archive + end).content for end in (".zip", ".tar.gz")
            }

        code = f"click('Source Code (ZIP)')\nclick('Source Code (TAR.GZ)')\nclick({name!r})"
        check_downloads(model, f"{app.origin}/{REPOSITORY}/releases", code, wanted)
