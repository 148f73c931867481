"""The mouse."""

from collections.abc import Callable
from contextlib import suppress

from browser_agent.browser import events
from browser_agent.browser.actions import choosing
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import Box
from browser_agent.browser.page.aiming import Aim, aim_at, mark, try_aim
from browser_agent.browser.page.settling import ready
from browser_agent.browser.session import Browser
from browser_agent.errors import ActionFailed

Spot = tuple[float, float]
Locate = Callable[[], Element | Spot]
"""Finds the target, again if the page has redrawn it."""

STEADY_SECONDS = 2
REDRAWS = 3
TOGGLES = ("checkbox", "switch")
PRESS_ATTEMPTS = 5
DRAG_MOVES = 8


def click(
    browser: Browser, locate: Locate, gesture: events.Gesture = "click", target: Element | Spot | None = None
) -> None:
    """`target` is what `locate` has just found, if the caller has asked it."""
    target = target or locate()
    if gesture == "click" and isinstance(target, Element) and choosing.click_if_native(browser, target):
        return
    for _ in range(PRESS_ATTEMPTS):
        target, aim = _move_onto(browser, locate, target, gesture)
        browser.begin_action()
        if gesture == "click" and isinstance(target, Element) and target.role in TOGGLES:
            browser.last_toggled = (target, target.call("isTicked"))
        journal, done = browser.context.journal, events.Did(gesture, name_of(browser, target))
        position = len(journal.events)
        if _press_and_release(browser, target, aim, gesture):
            journal.add(done, position)  # Before what the click has caused meanwhile.
            return
    raise ActionFailed(f"Something keeps moving over the {target}. Wait, or try close_popups().")


def _press_and_release(browser: Browser, target: Element | Spot, aim: Aim, gesture: str) -> bool:
    """False if the press met something else, which was then kept from seeing it."""
    tab, missed = browser.tab, False
    frame = target.frame if isinstance(target, Element) else None
    mouse = {"x": aim.x, "y": aim.y, "button": "right" if gesture == "right-click" else "left"}
    if isinstance(target, Element):
        target.call("watchPress")
    with suppress(DialogOpen, PageChanged):  # The click itself opened the dialog, or closed the tab.
        for count in (1, 2) if gesture == "double-click" else (1,):
            tab.send("Input.dispatchMouseEvent", type="mousePressed", clickCount=count, **mouse)
            with suppress(PageChanged):
                missed = bool(frame and count == 1 and frame.call("pressMissed", True))
            tab.send("Input.dispatchMouseEvent", type="mouseReleased", clickCount=count, **mouse)
            if frame and missed:
                frame.call("pressMissed", False)
                break
    return not missed


def hover(browser: Browser, locate: Locate) -> None:
    target, _ = _move_onto(browser, locate, locate(), "hover")
    browser.context.journal.add(events.Did("hover", name_of(browser, target)))
    browser.context.journal.acted = browser.hovering = True


def press_on(browser: Browser, locate: Locate) -> str:
    name = hold(browser, locate)
    # Drag libraries wait for a small movement, and only then show where things can be dropped.
    move(browser, browser.pointer[0] + 6, browser.pointer[1] + 6)
    return name


def release_over(browser: Browser, locate: Locate) -> str:
    try:
        return carry_to(browser, locate())
    finally:
        let_go(browser)


def hold(browser: Browser, locate: Locate) -> str:
    target, aim = _move_onto(browser, locate, locate(), "drag")
    name = name_of(browser, target)
    browser.begin_action()
    browser.button_held = True
    _send(browser, "mousePressed", aim.x, aim.y, clickCount=1)
    return name


def carry_to(browser: Browser, target: Element | Spot) -> str:
    aim = aim_for(browser, target, must_be_enabled=False)
    (x, y), name = browser.pointer, name_of(browser, target)
    mark(browser, aim.box, "drop")
    browser.begin_action()
    for step in (*range(1, DRAG_MOVES + 1), DRAG_MOVES):
        move(browser, x + (aim.x - x) * step / DRAG_MOVES, y + (aim.y - y) * step / DRAG_MOVES)
    return name


def let_go(browser: Browser) -> None:
    browser.begin_action(should_change_page=False)
    with suppress(DialogOpen, PageChanged):
        _send(browser, "mouseReleased", *browser.pointer, clickCount=1)
    browser.button_held = False


def _move_onto(browser: Browser, locate: Locate, target: Element | Spot, gesture: str) -> tuple[Element | Spot, Aim]:
    """Put the mouse on the target, and check that it is still there once the page has seen the mouse arrive."""
    clock, must_be_enabled = browser.context.clock, gesture != "hover"
    give_up, redraws = clock.elapsed + STEADY_SECONDS, 0
    while True:
        try:
            aim = aim_for(browser, target, must_be_enabled)
            browser.begin_action(should_change_page=False)
            move(browser, aim.x, aim.y)
            again = try_aim(target, must_be_enabled) if isinstance(target, Element) else aim
        except PageChanged:
            if (redraws := redraws + 1) > REDRAWS:
                raise
            target = locate()
            continue
        # A pulsing button never stands quite still.
        if gesture == "hover" or (isinstance(again, Aim) and abs(again.x - aim.x) + abs(again.y - aim.y) < 2):
            is_click_at_point = gesture.endswith("click") and not isinstance(target, Element)
            mark(browser, aim.box, gesture, is_click_at_point and browser.tab.main.call("isBareAt", aim.x, aim.y))
            return target, aim
        if clock.elapsed > give_up:
            raise ActionFailed(
                f"The {target} {again if isinstance(again, str) else 'keeps moving. Wait, and try again.'}"
            )


def aim_for(browser: Browser, target: Element | Spot, must_be_enabled: bool) -> Aim:
    if isinstance(target, Element):
        return aim_at(browser, target, must_be_enabled)
    x, y = target
    units = browser.context.units
    if not (0 <= x < units.viewport.width and 0 <= y < units.viewport.height):
        width, height = units.extent
        raise ActionFailed(f"Point{units.named(x, y)} is outside the {width}×{height} screenshot. Scroll first.")
    ready(browser)
    return Aim(x, y, Box(x - 10, y - 10, 20, 20))


def name_of(browser: Browser, target: Element | Spot) -> str:
    if isinstance(target, Element):
        return f"the {target}"
    main = browser.tab.main
    hit = main.call("describePoint", *target)
    return browser.context.units.named(*target) + (f", on the {Element.described(main, hit)}" if hit else "")


def move(browser: Browser, x: float, y: float) -> None:
    browser.pointer = (x, y)
    _send(browser, "mouseMoved", x, y)


def _send(browser: Browser, kind: str, x: float, y: float, **details: int) -> None:
    held = browser.button_held
    buttons = int(held and kind != "mouseReleased")
    browser.tab.send(
        "Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left" if held else "none", buttons=buttons, **details
    )
