"""Kinds of consent wall that real banner libraries make, each reduced to a few elements."""

import pytest

BEHIND = "<button onclick=\"ev('opened')\">Open</button>"
POLICY = "Read our <a href=/privacy>policy</a>."


def wall(html, attributes=""):
    return f"<div id=w {attributes} style='position:fixed;inset:0;background:#fff'><p>{html}</div>"


def button(label, event, attributes=""):
    return f"<button {attributes} onclick=\"ev('{event}');w.remove()\">{label}</button>"


def choice(yes, no):
    return button(yes, "accepted") + button(no, "declined")


def save(label):
    saved = "document.querySelector(':checked') ? 'accepted' : 'declined'"
    return f'<button onclick="ev({saved});w.remove()">{label}</button>'


def behind(label, html):
    return f"<button onclick='m.hidden=false'>{label}</button><span id=m hidden>{html}</span>"


TICKED = "<label><input type=checkbox checked>Ads</label>"
FOLDED = "<input type=checkbox checked id=inner hidden>"
GROUP = f"<label><input type=checkbox checked onchange='inner.checked=checked'>Ads</label>{FOLDED}"
DECLINED = {
    "a negated yes": wall("Cookies" + choice("Súhlasím", "Nesúhlasím")),
    "another alphabet": wall("Этот сайт использует кукис" + choice("Принять", "Отклонить")),
    "a script without spaces": wall("クッキーについて" + choice("全てに同意する", "すべて拒否する")),
    "only what is necessary": wall("Cookies" + choice("Godkänn alla", "Endast nödvändiga")),
    "known by its markup": wall("Some services" + choice("Fine", "I decline"), "class=cookie-notice"),
    "known by a button's title": wall("Your data" + button("Decline", "declined", "title='Decline optional cookies'")),
    "known by its three choices": wall(f"{POLICY}{choice('Accept', 'Decline')}<button>Configure</button>"),
    "a refusal that is greyed out": wall(
        f"{POLICY}{'<input type=checkbox>' * 2}<button disabled>Deny</button>{save('Save')}"
    ),
    "settings by another name": wall("Cookies" + behind("Personalize", button("Deny", "declined"))),
    "accept selected": wall(f"Cookies {TICKED}{save('Accept selected')}"),
    "a folded box that follows its group": wall(f"Cookies {GROUP}{save('Save')}"),
}
UNANSWERED = {
    "a folded box that stays ticked": wall(f"Cookies {TICKED}{FOLDED}{save('Save')}"),
    "accept selected, with no choices in sight": wall("Cookies" + button("Accept selected", "accepted")),
    "save all": wall("Cookies <input type=checkbox>" + button("Alle speichern", "accepted")),
    "personalising that agrees": wall("Cookies" + button("Personalize my ads", "accepted")),
    "a yes that is also called dismiss": wall("Cookies" + button("Got it!", "accepted", "aria-label='dismiss this'")),
    "another question": wall(f"Join the crew? {POLICY}{choice('Accept', 'Decline')}"),
    "a shadow root that insists on being shown": (
        "<x-wall><template shadowrootmode=open>"
        "<style>:host {display:block!important;position:fixed;inset:0}</style>Cookies</template></x-wall>"
    ),
}


@pytest.mark.parametrize("name", DECLINED | UNANSWERED)
def test_a_wall_is_declined_where_that_is_safe_and_otherwise_hidden(browse, site, name):
    browse(BEHIND + (DECLINED | UNANSWERED)[name], "close_popups()\nclick('Open')")
    assert site.events == (["declined", "opened"] if name in DECLINED else ["opened"])


def test_settings_that_lead_nowhere_are_opened_once(browse, site):
    panel = "<dialog id=d>Cookies <button onclick='d.close()'>Close</button></dialog>"
    page = BEHIND + wall("Cookies <button onclick=\"ev('settings');d.showModal()\">Settings</button>") + panel
    browse(page, "close_popups()\nclick('Open')")
    assert site.events == ["settings", "opened"]


def test_the_icon_that_a_wall_leaves_behind_stays(browse):
    icon = "<button id=i hidden aria-label='Cookie settings' style='width:40px;height:40px'></button>"
    text = "<p id=t>We use cookies to count visits. <button onclick='t.remove();i.hidden=false'>Deny</button></p>"
    step = browse(f"<div role=dialog style='position:fixed;bottom:0'>{text}{icon}</div>", "close_popups()")[1]
    assert step.output.endswith('with its button "Deny".')
    assert "Cookie settings" in step.observation


def test_popups_that_are_left_over_are_owned_up_to(browse):
    page = "<dialog open>News <button onclick='parentNode.remove()'>Close</button></dialog>" * 7
    assert browse(page, "close_popups()")[1].output.endswith("Stopped after 6 pop-ups, and more are open.")
