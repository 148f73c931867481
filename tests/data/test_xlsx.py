import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from openpyxl import Workbook

from browser_agent import SetupError
from browser_agent.data.reading import table_in, text_in, xlsx_table

PATH = Path("boats.xlsx")


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def read(book, *merged, **options):
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(PATH)
    return table_in(PATH, **options)


def rewrite(change):
    with zipfile.ZipFile(PATH) as original:
        parts = {name: original.read(name) for name in original.namelist()}
    with zipfile.ZipFile(PATH, "w", zipfile.ZIP_DEFLATED) as changed:
        for name, xml in parts.items():
            changed.writestr(name, change(xml) if "worksheets/" in name else xml)


def test_values_keep_their_types():
    cases = [
        (7, "General", 7),
        (7.0, "0.00", 7),
        (-89.2, "General", -89.2),
        (1234.5, '"$"#,##0.00', 1234.5),
        (0.155, "0.0%", 0.155),
        (True, "General", True),
        (" 007", "General", " 007"),
        (501, "00000", "00501"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (None, "General", ""),
        (date(2027, 3, 4), "mm-dd-yy", "2027-03-04"),
        (datetime(2027, 3, 4), "d.m.yy h:mm", "2027-03-04T00:00:00"),
        (datetime(2027, 3, 4, 19, 5), "d.m.yy", "2027-03-04T19:05:00"),
        (time(9, 30), "h:mm", "09:30:00"),
        (timedelta(hours=26), "[h]:mm", "26:00:00"),
        ("a_x000D_\nb", "General", "a\r\nb"),
    ]
    book = workbook(Boats=[["n", "value"], *([number, value] for number, (value, _, _) in enumerate(cases))])
    for number, (_, code, _) in enumerate(cases, 2):
        book.active.cell(number, 2).number_format = code
    table = read(book)
    assert [(value, type(value)) for _, value in table.rows] == [(value, type(value)) for _, _, value in cases]
    assert table.remarks == [
        "Percentages in column B are fractions: 0.5 is 50%.",
        "There is text among the numbers in the column value (' 007').",
    ]


def test_styled_text_is_joined_without_its_reading_aid():
    read(workbook(Boats=[["name"], ["Tern"], [1]]))
    runs = "<is><r><t>東</t></r><r><rPr><b/></rPr><t>京</t></r><rPh sb='0' eb='2'><t>とうきょう</t></rPh></is>"
    rewrite(lambda xml: re.sub(rb'<c r="A3".*?</c>', f'<c r="A3" t="inlineStr">{runs}</c>'.encode(), xml))
    assert table_in(PATH).rows == [["Tern"], ["東京"]]


def test_the_first_visible_sheet_with_data_is_read_and_the_others_are_named():
    book = workbook(Empty=[], Lookup=[["code"], [1]], Boats=[["name"], ["Tern"]], Crew=[["name"], ["Al"]])
    book["Lookup"].sheet_state = "hidden"
    table = read(book)
    assert table.rows == [["Tern"]]
    assert table.remarks == ["This is the sheet 'Boats'. `sheet=` chooses another: 'Lookup' (hidden), 'Crew'."]
    assert (table_in(PATH, sheet="crew").rows, table_in(PATH, sheet="Lookup").rows) == ([["Al"]], [[1]])
    with pytest.raises(SetupError, match=r"no sheet named Piers\. It has: Empty, Lookup, Boats, Crew"):
        table_in(PATH, sheet="Piers")
    with pytest.raises(SetupError, match=r"'Empty' of boats\.xlsx is empty"):
        table_in(PATH, sheet="Empty")
    assert text_in(PATH).text.startswith("## Sheet Empty\n\n(empty)\n\n## Sheet Lookup (hidden)\n\ncode\n1\n\n")


def test_a_title_a_margin_stacked_headers_and_merged_cells():
    rows = [
        [None, "Berths"],
        [],
        [None, "Pier", "2026", None, "2027"],
        [None, None, "Sail", "Motor", "Sail", "Motor"],
        [None, "East", 1, 2, 3, 4],
        [None, None, 5, 6, "closed"],
        [None, "Visitors"],
        [None, "West", 7, 8, 9, 0],
    ]
    table = read(workbook(Berths=rows), "B1:F1", "B3:B4", "C3:D3", "E3:F3", "B5:B6", "E6:F6", "B7:F7")
    assert table.columns == ["Pier", "2026 / Sail", "2026 / Motor", "2027 / Sail", "2027 / Motor"]
    assert table.rows == [["East", 1, 2, 3, 4], ["East", 5, 6, "closed", "closed"], ["Visitors", "", "", "", ""], ["West", 7, 8, 9, 0]]  # fmt: skip
    assert table.remarks[0] == "The header is row 3. Above it, and left out: Berths"
    assert table.remarks[1].endswith("covers: rows 5, 6.")
    assert "East | 1 | 2 | 3 | 4\n" in text_in(PATH).text


def test_a_merged_header_takes_the_next_row_only_if_that_names_its_parts():
    stacked = read(workbook(A=[[None, "Size"], ["Boat", "Length", "Beam"], ["Tern", 7, 2]]), "B1:C1")
    assert stacked.as_dicts() == [{"Boat": "Tern", "Size / Length": 7, "Size / Beam": 2}]
    wide = read(workbook(A=[["Boat", "Size"], ["Tern", 7, 2], ["Heron", 9, 3]]), "B1:C1")
    assert (wide.columns, len(wide.rows)) == (["Boat", "Size", "Size 2"], 2)


def test_hidden_cells_and_formulas_without_a_value_are_told():
    book = workbook(Boats=[["name", "fee", "double"], ["Tern", 2, "=B2*2"], ["Heron", 3, "=B3*2"]])
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.save(PATH)
    rewrite(lambda xml: re.sub(rb"(B2\*2</f>)<v ?(/>|></v>)", rb"\1<v>4</v>", xml).replace(b'ref="A1:C3"', b'ref="A1"'))
    table = table_in(PATH)
    assert table.rows == [["Tern", 2, 4], ["Heron", 3, ""]]
    for remark, words in zip(table.remarks, ["no saved value in C3", "included: row 3", "included: column B"], strict=True):  # fmt: skip
        assert words in remark


def test_far_cells_and_huge_merged_ranges_cost_nothing():
    book = workbook(Boats=[["name", "fee"], ["Tern", 2], ["Heron"]])
    book.active["XFD1000000"] = "stray"
    book.save(PATH)
    rewrite(lambda xml: xml.replace(b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="B2:B999999"/></mergeCells>'))  # fmt: skip
    assert table_in(PATH).rows == [["Tern", 2, ""], ["Heron", 2, ""], ["", "", "stray"]]


def test_a_workbook_that_is_too_large_or_damaged_is_refused(monkeypatch):
    read(workbook(Boats=[["name"]]))
    rewrite(lambda xml: xml[: len(xml) // 2])
    with pytest.raises(SetupError, match=r"boats\.xlsx cannot be read as a workbook"):
        table_in(PATH)
    rewrite(lambda xml: xml + b" " * 2**21)
    monkeypatch.setattr(xlsx_table, "MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(SetupError, match="unpacks to more than the limit of 1 MB"):
        text_in(PATH)
