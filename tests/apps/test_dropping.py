"""Uploads and drags on real Dropzone and SortableJS, judged by what the server holds."""

import pytest

from browser_agent import BrowserAgent, Settings
from tests.apps.widgets import Widgets

NAMES = ["a.txt", "b.txt", "c.txt", "d.txt"]


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    for name in NAMES:
        (folder / name).write_text(name)
    with Widgets() as app, BrowserAgent(Settings(home=folder, file=[folder / name for name in NAMES])) as agent:
        yield app, agent.page


def test_dropzone_gets_each_file_once(office):
    app, page = office
    page.go_to(f"{app.origin}/crew/1")
    page.attach_file("a.txt", to="Drop files here")
    page.attach_file(["b.txt", "c.txt"])
    page.drag_file("d.txt", to=page.S("#documents"))
    assert sorted(row["name"] for row in app.data()["document"].values()) == NAMES


def test_a_card_takes_the_place_of_the_one_that_it_is_dragged_to(office):
    app, page = office
    page.go_to(f"{app.origin}/repairs")
    page.drag("Replace the fuel hose", to="Mend the gate lock")
    page.drag("Paint the slipway rail", to="Patch the workboat")
    places = {row["title"]: (row["stage"], row["position"]) for row in app.data()["repair"].values()}
    assert places["Replace the fuel hose"] == ("Reported", 1)
    assert places["Paint the slipway rail"][0] == "Done"
