import pytest

TALL = "<div style='height:3000px'>Words</div>"
WALL = (
    "<div id=w style='position:fixed;inset:0;background:#000a'><div style='margin:200px;background:#fff'>{}</div></div>"
)
BEHIND = "<button onclick=\"ev('opened')\">Open</button>"
ACCEPT = "<button onclick=\"ev('accepted');w.remove()\">Accept all</button>"


def panel(name, style):
    return f"<div style='overflow:auto;{style}' onscroll=\"ev('{name}')\">{TALL}</div>"


def leave(label, event):
    return f"<button onclick=\"ev('{event}');w.remove()\">{label}</button>"


WINDOW = TALL + "<script>onscroll = () => ev('window')</script>"
SIDE_AND_MAIN = (
    f"<body style='display:flex;height:100vh;margin:0'>{panel('side', 'width:250px')}{panel('main', 'flex:1')}"
)
SCROLLS = {
    "the window, not a small panel": (panel("small", "height:150px") + WINDOW, "", "window"),
    "the main panel, not the sidebar": (SIDE_AND_MAIN, "", "main"),
    "the sidebar after a hover": (SIDE_AND_MAIN, "hover(Point(100, 300))\n", "side"),
    "a modal, not the page behind it": (WINDOW + WALL.format(panel("modal", "height:400px")), "", "modal"),
    "the only panel, wherever it is": (panel("corner", "height:90px;width:120px"), "", "corner"),
    "a panel when the window barely moves": (panel("main", "height:100vh"), "", "main"),
    "a wheel listener": ("<body style=height:90vh onwheel=\"ev('wheel')\">Map", "", "wheel"),
}


@pytest.mark.parametrize(("html", "before", "moved"), SCROLLS.values(), ids=SCROLLS)
def test_scrolling_moves_what_holds_the_content(browse, site, html, before, moved):
    browse(html, f"{before}scroll_down(500)")
    assert set(site.events) == {moved}


def test_scrolling_moves_a_frame_that_fills_the_page(browse, site):
    inner = site.page(WINDOW, "/inner", host="localhost")
    steps = browse(f"<iframe src='{inner}' style='position:fixed;width:100%;height:100%'></iframe>", "scroll_down(500)")
    assert "frame 500 px from the top" in steps[1].observation


def test_the_position_and_the_end_are_reported(browse):
    steps = browse(
        f"<style>html {{scroll-behavior:smooth}}</style>{TALL}",
        "scroll_down(800)",
        "scroll_down(9000)",
        "scroll_down()",
    )
    assert "page 800 px from the top" in steps[1].observation
    assert "at the bottom" in steps[2].observation
    assert "Cannot scroll down any further" in steps[3].observation


POPUPS = {
    "necessary only": (WALL.format(f"We use cookies {ACCEPT}{leave('Only necessary', 'declined')}"), ["declined"]),
    "german": (
        WALL.format(f"Cookies {leave('Alle akzeptieren', 'accepted')}{leave('Alle ablehnen', 'declined')}"),
        ["declined"],
    ),
    "accept is the only button": (WALL.format(f"We use cookies {ACCEPT}{leave('Accept and close', 'accepted')}"), []),
    "reject is one level down": (
        WALL.format(
            f"Cookies {ACCEPT}<button onclick='m.hidden=false'>Manage</button><p id=m hidden>{leave('Reject all', 'declined')}"
        ),
        ["declined"],
    ),
    "banner at the bottom": (
        f"<div id=w style='position:fixed;bottom:0'>Cookies? {ACCEPT}{leave('Decline', 'declined')}</div>",
        ["declined"],
    ),
    "newsletter": (WALL.format(f"News {leave('Subscribe', 'subscribed')}{leave('×', 'closed')}"), ["closed"]),
    "dialog that closes on Escape": (
        "<dialog id=d onclose=\"ev('closed')\">Hello</dialog><script>d.showModal()</script>",
        ["closed"],
    ),
    "named icon": (
        WALL.format(
            "News <button aria-label='Close newsletter' onclick=\"ev('closed');w.remove()\"><svg width=9 height=9 /></button>"
        ),
        ["closed"],
    ),
    "accept, with the word settings": (
        WALL.format(f"We use cookies {leave('Accept recommended settings', 'accepted')}"),
        [],
    ),
    "ticked boxes and Save": (
        WALL.format(
            f"Cookies <label><input type=checkbox checked disabled>Needed</label><label><input type=checkbox checked id=k>Non-essential</label>{ACCEPT}<button onclick=\"ev(k.checked ? 'accepted' : 'declined');w.remove()\">Save preferences</button>"
        ),
        ["declined"],
    ),
    "accept essential": (
        WALL.format(f"We use cookies {ACCEPT}{leave('Accept essential cookies', 'declined')}"),
        ["declined"],
    ),
    "consent that never says cookies": (
        WALL.format(f"We value privacy {ACCEPT}{leave('Reject all', 'declined')}"),
        ["declined"],
    ),
    "bar with a menu, placed absolutely": (
        f"<div id=w style='position:absolute;bottom:0'>We use cookies <nav><a href=/p>Policy</a></nav>{ACCEPT}{leave('Reject all', 'declined')}</div>",
        ["declined"],
    ),
    "bar that only informs": (
        "<div style='position:fixed;bottom:0'>We use cookies. <button>Continue</button></div>",
        [],
    ),
    "small box over the content": (
        f"<div id=w style='position:absolute;inset:0;width:500px;height:300px;background:#eee'>Join {leave('Close', 'closed')}</div>",
        ["closed"],
    ),
    **{
        label: (WALL.format(f"News {leave(label, 'closed')}"), ["closed"])
        for label in ("Close newsletter", "Close (Esc)", "Dismiss offer")
    },
    "bare overlay": (WALL.format("Loading offers"), []),
    "in a shadow root": (
        "<x-wall id=w><template shadowrootmode=open>"
        + WALL.format(f"Cookies {ACCEPT}{leave('Reject', 'declined')}")
        + "</template></x-wall>",
        ["declined"],
    ),
    "two at once": (
        WALL.format(f"Cookies {ACCEPT}{leave('Reject', 'declined')}")
        + "<dialog id=d>News <button onclick='d.close()'>No thanks</button></dialog><script>d.showModal()</script>",
        ["declined"],
    ),
}


@pytest.mark.parametrize(("html", "events"), POPUPS.values(), ids=POPUPS)
def test_close_popups_frees_the_page_without_agreeing(browse, site, html, events):
    steps = browse(BEHIND + html, "close_popups()", "click('Open')")
    assert steps[1].output.startswith("Closed")
    assert site.events == [*events, "opened"]


def test_a_consent_wall_in_a_frame_is_declined(browse, site):
    buttons = "<button onclick=\"ev('accepted')\">Accept</button><button onclick=\"ev('declined');parent.postMessage(1,'*')\">Reject</button>"
    inner = site.page(f"We use cookies {buttons}", "/wall", host="localhost")
    wall = f"<iframe id=w src='{inner}' style='position:fixed;inset:0;width:100%;height:100%'></iframe>"
    browse(f"{BEHIND}{wall}<script>onmessage = () => w.remove()</script>", "close_popups()", "click('Open')")
    assert site.events == ["declined", "opened"]


def test_a_fixed_header_and_an_app_shell_are_not_popups(browse):
    page = """<header style='position:fixed;top:0;z-index:2'><a href=/>Home</a> <a href=/p>Cookie policy</a></header>
    <div style='position:fixed;inset:30px 0 0'><p>Inbox <button>Reply</button></div>"""
    assert browse(page, "close_popups()")[1].output == "There was no pop-up to close."


HARM = "onclick=\"ev('harm')\""
NOT_WAYS_OUT = {
    "cancel something": f"<button {HARM}>Cancel booking</button>",
    "close something": f"<button {HARM}>Close ticket</button>",
    "hide something": f"<button {HARM}>Hide this listing</button>",
    "a longer word": f"<button {HARM}>Closest shop</button><button {HARM}>Kauf abschließen</button>",
    "a cross that removes": f"<p>Tea <button aria-label='Remove tea' {HARM}>×</button>",
    "a cross for each item": f"<p>Tea <button {HARM}>×</button><p>Milk <button {HARM}>×</button>",
    "the cross of a list's only item": f"<li>Tea <button {HARM}>×</button></li>",
}


@pytest.mark.parametrize("html", NOT_WAYS_OUT.values(), ids=NOT_WAYS_OUT)
def test_close_popups_presses_nothing_that_does_more_than_close(browse, site, html):
    steps = browse(BEHIND + WALL.format(f"Basket {html}"), "close_popups()")
    assert (steps[1].output.endswith("by hiding it, without answering it."), site.events) == (True, [])


@pytest.mark.parametrize(
    "html", [f"Ticket 42 {NOT_WAYS_OUT['close something']}", "Oat cookies <button>Add to basket</button>"]
)
def test_a_toolbar_is_no_popup(browse, html):
    page = f"<div style='position:fixed;bottom:0'>{html}</div>"
    assert browse(page, "close_popups()")[1].output == "There was no pop-up to close."


def test_a_button_that_did_not_help_is_owned_up_to(browse):
    output = browse(BEHIND + WALL.format("News <button>Close</button>"), "close_popups()")[1].output
    assert output.endswith('by hiding it, after trying its button "Close".')


def test_a_box_goes_with_its_backdrop_and_the_page_scrolls_again(browse):
    backdrop = (
        "<style>body {position:fixed;width:100%}</style><div style='position:fixed;inset:0;background:#0008'></div>"
    )
    box = "<div style='position:fixed;inset:30%;background:#fff'><button>Join now</button></div>"
    seen = browse(TALL + backdrop + box, "close_popups()", "scroll_down(500)")[2].observation
    assert ("Join now" in seen, "500 px from the top" in seen) == (False, True)
