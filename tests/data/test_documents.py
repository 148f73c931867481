"""PDFs, pictures, plain text, and files that are not what their names say."""

import gzip
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject, TextStringObject

from browser_agent import SetupError
from browser_agent.data.reading import pdf_pages, picture_in, table_in, text_in
from browser_agent.data.writing import write_file

LOGIN = b"\n<!DOCTYPE html><html><head><title>Log in &amp; go</title></head><body>a,b</body></html>"


def saved(content, name="export"):
    Path(name).write_bytes(content)
    return Path(name)


def names(**entries):
    return DictionaryObject({NameObject(f"/{key}"): NameObject(value) if type(value) is str else value for key, value in entries.items()})  # fmt: skip


def pdf(*texts, **encryption):
    """A page with no text is red."""
    writer, output = PdfWriter(), io.BytesIO()
    for text in texts:
        page, drawing = writer.add_blank_page(200, 100), ContentStream(None, None)
        drawing.set_data(f"BT /F 12 Tf 10 50 Td ({text}) Tj ET".encode() if text else b"1 0 0 rg 0 0 200 100 re f")
        page[NameObject("/Resources")] = names(Font=names(F=names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")))  # fmt: skip
        page.replace_contents(drawing)
    if encryption:
        writer.encrypt(**encryption, owner_password="owner", algorithm="AES-128")
    writer.write(output)
    return output.getvalue()


def zipped(*parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for part in parts:
            archive.writestr(part, "a,b")
    return output.getvalue()


def png():
    output = io.BytesIO()
    Image.new("RGB", (4, 3), "blue").save(output, "PNG")
    return output.getvalue()


def test_a_pdf_has_a_heading_for_each_page_and_names_those_without_text():
    document = text_in(saved(pdf("Fee 40", "", "Paid")))
    assert document.text == "## PDF page 1\n\nFee 40\n\n## PDF page 2\n\n\n\n## PDF page 3\n\nPaid"
    assert document.remarks == [
        "There is no text on page 2 of 3, as in a scan. look_at('export', page=2) shows a page."
    ]


def test_pages_are_drawn_on_any_thread():
    path = saved(pdf("Fee 40", ""))
    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(lambda page: picture_in(path, page), [1, 2, 1, 2]))
    shown = [(image.size, image.getpixel((5, 5)), count) for image, count in pictures]
    assert shown == [((1568, 784), (255, 255, 255), 2), ((1568, 784), (255, 0, 0), 2)] * 2
    for page in (0, 3):
        with pytest.raises(SetupError, match=f"has 2 pages, so there is no page {page}"):
            picture_in(path, page)


def test_a_pdf_that_only_forbids_changes_is_read():
    assert pdf_pages(pdf("Fee 40", user_password="")) == ["Fee 40"]


@pytest.mark.parametrize("read", [text_in, picture_in])
def test_a_protected_or_damaged_pdf_is_refused(read):
    with pytest.raises(SetupError, match="export is protected by a password"):
        read(saved(pdf("Fee 40", user_password="secret")))
    with pytest.raises(SetupError, match="export is damaged or cut short"):
        read(saved(pdf("Fee 40")[:150]))


def test_a_picture_is_one_page():
    image, pages = picture_in(saved(png()))
    assert (image.size, image.getpixel((0, 0)), pages) == ((4, 3), (0, 0, 255), 1)
    with pytest.raises(SetupError, match="has 1 page, so there is no page 2"):
        picture_in(Path("export"), 2)


def test_a_scan_in_a_tiff_file_has_pages():
    Image.new("RGB", (4, 3), "blue").save("scan.tif", save_all=True, append_images=[Image.new("RGB", (4, 3), "red")])
    image, pages = picture_in(Path("scan.tif"), 2)
    assert (image.getpixel((0, 0)), pages) == ((255, 0, 0), 2)


def test_what_was_filled_into_a_pdf_form_is_read():
    writer = PdfWriter(io.BytesIO(pdf("Permit")))
    fields = [("Boat", "/Tx", TextStringObject("Tern")), ("Paid", "/Btn", "/Yes"), ("Late", "/Btn", "/Off")]
    for label, kind, value in fields:
        writer.add_annotation(0, names(Subtype="/Widget", T=TextStringObject(label), FT=kind, V=value))
    writer.write("permit.pdf")
    assert text_in(Path("permit.pdf")).text == "## PDF page 1\n\nPermit\nBoat: [Tern]\nPaid: [Yes]"


def test_the_content_decides_and_not_the_name():
    write_file(Path("boats.xlsx"), [{"a": 1, "b": 2}])
    assert table_in(Path("boats.xlsx").rename("boats.xls")).rows == [[1, 2]]
    assert table_in(saved(b"a\tb\n1\t2\n", "boats.xls")).rows == [["1", "2"]]
    assert table_in(saved(b"BMI,GIF\n1,2\n", "boats.png")).rows == [["1", "2"]]
    assert text_in(saved(LOGIN, "bill.pdf")).remarks == ['bill.pdf is not what its name says: it is a web page titled "Log in & go".']  # fmt: skip


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LOGIN, 'is a web page titled "Log in & go"'),
        (b'<?xml version="1.0"?><rows/>', "is an XML document"),
        (pdf("Fee"), "is a PDF, not a table. Use read_file('boats.csv')"),
        (png(), "is a picture, not a table. Use look_at('boats.csv')"),
        (zipped("a.csv", "b.csv"), "is a zip archive (a.csv, b.csv)"),
        (zipped("a.csv")[:40], "is a workbook or zip archive that is damaged or cut short"),
        (zipped("[Content_Types].xml", "word/document.xml"), "is a Word document"),
        (gzip.compress(b"a,b"), "is a compressed archive"),
        (b"\xd0\xcf\x11\xe0", "is in an old Office format"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is protected by a password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_called_what_it_is(content, message):
    with pytest.raises(SetupError, match=re.escape(f"boats.csv {message}")):
        table_in(saved(content, "boats.csv").absolute())


def test_text_comes_with_its_encoding():
    document = text_in(saved("Zoë\r\nAl".encode("utf-16")))
    assert (document.text, document.remarks) == ("Zoë\nAl", ["export is not UTF-8, and was read as UTF-16."])
    table = table_in(saved("Имя;Лодка\nЯн;Чайка".encode("cp1251")), encoding="cp1251")
    assert (table.rows, table.remarks) == ([["Ян", "Чайка"]], ["export is not UTF-8, and was read as cp1251."])


def test_a_file_that_is_too_large_is_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(101 * 2**20)
    with pytest.raises(SetupError, match=r"^big\.csv is larger than the limit of 100 MB"):
        text_in(Path("big.csv").absolute())
