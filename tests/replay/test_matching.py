import json
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browser_agent import SetupError
from browser_agent.net.exchanges import Request, Response
from browser_agent.replay import haystack
from browser_agent.replay.har import Exchange, har_text, read_har
from browser_agent.replay.matching import Matcher

NOW = 1_800_000_000
UUIDS = ["0b9f6a2e-1c3d-4e5f-8a7b-9c0d1e2f3a4" + last for last in "abc"]


def get(query):
    return Request("GET", f"https://a.example/p?{query}")


def post(body):
    return Request("POST", "https://a.example/p", [("Content-Type", "application/json")], json.dumps(body).encode())


def matcher_of(*requests, body=b""):
    moment = datetime.fromtimestamp(NOW, UTC)
    return Matcher(
        [Exchange(request, Response(200 + n, body=body), moment) for n, request in enumerate(requests)], lambda: NOW
    )


def served(matcher, *requests):
    """For each request, the position of the recorded one that answers it."""
    return [found and found.response.status - 200 for found in map(matcher.match, requests)]


values = st.one_of(st.integers(0, 10**18).map(str), st.uuids().map(str), st.text(min_size=1))


@given(
    st.sampled_from(["id", "q", "user_id", "orderId", "sku", "from"]),
    st.lists(values, min_size=2, max_size=2, unique=True),
)
def test_one_meaningful_value_never_answers_for_another(name, pair):
    recorded, asked = ({name: value} for value in pair)
    assert served(matcher_of(get(urlencode(recorded))), get(urlencode(asked)), get(urlencode(recorded))) == [None, 0]
    assert served(matcher_of(post({"filter": [recorded]})), post({"filter": [asked]})) == [None]


@given(
    st.from_regex("[a-z][a-z_]{0,5}", fullmatch=True),
    st.lists(st.integers(0, 9999), min_size=2, max_size=2, unique=True),
)
def test_small_numbers_are_meaningful_under_any_name(name, pair):
    assert served(matcher_of(get(f"{name}={pair[0]}")), get(f"{name}={pair[1]}")) == [None]


@given(st.sampled_from(["_=", "t=", "v=", "at=", ""]), st.permutations(range(4)), st.integers(1, 600_000))
def test_cache_busters_are_ignored_beside_a_meaningful_value(buster, order, later):
    matcher = matcher_of(*(get(f"id={n}&{buster}{NOW * 1000 + n}") for n in range(4)))
    assert served(matcher, *(get(f"{buster}{NOW * 1000 + 9 + later}&id={n}") for n in order)) == list(order)


def test_one_address_answers_in_order_and_then_repeats_its_last():
    assert served(matcher_of(get("a=1"), get("a=1")), *[get("a=1")] * 3) == [0, 1, 1]


def test_a_nonce_is_ignored_only_with_one_candidate_that_no_page_handed_out():
    first, second, asked = (get(f"token={value}") for value in UUIDS)
    assert served(matcher_of(first), asked) == [0]
    assert served(matcher_of(first, second), asked) == [None]
    assert served(matcher_of(first, body=UUIDS[0].encode()), asked) == [None]


def test_a_time_far_from_the_clock_is_meaningful():
    assert served(matcher_of(get("day=1700000000")), get("day=1700086400")) == [None]


@given(st.binary(), st.binary(), st.text(st.characters(exclude_categories=["Cs"])))
def test_a_har_gives_back_what_was_written(tmp_path_factory, sent, body, text):
    path = tmp_path_factory.getbasetemp() / "round-trip.har"
    moment = datetime.fromtimestamp(NOW, UTC)
    exchanges = [
        Exchange(Request("POST", "https://a.example/", [("A", text)], sent), Response(200, [("B", "1")], body), moment),
        Exchange(get("a"), Response(200, body=text.encode()), moment),
        Exchange(get("b"), Response(0, error="ConnectionRefused"), moment),
    ]
    path.write_bytes(b"\xef\xbb\xbf" + har_text(exchanges).replace("\n", "\r\n").encode())
    assert read_har(path) == exchanges


@pytest.mark.parametrize(
    ("content", "message"),
    [('{\n"log": {,', "line 2"), ("[]", "no log.entries"), ('{"log": {"entries": [{"request": {}}]}}', "entry 1")],
)
def test_a_bad_har_says_where(tmp_path, content, message):
    (tmp_path / "bad.har").write_text(content)
    with pytest.raises(SetupError, match=message):
        read_har(tmp_path / "bad.har")


@pytest.mark.parametrize(
    ("name", "recorded", "asked"),
    [
        ("order", NOW, NOW + 1),
        ("n", 1_000_000_001, 1_000_000_002),
        ("t", 12345, 67890),
        ("t", 1_700_000_000, 1_700_086_400),
        ("r", "python3", "python2"),
        ("request_id", 10001, 10002),
    ],
)
def test_a_number_that_only_looks_like_a_cache_buster(name, recorded, asked):
    assert served(matcher_of(get(f"{name}={recorded}")), get(f"{name}={asked}")) == [None]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("r", ["4182818284", "314159265", "2718281828", "161803398"]),
        ("t", ["k3x9a1", "0zz7qp", "9fj2ka", "x81mq0"]),
        ("_", ["812.5", "1033", "790.1", "1201.9"]),
        ("v", ["mywpiww" + last for last in "0123"]),
        ("v", [f"{NOW}0000.{n}" for n in (5, 25, 125, 625)]),
        ("when", [f"Fri Jan 15 2027 08:00:0{n} GMT+0000 (Coordinated Universal Time)" for n in range(4)]),
    ],
)
def test_busters_of_every_common_form_are_answered_in_order(name, values):
    requests = [get(urlencode({name: value})) for value in values]
    assert served(matcher_of(*requests[:2]), *requests[2:]) == [0, 1]


def test_a_short_random_value_counts_in_a_page_address_and_where_a_page_handed_it_out():
    recorded, asked = get("r=4182818284"), get("r=3141592653589")
    assert served(matcher_of(recorded), replace(asked, is_page=True)) == [None]
    assert served(matcher_of(recorded, body=b"4182818284"), asked) == [None]


def test_hundreds_of_tokens_are_each_told_from_those_handed_out():
    tokens = [f"{n:04}{UUIDS[0]}" for n in range(300)]
    matcher = matcher_of(
        *(get(f"n={n}&token={token}") for n, token in enumerate(tokens)), body="_".join(tokens[::7]).encode()
    )
    asked = [get(f"n={n}&token={n:04}{UUIDS[1]}") for n in range(300)]
    assert served(matcher, *asked) == [n if n % 7 else None for n in range(300)]


@given(st.lists(st.text("a1- ", max_size=30).map(str.encode), min_size=1), st.integers(0, 9), st.integers(6, 14))
def test_the_index_of_bodies_finds_what_a_search_does(texts, start, length):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(haystack, "SEARCHES_BEFORE_INDEXING", 0)
        indexed = haystack.Haystack(texts[1:])
        for needle in (text[start : start + length] for text in texts):
            assert indexed.first_with(needle) == next((n for n, text in enumerate(texts[1:]) if needle in text), None)


def test_the_cache_buster_of_socket_io_is_ignored_whatever_it_looks_like():
    assert served(matcher_of(get("EIO=4&t=abcdefgh")), get("EIO=4&t=qrstuvwx")) == [0]
