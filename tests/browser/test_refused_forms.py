"""A form that is turned down stops the step, whoever turns it down. One that goes through never does."""

import pytest

from browser_agent import ActionFailed
from browser_agent.core.rules import RULES
from tests.support.servers import Http

FIELDS = "<label>Name <input name=name></label> <label>Colour <input id=c name=colour required></label>"
SENT = "onsubmit=\"ev('sent'); return false\""
NEXT = "<button type=button onclick=ev('on')>Onward</button>"
BY_CHROME = 'The form was not sent. The textbox "Colour" is invalid: "Please fill out this field."'
BY_SCRIPT = 'The form was not sent. The textbox "Colour" is invalid: "Pick a colour"'
MARKS = "c.ariaInvalid = true; why.textContent = 'Pick a colour'"
BARE = "<p><label>Name <input></label><p><label>Colour <input id=c></label><span id=why class=field-error></span></p>"

REFUSED = {
    "Enter": (f"<form {SENT}>{FIELDS}<button>Save</button></form>", "write('a\\n', into='Name')", BY_CHROME),
    "Enter in the field itself": (
        f"<form {SENT}><label>Colour <input required></label></form>",
        "click(TextField('Colour'))\npress(ENTER)",
        BY_CHROME,
    ),
    "a point": (
        f"<form {SENT}><button style='position:fixed;left:0;top:90px;height:40px'>Go</button>{FIELDS}</form>",
        "click(Point(10, 110))",
        BY_CHROME,
    ),
    "a script, later": (
        f"<form id=f {SENT}>{FIELDS}</form><a href=# onclick='setTimeout(() => f.requestSubmit(), 200)'>Go</a>",
        "click('Go')",
        BY_CHROME,
    ),
    "in a shadow root": (
        f"<div><template shadowrootmode=open><form {SENT}>{FIELDS}<button>Go</button></form></template></div>",
        "click('Go')",
        BY_CHROME,
    ),
    "in a frame": (f"<iframe srcdoc='<form>{FIELDS}<button>Go</button></form>'></iframe>", "click('Go')", BY_CHROME),
    "for a field in a closed section": (
        f"<form {SENT}><div hidden>{FIELDS}</div><button>Go</button></form>",
        "click('Go')",
        ', which is out of sight, is invalid: "Please fill out this field."',
    ),
    "a script that asks Chrome": (
        f"<form novalidate onsubmit='this.checkValidity(); return false'>{FIELDS}<button>Go</button></form>",
        "click('Go')",
        BY_CHROME,
    ),
    "a script's own rules": (
        f'<form onsubmit="setTimeout(() => {{ {MARKS} }}, 50); return false">{BARE}<button>Go</button></form>',
        "click('Go')",
        BY_SCRIPT,
    ),
    "red words that come after the field": (
        """<form onsubmit="why.textContent = 'Pick a colour'; return false"><label>Colour <input></label>
        <p id=why style=color:red></p><button>Go</button></form>""",
        "click('Go')",
        BY_SCRIPT,
    ),
    "a dialog with no form": (
        f'<div role=dialog>{BARE}<button onclick="{MARKS}">Save</button></div>',
        "click('Save')",
        BY_SCRIPT,
    ),
}


@pytest.mark.parametrize(("html", "code", "said"), REFUSED.values(), ids=REFUSED)
def test_a_refused_form_stops_the_step(browse, site, html, code, said):
    steps = browse(html + NEXT, f"{code}\nclick('Onward')", "click('Onward')", may_fail=True)
    assert said in steps[1].error
    assert (steps[2].error, site.events) == (None, ["on"])


ACCEPTED = {
    "validity asked on each key": (
        f"<form oninput=this.checkValidity()>{FIELDS}<button>Go</button></form>",
        "write('a', into='Name')",
    ),
    "a button that skips the checks": (
        f"<form {SENT}>{FIELDS}<button formnovalidate>Go</button></form>",
        "click('Go')",
    ),
    "a form that is emptied once sent": (
        f'<form onsubmit="this.reset(); {MARKS}; return false">{BARE}<button>Go</button></form>',
        "write('red', into='Colour')\nclick('Go')",
    ),
    "a form that works beside an old complaint": (
        f"""<form onsubmit="o.textContent = '3 results'; return false">{BARE}<button>Go</button></form><p id=o></p>
        <script>{MARKS}</script>""",
        "click('Go')",
    ),
    "another button, beside a complaint": (
        f"<form>{BARE}<button type=button>Help</button></form><script>{MARKS}</script>",
        "click('Help')",
    ),
}


@pytest.mark.parametrize(("html", "code"), ACCEPTED.values(), ids=ACCEPTED)
def test_nothing_else_is_taken_for_a_refusal(browse, site, html, code):
    browse(html + NEXT, f"{code}\nclick('Onward')")
    assert site.events[-1] == "on"


def test_an_answer_does_not_follow_a_refusal_and_a_late_one_is_told(browse):
    late = "<a href=# onclick='setTimeout(() => f.requestSubmit(), 200)'>Later</a>"
    page = f"<form id=f>{FIELDS}<button>Save</button></form>{late}"
    steps = browse(page, "click('Save')\nfinal_answer('saved')", "click('Save')", "click('Later')", may_fail=True)
    assert BY_CHROME in steps[1].error and BY_CHROME in steps[2].error and BY_CHROME in steps[3].observation


def test_the_site_s_own_refusal_stops_a_model_but_not_a_program(browse, warm, site, monkeypatch):
    form = "<form method=post action=/save><div class='row {}'>{}<label>Name <input name=n></label></div><button>Save</button></form>"
    site.routes["/save"] = Http(form.format("errors", "<ul class=errorlist><li>That name is taken.</ul>"))
    error = browse(form.format("", ""), "click('Save')", may_fail=True)[1].error
    assert error.endswith('The site refused the form. The textbox "Name" is invalid: "That name is taken."')
    agent, _ = warm
    agent.page.click("Save")
    agent.page.go_to(site.page(f"<form>{FIELDS}<button>Save</button></form>"))
    with pytest.raises(ActionFailed, match="was not sent"):
        agent.page.click("Save")
    monkeypatch.setattr(agent._equipment.context, "rules", RULES[4])
    agent.page.click("Save")
