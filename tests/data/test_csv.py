import csv
import re
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.data import limits
from browser_agent.data.reading import table_in

BOATS = [{"Boat": "Zoë, the Heron", "Length": "7,5"}, {"Boat": "Tern", "Length": "007"}]


def read(content, name="boats.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return table_in(Path(name), **options)


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ('Boat,Length\n"Zoë, the Heron","7,5"\nTern,007\n', None),
        ('\ufeff"Boat","Length"\r\n"Zoë, the Heron","7,5"\r\n\r\n"Tern","007"', None),
        ("Boat;Length\rZoë, the Heron;7,5\rTern;007\r;\r", None),
        ("Boat\tLength\t\nZoë, the Heron\t7,5\t\nTern\t007\t\n", None),
        ("|Boat|Length|\n|Zoë, the Heron|7,5|\n|Tern|007|\n", None),
        ("sep=~\nBoat~Length\nZoë, the Heron~7,5\nTern~007\n", None),
        ('Boat, Length\n"Zoë, the Heron", "7,5"\nTern, 007\n', None),
        ('Boat, Length\n"Zoë, the Heron","7,5"\nTern, 007\n', None),
        ("Boats, 2027\nPier 1, east\nBoat;Length\nZoë, the Heron;7,5\nTern;007\n", "row 3. Above it, and left out: Boats, 2027 / Pier 1, east"),
        ("Boats;\nExported:;4 March\n;\nBoat;Length\nZoë, the Heron;7,5\nTern;007\n", "The header is row 4"),
        ("Boat;Length\nZoë, the Heron;7,5\n\ufeffBoat;Length\nTern;007\n", "repeating the header: row 3."),
        ("Boat;Length\nZoë, the Heron;7,5\n;\nTern;007\n", "1 row with only empty cells"),
    ],
)  # fmt: skip
def test_csv_as_sites_and_spreadsheets_save_it(text, remark):
    table = read(text)
    assert table.as_dicts() == BOATS
    assert [remark in each for each in table.remarks] == ([True] if remark else [])


@pytest.mark.parametrize(
    "values",
    [
        ["Heron", "Tern"],
        ["Doe, Jo", "Roe, Al"],
        ["1,5", "2,5", "3,25"],
        ["Al", "Bo", "Cy", "x;y"],
        ["a|b", "c", "d"],
        ["red;blue", "tan;red"],
    ],
)
def test_a_single_column_keeps_what_looks_like_a_separator(values):
    table = read("\n".join(["Name", *values]))
    assert (table.columns, table.rows) == (["Name"], [[value] for value in values])


def test_cells_are_not_altered_however_long():
    long = "x,\n" * 100_000
    table = read(f'a,b\r\n 1 ,"two\r\nlines, ""quoted"""\r\n=A1,"{long}"\r\n5" pipe,a\u2028b\r\n')
    assert table.rows == [[" 1 ", 'two\r\nlines, "quoted"'], ["=A1", long], ['5" pipe', "a\u2028b"]]
    assert csv.field_size_limit() == 131_072


def test_a_list_in_each_row_does_not_decide_the_separator():
    assert read("name,tags\nA,x;y;z\nB,u;v;w\nC,r;s;t\n").columns == ["name", "tags"]
    assert read("Price, net;Price, gross\n1,5;2,5\n").rows == [["1,5", "2,5"]]
    assert read('a\tPrice, net\nDoe, Jo\t"1\n2, 3"\n').rows == [["Doe, Jo", "1\n2, 3"]]
    assert read('a\tb, c\n"1\n2"\t3\n').rows == [["1\n2", "3"]]
    assert read('a,"Price, net"\n1, 2\n').rows == [["1", " 2"]]


def test_quotes_are_text_in_a_tsv_file_that_has_no_quoting():
    assert read('id\ttitle\n1\t"Gala" night\n2\t"Open\n3\tShut\n').rows == [["1", '"Gala" night'], ["2", '"Open'], ["3", "Shut"]]  # fmt: skip


def test_ragged_and_broken_rows_are_kept_and_named():
    table = read('a,b,c\n1,2,3\n4\n5,6,7,8\n"Gala" night,9,9\n1,1,1\nTotal,,9\n')
    assert table.columns == ["a", "b", "c", "column 4"]
    assert table.rows[1:4] == [["4", "", "", ""], ["5", "6", "7", "8"], ["Gala night", "9", "9", ""]]
    for words in ("fewer cells than columns in row 3", "more cells than the header has in row 4", "misplaced in row 5", "total"):  # fmt: skip
        assert words in " ".join(table.remarks)


@pytest.mark.parametrize(
    ("text", "columns", "count"),
    [
        (",value\n0,a\n1,b\n", ["column 1", "value"], 2),
        ("a,a,\n1,2,3\n", ["a", "a 2", "column 3"], 1),
        ("a,b\n1,2,3\n4,5,6\n", ["a", "b", "column 3"], 2),
        ("a,b,c,d,e\n1\n2\n3,4\n", ["a", "b", "c", "d", "e"], 3),
        ("All harbours\nPort,2026,2027\nOslo,1,2\n", ["Port", "2026", "2027"], 1),
        ("Harbours\nPort,Berths\nOslo,1\n", ["Port", "Berths"], 1),
        ("Run by,Al\nOn,2027-03-04\n\na,b,c\n1,2,3\n", ["a", "b", "c"], 1),
        ("[id],[name]\n1,Al\n", ["[id]", "[name]"], 1),
        ("a,b\n", ["a", "b"], 0),
        ("# Exported: today\nBoat\nTern\n", ["Boat"], 1),
        ("# of boats\n1\n", ["# of boats"], 1),
    ],
)
def test_the_header_is_found(text, columns, count):
    table = read(text)
    assert (table.columns, len(table.rows)) == (columns, count)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Oslo,7.5\nBergen,8\n", "may be a row of data"),
        ("Boats\n\nName\nTern\n", "may be a title"),
        ("Boats\nName,Port\nTern,Oslo\n", "read as one column"),
        ("Boat,Length\n,m\nTern,7\n", "may hold units"),
    ],
)
def test_a_row_that_may_be_something_else_is_pointed_out(text, doubt):
    assert [doubt in remark for remark in read(text).remarks] == [True]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n\n", "boats.csv is empty"),
        ('a,b\n1,"open\n2,x\n', "boats.csv, line 2: A quote is misplaced or not closed"),
        pytest.param("a\n" * (limits.MAX_ROWS + 1), "limit of 1,048,576 lines", id="long"),
        pytest.param("a," * 20_000, "limit of 16,384 columns", id="wide"),
        pytest.param(",".join(f"c{n}" for n in range(5001)) + "\n1" * 1000, "limit of 5,000,000 cells", id="padded"),
    ],
)
def test_what_cannot_be_read_is_refused(content, message):
    with pytest.raises(SetupError, match=re.escape(message)):
        read(content)
