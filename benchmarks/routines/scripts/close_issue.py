"""Model-written, in the style of a QA engineer's script."""

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import go_to_issue, main, sign_in_to_gitea


def close_issue(page: Page, title: str, comment: str) -> None:
    sign_in_to_gitea(page)
    go_to_issue(page, title)
    page.get_by_role("textbox", name="Leave a comment").fill(comment)
    page.get_by_role("button", name="Close with Comment").click()
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()
    expect(page.get_by_role("paragraph").filter(has_text=comment)).to_be_visible()


if __name__ == "__main__":
    main(close_issue)
