"""These count in Python, over what the table pages give, and so share no SQL with the judges."""

from collections import Counter


def rows(app, table, **filters):
    found, url, query = [], f"{app.origin}/data/{table}.json", {"_shape": "objects", "_size": "max", **filters}
    while url:
        page = app.http.get(url, params=query).json()
        found, url, query = found + page["rows"], page["next_url"], None
    return found


def count_voyages(app, session, pick):
    return len(rows(app, "voyages", purpose=pick("charter", "day charter"), weather="fog", departed__startswith="2024"))


def walrus(app, session, pick):
    [entry] = rows(app, "logbook", _search=pick("walrus asleep", "walrus dusk"))
    [voyage] = rows(app, "voyages", id=entry["voyage"])
    return rows(app, "boats", id=voyage["boat"])[0]["call_sign"]


def latest_failure(app, session, pick):
    [boat] = rows(app, "boats", name="Kittiwake")
    return rows(app, "inspections", boat=boat["id"], result="failed", _sort="inspected")[pick(-1, 0)]["certificate"]


def regional_miles(app, session, pick):
    harbours = {row["id"] for row in rows(app, "harbours", region=pick("Outer Skerries", "Inner Skerries"))}
    boats = {row["id"] for row in rows(app, "boats", kind="Ketch") if row["home_harbour"] in harbours}
    return sum(row["distance_nm"] for row in rows(app, "voyages", departed__startswith="2025") if row["boat"] in boats)


def busiest_boat(app, session, pick):
    [harbour] = rows(app, "harbours", name=pick("Cormorant Cove", "Cormorant Cove East"))
    miles = Counter()
    for voyage in rows(app, "voyages", destination=harbour["id"]):
        miles[voyage["boat"]] += voyage["distance_nm"]
    (boat, most), (_, next_most) = miles.most_common(2)
    assert most > next_most
    return rows(app, "boats", id=boat)[0]["call_sign"]


def uninspected(app, session, pick):
    inspected = {row["boat"] for row in rows(app, "inspections", inspected__startswith=pick("2025", "202"))}
    return sum(boat["id"] not in inspected for boat in rows(app, "boats", built__lt=2010))
