from pathlib import Path

import pytest

from browser_agent import Settings, SetupError


@pytest.mark.parametrize(
    "content",
    [
        "OPENAI_MODEL=route|m",
        '\ufeffexport OPENAI_MODEL="route|m"\r\n',
        "# a note\r\n\r\nOPENAI_MODEL = 'route|m' # why\r\nEMPTY=\r\n",
    ],
)
def test_dotenv_works_as_people_save_it(content):
    Path(".env").write_bytes(content.encode())
    assert Settings().model == "route|m"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"A=1\n\nB='open\n", "line 3"),
        (b"A=1\nsk-just-a-key\n", "line 2"),
        ("A=1".encode("utf-16-le"), "line 1: a NUL"),
    ],
)
def test_a_bad_dotenv_names_the_line(content, message):
    Path(".env").write_bytes(content)
    with pytest.raises(SetupError, match=message):
        Settings()


def test_arguments_beat_the_environment_which_beats_dotenv(monkeypatch):
    Path(".env").write_text("BROWSER_AGENT_MAX_STEPS=1\nBROWSER_AGENT_TIMEOUT=1\nBROWSER_AGENT_ALLOW=a.org, *.b.org")
    monkeypatch.setenv("BROWSER_AGENT_MAX_STEPS", "2")
    monkeypatch.setenv("BROWSER_AGENT_TIMEOUT", "2")
    settings = Settings(max_steps=3)
    assert (settings.max_steps, settings.timeout, settings.allow) == (3, 2, ["a.org", "*.b.org"])


def test_changing_the_provider_drops_the_openai_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    assert Settings().changed(provider="litellm").api_key is None


def test_the_environment_beats_dotenv_under_either_name(monkeypatch):
    Path(".env").write_text("BROWSER_AGENT_MODEL=from-file")
    monkeypatch.setenv("OPENAI_MODEL", "from-host")
    assert Settings().model == "from-host"
