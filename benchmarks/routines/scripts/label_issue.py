"""Model-written, in the style of a QA engineer's script."""

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import go_to_issue, main, sign_in_to_gitea


def label_issue(page: Page, title: str, label: str) -> None:
    sign_in_to_gitea(page)
    go_to_issue(page, title)
    labels = page.locator(".issue-sidebar-combo").filter(has=page.get_by_text("Labels", exact=True))
    labels.get_by_text("Labels", exact=True).click()
    labels.get_by_text(label, exact=True).click()
    page.get_by_role("heading", level=1).click()  # The menu saves when it closes.
    event = page.locator(".timeline-item").filter(has_text="added the")
    expect(event.get_by_text(label, exact=True)).to_be_visible()


if __name__ == "__main__":
    main(label_issue)
