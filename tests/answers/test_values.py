"""Tracing against tables and files, with no browser."""

import json

import pytest

from browser_agent.answers.evidence import check_evidence
from browser_agent.answers.sources import Sources
from browser_agent.answers.tracing.trace import trace
from browser_agent.browser.journal import Writing
from browser_agent.data.table import Table
from browser_agent.errors import ActionFailed

COLUMNS = ["Boat", "Port", "Length", "Crew", "Insured"]
ROWS = [
    ["Night Heron", "Austin, TX", "12.5", "4", "yes"],
    ["Skua", "Bergen", "9", "2", "no"],
    ["Tern", "Bergen", "31", "9", "yes"],
]


def read(**contents):
    sources = Sources()
    for name, content in contents.items():
        (sources.add_table if isinstance(content, Table) else sources.add_text)(1, name.replace("_", "."), content)
    return sources


def unsupported(answer, sources):
    return [each.pointer for each in trace(answer, sources.documents, sources.own_words()).unsupported]


def holds(cell, value):
    return not unsupported([value], read(a_xlsx=Table(["A"], [[cell]])))


SAME = [
    *((cell, 1299) for cell in ("1,299.00", "1.299,00", "1 299", "1\u202f299 €", "$1,299", "1'299", "USD1299", 1299.0)),
    *(("(12.5)", -12.5), ("($1,299)", -1299), ("−3", -3), ("-$4.50", -4.5), ("12%", 12), ("12 %", 0.12), (".5", 0.5)),
    *(("12kg", 12), ("10-12", 12), ("Issues (12)", 12), ("#17", 17), ("1,23,456", 123456), ("3.5 million", 3500000)),
    *(("$1.2M", 1200000), ("12m", 12), ("£3B", 3e9), ("kr45", 45)),
    *(("1299", "$1,299.00"), ("12.50", "12.5"), ("1e-05", 0.00001), ("007", 7), ("It costs 40.", 40), ("0", 0)),
    *((cell, "2024-01-05") for cell in ("Jan. 5, 2024", "5th of January 2024", "05-Jan-24", "5.1.2024", "01/05/2024")),
    *(("Sept. 30, 2024, noon", "2024-09-30T12:00:00"), ("May 1, 2024, 2:30 p.m.", "2024-05-01 14:30")),
    *(("2024-01-05 00:00:00", "2024-01-05"), ("2024-01-05T10:00:07+00:00", "2024-01-05T10:00:07Z")),
    *(
        ("2024-01-05", "Friday, January 5, 2024"),
        ("Jan. 5, 2024", 2024),
        ("Jan. 5, 2024", "2024-01"),
        ("9 a.m.", "09:00"),
    ),
    *(("5. März 2024", "2024-03-05"), ("2024年1月5日", "2024-01-05"), ("09:00-17:00", "17:00")),
    *(("O’Brien  – Sr.", "o'brien - sr"), ("Austin, TX", "TX"), ("MZ 1234", "MZ1234"), ("東京都港区", "港区")),
    *(("Heron¹", "Heron"), ("—", "-"), ("+47 555 01 234", "+47 555 01 234"), ("https://a.test/b/", "https://a.test/b")),
]
DIFFERENT = [
    *(("120", 12), ("11.5", 1.5), ("11.5", 5), ("-5", 5), ("5", -5), ("12.46", 12.5), ("1,299", 299), ("1 299", 299)),
    *(("(12.5)", 12.5), ("MZ1234", 1234), ("1.2.3", 1.2), ("10³", 103), ("€5", "$5"), ("7", "007"), ("-5 m", "5 m")),
    *(("Jan. 5, 2024", 5), ("2024-01-05", -1), ("Jan. 5, 2024", "2024-05-01"), ("Jan. 15, 2024", "2024-01-05")),
    *(("01/02/2024", "02/01/2024"), ("May 1, 2024, 2:30 p.m.", "2024-05-01T02:30"), ("14:30", 30), ("2024-01-05", "5")),
    *(("female", "male"), ("C++", "C#"), ("Heron Night", "Night Heron"), ("https://a.test/bc", "https://a.test/b")),
    *(("9007199254740993", 9007199254740992), ("<5 m", ">5 m"), ("1.5 m", "15 m"), ("12 m", 12e6)),
]


def test_formatting_is_allowed_for_and_nothing_more():
    assert [pair for pair in SAME if not holds(*pair)] == []
    assert [pair for pair in DIFFERENT if holds(*pair)] == []


FORMS = {
    "table": {"a_xlsx": Table(COLUMNS, ROWS)},
    "csv": {"a_csv": "\n".join(";".join(row) for row in [COLUMNS, *ROWS])},
    "json": {"a_json": json.dumps({"boats": Table(COLUMNS, ROWS).as_dicts()}, indent=1)},
    "json lines": {"a_txt": "\n".join(map(json.dumps, Table(COLUMNS, ROWS).as_dicts()))},
}
ANSWERS = [
    ([{"name": "Night Heron", "city": "Austin", "state": "TX", "m": 12.5, "note": "", "sold": None, "big": True}], []),
    ([["Skua", 9], ["Tern", 9]], []),
    ({"longest": "Tern", "shortest": "Skua", "most_crew": 9, "least_crew": 2}, []),
    ({"names": ["Tern", "Skua", "Auk"], "total": 52.5}, ["/names/2", "/total"]),
    ([{"boat": "Auk", "port": "Oslo"}], ["/0/boat", "/0/port"]),
    ([{"name": "Skua", "in": "Bergen", "m": 12.5}], ["/0/m"]),
    ([["Night Heron", 31]], ["/0/1"]),
    ([{"name": "Skua", "m": 9, "people": 9}], ["/0/people"]),
    ([{"boat": "Tern", "length": 9, "crew": 31}], ["/0/length", "/0/crew"]),
    ([{"boat": "Skua", "crew": 2, "insured": True}], ["/0/insured"]),
    ({"boat": "Skua", "length": 31}, ["/length"]),
    ({"name": "Skua", "in": "Bergen", "m": 31}, ["/m"]),
    ({"a/b~": {"x": {"n": "Skua", "m": 31}, "y": {"n": "Tern", "m": 31}}}, ["/a~1b~0/x/m"]),
    ({"Skua": 9, "Tern": 31}, []),
    ({"Skua": 31, "Tern": 31}, ["/Skua"]),
    ([{"name": "Skua", "size": {"m": 9}}, {"name": "Tern", "size": {"m": 12.5}}], ["/1/size/m"]),
    ([{"boat": "Skua", "size": {"length": 31}}], ["/0/size/length"]),
    ([{"name": "Skua", "ports": ["Bergen"]}, {"name": "Tern", "ports": ["Austin"]}], ["/1/ports/0"]),
    ([{"in": "Bergen", "boats": [["Skua", 9], ["Night Heron", 4]]}], ["/0/boats/1/0", "/0/boats/1/1"]),
    ({"Bergen": ["Skua", "Night Heron"], "elsewhere": ["Tern"]}, ["/Bergen/1"]),
    ({"names": ["Skua", "Night Heron"], "Port": ["Bergen"]}, []),
    ([{"boat": "Skua", "rival": {"boat": "Tern"}}, {"boat": "Tern", "rival": {"boat": "Night Heron"}}], []),
]


@pytest.mark.parametrize("form", FORMS)
def test_a_rows_values_must_stand_in_one_record(form):
    sources = read(**FORMS[form])
    assert [(answer, unsupported(answer, sources)) for answer, _ in ANSWERS] == ANSWERS


def test_rows_that_are_passed_on_unchanged_are_held_to_the_same_rules():
    sources, rows = read(a_xlsx=Table(COLUMNS, ROWS)), Table(COLUMNS, ROWS).as_dicts()
    (sample,) = trace(rows[::-1], sources.documents, sources.own_words()).samples
    assert (sample.cell.text, unsupported(rows, sources)) == ("Tern", [])
    assert unsupported([rows[0], rows[1] | {"Length": "31"}], sources) == ["/1/Length"]
    sources.writings.append(Writing("Black Swan", "entry"))
    sources.add_table(2, "b.xlsx", saved := Table(COLUMNS, [["Black Swan", "Mo", "5", "1", "no"]]))
    assert unsupported([*rows, *saved.as_dicts()], sources) == ["/3/Boat"]


def test_lines_are_records_but_prose_is_one():
    lines = read(a_txt="Fleet list\nNight Heron 12.5 m\nSkua 9 m\nTern 31 m")
    assert unsupported([["Skua", 31], ["Night Heron", 31]], lines) == ["/0/1", "/1/1"]
    prose = read(a_pdf="The Night Heron was built\nat Austin in 1971 and is\n12.5 m long.\nCrew: 4\nBerths: 6")
    assert unsupported([["Night Heron", 1971, 12.5, 4, 6, "built at Austin"]], prose) == []


def test_rows_of_two_tables_join_on_a_name_that_only_one_row_has():
    ports = Table(["Harbour", "Country", "Depth"], [["Bergen", "Norway", "14"], ["Austin, TX", "USA", "3"]])
    sources = read(a_xlsx=Table(COLUMNS, ROWS), b_xlsx=ports)
    assert unsupported([["Skua", "Bergen", "Norway"], ["Skua", "Bergen", "USA"]], sources) == ["/1/2"]
    pages = read(a_xlsx=Table(COLUMNS, ROWS[:2]), b_xlsx=Table(COLUMNS, ROWS[2:]))
    assert unsupported([["Skua", "Bergen", 31]], pages) == ["/0/2"]


@pytest.mark.parametrize("form", FORMS)
def test_a_row_is_quoted_as_the_model_was_shown_it(form):
    sources = read(**FORMS[form])

    def refusal(quote):
        try:
            check_evidence([{"source": next(iter(sources.by_source)), "quote": quote}], sources)
        except ActionFailed as error:
            return str(error)
        return None

    good = ["Skua | Bergen", "| Skua | Bergen | 9 |", 'Night Heron,"Austin, TX",12.5', "Tern | 31", "['Skua', '9']"]
    good += ["{'Boat': 'Tern', 'Length': '31', 'Crew': 9}", '"Boat": "Skua", "Port": "Bergen"']
    assert [refusal(quote) for quote in good] == [None] * len(good)
    assert "from one row" in refusal("2 | no | Tern")
    for quote in ("Skua | 31", "Bergen | Skua", "{'Boat': 'Tern', 'Length': '9'}", "Bergen 92"):
        assert "is not on" in refusal(quote)


def test_part_of_a_cell_is_not_another_entry_of_its_column():
    rows = [["Tern", "passed", "1"], ["Tern II", "passed with remarks", "2"], ["Auk", "failed twice", "3"]]
    answer = [["Tern II", "passed", 2], ["Tern", "passed with remarks", 2], ["Auk", "failed", 3]]
    assert unsupported(answer, read(a_xlsx=Table(["Boat", "Result", "Id"], rows))) == ["/0/1", "/1/0"]
