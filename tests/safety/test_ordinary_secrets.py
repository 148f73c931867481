"""A secret may be spelt like one of our own words. It is still hidden, and nothing of ours is rewritten."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

import browser_agent
from browser_agent.safety.policy import HostPattern
from browser_agent.safety.redaction import Secret, Secrets
from browser_agent.storage.folder import StoredRun
from browser_agent.storage.report import write_report
from tests.support.servers import FIXTURES

SCHEMA = {
    "type": "object",
    "properties": {"user": {"enum": ["editor", "guest"]}, "seats": {"type": "number"}},
    "required": ["user", "seats"],
}


def test_a_run_is_recorded_and_replayed(model, site, monkeypatch):
    values = ["editor", "secret", "number", "user", "done", "write", str(datetime.now(UTC).year)]
    logins = {f"LOGIN_{letter}": value for letter, value in zip("ABCDEFG", values, strict=True)}
    secrets, placeholders = [f"{name}@127.0.0.1" for name in logins], ["{{" + name + "}}" for name in logins]
    for name, value in logins.items():
        monkeypatch.setenv(name, value)
    field = "<input aria-label={0} onchange=\"nextSibling.innerText = 'Hello ' + value; ev(value)\"><p></p>"
    url = site.page("".join(map(field.format, logins)))
    model.script(
        "".join(f"write('{{{{{name}}}}}', into='{name}')\n" for name in logins) + "press(TAB)\nnumber = 2",
        "final_answer({'user': 'editor', 'seats': number, 'said': [each.value for each in find_all(S('p'))]})",
    )
    result = browser_agent.run("Sign in", url=url, schema=SCHEMA, secret=secrets, record="tape")

    said = [f"Hello {each}" for each in placeholders]
    assert (result.answer, sorted(site.events)) == ({"user": "editor", "seats": 2, "said": said}, sorted(values))
    assert json.dumps(SCHEMA) in model.requests[0].text
    assert '`write("text", into=target)`' in model.requests[0].text
    assert json.loads(Path("tape/recording.json").read_text())["secrets"] == secrets
    stored = StoredRun(Path(result.run_dir))
    assert (stored.info.result, [step.number for step in stored.steps()]) == (result, [0, 1, 2])
    report = write_report(stored.path).read_text()
    assert [each for each in said if each not in report] == []
    for name in logins:
        monkeypatch.delenv(name)
    assert browser_agent.run("Sign in", url=url, schema=SCHEMA, replay="tape").answer == result.answer


def test_verbs_work_on_markup_that_is_spelt_like_the_secret(site, monkeypatch):
    tags = ["select", "option", "table", "html"]
    logins = {f"LOGIN{number}": tag for number, tag in enumerate(tags)}
    for name, tag in logins.items():
        monkeypatch.setenv(name, tag)
    html = f"<select aria-label=Size><option>S<option>M</select><table><tr><th>A<tr><td>{'<tr><td>'.join(tags)}</table>"
    with browser_agent.BrowserAgent(browser_agent.Settings(secret=[f"{name}@127.0.0.1" for name in logins])) as agent:
        agent.page.go_to(site.page(html))
        agent.page.select("Size", "M")
        assert agent.page.ComboBox("Size").value == "M"
        cells = ["A", "---", *("{{" + name + "}}" for name in logins)]
        assert "\n".join(f"| {cell} |" for cell in cells) in agent.page.read_page()


@pytest.mark.parametrize("value", ["match", "verdict", "source"])
def test_a_verdict_can_be_given(model, monkeypatch, value):
    monkeypatch.setenv("LOGIN", value)
    evidence = [{"source": "gallery:Thistlewick", "quote": ""}]
    found = {"appearance": ["a hat"], "traits": [{"trait": "hat", "agrees": False}], "evidence": evidence}
    model.script(f"final_answer({found | {'verdict': 'mismatch', 'reason': 'No.'}})")
    options = {"gallery": FIXTURES / "demo/gallery", "no_browser": True, "secret": "LOGIN@door.example"}
    assert browser_agent.verify("Thistlewick", FIXTURES / "guests/guest-01.jpg", **options).answer.verdict == "mismatch"
    assert all(words in model.requests[0].text for words in ('"verdict": "inconclusive"', '"mismatch"', '"source"'))


def test_what_the_user_wrote_is_still_redacted(model, monkeypatch):
    def log_in(user: str) -> str:
        """Use open-sesame."""
        return user

    monkeypatch.setenv("LOGIN", "open-sesame")
    model.script("# open-sesame\nfinal_answer({'open-sesame': given})")
    options = {"schema": {"description": "Not open-sesame"}, "tools": [log_in], "secret": "LOGIN@door.example"}
    result = browser_agent.run(
        "Say open-sesame", additional_args={"given": "open-sesame"}, no_browser=True, record="tape", **options
    )
    assert result.answer == {"{{LOGIN}}": "{{LOGIN}}"}
    written = [path.read_text() for folder in ("tape", result.run_dir) for path in Path(folder).glob("*.json*")]
    assert "sesame" not in "".join([model.requests[0].text, *written])


def test_only_a_whole_word_is_spared():
    def redact(secret, text):
        return Secrets([Secret("PIN", HostPattern.parse("a.example"), secret)]).sparing(["user_name"]).redact(text)

    assert redact("user", "user_name user users") == "user_name {{PIN}} {{PIN}}s"
    assert redact("user_name@a.example", "user_name@a.example") == "{{PIN}}"
