import ipaddress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browser_agent.safety.policy import HostPattern, HostPolicy, with_scheme

labels = st.from_regex(r"[a-z][a-z0-9]{0,6}", fullmatch=True)
hosts = st.lists(labels, min_size=2, max_size=3).map(".".join)


@given(hosts, labels, st.sampled_from(["http", "https", "ws", "wss"]))
def test_a_host_matches_itself_however_it_is_written_and_no_lookalike(host, label, scheme):
    pattern = HostPattern.parse(host)
    same = [host, host.upper(), f"{host}.", f"{host}:8443", f"{label}@{host}"]
    others = [
        label + host,
        f"{label}.{host}",
        f"{host}.{label}",
        f"{host}@{label}",
        f"{label}/{host}",
        f"{label}\\@{host}",
        f"{label}#@{host}",
    ]
    assert [pattern.matches(f"{scheme}://{place}/") for place in same + others] == [True] * len(same) + [False] * len(
        others
    )


@given(hosts, labels)
def test_a_wildcard_matches_subdomains_only(host, label):
    pattern = HostPattern.parse(f"*.{host}")
    places = [f"{label}.{host}", f"a.{label}.{host}", host, label + host]
    assert [pattern.matches(f"https://{place}/") for place in places] == [True, True, False, False]


@given(st.integers(0, 0xFFFF))
def test_link_local_is_refused_in_every_spelling_unless_named(low):
    address = ipaddress.IPv4Address(0xA9FE0000 + low)
    for spelling in (address, int(address), hex(int(address)), f"0251.0376.{low}", f"[::ffff:{address}]"):
        assert "link-local" in HostPolicy().refusal(f"http://{spelling}/")
        assert HostPolicy([str(address)]).refusal(f"http://{spelling}/") is None


@given(st.text())
def test_any_text_gets_an_answer(text):
    assert HostPolicy(["allowed.example"]).refusal(f"http://{text}") is not None


@pytest.mark.parametrize(
    "url", ["http://[fe80::1]/", "http://metadata.google.internal/", "ftp://example.org/", "file:///a", "http:///"]
)
def test_refused_by_default(url):
    assert HostPolicy().refusal(url)


def test_resolver_rules_refuse_link_local_by_default_and_all_else_with_allow():
    assert "MAP 169.254.* ~NOTFOUND" in HostPolicy().resolver_rules()
    assert (
        HostPolicy(["*.a.org", "b.org:81"]).resolver_rules()
        == "EXCLUDE *.a.org, MAP b.org:81 b.org:81, MAP * ~NOTFOUND"
    )


@pytest.mark.parametrize("text", ["", "https://a.org", "a.org/path", "*", "a.org, MAP * b.org"])
def test_what_is_not_a_host_is_refused(text):
    with pytest.raises(ValueError, match="is not a host"):
        HostPattern.parse(text)


@pytest.mark.parametrize(
    ("typed", "url"),
    [("a.org/x", "https://a.org/x"), ("localhost:80", "http://localhost:80"), ("file:///a", "file:///a")],
)
def test_an_address_without_a_scheme_gets_one(typed, url):
    assert with_scheme(typed) == url
