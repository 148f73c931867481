"""`--heal` on a routine. Replies are scripted."""

from pathlib import Path

import pytest

from browser_agent.storage.folder import StoredRun
from tests.routines.desk import Desk
from tests.support.numbered import by_number
from tests.support.servers import Http

BOOKED = {"guest": "Tern", "room": "Loft", "paid": "on"}


@pytest.fixture
def heal(agent, model, book):
    def heal(*replies, **options):
        model.script(*map(by_number, replies))
        heal.before = book.read_bytes()
        return agent.routine(book, inputs={"guest": "Tern"}, heal=True, **options)

    return heal


def test_the_target_is_mended_and_the_users_edits_stay(heal, agent, model, desk, book):
    edited = book.read_text().replace("tick(", 'write("VIP", into="Notes")  # Ours\n# Always\ntick(')
    book.write_bytes(b"\xef\xbb\xbf" + edited.replace("\n", "\r\n").encode())
    book.chmod(0o640)
    with Desk() as elsewhere:
        elsewhere.guest_label = "Visitor"
        result = heal('write("Tern", into=<<textbox "Visitor>>)\nclick(<<button "Save">>)', url=elsewhere.url())
        assert (result.status, result.answer, elsewhere.posts) == ("done", 41, [BOOKED | {"notes": "VIP"}])
    assert book.read_bytes() == heal.before.replace(b'TextField("Guest")', b'TextField("Visitor")')
    assert book.stat().st_mode & 0o777 == 0o640
    assert 'must not be done again:\n```python\nclick(Link("New booking"))' in model.requests[0].text
    assert result.divergence.line == 12
    assert '+write(guest, into=TextField("Visitor"))' in StoredRun(Path(result.run_dir)).info.repair


def test_the_model_is_told_when_the_start_of_a_long_routine_is_left_out(heal, model, desk, book):
    book.write_text(book.read_text().replace("click(Link(", f'notes = "{"x" * 7000}"\nclick(Link('))
    desk.guest_label = "Visitor"
    assert heal('write(guest, into="Visitor")\nfinal_answer("done")').answer == 41
    done = model.requests[0].text.partition("must not be done again:")[2].partition("It stopped")[0]
    assert "earlier characters]" in done and 'click(Link("New booking"))' in done


def test_two_changes_are_mended_one_after_the_other(heal, agent, desk, book):
    desk.new_label, desk.save_label = "Add a stay", "Store"
    result = heal(
        'click(<<link "Add a stay">>)\nwrite(guest, into="Notes")', 'click(<<button "Store">>)\nfinal_answer("typed")'
    )
    assert (result.answer, desk.posts) == (41, [BOOKED])
    assert book.read_bytes() == heal.before.replace(b'Link("New booking")', b'Link("Add a stay")').replace(
        b'"Save"', b'"Store"'
    )


def test_a_new_step_goes_in_before_the_check(heal, desk, book):
    desk.asks_to_confirm = True
    assert heal('click(<<button "Confirm">>)').answer == 41
    assert 'click(Button("Save"))\nclick(Button("Confirm"))\nexpect(' in book.read_text()


@pytest.mark.parametrize("problem", ["500", "<p class=error>Full</p>", "<p>We are full</p>"])
def test_a_broken_site_is_not_given_to_the_model(heal, model, desk, book, problem):
    desk.on_save = lambda _: Http("Oops", 500) if problem == "500" else desk.form(problem)
    assert (heal().status, model.requests, len(desk.posts)) == ("diverged", [], 1)


def test_a_server_error_after_the_models_step_stays_diverged(heal, desk, book):
    desk.save_label, desk.on_save = "Store", lambda _: Http("Oops", 500)
    result = heal('click("Store")\ngo_to("/bookings/1")\nfinal_answer("fine")')
    assert (result.status, result.answer, book.read_bytes()) == ("diverged", None, heal.before)
    assert "HTTP 500" in result.error


def test_a_submit_is_not_repeated_and_the_check_must_still_hold(heal, model, desk, book):
    desk.on_save = lambda _: Http(status=303, headers={"Location": "/"})
    result = heal('click("New booking")\nwrite(guest, into="Guest")\nclick("Save")', 'final_answer("booked")')
    assert (result.status, len(desk.posts), book.read_bytes()) == ("diverged", 1, heal.before)
    assert "must not be sent again" in model.requests[1].latest


def test_an_input_cannot_be_dropped(heal, model, desk, book):
    desk.guest_label = "Visitor"
    result = heal('final_answer("done")', 'give_up("There is no such field")')
    assert "uses the input guest" in model.requests[1].latest
    assert (result.status, desk.posts, book.read_bytes()) == ("diverged", [], heal.before)
    assert "There is no such field" in result.error


def test_the_model_cannot_take_a_look_alike(heal, model, desk, book):
    book.write_text('click(Button("Cancel", within=guest))\nexpect(sent=True)')
    desk.bookings[9] = ("Tern II", "Loft")
    result = heal('click(<<button "Cancel" in "Tern II>>)', 'give_up("Not there")', url=desk.url())
    assert (result.status, desk.posts) == ("diverged", [])
    assert '"Tern II" is not "Tern"' in model.requests[1].latest


def test_a_changed_answer_is_saved_only_if_it_is_computed(heal, agent, desk, book):
    book.write_text(book.read_text().replace("#no", "#gone"))
    assert heal("final_answer(41)").answer == 41 and book.read_bytes() == heal.before
    agent.reset()
    agent.page.Config.implicit_wait_secs = 0.2
    assert heal('final_answer(int(S("#no").value))').answer == 48
    assert book.read_bytes() == heal.before.replace(b"#gone", b"#no")


def test_a_file_that_was_edited_meanwhile_is_left_alone(agent, model, desk, book):
    desk.save_label = "Store"
    model.script(lambda _: book.write_text("refresh()  # Mine") and 'click("Store")')
    result = agent.routine(book, inputs={"guest": "Tern"}, heal=True)
    assert (result.status, book.read_text()) == ("done", "refresh()  # Mine")
    assert "was changed while the routine ran" in StoredRun(Path(result.run_dir)).info.warnings[0]


def test_a_tick_cannot_be_dropped_nor_a_value_changed(heal, model, desk, book):
    book.write_text(book.read_text().replace('CheckBox("Paid")', 'CheckBox("Settled")'))
    result = heal('click("Save")', 'write("Book", into="Guest")', 'guest = "Auk"', 'click("Paid")\nclick("Save")')
    refusals = ["Line 14 comes first", "its value must stay", "guest is an input"]
    assert all(words in request.latest for words, request in zip(refusals, model.requests[1:], strict=True))
    assert (result.status, desk.posts) == ("done", [BOOKED])
    assert book.read_bytes() == heal.before.replace(b"Settled", b"Paid")
