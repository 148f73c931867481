"""Every verb, in the order in which the prompt teaches them. Helium's have its names and signatures."""

from collections.abc import Callable
from typing import Any

from browser_agent.browser.actions import (
    dialogs,
    dragging,
    keyboard,
    navigation,
    pointer,
    popups,
    scrolling,
    searching,
    uploads,
)
from browser_agent.browser.actions.fields import dropdowns, typing_in
from browser_agent.browser.files import file_reading, rows, saving
from browser_agent.browser.page.content import looking, reading
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.acting import require_browser
from browser_agent.browser.verbs.predicates import Alert, PagePredicate, Predicate, Window, for_browser
from browser_agent.browser.verbs.targets import CLICKABLE, DROPDOWN, FIELD, FILE_FIELD, PICTURE, Target, TargetKind
from browser_agent.browser.verbs.verb import Lesson, Verb
from browser_agent.browser.verbs.web_search import WebSearch
from browser_agent.errors import ActionFailed, NotFound
from browser_agent.settings import Settings

VERBS: dict[str, Verb] = {}
DATA_VERBS = frozenset({"read_table", "read_file", "save_file"})
"""Older recordings do not have them, and older programs may use these names for inputs and tools."""


def verb(
    lesson: Lesson | None = None, takes_files: bool = False, **targets: TargetKind
) -> Callable[[Callable[..., Any]], Verb]:
    return lambda action: VERBS.setdefault(action.__name__, Verb(action, lesson, targets, takes_files))


@verb(Lesson("going", "`go_to(url)`"))
def go_to(browser: Browser, url: str) -> None:
    """Open a web address."""
    navigation.go_to(browser, str(url))


@verb(Lesson("going", "`go_back()`"))
def go_back(browser: Browser) -> None:
    """Go back one page, or close a tab that has just opened."""
    navigation.go_back(browser)


@verb(Lesson("going", "`refresh()`"))
def refresh(browser: Browser) -> None:
    """Load the page again."""
    navigation.refresh(browser)


@verb(Lesson("going", '`switch_to("tab title")`', "New tabs are followed for you."))
def switch_to(browser: Browser, window: Any) -> None:
    """Change to the tab that has this title."""
    if isinstance(window, str):
        window = for_browser(Window, browser)(window)
    if not isinstance(window, Window):
        raise ActionFailed("switch_to takes a tab's title or a Window. Frames need no switching.")
    navigation.switch_to(browser, window._tab())


WHAT_A_TARGET_IS = (
    'A target is `Ref(12)` for control [12], a visible label (or its start) such as `"Sign in"`, '
    '`Button("Edit", to_right_of="Row 3")`, `Link("More", below="News")`, or `Point(x, y)` in the screenshot. '
    "It may be out of view or in a frame."
)


@verb(Lesson("pointing", "`click(target)`", WHAT_A_TARGET_IS), element=CLICKABLE)
def click(browser: Browser, element: Target) -> None:
    """Click a target."""
    pointer.click(browser, element.locate)


@verb(Lesson("pointing", "`doubleclick`"), element=CLICKABLE)
def doubleclick(browser: Browser, element: Target) -> None:
    """Double-click a target."""
    pointer.click(browser, element.locate, "double-click")


@verb(Lesson("pointing", "`rightclick`"), element=CLICKABLE)
def rightclick(browser: Browser, element: Target) -> None:
    """Right-click a target."""
    pointer.click(browser, element.locate, "right-click")


@verb(Lesson("pointing", "`hover`"), element=CLICKABLE)
def hover(browser: Browser, element: Target) -> None:
    """Move the mouse over a target."""
    pointer.hover(browser, element.locate)


@verb(Lesson("pointing", "`drag(target, to=target)`"), element=CLICKABLE, to=CLICKABLE)
def drag(browser: Browser, element: Target, to: Target) -> None:
    """Drag one target onto another."""
    dragging.drag(browser, element.locate, to.locate, to.is_there)


@verb(element=CLICKABLE)
def press_mouse_on(browser: Browser, element: Target) -> None:
    """Hold the mouse button down on a target."""
    pointer.press_on(browser, element.locate)


@verb(element=CLICKABLE)
def release_mouse_over(browser: Browser, element: Target) -> None:
    """Let the mouse button go over a target."""
    pointer.release_over(browser, element.locate)


@verb(
    Lesson(
        "typing",
        '`write("text", into=target)` replaces the value of a field, editor or grid cell '
        "(dates as 2025-01-31; with no target it types at the caret)",
    ),
    into=FIELD,
)
def write(browser: Browser, text: Any, into: Target | None = None) -> None:
    """Replace a field's value, or with no target type where the focus is."""
    if isinstance(into.given, Alert) if into else dialogs.open_dialog(browser):
        dialogs.type_into_prompt(browser, str(text))
    elif into is None:
        field = typing_in.focused_field(browser)
        browser.context.witness.focused(field)
        typing_in.write(browser, str(text), field, replace=False)
    elif into.is_point:
        pointer.click(browser, into.locate)
        typing_in.write(browser, str(text), typing_in.focused_field(browser))
    else:
        typing_in.write(browser, str(text), into.element())


@verb(
    Lesson(
        "typing", '`select(target, "Option")` finds the option in any dropdown, however long, `click` for checkboxes'
    ),
    combo_box=DROPDOWN,
)
def select(browser: Browser, combo_box: Target, value: Any) -> None:
    """Choose an option of a dropdown."""
    dropdowns.select(browser, combo_box.element(), str(value))


@verb(Lesson("typing", remark='Keys: `press("Enter")`, `press("Control+a")`.'))
def press(browser: Browser, key: str) -> None:
    """Press a key, such as "Enter" or "Control+a"."""
    keyboard.press(browser, str(key))


@verb(Lesson("scrolling", "`scroll_down(800)`", "To scroll a side panel, `hover` over it first."))
def scroll_down(browser: Browser, num_pixels: float = 100) -> None:
    """Scroll down."""
    scrolling.scroll(browser, "down", num_pixels)


@verb(Lesson("scrolling", "`scroll_up(800)`"))
def scroll_up(browser: Browser, num_pixels: float = 100) -> None:
    """Scroll up."""
    scrolling.scroll(browser, "up", num_pixels)


@verb()
def scroll_right(browser: Browser, num_pixels: float = 100) -> None:
    """Scroll to the right."""
    scrolling.scroll(browser, "right", num_pixels)


@verb()
def scroll_left(browser: Browser, num_pixels: float = 100) -> None:
    """Scroll to the left."""
    scrolling.scroll(browser, "left", num_pixels)


@verb(
    Lesson(
        "pop-ups",
        "`close_popups()` clears cookie banners and overlays without accepting tracking",
        "`Alert().accept()` or `.dismiss()` answers a JavaScript dialog.",
    )
)
def close_popups(browser: Browser) -> str:
    """Clear cookie banners and overlays without accepting tracking, and say how."""
    return popups.close_popups(browser)


@verb(
    Lesson(
        "finding", '`search_item_ctrl_f("words", nth_result=1)` scrolls to the words and returns the text around them'
    )
)
def search_item_ctrl_f(browser: Browser, text: str, nth_result: int = 1) -> str:
    """Scroll to these words, and return the text around them."""
    return searching.search(browser, str(text), nth_result)


@verb(Lesson("reading", "`read_page(1)` returns the main text of a page or PDF as Markdown, part by part"))
def read_page(browser: Browser, page: int = 1) -> str:
    """One part of the main text of the page or PDF, as Markdown."""
    return reading.read_page(browser, page)


@verb(
    Lesson(
        "tables",
        "`read_table()` returns all rows of the main table, grid or list of cards, as dicts of text",
        '`read_table("heading", links=True)` picks another, and adds addresses. Loop over pages in code; '
        "never type rows out.",
    ),
    takes_files=True,
)
def read_table(browser: Browser, target: Any = None, links: bool = False, sheet: str | None = None) -> list[Any]:
    """The rows of a table on the page, or of a CSV, xlsx or JSON file, as dicts keyed by header."""
    if file_reading.is_file_name(browser, target):
        return rows.from_file(browser, file_reading.file_named(browser, target), sheet)
    require_browser(browser)
    if sheet is not None:
        raise ActionFailed('sheet= is for a workbook: read_table("name.xlsx", sheet="Sheet2").')
    place = target if isinstance(target, str | None) else Target(browser, target, CLICKABLE).locate()
    return rows.from_page(browser, place, bool(links))


@verb(
    Lesson(
        "looking", "`look_at(target)` shows you one picture or element at full size, or an enlargement around a `Point`"
    ),
    takes_files=True,
    target=PICTURE,
)
def look_at(browser: Browser, target: Target, page: int = 1) -> None:
    """Show one picture or element at full size, an enlargement around a Point, or a file's picture or PDF page."""
    context = browser.context
    if context.rules.handles_data and file_reading.is_picture_file(browser, target.given, target.is_there):
        picture = file_reading.picture_of(browser, file_reading.file_named(browser, target.given), page)
    elif page != 1:
        raise ActionFailed('page= is for a PDF file: look_at("name.pdf", page=2).')
    else:
        require_browser(browser)
        picture = looking.picture_of(browser, target.locate())
    context.journal.pictures.append(picture)


@verb(
    Lesson(
        "files",
        '`read_file("a.pdf", 1)`, `read_table("*.xlsx")` and `look_at("scan.pdf", 2)` open files '
        "(`*` finds the newest download; xlsx and JSON cells keep their types)",
    ),
    takes_files=True,
)
def read_file(browser: Browser, name: str, page: int = 1) -> str:
    """One part of the text of a downloaded or given file: text, CSV, xlsx, JSON or PDF."""
    return file_reading.text_of(browser, file_reading.file_named(browser, name), page)


@verb(Lesson("files", '`save_file("a.csv", rows)` saves CSV, xlsx, JSON or text for the user'), takes_files=True)
def save_file(browser: Browser, name: str, data: Any) -> str:
    """Write rows, JSON or text to a file in the run folder, and return the name that it has there."""
    return saving.save(browser.context, name, data)


@verb(Lesson("checking", '`Text("Saved").exists()`, `wait_until(Text("Saved").exists)`'))
def wait_until(
    browser: Browser, condition_fn: Callable[[], Any], timeout_secs: float = 10, interval_secs: float = 0.5
) -> None:
    """Wait until a function returns something true."""
    if not callable(condition_fn):
        raise ActionFailed('wait_until takes a function: wait_until(Text("Done").exists), with no () after exists.')
    clock = browser.context.clock
    give_up = clock.elapsed + timeout_secs
    while not condition_fn():
        if clock.elapsed >= give_up:
            raise NotFound(f"The condition was still false after {timeout_secs:g} s.")
        clock.sleep(min(interval_secs, 0.2))


@verb(Lesson("checking", '`[a.href for a in find_all(Link(below="Results"))]`, `S(".price").value`'))
def find_all(browser: Browser, predicate: Any) -> list[Any]:
    """Every element that fits a predicate, such as Link() or S(".row"), in page order."""
    if not isinstance(predicate, Predicate):
        raise ActionFailed('find_all takes a predicate, such as Link(), Text("Price") or S(".row").')
    found = list(predicate._all())
    if found and isinstance(predicate, PagePredicate):
        reading.note_undrawn_rows(browser)
    return found


@verb(element=CLICKABLE)
def highlight(browser: Browser, element: Target) -> None:
    """Draw an outline around a target."""
    element.outline()


def _can_search(settings: Settings) -> bool:
    return settings.search != "off"


@verb(
    Lesson(
        "searching",
        '`web_search("query")` returns titles, addresses and snippets; open a result to be sure of it',
        applies=_can_search,
    )
)
def web_search(browser: Browser, query: str) -> str:
    """Titles, addresses and snippets from a search engine."""
    return WebSearch(browser.settings.search, browser.context).web_search(query)


@verb(Lesson("searching", remark='`image_search("query")` shows you captioned pictures.', applies=_can_search))
def image_search(browser: Browser, query: str) -> str:
    """Show captioned pictures from a search engine."""
    return WebSearch(browser.settings.search, browser.context).image_search(query)


@verb(
    Lesson(
        "uploading",
        '`attach_file("name", to=target)` uploads a file or a list of them, to a field or its button',
        applies=lambda settings: bool(settings.file),
    ),
    to=FILE_FIELD,
)
def attach_file(browser: Browser, file_path: Any, to: Target | None = None) -> None:
    """Add a file that the user has allowed, or a list of them, to a file field or whatever opens a file chooser."""
    takes_points = browser.context.rules.handles_file_dialogs
    uploads.attach_file(browser, file_path, (to.locate if takes_points else to.element) if to else None)


@verb(to=CLICKABLE)
def drag_file(browser: Browser, file_path: Any, to: Target) -> None:
    """Drop a file that the user has allowed, or a list of them, onto a target."""
    takes_points = browser.context.rules.drops_on_late_targets
    dragging.drag_file(browser, file_path, to.locate if takes_points else to.element, to.is_there)
