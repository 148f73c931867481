"""Model-written, in the style of a QA engineer's script."""

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import main, search_admin_list, sign_in_to_admin


def move_boat(page: Page, boat: str, berth: str) -> str:
    sign_in_to_admin(page)
    search_admin_list(page, "Boats", boat)
    link = page.get_by_role("link", name=boat, exact=True)
    page.locator("#result_list").locator(link).click()
    sail_number = page.locator(".field-sail_number .readonly").inner_text()
    page.get_by_label("Berth:", exact=True).fill(berth)
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.get_by_text(f"The boat “{boat}” was changed successfully.")).to_be_visible()
    expect(page.get_by_role("row").filter(has=link).get_by_role("cell", name=berth, exact=True)).to_be_visible()
    return sail_number


if __name__ == "__main__":
    main(move_boat)
