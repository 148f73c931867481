import re
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.data.reading import table_in

BOATS = '[{"name": "Tern", "fee": 2.5}, {"name": "Heron", "fee": null}]'


def read(text, name="boats.json", **options):
    Path(name).write_text(text, encoding="utf-8")
    return table_in(Path(name), **options)


@pytest.mark.parametrize("name", ["boats.json", "download", "boats.csv"])
@pytest.mark.parametrize(
    "text",
    [
        BOATS,
        f'\ufeff{{"boats": {BOATS}}}',
        f'{{"data": {{"tags": ["a", "b", "c"], "boats": {BOATS}}}}}',
        '{"columns": ["name", "fee"], "rows": [["Tern", 2.5], ["Heron", null]], "facets": [{}, {}, {}]}',
        '[["name", "fee"], ["Tern", 2.5], ["Heron"]]',
        '{"name": "Tern", "fee": 2.5}\r\n\r\n{"name": "Heron"}\r\n',
    ],
)
def test_rows_are_found_in_the_usual_shapes(text, name):
    assert read(text, name).as_dicts() == [{"name": "Tern", "fee": 2.5}, {"name": "Heron", "fee": None}]


def test_what_stands_beside_the_rows_is_told():
    text = f'{{"piers": [{{"id": 1}}], "boats": {BOATS}, "next": "100", "truncated": true}}'
    assert read(text).remarks == [
        "The rows are those of 'boats'. The file also has next: \"100\", truncated: true, piers.",
        "`sheet=` chooses another list: 'piers'.",
    ]
    assert read(text, sheet="piers").as_dicts() == [{"id": 1}]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("[]", []),
        ('{"count": 0, "results": []}', []),
        ('{"columns": ["a"], "rows": []}', []),
        ("[1, 12345678901234567890]", [{"value": 1}, {"value": 12345678901234567890}]),
        ('{"name": "Tern", "tags": ["a"]}', [{"name": "Tern", "tags": ["a"]}]),
        ('[{"a": 1, "a": 2}]', [{"a": 1, "a 2": 2}]),
    ],
)
def test_other_shapes_lose_nothing(text, rows):
    assert read(text).as_dicts() == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": \n', "boats.json, line 3: not valid JSON"),
        ("// exported today\n[1]", "boats.json, line 1: not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(f"[{'1' * 5000}]", "too many digits", id="digits"),
        pytest.param("".join(f'{{"k{n}": 1}}\n' for n in range(3000)), "limit of 5,000,000 cells", id="keys"),
    ],
)
def test_broken_json_is_refused(text, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        read(text)
