"""The tables of real applications, judged by what those hold."""

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.browser.tables.reading import read_from_page
from browser_agent.browser.verbs.acting import acting
from tests.apps.app import PASSWORD, USER
from tests.apps.datasette import Datasette
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import REPOSITORY, Gitea, find_gitea
from tests.apps.widgets import Widgets


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    with BrowserAgent(Settings(home=tmp_path_factory.mktemp("tables"), search="off")) as agent:
        yield agent


def read(agent, url=None, links=False):
    if url:
        agent.page.go_to(url)
    browser = agent._equipment.browser
    with acting(browser):
        return read_from_page(browser, None, links)


def every_page(agent, url_of, links=False):
    """Goes on for as long as the table says that it has more pages."""
    rows = []
    for number in range(1, 20):
        table = read(agent, url_of(number), links)
        rows += table.as_dicts()
        if "has more pages" not in table.paging:
            break
    return rows


def test_datasette_with_facets_and_foreign_keys(agent):
    with Datasette() as app:
        first = f"{app.origin}/data/boats?_facet=kind"
        rows = every_page(agent, lambda number: first if number == 1 else agent.page.click("Next page"))
        boats = app.sql("SELECT b.*, h.name AS label FROM boats b JOIN harbours h ON h.id = home_harbour ORDER BY b.id")
    for boat in boats:
        boat["home_harbour"] = f"{boat.pop('label')} {boat['home_harbour']}"
    assert rows == [{column: str(value) for column, value in boat.items()} for boat in boats]


def test_djangos_list_while_sorted_by_two_columns(agent):
    with DjangoAdmin() as app:
        agent.page.go_to(app.login_url)
        agent.page.write(USER, into="Username")
        agent.page.write(PASSWORD, into="Password")
        agent.page.click("Log in")
        rows = every_page(agent, lambda number: f"{app.origin}/admin/marina/boat/?o=1.-2&p={number}")
        boats = app.sql("SELECT name, insured FROM marina_boat")
    assert list(rows[0]) == ["Name", "Kind", "Home harbour", "Berth", "Launched", "Insured"]
    assert sorted((row["Name"], row["Insured"]) for row in rows) == sorted(
        (boat["name"], str(bool(boat["insured"]))) for boat in boats
    )


@pytest.mark.skipif(not find_gitea(), reason="Gitea is not installed.")
def test_giteas_issues_are_cards(agent):
    with Gitea() as app:
        address = f"{app.origin}/{REPOSITORY}/issues"
        rows = every_page(agent, lambda number: f"{address}?state=open&page={number}", links=True)
        issues = [each for each in app.data()["issue"].values() if each["repository"] == REPOSITORY]
    assert sorted((row["index"], row["issue title"], row["issue title link"]) for row in rows) == sorted(
        (f"#{issue['number']}", issue["title"], f"{address}/{issue['number']}")
        for issue in issues
        if issue["state"] == "open"
    )


def test_ag_grid_is_read_to_its_end_and_paged_tables_say_so(agent):
    with Widgets() as app:
        stock, boats, bookings = (read(agent, f"{app.origin}/{path}") for path in ("stock", "boats", "bookings"))
        data = app.data()
    assert (stock.remarks, stock.shortfall, stock.paging) == ([], "", "")
    assert sorted(stock.rows) == sorted(
        [
            row["item"],
            str(row["quantity"]),
            f"{row['price']:g}",
            row["shelf"],
            "checked" if row["reorder"] else "unchecked",
        ]
        for row in data["stock"].values()
    )
    held = [[boat["name"], boat["kind"], boat["harbour"], f"{boat['length']} m"] for boat in data["boat"].values()]
    assert boats.rows == sorted(held)[:10]
    assert boats.paging == 'The table has more pages, with 300 rows in all: see "Go to next page".'
    held = [[each["guest"], each["boat"], each["arrival"], str(each["nights"])] for each in data["booking"].values()]
    assert len(bookings.rows) == 10 and all(row[:4] in held for row in bookings.rows)
    assert bookings.paging == 'The table has more pages: see "Go to next page".'
