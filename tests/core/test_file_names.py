from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browser_agent.core.file_names import numbered, numbered_as_first_released, safe_name


@pytest.mark.parametrize(
    "name",
    ["हिन्दी.csv", "ที่นี่.csv", "نامه\u200cها.pdf", "报告，2026.xlsx", "👩\u200d🔬 & co, 50%.png", "README", "a.b.tar.gz"],
)
def test_an_ordinary_name_stays(name):
    assert safe_name(name) == name


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("Cafe\u0301.csv", "Café.csv"),
        ("../../etc/passwd", "_.._etc_passwd"),
        ("C:\\a\0.txt", "C__a_.txt"),
        (" .hidden.txt. ", "hidden.txt"),
        (".csv", "unnamed.csv"),
        ("..", "unnamed"),
        ("photo\u202egnp.exe", "photognp.exe"),
        ("a\u2028\u00a0b\ud800", "a b_"),
        ("nul.txt", "_nul.txt"),
        ("a" * 300 + ".tar.gz", "a" * 233 + ".tar.gz"),
        ("aaa" + "कि" * 100 + ".csv", "aaa" + "कि" * 38 + ".csv"),
    ],
)
def test_a_name_is_made_safe(name, safe):
    assert safe_name(name) == safe


@given(st.text(st.sampled_from(". /a\u0301ह\u202e😀") | st.characters(), max_size=200))
def test_any_name_is_one_visible_file_with_room_for_a_number(name):
    safe = safe_name(name)
    assert safe and safe[0] != "." and "/" not in safe and len(safe.encode()) <= 240


def test_a_number_goes_before_the_whole_ending():
    assert list(islice(numbered("a.tar.gz"), 3)) == ["a.tar.gz", "a (2).tar.gz", "a (3).tar.gz"]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("R&D, Q1's.csv", "R_D_ Q1_s.csv", "R_D_ Q1_s (2).csv"),
        ("a.tar.gz", "a.tar.gz", "a.tar (2).gz"),
        ("x" * 90 + ".csv", "x" * 60 + ".csv", "x" * 60 + " (2).csv"),
        ("..", "download", "download (2)"),
    ],
)
def test_older_rules_keep_the_names_that_they_gave(name, first, second):
    assert list(islice(numbered_as_first_released(name), 2)) == [first, second]
