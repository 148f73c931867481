import csv
import json
import os
import re
import stat
from pathlib import Path

import pytest
from openpyxl import load_workbook

from browser_agent import SetupError
from browser_agent.data.reading import table_in
from browser_agent.data.writing import check_fits, write_file
from browser_agent.data.writing.formulas import guarded

CSV, XLSX, JSON = Path("out.csv"), Path("out.xlsx"), Path("out.json")
ORDINARY = [
    *("-89.2", "+5", "-1e-3", "-1,234.50", "-.5", "-5%", "-$5.00", "-", "--", "007", " padded ", "a = b - c; d"),
    *("Zoë, \"the\" Heron", "two\r\nlines\nmore", "To do:\n- paint\n- sail", "1; -2; +3", "al@example.org", "'quoted"),
    *("\nlate", "tab\tbed", "#N/A", "_x000D_", "名前 🙂", "", "12345678901234567890"),
]  # fmt: skip


def csv_rows():
    with CSV.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.xlsx", "out.json", "out.jsonl"])
def test_ordinary_rows_read_back_equal(name):
    rows = [{"id": f"r{number}", "value": text} for number, text in enumerate(ORDINARY)]
    assert write_file(Path(name), rows) == []
    table = table_in(Path(name))
    assert (table.as_dicts(), table.remarks) == (rows, [])


@pytest.mark.parametrize(
    ("data", "rows"),
    [
        ([{"a": 1}, {"b": None, "a": -89.2}, {"c": {"d": ["é"]}}], [["a", "b", "c"], ["1", "", ""], ["-89.2", "", ""], ["", "", '{"d": ["é"]}']]),
        ([["a", "b"], [True, -1e-30], [10**20]], [["a", "b"], ["true", "-1e-30"], [str(10**20)]]),
        (["x", None, 2], [["value"], ["x"], [""], ["2"]]),
        ({"a": 1, "b": [2]}, [["a", "b"], ["1", "[2]"]]),
        ({"boats": [{"a": 1}]}, [["a"], ["1"]]),
        ({"boats": ["Tern"]}, [["boats"], ["Tern"]]),
        ("Yes, it is", [["value"], ["Yes, it is"]]),
        (-4, [["value"], ["-4"]]),
        ([], []),
        ('a;b\n"=A1";-1,5\n', [["a", "b"], ["'=A1", "-1,5"]]),
        ('[{"a": 1}]', [["a"], ["1"]]),
    ],
)  # fmt: skip
def test_any_plain_value_becomes_rows(data, rows):
    write_file(CSV, data)
    assert csv_rows() == rows


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((start + "A1", f"'{start}A1") for start in ("=", "+", "-", "@", " =", "＝", '"=', "\x01=")),
        *((text, f"'{text}") for text in ("-1+1", "+1 555 0100", "-2+cmd|x!A0", "=5", "- item")),
        ("\t=A1", "'\t'=A1"),
        ("a;=A1\r\n+A2\r@x", "a;'=A1\r\n'+A2\r'@x"),
        ("a\n- SUM(A1)", "a\n'- SUM(A1)"),
        ("\x1c" * 99 + "a-b", "\x1c" * 99 + "a-b"),
        ("-5;-A1", "'-5;'-A1"),
    ],
)
def test_no_csv_cell_becomes_a_formula(text, cell):
    assert guarded(text) == cell


def test_a_single_column_reads_back_as_one():
    rows = [{"Boat tags": text} for text in ("old;red", "", "new;blue", "new;red", "old;tan")]
    write_file(CSV, rows)
    assert table_in(CSV).as_dicts() == rows


def test_what_is_altered_in_csv_is_told():
    guard, replaced = write_file(CSV, [{"=a": "@b", "c": "x\0\ud800"}])
    assert csv_rows() == [["'=a", "c"], ["'@b", "x\ufffd\ufffd"]]
    assert (guard.endswith(": A1, A2."), replaced.endswith(": B2.")) == (True, True)


def test_csv_has_a_byte_order_mark_only_where_excel_needs_one():
    write_file(CSV, [["a"]])
    assert CSV.read_bytes() == b"a\r\n"
    write_file(CSV, [["é"]])
    assert CSV.read_bytes() == "\ufeffé\r\n".encode()


def test_a_workbook_holds_text_as_text_and_numbers_whole():
    remarks = write_file(XLSX, [["=A1", "#N/A", "-89.2", 0.1 + 0.2, "next", -5, True, 2**63, "a\x07", float("inf")]])
    cells = [(cell.value, cell.data_type) for cell in load_workbook(XLSX).active[1]]
    assert cells == [("=A1", "s"), ("#N/A", "s"), ("-89.2", "s"), (0.1 + 0.2, "n"), ("next", "s"), (-5, "n"), (True, "b"), (str(2**63), "s"), ("a\ufffd", "s"), ("Infinity", "s")]  # fmt: skip
    assert [remark[-3:] for remark in remarks] == ["H1.", "I1.", "J1."]


@pytest.mark.parametrize(
    ("data", "content", "remarks"),
    [
        ('{"a": 1.10}', {"a": 1.1}, 0),
        ("123", "123", 0),
        ("{broken", "{broken", 1),
        ([float("nan"), 2**70, "\ud800"], [None, 2**70, "\ud800"], 1),
        ("[NaN]", [None], 1),
    ],
)
def test_json_is_valid_and_encoded_once(data, content, remarks):
    assert len(write_file(JSON, data)) == remarks
    assert json.loads(JSON.read_bytes()) == content


@pytest.mark.parametrize(("data", "text"), [("=a\r\nb", "=a\r\nb"), (["a", "b"], "a\nb\n"), ({"a": 1}, '{\n  "a": 1\n}\n')])  # fmt: skip
def test_any_other_ending_is_text(data, text):
    write_file(Path("notes.md"), data)
    assert Path("notes.md").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("suffix", "data", "message"),
    [
        (".xlsx", [{"a": "🙂" * 16_384}], "cell A2 has more than the 32,767 characters"),
        (".xlsx", [0] * 2**20, "limit of 1,048,576 rows"),
        (".xlsx", [[0] * 16_385], "limit of 16,384 columns"),
        (".csv", [{"a": 1}, [2]], "item 2 is not a dict"),
        (".csv", 'a,b\n"1" x,2\n', "row 2: A quote is misplaced"),
        (".xls", "=A1", ".xls files cannot be written"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_does_not_fit_is_refused_and_the_file_is_kept(suffix, data, message):
    path = Path(f"out{suffix}")
    path.write_text("before")
    for attempt in (lambda: check_fits(suffix, data), lambda: write_file(path, data)):
        with pytest.raises(SetupError, match=re.escape(message)):
            attempt()
    assert path.read_text() == "before"


def test_a_link_and_permissions_are_kept_and_only_a_file_is_replaced():
    real = Path("real.csv")
    real.touch(0o640)
    CSV.symlink_to(real)
    write_file(CSV, [[1]])
    assert (CSV.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "1\n", 0o640)
    os.mkfifo("pipe.csv")
    for name, message in (("pipe.csv", "it is not a file"), ("none/out.csv", "No such file")):
        with pytest.raises(SetupError, match=message):
            write_file(Path(name), [[1]])
    assert not list(Path().glob(".*draft"))
