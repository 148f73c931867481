"""Questions about a coastguard's open data."""

from benchmarks.apps.sites import DATASETTE
from benchmarks.apps.task import Task
from tests.apps.datasette import Datasette


def question(name: str, text: str, query: str) -> Task:
    """`query` gives the answer, as its only value."""

    def answer(app: Datasette) -> object:
        [row] = app.sql(query)
        [value] = row.values()
        return value

    return Task(f"datasette-{name}", DATASETTE, text, answer=answer)


MAIN = [
    question(
        "count-voyages",
        "How many charter voyages (not day charters) set out in fog during 2024? Just the number, please.",
        "SELECT count(*) FROM voyages WHERE purpose = 'charter' AND weather = 'fog' AND departed LIKE '2024-%'",
    ),
    question(
        "walrus",
        "One crew logged seeing an actual walrus. What is the call sign of their boat? Just the call sign, please.",
        """SELECT call_sign FROM logbook JOIN voyages ON voyages.id = voyage JOIN boats ON boats.id = boat
        WHERE entry LIKE '%a walrus%'""",
    ),
    question(
        "latest-failure",
        "I need the certificate number of the most recent inspection that Kittiwake failed. Just that, please.",
        """SELECT substr(certificate, 3) FROM inspections JOIN boats ON boats.id = boat
        WHERE name = 'Kittiwake' AND result = 'failed' ORDER BY inspected DESC LIMIT 1""",
    ),
    question(
        "regional-miles",
        "How many nautical miles did the ketches whose home harbour is in the Outer Skerries region cover, on voyages "
        "that began in 2025? Just the total, please.",
        """SELECT sum(distance_nm) FROM voyages JOIN boats ON boats.id = boat
        JOIN harbours ON harbours.id = home_harbour
        WHERE kind = 'Ketch' AND region = 'Outer Skerries' AND departed LIKE '2025-%'""",
    ),
    Task("datasette-correct-length", DATASETTE, "Fulmar II has been remeasured. Update her length to 14.2 metres."),
]
FRESH = [
    question(
        "busiest-boat",
        "Which boat has sailed the most miles in all on voyages to Cormorant Cove? Just her call sign, please.",
        """SELECT call_sign FROM voyages JOIN boats ON boats.id = boat JOIN harbours ON harbours.id = destination
        WHERE harbours.name = 'Cormorant Cove' GROUP BY boat ORDER BY sum(distance_nm) DESC LIMIT 1""",
    ),
    question(
        "uninspected",
        "How many boats built before 2010 had no inspection at all in 2025? Just the number, please.",
        """SELECT count(*) FROM boats WHERE built < 2010
        AND id NOT IN (SELECT boat FROM inspections WHERE inspected LIKE '2025-%')""",
    ),
]
