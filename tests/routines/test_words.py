"""Making checks hold for other inputs, and comparing them with a page."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browser_agent.core.difference import contrasted
from browser_agent.core.wildcards import ANY, NUMBER
from browser_agent.routines.file import move_origin
from browser_agent.routines.inputs import fill
from browser_agent.routines.learning.lines import Line, call_to
from browser_agent.routines.learning.templates import Templates, as_node
from browser_agent.routines.page_words import is_page, says

MESSAGES = [
    ("Booking 17 for Tern was saved.", "Booking 1,204 for Søn & Co. was saved.", "Booking 17 for Tern was not saved."),
    ("The stay “Tern, 3 nights” was added.", "The stay “x” was added.", "The stay “Tern” was refused."),
    ("Tern is booked for 1 night on May 14, 2019.", "Søn & Co. is booked for 3 nights on June 2, 2020.", "Tern is not booked."),
    ("Saved as QX7-A2 in the Attic room.", "Saved as 99B-ZZ1 in the Loft room.", "Not saved as QX7-A2 in the Attic room."),
    ("Successfully deleted 1 booking.", "Successfully deleted 12 bookings.", "Successfully deleted 0 bookings."),
    ("已为Tern保存", "已为Søn & Co.保存", "无法保存"),
]  # fmt: skip


@pytest.mark.parametrize(("learnt_on", "later", "failure"), MESSAGES)
def test_a_confirmation_holds_for_other_inputs_and_not_for_a_failure(learnt_on, later, failure):
    template = Templates("Book {guest}", {"guest": "Tern"}).of_message(learnt_on)
    first, second = (Templates("", {"guest": guest}).filled(template) for guest in ("Tern", "Søn & Co."))
    assert says(learnt_on, first, True) and says(later, second, True) and not says(failure, first, True)


def test_whole_words_and_whole_numbers_count():
    assert says("Costs\n42 crowns", "costs 42") and says("a b", f"a {ANY} b")
    assert not any(says(text, "42") for text in ("142", "42.50", "x42"))


def test_pages():
    assert is_page("http://a/wiki/My-Page/?x=1", "/wiki/My Page") and is_page("http://a/#/b/7", f"/#/b/{NUMBER}")
    assert not is_page("http://a/b/7/edit", f"/b/{ANY}") and not is_page("http://a/b", "http://other/b")
    assert not is_page("http://a/b/new", f"/b/{NUMBER}")


def test_only_the_slots_of_inputs_are_filled():
    assert fill('{a} {{a}} {b} {"a": 1}', {"a": "{a}\\1"}) == '{a}\\1 {{a}} {b} {"a": 1}'


def test_only_that_origin_moves():
    source = '"http://a:80/x" "http://a:8000/" "http://a:80"'
    assert move_origin(source, "http://a:80/start", "https://b/y") == '"https://b/x" "http://a:8000/" "https://b"'


@given(st.text(st.characters(exclude_categories=["Cs", "Cn"])))
def test_a_pages_text_stays_text_in_the_code(text):
    templates = Templates("", {"guest": "Night Heron"})
    source = Line(call_to("keep", as_node(templates.of_typed(f"{text} Night Heron {text}")))).source
    assert eval(compile(ast.parse(source, mode="eval"), "", "eval"), {"keep": str, "guest": "X"}) == f"{text} X {text}"


def test_long_texts_are_cut_around_their_difference():
    expected, seen = contrasted(
        *(f"At {clock} {'word ' * 200}{days} days {'more ' * 200}" for clock, days in (("1:00", 14), ("2:30", 30)))
    )
    assert "14 days" in expected and "30 days" in seen and len(expected) < 400
