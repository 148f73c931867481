"""Datasette, on a coastguard's invented records. It needs the `apps` extra, and has no login."""

import json
import sqlite3
import sys
from contextlib import closing
from datetime import date, timedelta
from random import Random

from tests.apps import names
from tests.apps.app import HOST, App, Data

TABLES = ("harbours", "boats", "voyages", "inspections", "logbook")
SCHEMA = """
CREATE TABLE harbours (id INTEGER PRIMARY KEY, name TEXT, region TEXT, moorings INTEGER);
CREATE TABLE boats (id INTEGER PRIMARY KEY, name TEXT, kind TEXT, length_m REAL, built INTEGER, call_sign TEXT,
    home_harbour INTEGER REFERENCES harbours(id));
CREATE TABLE voyages (id INTEGER PRIMARY KEY, boat INTEGER REFERENCES boats(id), departed TEXT,
    origin INTEGER REFERENCES harbours(id), destination INTEGER REFERENCES harbours(id), purpose TEXT, weather TEXT,
    distance_nm INTEGER, crew INTEGER);
CREATE TABLE inspections (id INTEGER PRIMARY KEY, boat INTEGER REFERENCES boats(id), inspected TEXT, result TEXT,
    certificate TEXT, fee INTEGER);
CREATE TABLE logbook (id INTEGER PRIMARY KEY, voyage INTEGER REFERENCES voyages(id), entry TEXT);
CREATE VIRTUAL TABLE logbook_fts USING fts5(entry, content="logbook");
"""
SEAMARKS = """CREATE TABLE seamarks (id INTEGER PRIMARY KEY, code TEXT, name TEXT, kind TEXT, region TEXT,
    latitude REAL, longitude REAL, laid TEXT, remark TEXT)"""
METADATA = {
    "title": "Coastguard open data",
    "databases": {"data": {"tables": {"voyages": {"facets": ["purpose"]}}}},
}
REGIONS = ["North Sound", "South Sound", "Outer Skerries", "Inner Skerries"]
PURPOSES = ["charter", "day charter", "delivery", "racing", "survey", "training"]
WEATHER = ["calm", "fresh", "fog", "near gale", "gale"]
RESULTS = ["passed", "passed", "passed with remarks", "failed"]
SIGHTINGS = ["a grey seal", "two porpoises", "a drifting buoy", "a minke whale", "a basking shark", "a lost dinghy"]
MARKS = ["beacon", "cardinal buoy", "lateral buoy", "light float", "perch"]
REMARKS = [None, None, None, "Dries at low water, springs only", 'Known as "the Nun"', "Bell | whistle", "Fl(2) 10s *"]
RARE_ENTRIES = ["Saw a walrus asleep on the slipway.", "Passed Walrus Rock at dusk.", "Anchored off Walrus Rock."]


class Datasette(App):
    """`seamarks` adds 4,000 rows at /data/seamarks, 1,000 to a region, with negative numbers and empty cells.

    No page then holds more than 100 rows, whatever its address asks for.
    """

    login_path = "/"

    def __init__(self, seamarks: bool = False) -> None:
        self.seamarks = seamarks

    def data(self) -> Data:
        tables = (*TABLES, "seamarks") if self.seamarks else TABLES
        return {table: {row.pop("id"): row for row in self.sql(f"SELECT * FROM {table}")} for table in tables}

    def _start(self) -> None:
        with closing(sqlite3.connect(self.database)) as connection, connection:
            connection.executescript(SCHEMA)
            tables = seeded_rows()
            if self.seamarks:
                connection.execute(SEAMARKS)
                tables["seamarks"] = seeded_seamarks()
            for table, rows in tables.items():
                connection.executemany(f"INSERT INTO {table} VALUES (NULL{', ?' * len(rows[0])})", rows)
            connection.execute("INSERT INTO logbook_fts (logbook_fts) VALUES ('rebuild')")
        metadata = self.folder / "metadata.json"
        metadata.write_text(json.dumps(METADATA), encoding="utf-8")
        command = [sys.executable, "-m", "datasette", str(self.database), "--metadata", str(metadata)]
        command += ["--host", HOST, "--port", str(self.port)]
        # With the default limits, a busy machine would drop facets and refuse queries.
        for limit in ("sql_time_limit_ms", "facet_time_limit_ms", "facet_suggest_time_limit_ms"):
            command += ["--setting", limit, "10000"]
        if self.seamarks:
            command += ["--setting", "max_returned_rows", "100"]
        self._serve(command, cwd=self.folder)


def seeded_rows() -> dict[str, list[tuple[object, ...]]]:
    """The same rows at every start, without their ids."""
    random = Random(0)
    choose, between = random.choice, random.randint

    def day() -> str:
        return str(date(2023, 1, 1) + timedelta(random.randrange(1096)))

    def boat() -> int:
        return between(1, len(names.BOATS))

    def harbour() -> int:
        return between(1, len(names.HARBOURS))

    signs = random.sample(range(1000, 10000), len(names.BOATS))
    entries = [f"Sighted {choose(SIGHTINGS)} off {choose(names.HARBOURS)}." for _ in range(900)] + RARE_ENTRIES
    return {
        "harbours": [(name, choose(REGIONS), between(20, 300)) for name in names.HARBOURS],
        "boats": [
            (name, choose(names.KINDS), between(60, 320) / 10, between(1950, 2022), f"MZ{sign}", harbour())
            for name, sign in zip(random.sample(names.BOATS, len(signs)), signs, strict=True)
        ],
        "voyages": [
            (boat(), day(), harbour(), harbour(), choose(PURPOSES), choose(WEATHER), between(3, 900), between(1, 12))
            for _ in range(4200)
        ],
        "inspections": [
            (boat(), day(), choose(RESULTS), f"C-{number}", between(40, 400))
            for number in random.sample(range(10000, 100000), 640)
        ],
        "logbook": [(between(1, 4200), entry) for entry in random.sample(entries, len(entries))],
    }


def seeded_seamarks() -> list[tuple[object, ...]]:
    random = Random(1)
    regions = random.sample(REGIONS, 4000, counts=[1000] * len(REGIONS))
    return [
        (
            f"{code:05}",
            f"{random.choice(names.BIRDS)} {random.choice(['Bank', 'Ledge', 'Rock', 'Spit'])}",
            random.choice(MARKS),
            region,
            round(random.uniform(54, 61), 4),
            round(random.uniform(-9, 2), 4),
            str(date(1990, 1, 1) + timedelta(random.randrange(13000))),
            random.choice(REMARKS),
        )
        for code, region in zip(random.sample(range(20000), len(regions)), regions, strict=True)
    ]
