"""Chromes that cannot be installed here are stood in for by scripts around the real one."""

import os
import shutil
from pathlib import Path

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.browser.checkup import try_chrome
from browser_agent.browser.launch import binaries
from browser_agent.errors import RunEnded
from tests.support.servers import Http

NO_SANDBOX = """echo '[1:1:0101/000000.1:ERROR:dbus/bus.cc:1] Failed to connect to the bus' >&2
echo '[1:1:0101/000000.2:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox! If you are running on Ubuntu 23.10+' >&2
echo '#0 0x55 base::debug::CollectStackTrace()' >&2; exit 133"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(name, script)` puts a program first on PATH. In the script, `$REAL` is the real Chrome."""
    real, driver = binaries.find_binaries(Settings())
    monkeypatch.delenv("BROWSER_AGENT_CHROME", raising=False)
    monkeypatch.setenv("BROWSER_AGENT_CHROMEDRIVER", driver)
    monkeypatch.setenv("REAL", real)

    def install(name, script, folder=tmp_path / "bin"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        return shutil.which(name)

    return install


def test_the_next_chrome_is_tried_and_the_first_ones_reason_shown(install):
    first, second = install("chromium", NO_SANDBOX), install("chromium-browser", 'exec "$REAL" "$@"')
    found = try_chrome(Settings(), 60)
    assert f"{second}, driven by" in found
    assert f"{first} did not start (No usable sandbox! If you are running on Ubuntu 23.10+)" in found


def test_a_named_chrome_has_no_rival_and_no_version_is_blamed(install):
    with pytest.raises(RunEnded, match=r"No usable sandbox!.*Google Chrome's package") as raised:
        try_chrome(Settings(chrome=install("chromium", NO_SANDBOX)), 60)
    assert "version" not in str(raised.value)


def test_a_snap_works_in_the_folder_that_it_shares(install, site, tmp_path, home, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    install("chromium", f'echo "$@" > {tmp_path}/flags; exec "$REAL" "$@"', tmp_path / "snap/bin")
    site.routes["/list.txt"] = Http("guests", headers={"Content-Disposition": "attachment"})
    url = site.page(
        "<a href=/list.txt>List</a><input type=file onchange='this.files[0].text().then(ev)'><script>ev(navigator.language)</script>"
    )
    (tmp_path / "ticket.txt").write_text("admit one")
    with BrowserAgent(Settings(file="ticket.txt", chrome_arg="--accept-lang=de")) as agent:
        agent.page.go_to(url)
        agent.page.attach_file("ticket.txt")
        agent.page.click("List")
        assert list(binaries.snap_folder().glob("*/uploads/*/ticket.txt"))
    assert f"--user-data-dir={tmp_path}/snap/chromium/common/" in Path("flags").read_text()
    assert ((home / "downloads/list.txt").read_text(), site.events) == ("guests", ["de", "admit one"])
    assert list(binaries.snap_folder().iterdir()) == []
