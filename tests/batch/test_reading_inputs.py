import re
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from openpyxl import Workbook

from browser_agent import SetupError
from browser_agent.batch.rows import read_rows
from browser_agent.data.reading.cell_formats import UnknownFormat, displayed

INPUTS = ["guest", "table_no"]


def read(content, name="rows.csv", inputs=INPUTS, **options):
    Path(name).write_text(content, encoding="utf-8")
    return read_rows(Path(name), inputs=inputs, **options)


def values(rows):
    return [[text for _, text in row.inputs] for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", 'id,guest,table_no,task\na,"Zoë, Heron",007,x\nb,Bo,,\n'),
        ("rows.csv", "Guest\n\n TABLE No. ;Guest:;ID;task\r\n007;Zoë, Heron;a;x\r\n;Bo;b;\r\n"),
        (
            "rows.jsonl",
            '{"id": "a", "Guest": "Zoë, Heron", "tableNo": "007", "task": "x"}\n'
            '{"id": "b", "guest": "Bo", "table no": null}',
        ),
    ],
)
def test_columns_match_inputs_whatever_their_case_and_spacing(name, content):
    notices = []
    first, second = read(content, name, notify=notices.append)
    assert (first.id, dict(first.inputs), first.task) == ("a", {"guest": "Zoë, Heron", "table_no": "007"}, "")
    assert (second.id, dict(second.inputs), second.problem) == ("b", {"guest": "Bo", "table_no": ""}, None)
    assert notices == ["Columns that are not used: task", "Empty cells are passed as empty text: table_no in 1 row."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "guest,seat\nBo,1", "no column for the routine's input table_no. Its columns are: guest, seat"),
        ("rows.csv", "Bo,1", "needs a header with a column for each input (guest, table_no)"),
        ("rows.csv", "guest,table_no,Table No\nBo,1,2", "more than one column is named table_no"),
        ("rows.jsonl", '{"id": 1}', "no column for the routine's inputs guest, table_no. Its columns are: id"),
    ],
)
def test_a_file_without_one_column_for_each_input_is_refused(name, content, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        read(content, name)


def test_a_row_that_cannot_fill_the_inputs_spoils_only_itself():
    rows = read("guest,table_no,notes\nBo,#N/A,\n,,Printed on Friday\nTotal,2,#N/A\nTotal,2,")
    assert [row.problem for row in rows] == [
        "Its table_no is the spreadsheet error #N/A",
        "It has no value for guest or table_no.",
        None,
        "It looks like the table's total. Delete it, or move it up if it is meant to run.",
    ]
    rows = read('{"guest": "Bo"}\n{"guest": ["Bo"], "table_no": 1}\n{"guest": true, "table_no": 1.50}', "rows.jsonl")
    assert [row.problem for row in rows[:2]] == [
        'It has no table_no. For an empty input, write "".',
        "Its guest is not text.",
    ]
    assert values(rows)[2] == ["true", "1.50"]


def test_id_and_url_keep_their_meaning_and_can_be_inputs_too():
    (row,) = read("Id,URL,image\n7,http://127.0.0.1/a,cat.png", inputs=["ID", "url", "image"])
    assert (row.id, row.url, row.images) == ("7", "http://127.0.0.1/a", ())
    assert values([row]) == [["7", "http://127.0.0.1/a", "cat.png"]]
    assert [row.url for row in read("url\nhttp://127.0.0.1/a,b", inputs=[])] == ["http://127.0.0.1/a,b"]


def test_inputs_that_differ_only_in_case_go_by_their_exact_spelling():
    assert values(read("A,a\n1,2", inputs=["a", "A"])) == [["2", "1"]]


def test_a_value_that_is_taken_for_a_repeated_header_is_named():
    notices = []
    assert values(read("guest\nBo\nGuest", inputs=["guest"], notify=notices.append)) == [["Bo"]]
    assert notices == ["Rows that repeat the header are not run: 3"]


def test_default_ids_follow_the_inputs_and_not_the_order_of_columns():
    first, other = read("guest,table_no\nBo,1\nBo,2")
    assert first.id == read("table_no,guest,notes\n1,Bo,late", inputs=INPUTS[::-1])[0].id != other.id


EVENING = datetime(2027, 3, 4, 19, 5, 9)


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4111111111111111, "General", "4111111111111111"),
        (0.00001, "General", "0.00001"),
        (7, "@", "7"),
        (True, "General", "TRUE"),
        (501, "00000", "00501"),
        (12.5, "0.00", "12.50"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.0#", ".5"),
        (0.155, "0.0%", "15.5%"),
        (-1234567.5, "#,##0", "-1,234,568"),
        (-0.001, "0.00", "0.00"),
        (-12, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($12.00)"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (1200, "#,##0.00\\ [$€-407]", "1,200.00 €"),
        (2025550143, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(202) 555-0143"),
        (EVENING, "dd/mm/yyyy hh:mm", "04/03/2027 19:05"),
        (EVENING, "[$-409]dddd, mmm\\ d, yy;@", "Thursday, Mar 4, 27"),
        (time(0, 5, 9), "h:mm:ss AM/PM", "12:05:09 AM"),
        (time(0, 5, 9), "mm:ss", "05:09"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_a_cell_is_displayed_as_its_format_says(value, code, text):
    assert displayed(value, code) == text


@pytest.mark.parametrize(
    ("value", "code"), [(1.5, "# ?/?"), (1500, "0.00E+00"), (1500, "0,"), (EVENING, "[$-407]d mmmm"), (EVENING, "ss.0")]
)
def test_a_format_that_is_not_understood_is_not_guessed(value, code):
    with pytest.raises(UnknownFormat):
        displayed(value, code)


def test_a_workbook_gives_what_its_user_sees():
    book = Workbook()
    book.active.append(["guest", "phone"])
    sheet = book.create_sheet("Bookings")
    sheet.append(["Guest", "Table no", "Share"])
    formats = [(7, "000"), (date(2027, 3, 4), "mm-dd-yy"), (date(2027, 3, 5), "d.m.yyyy"), (1.5, "# ?/?")]
    for number, (value, code) in enumerate(formats, 2):
        sheet.append(["Bo", value, 0.5])
        sheet.cell(number, 2).number_format, sheet.cell(number, 3).number_format = code, "# ?/?"
    sheet["A2"] = "Al"
    sheet.merge_cells("A2:A3")
    book.save("rows.xlsx")
    notices = []
    *good, unclear = read_rows(Path("rows.xlsx"), notify=notices.append, inputs=INPUTS)
    assert values(good) == [["Al", "007"], ["Al", "2027-03-04"], ["Bo", "5.3.2027"]]
    assert [row.problem for row in good] == [None] * 3
    assert unclear.problem.startswith("Its table_no has the format # ?/?")
    assert "as in B3, are read as 2027-03-04" in notices[0]
    with pytest.raises(SetupError, match="sheet Bookings has no column for the routine's input day"):
        read_rows(Path("rows.xlsx"), inputs=[*INPUTS, "day"])
