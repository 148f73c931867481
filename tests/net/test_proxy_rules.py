"""Which way a request takes, as pure functions."""

import ssl

import pytest

from browser_agent import Settings, SetupError
from browser_agent.browser.launch.chrome_options import check_options, chrome_options
from browser_agent.browser.launch.proxy_flags import network_flags
from browser_agent.net.certificates import read_certificates
from browser_agent.net.proxies import Proxies, Proxy
from browser_agent.net.route import Route
from browser_agent.safety.policy import HostPolicy
from tests.support.proxy import Authority


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("proxy.example:3128", "http://proxy.example:3128"),
        (" HTTP://Proxy.example/ ", "http://proxy.example:80"),
        ("https://[fd00::1]", "https://[fd00::1]:443"),
        ("socks://127.0.0.1:1080/", "socks5h://127.0.0.1:1080"),
        ("http://CORP\\ann:p@ss#/w%20d@proxy:8080", "http://CORP%5Cann:p%40ss%23%2Fw%20d@proxy:8080"),
    ],
)
def test_a_proxy_as_people_write_it(text, url):
    assert Proxy.parse(text, "--proxy").url == url


@pytest.mark.parametrize(
    "text", ["socks4://a:hunter2@b:1", "http://a:hunter2@b:port", "http://", "http://b/proxy.pac", "a;b=c", "127..1:1"]
)
def test_a_bad_variable_is_named_without_its_password(text):
    with pytest.raises(SetupError, match=r"^ALL_PROXY ") as raised:
        Proxies.of(None, {"ALL_PROXY": text})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "port"),
    [
        *((f"http://{host}:9/", None) for host in ("localhost", "127.0.0.1", "127.8.0.1", "[::1]", "app.localhost", "0.0.0.0")),
        *((f"https://{host}/", None) for host in ("corp.example", "wiki.corp.example", "10.1.2.3", "[fd00::2]", "one.example:8443")),
        ("http://notcorp.example/", 1),
        ("https://one.example/", 2),
        ("wss://11.0.0.1/", 2),
    ],
)  # fmt: skip
def test_variables_spare_loopback_and_no_proxy(url, port):
    exempt = "*.corp.example, 10.0.0.0/8;fd00::/8 one.example:8443,<local>"
    proxies = Proxies.of(None, {"http_proxy": "p:1", "HTTP_PROXY": "p:3", "ALL_PROXY": "p:2", "NO_PROXY": exempt})
    assert getattr(proxies.proxy_for(url), "port", None) == port
    assert Proxies.of("p:4", {"NO_PROXY": "*"}).proxy_for(url).port == 4


def test_link_local_addresses_never_go_to_a_chosen_proxy():
    resolver, _, bypass = network_flags(Proxies.of("p:1", {}), HostPolicy(), [])
    assert "MAP 169.254.* ~NOTFOUND" in resolver
    assert "<-loopback>;169.254.0.0/16;fe80::/10;metadata.google.internal" in bypass


def test_the_users_flags_join_ours():
    extra = ["--disable-features=A,B", "--host-resolver-rules=MAP a.test 127.0.0.1", "--lang=de"]
    flags = chrome_options(Settings(chrome_arg=extra), "live", Route()).arguments
    (features,), (rules,) = ([flag for flag in flags if name in flag] for name in ("disable-features", "resolver"))
    assert features.startswith("--disable-features=Translate") and features.endswith(",A,B")
    assert "169.254" in rules and rules.endswith("MAP a.test 127.0.0.1") and "--lang=de" in flags


def test_a_variable_holds_several_flags(monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_CHROME_ARG", "--disable-features=A,B,--user-agent=A b --lang=de")
    assert Settings().chrome_arg == ["--disable-features=A,B", "--user-agent=A b", "--lang=de"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"chrome_arg": "--proxy-server=p:1", "allow": "a.example"}, "get round --allow"),
        ({"chrome_arg": "--user-data-dir=x"}, "--profile"),
        ({"chrome_arg": "https://a.example"}, "flags"),
        ({"proxy": "socks5://a:b@p:1"}, "SOCKS"),
    ],
)
def test_what_chrome_cannot_keep_is_refused(options, named):
    settings = Settings(**options)
    with pytest.raises(SetupError, match=named):
        check_options(settings, Route.of(settings))


def test_certificates_as_people_save_them(tmp_path):
    pem = Authority(path := tmp_path / "ca.crt").path.read_text()
    der = ssl.PEM_cert_to_DER_cert(pem)
    for content in (der, f"\ufeffsubject=Büro\n{pem}".replace("\n", "\r\n").encode(), pem.encode("utf-16")):
        path.write_bytes(content)
        assert read_certificates(path) == [der]
    for content in (b"", b"-----BEGIN PRIVATE KEY-----", pem[:200].encode()):
        path.write_bytes(content)
        with pytest.raises(SetupError, match="no certificate"):
            read_certificates(path)
