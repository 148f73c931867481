"""Each kind of text file that a user hands in, as Windows saves it."""

import json
import shutil
from pathlib import Path

import pytest

import browser_agent
from browser_agent import SetupError
from browser_agent.agent.credentials import secrets_of
from browser_agent.agent.progress import Progress
from browser_agent.batch.rows import read_rows
from browser_agent.browser.launch.storage_state import read_storage_state
from browser_agent.core.files import read_versioned
from browser_agent.identity.gallery import Entry
from browser_agent.replay import recording
from browser_agent.routines import saving
from browser_agent.routines.file import Routine
from browser_agent.settings import Settings
from tests.support.servers import FIXTURES

# How the file is saved, the setting, a word, and the name that the user is told.
CASES = [
    ("cp1252", None, "Zoë", "Windows-1252"),
    ("utf-16", None, "Zoë", "UTF-16"),
    ("cp932", "cp932", "名前、", "cp932"),
]
each_encoding = pytest.mark.parametrize(("saved_as", "setting", "word", "told"), CASES, ids=[case[0] for case in CASES])
VERDICT = {"appearance": ["A hat."], "verdict": "inconclusive", "reason": "No photo.", "evidence": []}


class Notices(Progress):
    def __init__(self):
        self.texts = []

    def notice(self, text):
        self.texts.append(text)


def saved(name, content, encoding):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    path = Path(name).absolute()
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    return path


def gallery(**notes):
    Path("gallery").mkdir(exist_ok=True)
    for name, data in notes.items():
        shutil.copy(FIXTURES / "guests/guest-01.jpg", f"gallery/{name}.jpg")
        Path(f"gallery/{name}.txt").write_bytes(data)
    return "gallery"


@each_encoding
def test_a_batch_file(saved_as, setting, word, told):
    for path in (saved("rows.csv", f"id;task\n1;{word}\n", saved_as), saved("rows.jsonl", {"task": word}, saved_as)):
        notices = []
        assert [row.task for row in read_rows(path, notify=notices.append, encoding=setting)] == [word]
        assert [f"read as {told}." in notice for notice in notices] == [True]


@each_encoding
def test_a_storage_state_and_a_har_file(saved_as, setting, word, told, caplog):
    origins = [{"origin": "http://127.0.0.1", "localStorage": [{"name": "who", "value": word}]}]
    state = read_storage_state(saved("state.json", {"origins": origins}, saved_as), setting)
    assert word in state.model_dump_json()
    entry = {"request": {"method": "GET", "url": "http://127.0.0.1/", "headers": []}, "response": {"status": 200, "headers": [], "content": {"text": word}}, "startedDateTime": "2027-03-04T00:00:00Z"}  # fmt: skip
    _, (exchange,) = recording.load(saved("pages.har", {"log": {"entries": [entry]}}, saved_as), setting)
    assert bytes(exchange.response.body).decode() == word
    assert [f"read as {told}." in message for message in caplog.messages] == [True, True]


@each_encoding
def test_a_routine_which_healing_then_saves_as_utf_8(saved_as, setting, word, told):
    path = saved("book.py", f"click('{word}')\n", saved_as)
    routine = Routine.load(path, setting)
    assert saving.update(routine, f"{routine.source}refresh()\n", Path("locks"))
    assert path.read_bytes() == f"\ufeffclick('{word}')\r\nrefresh()\r\n".encode()


@each_encoding
def test_a_secret_in_dot_env(saved_as, setting, word, told):
    saved(".env", f"PIN={word}-1234\n", saved_as)
    secrets = secrets_of(Settings(secret="PIN@door.example", encoding=setting))
    assert secrets.redact(f"It is {word}-1234.") == "It is {{PIN}}."


def test_a_schema(model):
    model.script("final_answer({'who': 'Ян'})")
    schema = saved("schema.json", {"type": "object", "properties": {"who": {"const": "Ян"}}}, "cp1251")
    assert browser_agent.run("Who?", schema=schema, encoding="cp1251", no_browser=True).answer == {"who": "Ян"}


def test_a_gallerys_notes(model):
    folder, notices = gallery(Heron="Шляпа".encode("cp1251"), Tern="Zoë's cape".encode("utf-16")), Notices()
    model.script("look_at('gallery:Tern')", f"final_answer({VERDICT})")
    browser_agent.verify("Heron", gallery=folder, encoding="cp1251", no_browser=True, progress=notices)
    assert ("Шляпа" in model.requests[0].text, "Zoë's cape" in model.requests[1].text) == (True, True)
    assert notices.texts == [
        "gallery/Heron.txt is not UTF-8, and was read as cp1251.",
        "gallery/Tern.txt is not UTF-8, and was read as UTF-16.",
    ]


def test_notes_with_nuls_are_refused_but_a_recording_that_was_made_with_them_replays(model, monkeypatch):
    options = {"gallery": gallery(Heron=b"A hat.\n" + "A cape.".encode("utf-16-le")), "no_browser": True}
    with pytest.raises(SetupError, match=r"Heron\.txt, line 2: a NUL character"):
        browser_agent.verify("Heron", **options)
    model.script(f"final_answer({VERDICT})")
    with monkeypatch.context() as earlier:
        earlier.setattr(Entry, "notes", lambda entry, *_: entry.notes_as_first_released())
        browser_agent.verify("Heron", record="tape", **options)
    assert browser_agent.verify("Heron", replay="tape", **options).status == "done"


def test_our_own_files_stay_strict():
    with pytest.raises(SetupError, match="line 1: not UTF-8"):
        read_versioned(saved("recording.json", {"version": 1, "who": "Zoë"}, "cp1252"), recording.Recording)
