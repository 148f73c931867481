"""Model-written, in the style of a QA engineer's script."""

import re

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import go_to_issues, main, sign_in_to_gitea


def open_issue(page: Page, title: str, body: str) -> int:
    sign_in_to_gitea(page)
    go_to_issues(page)
    page.get_by_role("link", name="New Issue").click()
    page.wait_for_load_state()
    page.get_by_placeholder("Title").fill(title)
    page.get_by_role("textbox", name="Leave a comment").fill(body)
    page.get_by_role("button", name="Create Issue").click()
    expect(page).to_have_url(re.compile(r"/issues/\d+$"))
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
    return int(page.url.rpartition("/")[2])


if __name__ == "__main__":
    main(open_issue)
