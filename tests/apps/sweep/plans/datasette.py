"""Datasette stores nothing, so a trial is judged by the query that reaches it."""

from urllib.parse import parse_qsl, urlsplit

from tests.apps.datasette import Datasette
from tests.apps.sweep.plan import Plan, Scene, Trial

SQL = "select name,\n  length_m\nfrom boats\n\nwhere (built > 2000) and kind = 'Yawl'"

SCENES = [
    Scene("/"),
    Scene("/data", quick=True),
    Scene("/data/harbours", quick=True),
    Scene("/data/harbours", 'click(S("th.col-region svg"))'),
    Scene("/data/boats?kind=Yawl&built__gt=1990&_facet=home_harbour"),
    Scene("/data/voyages"),
    Scene("/data/logbook?_search=walrus"),
    Scene("/data/boats/1"),
    Scene("/data?sql=select+*+from+boats+where+kind+%3D+:kind&kind=Yawl"),
]


def asking(name: str, path: str, code: str, quick: bool = False, **expected: str) -> Trial:
    def read(_: Datasette, url: str) -> dict[str, str | None]:
        query = dict(parse_qsl(urlsplit(url).query.replace("%0D", "")))
        return {key: query.get(key) for key in expected}

    return Trial(name, path, code, expected, read, quick)


TRIALS = [
    asking("Filter", "/data/boats", 'select(listed("- column -"), "built"); select(listed(r"\\(= \\|"), ">"); write("2010", into=listed("^textbox")); click("Apply")', quick=True, built__gt="2010"),
    asking("Filter, changed", "/data/boats?kind=Yawl", 'write("Ketch", into=listed("^textbox.*Yawl")); click("Apply")', kind__exact="Ketch"),
    asking("Full-text search", "/data/logbook", 'write("walrus rock", into="Search"); press("Enter")', _search="walrus rock"),
    asking("Sorting by a heading", "/data/boats", 'click("length_m")', _sort="length_m"),
    asking("Column menu", "/data/boats", 'click(Image(to_right_of="length_m")); click("Sort descending")', _sort_desc="length_m"),
    asking("Facet", "/data/voyages", 'click("charter")', purpose="charter"),
    asking("Suggested facet", "/data/voyages", 'click(Link("weather", to_right_of="Suggested facets"))', _facet="weather"),
    asking("Next page", "/data/voyages", 'click("Next page")', _next="100"),
    asking("SQL editor", "/data", f'write({SQL!r}, into=listed("^code editor")); click("Run SQL")', quick=True, sql=SQL),
    asking("SQL editor, read and changed", "/data?sql=select+1%0A%0Afrom+boats", 'editor = listed("^code editor"); write(editor.value.replace("1", "2"), into=editor); click("Run SQL")', sql="select 2\n\nfrom boats"),
    asking("SQL parameter", "/data?sql=select+*+from+boats+where+kind+%3D+:kind", 'write("Færing", into="kind"); click("Run SQL")', kind="Færing"),
]  # fmt: skip

PLAN = Plan(Datasette, SCENES, TRIALS)
