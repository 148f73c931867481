import json
import re
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from browser_agent import SetupError
from browser_agent.batch.reading.tables import MAX_ROWS
from browser_agent.batch.rows import Row, read_rows


def read(content, name="rows.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rows(Path(name), **options)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("rows.xlsx")
    return Path("rows.xlsx")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('id,claim,image\n007,"Zoë, of the; North",a.jpg\n8,Bo,\n', [2, 3]),
        ('\ufeffid,claim,image\r\n007,"Zoë, of the; North",a.jpg\r\n8,Bo', [2, 3]),
        ('id,claim,image\r007,"Zoë, of the; North",a.jpg\r8,Bo,\r', [2, 3]),
        ('sep=;\n ID ;Claim\xa0;Photo 1;\n007;"Zoë, of the; North";a.jpg;\n;;;\n\n8;Bo;;\n', [3, 6]),
        ("Image\tnotes\tCLAIM\tid\na.jpg\tx\tZoë, of the; North\t007\n\t\tBo\t8\n", [2, 3]),
        ('Claim,,\n"Gala" night\n\nid, claim, image\n007, "Zoë, of the; North", a.jpg\nid,claim,image\n8,Bo,', [5, 7]),
    ],
)
def test_csv_as_spreadsheets_save_it(text, numbers):
    assert [(row.number, row.id, row.claim, row.images, row.problem) for row in read(text)] == [
        (numbers[0], "007", "Zoë, of the; North", ("a.jpg",), None),
        (numbers[1], "8", "Bo", (), None),
    ]


def test_a_single_column_keeps_its_commas_and_line_breaks():
    rows = read('task\nOpen a, then b; stop\n"Two\r\nlines"\nLast\n')
    assert [(row.number, row.task) for row in rows] == [(2, "Open a, then b; stop"), (3, "Two\nlines"), (4, "Last")]


@pytest.mark.parametrize(
    ("name", "line", "problem"),
    [
        ("rows.csv", "2,,", "neither a task nor a claim"),
        ("rows.csv", "2,Go,Bo", "both a task and a claim"),
        ("rows.csv", "2,Go,, then stop", "more cells than the header"),
        ("rows.csv", '2,"Go" on,', "quote is misplaced"),
        ("rows.csv", "2,#REF!,", "spreadsheet error #REF!"),
        ("rows.csv", "1,Again,", "Row 2 already has the id '1'"),
        pytest.param("rows.csv", "x" * 201 + ",Go,", "longer than the limit of 200", id="long id"),
        pytest.param("rows.csv", "2," + "x" * 200_000, "longer than the limit of 131,072", id="long cell"),
        ("rows.jsonl", '{"task": ', "not valid JSON"),
        ("rows.jsonl", '["Go"]', "not a JSON object"),
        ("rows.jsonl", '{"task": {"a": 1}}', "task is not text"),
        ("rows.jsonl", '{"task": "a", "Task": "b"}', "more than one task"),
        pytest.param("rows.jsonl", "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_row_spoils_only_itself(name, line, problem):
    around = "id,task,claim\n1,Go,\n%s\n3,Go," if name == "rows.csv" else '\n{"task": "Go"}\n%s\n{"task": "Go"}'
    first, bad, last = rows = read(around % line, name)
    assert (first.problem, bad.number, last.problem) == (None, 3, None)
    assert problem in bad.problem
    assert len({row.id for row in rows}) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "", "has no rows"),
        ("rows.csv", "id,task\n,\n", "has no rows"),
        ("rows.csv", "name,photo\nBo,a.jpg", "column named task or claim in its first 50 rows. It starts: name,photo"),
        ("rows.csv", "task,Task\na,b", "row 1: more than one column is named task"),
        ("rows.csv", 'id,task\n1,"Go\n2,Stop\n3,"Wait"\n', "line 2: A quote is misplaced or not closed"),
        ("rows.csv", b"task\n\x81", "Name its encoding with --encoding"),
        ("rows.csv", "task\nGo".encode("utf-16-le"), "line 1: a NUL character"),
        pytest.param("rows.csv", "x" * 21 * 2**20, "limit of 20 MB", id="large"),
        pytest.param("rows.csv", "task\n" + "a\n" * (MAX_ROWS + 1), "limit of 100,000 rows", id="long"),
        ("rows.json", '[\n {"task": "Go"}\n]', "not JSON Lines"),
        ("rows.xlsx", "task\nGo", "cannot be read as a workbook"),
        ("rows.xls", "", "Save it as .xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, content, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        read(content, name)


def test_default_ids_follow_the_content_and_not_the_place_or_the_format():
    first, again, other = (row.id for row in read("task,notes\nGo,a\nGo,b\nStop,c"))
    moved = read('{"task": "New"}\n{"task": "Stop"}\n{"task": "Go"}\n{"task": "Go"}', "rows.jsonl")
    assert [row.id for row in moved][1:] == [other, first, again]
    assert first != again


def test_json_lines_take_numbers_as_ids_and_lists_of_images():
    notices = []
    line = '{"ID": 1.10, "claim": "A\u2028B", "url": null, "images": ["a.jpg", "b.jpg"], "Table": 4}'
    (row,) = read(line, "rows.jsonl", notify=notices.append)
    assert (row.id, row.claim, row.url, row.images) == ("1.10", "A\u2028B", "", ("a.jpg", "b.jpg"))
    assert notices == ["Columns that are not used: Table"]


def test_images_are_relative_to_the_file():
    (row,) = read('claim,image,image 2\nBo,"photos\\a.jpg\n/b.jpg",HTTP://127.0.0.1/c.jpg')
    assert row.image_sources(Path("/list")) == [Path("/list/photos/a.jpg"), Path("/b.jpg"), "HTTP://127.0.0.1/c.jpg"]


def test_any_id_gives_a_plain_folder_name_of_its_own():
    names = [Row(1, text, "").folder_name for text in ("../../x", "/x", "x", "X", "..", "CON", "名", "x" * 200)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[a-z0-9-]{13,60}", name) for name in names)


def test_a_workbook_is_read_from_the_sheet_that_has_a_header():
    guests = [["Gala"], [], [None, "ID", " Claim"], [None, 7.0, "Bo", "a note"], [], [None, 8, "=A1"]]
    good, formula = read_rows(workbook(Notes=[["Read me"]], Guests=guests))
    assert (good.number, good.id, good.claim, good.problem) == (4, "7", "Bo", None)
    assert (formula.number, formula.id) == (6, "8")
    assert "formula with no saved value" in formula.problem


def test_a_saved_formula_gives_its_value_and_a_wrong_sheet_size_loses_no_row():
    path = workbook(Guests=[["claim"], ["Bo"], ["=A2"]])
    with zipfile.ZipFile(path) as original, zipfile.ZipFile("saved.xlsx", "w") as saved:
        for name in original.namelist():
            xml = original.read(name).replace(b'ref="A1:A3"', b'ref="A1"')
            saved.writestr(name, re.sub(rb'"A3"><f>.*?</c>', b'"A3" t="str"><f>A2</f><v>Bo</v></c>', xml))
    assert [(row.claim, row.problem) for row in read_rows(Path("saved.xlsx"))] == [("Bo", None)] * 2


def test_several_sheets_need_a_choice():
    path = workbook(Friday=[["claim"], ["Al"]], Saturday=[["claim"], ["Bo"]])
    with pytest.raises(SetupError, match=r"several sheets: Friday, Saturday\. Choose one with --sheet"):
        read_rows(path)
    with pytest.raises(SetupError, match="no sheet named Sunday"):
        read_rows(path, "Sunday")
    assert [row.claim for row in read_rows(path, "saturday")] == ["Bo"]


@pytest.mark.parametrize(
    "text", ["\ufeffid,task\n1,a\n\ufeffid,task\n2,b", "id,task\n1,a\nID, Task,\n2,b", "Task\n\ntask\na\nb"]
)
def test_a_header_that_is_repeated_in_another_form_is_no_row(text):
    assert [row.task for row in read(text)] == ["a", "b"]


FACTS = ("speaks at 9", "works for Harbour Lights", "wrote Tides, vol. 2")


def test_facts_come_from_columns_lines_and_lists_alike():
    a, b, c = FACTS
    files = [
        read(f'claim,fact,Fact 2,FACT_3,fact #4\nBo,{a},{b},"{c}",\n'),
        read(f"fact;claim;fact;fact\n{a};Bo;{b};{c}\n"),
        read(f'claim,Facts:,fact\nBo,"{a}\r\n\r\n {b}\r\n{c}",{a}\n'),
        read(json.dumps({"claim": "Bo", "facts": [a, f"{b}\n{c}", None]}), "rows.jsonl"),
        read_rows(workbook(Guests=[["claim", "fact", "fact"], ["Bo", f"{a}\n{b}", c]])),
    ]
    assert {(row.facts, row.problem) for (row,) in files} == {(FACTS, None)}


def test_only_a_claims_facts_change_its_fingerprint():
    text = "claim,fact,fact,name\nBo,,,\nBo,,,Tern\nBo,a,b,\nBo,b,a,\nBo,a,c,\n"
    plain, named, stated, swapped, changed = (row.fingerprint for row in read(text))
    assert plain == named == "6e676143d62f"  # As the first release worked it out.
    assert stated == swapped and len({plain, stated, changed}) == 3


def test_facts_need_a_claim_and_must_be_text():
    lines = [{"fact": "a"}, {"claim": "Bo", "facts": [{}]}, {"claim": "Bo", "fact": "#N/A"}]
    causes = ["It has facts but no claim", "Its fact is not text", "Its fact is the spreadsheet error #N/A"]
    for row, cause in zip(read("\n".join(map(json.dumps, lines)), "a.jsonl"), causes, strict=True):
        assert row.problem.startswith(cause)


def test_a_task_runs_without_the_facts_in_its_row():
    notices = []
    plain, stated = read("task,fact\nGo,\nGo,#N/A\n", notify=notices.append)
    assert (stated.problem, stated.facts, stated.fingerprint) == (None, (), plain.fingerprint)
    assert notices == ["Only a claim's facts are checked, not those of these tasks' rows: 3."]


def test_a_row_is_known_by_its_name_its_own_id_or_what_it_asks():
    photos = '"C:\\door\\a #1.jpg\nhttps://me:pw@example.org/b.jpg?key=1\nhttps://me:pw@example.org"'
    notices = []
    rows = read(
        f"id,Guest name,name,claim,photo\n1,Tern,,Bo,{photos}\n2,,,Bo,\n,,,Bo,\n,,#N/A,Bo,\n", notify=notices.append
    )
    assert [(row.title, row.problem) for row in rows] == [("Tern", None), ("2", None), ("Bo", None), ("#N/A", None)]
    assert (rows[0].image_names, notices) == (["a #1.jpg", "b.jpg", "an image"], [])
