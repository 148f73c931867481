"""Tasks in the office of a marina and its sailing club."""

from hashlib import md5

from benchmarks.apps.sites import DJANGO
from benchmarks.apps.task import Such, Task
from benchmarks.routines.edits import Edit, id_of
from tests.apps.app import Data
from tests.apps.names import KINDS

NEW_PASSWORD = "reef-knot-at-9-bells"
NOTICE = "Midsummer Race 2027\nThe first warning signal is at 14:25.\n"


def named(data: Data, table: str, name: str) -> int:
    return id_of(data, table, name=name)


def next_id(data: Data, table: str) -> Such:
    return Such(f"the new {table}", lambda key: key not in data[table])


def regatta(data: Data, name: str, year: int) -> int:
    return id_of(data, "regatta", name=name, starts=Such(str(year), lambda starts: starts.startswith(str(year))))


def is_new_password(stored: str) -> bool:
    salt, _, digest = stored.removeprefix("md5$").partition("$")
    return md5((salt + NEW_PASSWORD).encode()).hexdigest() == digest


def add_boat(data: Data) -> list[Edit]:
    boat = {"name": "Snow Bunting", "kind": f"kind-{KINDS.index('Sloop (gaff)')}", "launched": "2019-05-14"}
    return [
        Edit("add", "harbour", fields={"name": "Gannet Creek", "moorings": 45}),
        Edit("add", "boat", fields=boat | {"insured": 1, "harbour_id": next_id(data, "harbour")}),
    ]


def move_boat(data: Data) -> list[Edit]:
    place = {"harbour_id": named(data, "harbour", "Tern Quay"), "berth": "Pontoon C7"}
    return [Edit("change", "boat", named(data, "boat", "Storm Petrel II"), place)]


def mark_paid(data: Data) -> list[Edit]:
    due = [key for key, row in data["booking"].items() if row["sails_on"].startswith("2027-06") and not row["paid"]]
    return [Edit("change", "booking", key, {"paid": 1}) for key in due]


def enter_boats(data: Data) -> list[Edit]:
    cup = regatta(data, "Autumn Cup", 2027)
    entry = {"regatta_id": cup, "boat_id": named(data, "boat", "Curlew"), "handicap": 1.025, "spinnaker": 1}
    corrected = id_of(data, "entry", regatta_id=cup, boat_id=named(data, "boat", "Skua II"))
    return [Edit("add", "entry", fields=entry), Edit("change", "entry", corrected, {"handicap": 0.94})]


def swap_marshals(data: Data) -> list[Edit]:
    race = regatta(data, "Spring Series", 2027)
    leaving = id_of(data, "marshal", regatta_id=race, member_id=named(data, "member", "Sea Witch II"))
    return [Edit("remove", "marshal", leaving)] + [
        Edit("add", "marshal", fields={"regatta_id": race, "member_id": named(data, "member", name)})
        for name in ("Moth Queen", "Tin Knight II")
    ]


def add_user(data: Data) -> list[Edit]:
    user = {"username": "domino2", "password": Such("the password", is_new_password), "email": "desk@marina.invalid"}
    return [
        Edit("add", "user", fields=user | {"is_active": 1, "is_staff": 1, "is_superuser": 0}),
        Edit(
            "add", "user_group", fields={"user_id": next_id(data, "user"), "group_id": named(data, "group", "Office")}
        ),
    ]


def close_harbour(data: Data) -> list[Edit]:
    closed, other = named(data, "harbour", "Pelican Point"), named(data, "harbour", "Pelican Point East")
    moved = [key for key, boat in data["boat"].items() if boat["harbour_id"] == closed]
    return [Edit("remove", "harbour", closed)] + [Edit("change", "boat", key, {"harbour_id": other}) for key in moved]


def postpone_race(data: Data) -> list[Edit]:
    changes = {"starts": "2027-06-19 14:30:00", "entry_limit": 35, "notice": NOTICE.encode()}
    return [Edit("change", "regatta", regatta(data, "Midsummer Race", 2027), changes)]


def promote_cadets(data: Data) -> list[Edit]:
    due = [key for key, row in data["member"].items() if row["grade"] == "Cadet" and row["joined"] < "2017"]
    return [Edit("change", "member", key, {"grade": "Crew"}) for key in due]


def raise_invoice(data: Data) -> list[Edit]:
    invoice = {"number": "INV-1601", "issued": "2026-10-02", "amount": 86.5, "state": "Sent"}
    return [Edit("add", "invoice", fields=invoice | {"member_id": named(data, "member", "Lantern Keeper")})]


OVERDUE_IN_MARCH = (
    "SELECT round(sum(amount), 2) AS due FROM club_invoice WHERE state = 'Overdue' AND issued LIKE '2026-03-%'"
)

MAIN = [
    Task(
        "django-add-boat",
        DJANGO,
        "Register a new boat: Snow Bunting, a gaff-rigged sloop launched on 14 May 2019, insured. Her home harbour is "
        "Gannet Creek, which has 45 moorings and is new to us too.",
        add_boat,
    ),
    Task(
        "django-move-boat",
        DJANGO,
        "Storm Petrel II has moved to Tern Quay, where her berth is Pontoon C7. Please update her record.",
        move_boat,
    ),
    Task(
        "django-mark-paid",
        DJANGO,
        "The agency has settled every booking that sails in June 2027. Record them as paid.",
        mark_paid,
    ),
    Task(
        "django-enter-boats",
        DJANGO,
        "Enter Curlew in the 2027 Autumn Cup with a handicap of 1.025; she flies a spinnaker. Skua II's handicap for "
        "that regatta should be 0.940, so fix that too.",
        enter_boats,
    ),
    Task(
        "django-swap-marshals",
        DJANGO,
        "Sea Witch II can't marshal the 2027 Spring Series any more. Moth Queen and Tin Knight II will step in.",
        swap_marshals,
    ),
    Task(
        "django-add-user",
        DJANGO,
        "Set up an account for our new clerk, who must be able to sign in to this admin site and belongs in the Office "
        f"group. Username domino, or domino2 if that's taken; password {NEW_PASSWORD}; email desk@marina.invalid.",
        add_user,
    ),
    Task(
        "django-overdue-total",
        DJANGO,
        "How much do the overdue invoices issued in March 2026 come to? Just the total, please.",
        answer=lambda app: app.sql(OVERDUE_IN_MARCH)[0]["due"],
    ),
    Task(
        "django-close-harbour",
        DJANGO,
        "The harbour Pelican Point has closed, so delete it. Any boats still based there go to Pelican Point East.",
        close_harbour,
    ),
    Task(
        "django-correct-invoice", DJANGO, "Invoice INV-1590 has a typo in its amount. Change it from 214.49 to 241.49."
    ),
]
FRESH = [
    Task(
        "django-postpone-race",
        DJANGO,
        "The 2027 Midsummer Race now starts on 19 June at half past two in the afternoon, and takes up to 35 entries. "
        "Update it, and upload notice.txt as its notice of race.",
        postpone_race,
        files={"notice.txt": NOTICE},
    ),
    Task("django-promote-cadets", DJANGO, "Promote every cadet who joined before 2017 to Crew.", promote_cadets),
    Task(
        "django-raise-invoice",
        DJANGO,
        "We sent the member Lantern Keeper an invoice for 86.50 on 2 October 2026. Enter it, under the next number in "
        "the sequence.",
        raise_invoice,
    ),
]
