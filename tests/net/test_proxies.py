"""Chrome, the model, search and images behind a real proxy."""

import io
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent.net.search_engines import DUCKDUCKGO
from tests.support.notices import Notices
from tests.support.proxy import Authority, ForwardProxy
from tests.support.servers import Http, ScriptedModel, Site

ANSWER = "final_answer('ok')"
Image.new("RGB", (30, 20)).save(_file := io.BytesIO(), "PNG")
PICTURE = Http(_file.getvalue(), headers={"Content-Type": "image/png"})


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "ca.pem")


def reaching_out(*hosts):
    """A script that tries each host by a fetch and by a WebSocket, and says when all have ended."""
    return f"""<script>Promise.allSettled({list(hosts)}.flatMap((host) => [fetch(`//${{host}}/fetched`, {{mode: 'no-cors'}}),
    new Promise((end) => new WebSocket(`${{location.protocol.replace('http', 'ws')}}//${{host}}/socket`).onerror = end)]))
    .then(() => document.body.append('All tried'))</script>"""


def reached(site):
    return {(r.headers["host"].partition(":")[0], r.path) for r in site.received if r.path in ("/fetched", "/socket")}


def test_variables_take_the_web_and_spare_loopback(model, site, monkeypatch):
    site.page(f"<h1>Shop</h1>{reaching_out(f'other.test:{site.port}', f'localhost:{site.port}')}")
    model.script("wait_until(Text('All tried').exists)\npress('Tab')", ANSWER)
    with ForwardProxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.place)
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("NO_PROXY", "::1,.corp.example")
        result = browser_agent.run("Go", url=site.url(host="shop.test"))
    assert (result.answer, "Error" in model.requests[1].latest) == ("ok", False)
    assert {place for place in proxy.asked if not place.endswith((":443", ":80"))} == {
        f"{host}.test:{site.port}" for host in ("shop", "other")
    }
    assert ("other.test", "/socket") in reached(site)


def test_a_proxy_with_a_login_and_an_authority_holds_for_all_and_so_does_allow(authority):
    tls = authority.tls_for("127.0.0.1", "*.shop.test", "other.test")
    with Site(tls=tls) as site, ScriptedModel(tls=tls) as model, ForwardProxy("clerk:p@ss:word") as proxy:
        url = site.page(reaching_out(f"cdn.shop.test:{site.port}", f"other.test:{site.port}"), host="www.shop.test")
        site.routes |= {"/a.png": PICTURE, "/search": {"results": [{"title": "Found", "url": url}]}}
        model.script("wait_until(Text('All tried').exists)\nweb_search('heron')", ANSWER)
        result = browser_agent.run(
            "Go",
            url=url,
            images=site.url("/a.png", "img.shop.test"),
            base_url=model.base_url,
            search=site.url(host="search.shop.test"),
            proxy=f"http://clerk:p%40ss:word@{proxy.place}",
            ca_cert=authority.path,
            allow="*.shop.test",
            record="tape",
        )
    assert (result.error, "1. Found" in model.requests[1].latest) == (None, True)
    assert {place.partition(":")[0] for place in proxy.asked} == {
        "127.0.0.1",
        *(f"{name}.shop.test" for name in ("www", "cdn", "img", "search")),
    }
    assert reached(site) == {("cdn.shop.test", "/fetched"), ("cdn.shop.test", "/socket")}
    stored = (path for folder in (result.run_dir, "tape") for path in Path(folder).rglob("*.*"))
    assert not any(b"ss:word" in path.read_bytes() for path in stored)


def test_a_chosen_socks_proxy_takes_loopback_too_but_only_what_is_allowed(model, site):
    model.script("wait_until(Text('All tried').exists)", ANSWER)
    url = site.page(reaching_out(f"localhost:{site.port}", f"other.test:{site.port}"))
    with ForwardProxy() as proxy:
        assert browser_agent.run("Go", url=url, proxy=f"socks5://{proxy.place}", allow="127.0.0.1").answer == "ok"
    assert (set(proxy.asked), reached(site)) == ({f"127.0.0.1:{site.port}", f"127.0.0.1:{model.port}"}, set())


@pytest.mark.parametrize("is_secure", [False, True])
def test_a_wrong_login_is_named_at_once(authority, is_secure):
    with (
        ScriptedModel(tls=authority.tls_for("127.0.0.1") if is_secure else None) as model,
        ForwardProxy("a:b") as proxy,
    ):
        result = browser_agent.run("Go", no_browser=True, base_url=model.base_url, proxy=f"a:wrong@{proxy.place}")
    assert result.error == f"The login for the proxy {proxy.place} of --proxy is missing or wrong."


def test_an_unknown_authority_is_named_at_once(authority):
    with ScriptedModel(tls=authority.tls_for("127.0.0.1")) as model:
        assert "pass --ca-cert" in browser_agent.run("Go", no_browser=True, base_url=model.base_url).error


def test_ddgs_asks_the_hosts_that_allow_checks_and_its_rate_limit_is_told(model, authority, monkeypatch):
    """The real library, with the proxy leading its requests to a stand-in for DuckDuckGo."""
    monkeypatch.setattr("browser_agent.browser.verbs.web_search.RETRY_WAITS", (0.01,))
    hosts = [url.removeprefix("https://") for url in DUCKDUCKGO.values()]
    found = "<div class=body><h2>Night Heron</h2><a href='https://codex.example/'>A heroine</a></div>"
    pages = [Http(status=202), found, Http(status=202), Http(status=202), "<p>No results."]
    with Site(tls=authority.tls_for(*hosts)) as engine, ForwardProxy() as proxy:
        engine.routes = {"/html/": lambda _: pages.pop(0), "/": 'vqd="1"', "/i.js": {"results": []}}
        proxy.ports = dict.fromkeys(hosts, engine.port)
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        model.script(*["web_search('heron')"] * 3, "image_search('heron')", ANSWER)
        options = {"search": "duckduckgo", "ca_cert": authority.path, "allow": hosts}
        browser_agent.run("Go", progress=(notices := Notices()), **options)
    retried, limited, empty, no_pictures = (request.latest for request in model.requests[1:])
    assert "1. Night Heron" in retried and "(HTTP 202). Retrying" in notices.lines[0]
    assert "DuckDuckGo is limiting requests (HTTP 202)" in limited and "nothing was found" not in limited
    assert "nothing was found" in empty and "nothing was found" in no_pictures
    assert list(dict.fromkeys(proxy.asked)) == [f"{host}:443" for host in hosts]
