from benchmarks.apps.tasks.widgets import DOCUMENTS
from benchmarks.routines.edits import id_of


def patch(app, table, match, **fields):
    app.http.patch(f"{app.origin}/api/{table}/{id_of(app.data(), table, **match)}", json=fields).raise_for_status()


def add(app, table, **fields):
    app.http.post(f"{app.origin}/api/{table}", json=fields).raise_for_status()


def rewrite_line(app, name, start, offset, rewrite):
    data = app.data()
    lines = data["file"][id_of(data, "file", name=name)]["text"].split("\n")
    number = offset + next(number for number, line in enumerate(lines) if line.startswith(start))
    lines[number] = rewrite(lines[number])
    patch(app, "file", {"name": name}, text="\n".join(lines))


def refit_boat(app, session, pick):
    gear = ["Life raft", pick("Radar", "Radar reflector")]
    patch(app, "boat", {"name": "Silver Tern"}, length=24, harbour="Whelk Cove", skipper="Mate Willow", equipment=gear)


def book_visit(app, session, pick):
    visit = {"guest": "Northgate Paddlers", "boat": "Swift Plover", "pilot": pick("Pilot Rowan", "Mate Rowan")}
    stay = {"arrival": "2031-08-09", "berth": ["Outer basin", "Pontoon C", "C5"], "nights": 3}
    add(app, "booking", **visit, **stay, payment="Invoice", power=True)


def update_crew(app, session, pick):
    skills = {
        "languages": pick(["Irish", "Norwegian", "French"], ["French"]),
        "certificates": ["Diesel engines", "Sea survival"],
    }
    patch(app, "crew", {"name": "Mate Rowan"}, role="Navigator", medical="2032-02-17", **skills)


def count_stock(app, session, pick):
    patch(app, "stock", {"item": "Shackle 45mm"}, quantity=167)
    patch(app, "stock", {"item": pick("Valve 100mm", "Valve 10mm")}, shelf="Loft", reorder=True)


def move_repairs(app, session, pick):
    patch(app, "repair", {"title": "Grease the crane"}, stage="Done", position=3)
    patch(app, "repair", {"title": "Mend the gate lock"}, stage=pick("In hand", "Done"), position=2)


def post_notice(app, session, pick):
    points = "".join(
        f'<li data-list="{pick("bullet", "ordered")}">{text}</li>' for text in ("Use the outer basin", "Call ahead")
    )
    html = f"<p>The lock is <strong>closed on Friday</strong>.</p><ol>{points}</ol>"
    add(
        app,
        "notice",
        title="Lock works",
        html=html,
        text="The lock is closed on Friday.\nUse the outer basin\nCall ahead",
    )


def edit_rule(app, session, pick):
    rewrite_line(app, "tariffs.py", pick("def tariffs_23", "def tariffs_03"), 2, lambda _: "    rate = 450")


def reopen_berths(app, session, pick):
    for name in pick(["D3", "D5"], ["D3", "D4", "D5"]):
        patch(app, "berth", {"name": name}, state="Free")


def file_documents(app, session, pick):
    member = id_of(app.data(), "crew", name=pick("Pilot Yew", "Mate Yew"))
    for name, text in DOCUMENTS.items():
        app.http.post(f"{app.origin}/api/document", {"crew": member}, files={"file": (name, text)}).raise_for_status()


def double_limit(app, session, pick):
    rewrite_line(app, "signals.py", pick("LIMIT_27", "LIMIT_17"), 0, lambda line: f"{line[:11]}{2 * int(line[11:])}")
