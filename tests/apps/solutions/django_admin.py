from urllib.parse import urlencode

from bs4 import BeautifulSoup

from benchmarks.apps.tasks.django_admin import NEW_PASSWORD, NOTICE, named, regatta
from benchmarks.routines.edits import id_of


def page(app, session, path):
    return BeautifulSoup(session.get(f"{app.origin}/admin/{path}").text, "html.parser")


def submit(app, session, path, changes, files=None):
    """Sends the page's form as a browser would, with some fields changed."""
    fields = {}
    for field in page(app, session, path).select("#content form[method=post] :is(input, select, textarea)[name]"):
        if field.name == "select":
            fields[field["name"]] = [option["value"] for option in field.select("[selected]")]
        elif field.name == "textarea":
            fields[field["name"]] = field.text
        elif field.get("type") == "checkbox":
            fields[field["name"]] = "on" if field.has_attr("checked") else None
        elif field.get("type") not in ("submit", "file"):
            fields[field["name"]] = field.get("value", "")
    response = session.post(f"{app.origin}/admin/{path}", fields | changes, files=files, allow_redirects=False)
    assert response.status_code == 302, BeautifulSoup(response.text, "html.parser").select(".errorlist")


def add_boat(app, session, pick):
    submit(app, session, "marina/harbour/add/", {"name": "Gannet Creek", "moorings": 45})
    boat = {"name": "Snow Bunting", "kind": pick("kind-1", "kind-0"), "launched": "2019-05-14", "insured": "on"}
    submit(app, session, "marina/boat/add/", boat | {"harbour": named(app.data(), "harbour", "Gannet Creek")})


def move_boat(app, session, pick):
    data = app.data()
    boat = named(data, "boat", pick("Storm Petrel II", "Storm Petrel III"))
    submit(
        app,
        session,
        f"marina/boat/{boat}/change/",
        {"harbour": named(data, "harbour", "Tern Quay"), "berth": "Pontoon C7"},
    )


def mark_paid(app, session, pick):
    rows = app.sql(
        "SELECT id FROM marina_booking WHERE sails_on BETWEEN '2027-06-01' AND ?", pick("2027-06-30", "2027-06-10")
    )
    submit(
        app,
        session,
        "marina/booking/",
        {"action": "mark_paid", "index": 0, "_selected_action": [row["id"] for row in rows]},
    )


def enter_boats(app, session, pick):
    data = app.data()
    entry = {"boat": named(data, "boat", pick("Curlew", "Curlew II")), "handicap": "1.025", "spinnaker": "on"}
    fields = {f"entry_set-6-{name}": value for name, value in entry.items()}
    cup = regatta(data, "Autumn Cup", 2027)
    boats = [data["boat"][row["boat_id"]]["name"] for row in data["entry"].values() if row["regatta_id"] == cup]
    fields |= {"entry_set-TOTAL_FORMS": 7, f"entry_set-{boats.index('Skua II')}-handicap": "0.940"}
    submit(app, session, f"club/regatta/{cup}/change/", fields)


def swap_marshals(app, session, pick):
    data = app.data()
    names = ["Owl Mask II", "Kitsune 狐", "Baby Harlequin", "Moth Queen", pick("Tin Knight II", "Tin Knight")]
    marshals = [named(data, "member", name) for name in names]
    submit(app, session, f"club/regatta/{regatta(data, 'Spring Series', 2027)}/change/", {"marshals": marshals})


def add_user(app, session, pick):
    passwords = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD, "usable_password": "true"}
    submit(app, session, "auth/user/add/", {"username": "domino2", **passwords})
    data = app.data()
    fields = {
        "email": "desk@marina.invalid",
        "is_staff": "on",
        "groups": named(data, "group", pick("Office", "Office (read only)")),
    }
    submit(app, session, f"auth/user/{id_of(data, 'user', username='domino2')}/change/", fields)


def overdue_total(app, session, pick):
    query = urlencode({"state__exact": "Overdue", "issued__year": 2026, "issued__month": pick(3, 4)})
    return (
        f"{sum(float(cell.text) for cell in page(app, session, f'club/invoice/?{query}').select('.field-amount')):,.2f}"
    )


def close_harbour(app, session, pick):
    data = app.data()
    closed = named(data, "harbour", "Pelican Point")
    other = named(data, "harbour", pick("Pelican Point East", "Inner Pelican Point"))
    for row in app.sql("SELECT id FROM marina_boat WHERE harbour_id = ?", closed):
        submit(app, session, f"marina/boat/{row['id']}/change/", {"harbour": other})
    submit(app, session, f"marina/harbour/{closed}/delete/", {})


def postpone_race(app, session, pick):
    race = regatta(app.data(), "Midsummer Race", pick(2027, 2026))
    fields = {"starts_0": "2027-06-19", "starts_1": "14:30", "entry_limit": 35}
    submit(app, session, f"club/regatta/{race}/change/", fields, {"notice": ("notice.txt", NOTICE)})


def promote_cadets(app, session, pick):
    grades = {f"form-{row}-grade": "Crew" for row in range(pick(5, 6))}
    submit(app, session, "club/member/?grade__exact=Cadet&o=4", grades | {"_save": "Save"})


def raise_invoice(app, session, pick):
    member = named(app.data(), "member", pick("Lantern Keeper", "Lantern Keeper II"))
    invoice = {"number": "INV-1601", "member": member, "issued": "2026-10-02", "amount": "86.50", "state": "Sent"}
    submit(app, session, "club/invoice/add/", invoice)
