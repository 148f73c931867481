"""Django's admin: its lists, forms, pop-up windows and the two-pane chooser of permissions."""

from collections.abc import Callable

from tests.apps.app import PASSWORD, USER
from tests.apps.django_admin import DjangoAdmin
from tests.apps.sweep.plan import NEW, Plan, Scene, Trial

BOATS, BOOKINGS, ACCOUNT = "/admin/marina/boat/", "/admin/marina/booking/", "/admin/auth/user/1/change/"
SAVE = '; click("Save")'

SCENES = [
    Scene("/admin/", quick=True),
    Scene(BOATS),
    Scene(f"{BOATS}?q=Heron&o=2", quick=True),
    Scene(f"{BOATS}add/"),
    Scene(f"{BOATS}add/", 'click("Save")'),
    Scene(f"{BOATS}1/change/", quick=True),
    Scene(f"{BOATS}1/change/", 'click(S(".select2-selection"))'),
    Scene(f"{BOATS}1/change/", 'click(S(".date-icon"))'),
    Scene(f"{BOATS}1/delete/"),
    Scene(f"{BOATS}1/history/"),
    Scene(BOOKINGS),
    Scene(f"{BOOKINGS}1/change/"),
    Scene("/admin/marina/harbour/"),
    Scene("/admin/auth/user/"),
    Scene("/admin/auth/user/add/"),
    Scene(ACCOUNT),
    Scene("/admin/auth/group/add/"),
    Scene("/admin/password_change/"),
]


def boat(key: int, name: str, code: str, /, quick: bool = False, **fields: object) -> Trial:
    return Trial(name, f"{BOATS}{key}/change/", code + SAVE, {("boat", key): fields}, quick=quick)


def column(query: str) -> Callable[[DjangoAdmin, str], list[object]]:
    return lambda app, _: [value for row in app.sql(query) for value in row.values()]


PERMISSIONS = "SELECT codename FROM auth_permission p JOIN auth_group_permissions ON p.id = permission_id ORDER BY 1"
TRIALS = [
    boat(1, "Text, list, date and text area", 'write("Skua <&> 海", into="Name"); select("Kind", "Sloop (gaff)"); write("2001-02-03", into="Launched"); write("One\\n\\n  two", into="Notes")', quick=True, name="Skua <&> 海", kind="kind-1", launched="2001-02-03", notes="One\r\n\r\n  two"),
    boat(2, "Emptied field", 'write("", into="Berth")', berth=""),
    boat(3, "Autocomplete", 'select("Home harbour", "Teal Dock")', quick=True, harbour_id=22),
    boat(4, "Autocomplete, by number", 'select(listed("^(select|combobox) \\"Home harbour"), "Tern Quay East")', harbour_id=2),
    boat(5, "Autocomplete, typed and clicked", 'click(S(".select2-selection")); write("Pelican"); click("Pelican Point")', harbour_id=25),
    boat(6, "Autocomplete, written", 'write("Inner Teal Dock", into="Home harbour")', harbour_id=24),
    Trial("Checkbox", f"{BOATS}7/change/", 'click("Insured")' + SAVE, lambda data: {("boat", 7): {"insured": 1 - data["boat"][7]["insured"]}}),
    Trial("Calendar", f"{BOATS}8/change/", 'click(listed("(?i)choose a date")); click("17")' + SAVE, lambda data: {("boat", 8): {"launched": data["boat"][8]["launched"][:8] + "17"}}),
    Trial("Autocomplete beyond its first page", f"{BOOKINGS}1/change/", 'select("Boat", "Whimbrel II")' + SAVE, {("booking", 1): {"boat_id": 66}}),
    Trial("Pop-up window", f"{BOATS}9/change/", 'click("Add another harbour"); write("Skerry", into="Name"); write("12", into="Moorings")' + SAVE + SAVE, {("harbour", NEW): [{"name": "Skerry", "moorings": 12}], ("boat", 9): {"harbour_id": 31}}),
    Trial("Search, tick and act", BOOKINGS, 'write("Velvet", into="Search"); press("Enter"); click(CheckBox(to_left_of="Velvet Highwayman")); select("Action", "Delete selected bookings"); click(Button(to_right_of=ComboBox("Action"))); click("Yes, I’m sure")', {("booking", 61): None}, quick=True),
    Trial("Two-pane chooser", "/admin/auth/group/add/", 'write("Clerks", into="Name"); select("Available permissions", "Marina | boat | Can view boat"); select("Available permissions", "Marina | boat | Can add boat"); click("Choose selected permissions")' + SAVE, ["add_boat", "view_boat"], column(PERMISSIONS)),
    Trial("Date and time under one label", ACCOUNT, 'day = TextField("Date", to_right_of="Date joined"); write("2020-01-02", into=day); write("03:04:05", into=TextField("Time", below=day))' + SAVE, ["2020-01-02 03:04:05"], column("SELECT date_joined FROM auth_user")),
    Trial("Email", ACCOUNT, 'write("desk@marina.invalid", into="Email address")' + SAVE, ["desk@marina.invalid"], column("SELECT email FROM auth_user")),
]  # fmt: skip

PLAN = Plan(
    DjangoAdmin,
    SCENES,
    TRIALS,
    f'write("{USER}", into="Username"); write("{PASSWORD}", into="Password"); click("Log in")',
)
