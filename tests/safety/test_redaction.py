import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browser_agent.errors import ActionFailed
from browser_agent.safety.policy import HostPattern
from browser_agent.safety.redaction import Secret, Secrets

values = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=12).map(lambda middle: f"q7{middle}z9")
SPELLINGS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda v: quote(quote(v)),
    lambda v: json.dumps(v)[1:-1],
    lambda v: quote(json.dumps(v)[1:-1]),
    lambda v: quote(v, encoding="cp1252", errors="xmlcharrefreplace"),
    lambda v: base64.b64encode(v.encode()).decode(),
]


def secrets_of(value):
    return Secrets([Secret("PIN", HostPattern.parse("door.example"), value)])


@given(values, st.sampled_from(SPELLINGS))
def test_a_secret_is_hidden_however_it_is_escaped(value, spell):
    secrets = secrets_of(value)
    redacted = secrets.redact({"log": [f"<{spell(value)}>", 5]})
    assert redacted == {"log": ["<{{PIN}}>", 5]}
    assert secrets.redact(redacted) == redacted


@given(st.binary())
def test_other_bytes_are_untouched(data):
    assert secrets_of("q7-secret-z9").redact_bytes(data + b"q7-secret-z9") == data + b"{{PIN}}"


def test_a_secret_is_filled_in_on_its_own_host_only():
    assert secrets_of("1234").fill("{{PIN}} {{OTHER}}", "https://door.example/a") == "1234 {{OTHER}}"
    with pytest.raises(ActionFailed, match=r"only on door\.example"):
        secrets_of("1234").fill("{{PIN}}", "https://door.example.evil.example/")


@given(values, st.sampled_from(SPELLINGS))
def test_a_cookie_is_concealed_so_that_it_comes_back_whole_or_not_at_all(value, spell):
    secrets, cookie = secrets_of(value), f"{spell(value)}|signed"
    concealed = secrets.conceal(cookie, "https://door.example")
    assert concealed is None or ("q7" not in concealed and secrets.reveal(concealed, "https://door.example") == cookie)
    assert secrets.conceal(cookie, "https://other.example") is None


def test_a_page_cannot_have_a_placeholder_of_its_own_filled_in():
    assert secrets_of("1234").conceal("https://door.example/?to={{PIN}}", "https://door.example") is None


def test_a_dummy_key_is_left_in_ordinary_text():
    assert (
        Secrets(api_keys=["anything", "none", "sk-12345678"]).redact("anything, none, sk-12345678")
        == "anything, none, [API key]"
    )
