import pytest

from browser_agent import SetupError
from browser_agent.core.encodings import decode_text

NAMES = ["é", "Zoë", "José;Müller\r\nFrançois;Åsa", "€ 5 – “Ærø”", "ÀÉÎÕÜ" * 999, "a" * 9000 + "é", "§±¶×÷" * 9]
ODD = ["", "a", "§±¶×÷\x01\x02" * 999, "Ã©", "# coding: cp1252\né", "+/v8 is how UTF-7 starts", "名a🙂Жש\u0301" * 9]


@pytest.mark.parametrize("named", [None, "gbk"])
@pytest.mark.parametrize("text", ODD + NAMES, ids=range(len(ODD + NAMES)))
def test_unicode_is_never_misread_whatever_it_looks_like_or_is_named(text, named):
    assert decode_text(text.encode(), "a.txt", named) == (text, None)
    assert decode_text(text.encode("utf-8-sig"), "a.txt", named) == (text, None)
    for order in ("utf-16-le", "utf-16-be"):
        assert decode_text(f"\ufeff{text}".encode(order), "a.txt", named) == (text, "a.txt is not UTF-8, and was read as UTF-16.")  # fmt: skip


@pytest.mark.parametrize("text", NAMES, ids=range(len(NAMES)))
def test_windows_1252_is_read_and_named(text):
    decoded = decode_text(text.encode("cp1252"), "a.txt")
    assert decoded.text == text
    assert "read as Windows-1252. If letters look wrong, it needs a run with --encoding" in decoded.remark


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("windows-1251", "Ян"), ("Shift_JIS", "名前"), ("latin2", "Łódź"), ("latin-1", "é"), ("macroman", "é"), ("cp850", "é"), ("koi8-r", "Ян"), ("gbk", "名字"), ("utf-16-le", "Al"), ("utf-32", "é")],
)  # fmt: skip
def test_any_other_encoding_can_be_named(encoding, text):
    assert decode_text(text.encode(encoding), "a.txt", encoding) == (text, f"a.txt is not UTF-8, and was read as {encoding}.")  # fmt: skip


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"one\n" + "two\n".encode("utf-16-le"), "a.txt, line 2: a NUL character"),
        ("one".encode("utf-16-le"), "a.txt, line 1: a NUL character"),
        ("one\n".encode("utf-16") + b"two", "a NUL character"),
        (b"\x81\x8d", "a.txt is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with --encoding"),
    ],
)
def test_what_is_not_text_is_refused_by_name(data, message):
    with pytest.raises(SetupError, match=message):
        decode_text(data, "a.txt")
