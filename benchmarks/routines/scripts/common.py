"""Starting the browser, signing in, and the steps that several scripts share."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from urllib.parse import urljoin

from playwright.sync_api import Page, expect, sync_playwright


def main(job: Callable[..., object]) -> None:
    url, inputs = sys.argv[1], json.loads(sys.argv[2])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("BROWSER_AGENT_CHROME") or shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(8000)
        try:
            page.goto(url)
            print(json.dumps(job(page, **inputs)))
        finally:
            if path := os.environ.get("LAST_SCREENSHOT"):
                page.screenshot(path=path)
            browser.close()


def sign_in_to_admin(page: Page) -> None:
    page.get_by_label("Username").fill("skipper")
    page.get_by_label("Password").fill(os.environ["PASSWORD"])
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("heading", name="Site administration")).to_be_visible()


def search_admin_list(page: Page, list_name: str, words: str) -> None:
    page.get_by_role("link", name=list_name, exact=True).click()
    page.get_by_role("textbox", name="Search").fill(words)
    with page.expect_navigation():
        page.get_by_role("button", name="Search").click()


def sign_in_to_gitea(page: Page) -> None:
    page.get_by_label("Username or Email Address").fill("skipper")
    page.get_by_label("Password", exact=True).fill(os.environ["PASSWORD"])
    page.get_by_role("button", name="Sign In", exact=True).click()
    expect(page).to_have_title(re.compile("Dashboard"))


def go_to_issues(page: Page) -> None:
    page.goto(urljoin(page.url, "/harbourmaster/regatta/issues"))


def go_to_issue(page: Page, title: str) -> None:
    go_to_issues(page)
    page.get_by_placeholder("Search…", exact=True).fill(title)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.get_by_role("link", name=title, exact=True).click()
    page.wait_for_load_state()
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
