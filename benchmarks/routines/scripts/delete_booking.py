"""Model-written, in the style of a QA engineer's script."""

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import main, search_admin_list, sign_in_to_admin


def delete_booking(page: Page, guest: str) -> None:
    sign_in_to_admin(page)
    search_admin_list(page, "Bookings", guest)
    row = page.get_by_role("row").filter(has=page.get_by_role("link", name=guest, exact=True))
    row.get_by_role("checkbox", name="Select this object").check()
    page.get_by_label("Action:").first.select_option(label="Delete selected bookings")
    page.get_by_role("button", name="Go", exact=True).first.click()
    expect(page.get_by_role("link", name=guest, exact=True)).to_be_visible()
    page.get_by_role("button", name="Yes, I’m sure").click()
    expect(page.get_by_text("Successfully deleted 1 booking.")).to_be_visible()
    expect(row).to_have_count(0)


if __name__ == "__main__":
    main(delete_booking)
