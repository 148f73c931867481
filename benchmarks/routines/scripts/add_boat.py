"""Model-written, in the style of a QA engineer's script."""

from playwright.sync_api import Page, expect

from benchmarks.routines.scripts.common import main, sign_in_to_admin


def add_boat(page: Page, name: str, kind: str, harbour: str, launched: str) -> None:
    sign_in_to_admin(page)
    page.get_by_role("row", name="Boats").get_by_role("link", name="Add").click()
    page.get_by_label("Name:", exact=True).fill(name)
    page.get_by_label("Kind:").select_option(label=kind)
    page.locator(".field-harbour .select2-selection").click()
    page.locator(".select2-dropdown").get_by_role("searchbox").fill(harbour)
    page.get_by_role("listbox").get_by_role("option", name=harbour, exact=True).click()
    page.get_by_label("Launched:").fill(launched)
    page.get_by_label("Insured").check()
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.get_by_text(f"The boat “{name}” was added successfully.")).to_be_visible()


if __name__ == "__main__":
    main(add_boat)
