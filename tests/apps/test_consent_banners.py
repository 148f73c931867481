import pytest

from benchmarks.consent.banners import banners


@pytest.fixture(scope="module")
def pages():
    with banners() as opened:
        yield opened


@pytest.mark.parametrize(
    ("library", "setup"),
    [("klaro", "settings only, ticked"), ("orejime", "modal, ticked"), ("tarteaucitron", "bar, settings only")],
)
def test_a_real_banner_stores_a_refusal(pages, library, setup):
    pages.show(library, setup)
    assert "hiding" not in pages.agent.page.close_popups()
    assert pages.outcome(library) == "declined"


def test_the_benchmark_notices_an_acceptance(pages):
    pages.show("klaro", "notice")
    pages.agent.page.click(pages.evaluate("library.acceptLabel"))
    assert pages.outcome("klaro") == "wrong click"
