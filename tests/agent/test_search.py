import io

import pytest
from ddgs.exceptions import DDGSException
from PIL import Image

import browser_agent
from tests.support.servers import Http


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("browser_agent.browser.verbs.web_search.RETRY_WAITS", (0.01, 0.01))


def search(model, code, **options):
    model.script(code, "final_answer('ok')")
    browser_agent.run("Search", **options)
    return model.requests[-1]


def test_searxng_results_reach_the_model(model, site):
    site.routes["/search"] = {
        "results": [{"title": "Night Heron", "url": "https://codex.example/h", "content": "A heroine"}]
    }
    assert (
        "1. Night Heron\n   https://codex.example/h\n   A heroine"
        in search(model, "web_search('heron & co')", search=site.origin).latest
    )
    assert site.received[0].query == {"q": "heron & co", "format": "json", "categories": "general"}


def test_image_search_shows_four_captioned_pictures_and_skips_bad_ones(model, site):
    Image.new("RGB", (30, 20)).save(file := io.BytesIO(), "PNG")
    site.routes["/a.png"] = Http(file.getvalue(), headers={"Content-Type": "image/png"})
    sources = ["/missing.png", site.url("/a.png", "localhost"), *(f"/a.png?{n}" for n in range(6))]
    site.routes["/search"] = {
        "results": [{"title": f"Caption {n}", "url": site.url(), "img_src": src} for n, src in enumerate(sources)]
    }
    request = search(model, "image_search('heron')", search=site.origin, allow=["127.0.0.1"])
    assert [image.size for image in request.images] == [(30, 20)] * 4
    assert f"1. Caption 2\n   source: {site.url('/a.png?0')}" in request.latest
    assert not any(r.headers["host"].startswith("localhost") for r in site.received)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Http(status=403), "JSON format enabled"),
        ("<html>", "not SearXNG's JSON"),
        ({"results": []}, "nothing was found"),
        (Http(reset=True), "did not answer"),
        (Http(status=429), "it is limiting requests"),
        (
            {"results": [], "unresponsive_engines": [["brave", "too many requests"]]},
            "failed (brave: too many requests)",
        ),
    ],
)
def test_a_failed_search_says_why_and_what_to_try(model, site, answer, reason):
    site.routes["/search"] = answer
    told = search(model, "web_search('heron')", search=site.origin).latest
    assert reason in told
    assert "use its own search" in told


def test_a_rate_limit_is_waited_out(model, site):
    answers = [
        Http(status=429, headers={"Retry-After": "1"}),
        {"results": [{"title": "No link"}, {"title": "Heron", "url": "https://a.example"}]},
    ]
    site.routes["/search"] = lambda _: answers.pop(0)
    assert "1. Heron" in search(model, "web_search('heron')", search=site.origin).latest
    assert site.received[1].time - site.received[0].time >= 1


def test_duckduckgo_alone_is_asked_through_ddgs(model, monkeypatch):
    class Engine:
        def __init__(self, timeout):
            pass

        def text(self, query, max_results, backend):
            if query == "again":
                raise DDGSException("No results found.")
            return [{"title": backend, "href": "https://codex.example/", "body": query}]

    monkeypatch.setattr("ddgs.DDGS", Engine)
    told = search(model, "web_search('heron')\nweb_search('again')", search="duckduckgo").latest
    assert "1. duckduckgo\n   https://codex.example/\n   heron" in told
    assert "may be limiting requests" in told
    assert (
        "html.duckduckgo.com is not among the allowed hosts"
        in search(model, "web_search('x')", search="duckduckgo", allow=["duckduckgo.com"]).latest
    )
