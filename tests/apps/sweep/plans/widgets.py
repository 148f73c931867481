"""The harbour office: every widget, by its label, and where it differs also by its number or by keys."""

from collections.abc import Callable

from tests.apps.app import Data
from tests.apps.sweep.plan import NEW, REFUSAL, Changes, Plan, Scene, Trial
from tests.apps.widgets import Widgets

CONFIRM = '; click("Save"); click("Confirm")'
SAVE = '; click("Save")'
GEAR = 'click("Crew and gear"); '
EDITORS = {1: "CodeMirror 6", 2: "CodeMirror 5", 3: "Monaco", 4: "Ace"}
SNIPPET = 'def toll(boat):\n    if boat["kind"] == "Yawl":\n        return (1, [2])\n\n    return 0\n'

SCENES = [
    Scene("/"),
    Scene("/boats", quick=True),
    Scene("/boats", 'click(S("tbody button + button"))'),
    Scene("/boats", 'click(S("tbody button + button")); click("Delete")'),
    Scene("/boats/1", quick=True),
    Scene("/boats/1", 'click("Kind")'),
    Scene("/boats/1", 'click("Home harbour")'),
    Scene("/boats/1", GEAR, quick=True),
    Scene("/boats/1", GEAR + 'click(S("#equipment"))'),
    Scene("/boats/new"),
    Scene("/bookings"),
    Scene("/bookings", 'click("Delete")'),
    Scene("/bookings/1", quick=True),
    Scene("/bookings/1", 'click(S(".el-select"))'),
    Scene("/bookings/1", 'click("Arrival")', ".el-date-table td.available"),
    Scene("/bookings/1", 'click(S(".el-cascader"))'),
    Scene("/bookings/1", 'click("Save")'),
    Scene("/bookings/new"),
    Scene("/crew"),
    Scene("/crew/1", quick=True),
    Scene("/crew/1", 'click(S(".select2-selection"))'),
    Scene("/crew/1", 'click(S(".ts-control"))'),
    Scene(
        "/crew/1",
        'click("Medical due")',
        ".open .flatpickr-day:not(.prevMonthDay, .nextMonthDay), .open .flatpickr-next-month",
    ),
    Scene("/stock"),
    Scene("/stock", 'click("Open Filter Menu")'),
    Scene("/repairs", operable=".card", quick=True),
    Scene("/berths", operable="rect", quick=True),
    Scene("/notices/1"),
    Scene("/notices/1", 'click(S(".ql-picker-label"))'),
    *(Scene(f"/files/{key}") for key in EDITORS),
    *(Scene(f"/files/{key}", "click(Point(600, 300))") for key in EDITORS),
]


def form(section: str, table: str, save: str) -> Callable[..., Trial]:
    def trial(key: int, name: str, code: str, /, quick: bool = False, **fields: object) -> Trial:
        def expected(data: Data) -> Changes:
            row = data[table][key]
            return {(table, key): {name: to(row[name]) if callable(to) else to for name, to in fields.items()}}

        return Trial(name, f"/{section}/{key}", code + save, expected, quick=quick)

    return trial


def plus(*items: str) -> Callable[[list[str]], list[str]]:
    return lambda before: sorted({*before, *items})


def flipped(before: bool) -> bool:
    return not before


boat, booking = form("boats", "boat", CONFIRM), form("bookings", "booking", CONFIRM)
crew, file = form("crew", "crew", SAVE), form("files", "file", SAVE)
notice = form("notices", "notice", '; click("Publish")')


def stock(name: str, code: str, key: int, quick: bool = False, **fields: object) -> Trial:
    return Trial(f"AG Grid {name}", "/stock", code, {("stock", key): fields}, quick=quick)


def reading(name: str, path: str, expression: str, table: str, field: str, first: str = "") -> Trial:
    key = int(path.rpartition("/")[2])
    return Trial(f"Reading {name}", path, f"{first}answer = {expression}", lambda data: data[table][key][field])


def cell(row: int, column: str) -> str:
    return f"S('[row-index=\"{row - 1}\"] [col-id={column}]')"


def board(app: Widgets, _: str) -> dict[str, str]:
    return {repair["title"]: repair["stage"] for repair in app.data()["repair"].values()}


def moved(title: str, stage: str) -> Callable[[Data], dict[str, str]]:
    return lambda data: {repair["title"]: repair["stage"] for repair in data["repair"].values()} | {title: stage}


def editor_trials(key: int, name: str) -> list[Trial]:
    field = 'editor = listed("^code editor"); '
    return [
        reading(name, f"/files/{key}", 'listed("^code editor").value', "file", "text"),
        file(key, f"{name}: read, change, write", field + 'write(editor.value.replace("LIMIT_29", "CAP_29"), into=editor)', quick=key in (1, 3), text=lambda text: text.replace("LIMIT_29", "CAP_29")),
        file(key, f"{name}: type at the end", 'click(Point(600, 300)); press("Control+End"); write("DONE = 1")', text=lambda text: text + "DONE = 1"),
        file(key, f"{name}: type at a match", 'search_item_ctrl_f("LIMIT_20"); click("LIMIT_20"); press("Home"); write("OLD_")', text=lambda text: text.replace("LIMIT_20", "OLD_LIMIT_20")),
        file(key, f"{name}: replace by number", field + f"write({SNIPPET!r}, into=editor)", text=SNIPPET),
        file(key, f"{name}: replace at a point", f"write({SNIPPET * 2!r}, into=Point(600, 300))", text=SNIPPET * 2),
        file(key, f"{name}: select all and type", f'click(Point(600, 300)); press("Control+a"); write({SNIPPET * 3!r})', text=SNIPPET * 3),
        file(key, f"{name}: empty", field + 'write("", into=editor)', text=""),
    ]  # fmt: skip


TRIALS = [
    boat(1, "MUI TextField", 'write("Måke & Co", into="Name")', quick=True, name="Måke & Co"),
    boat(2, "MUI Select", 'select("Kind", "Yawl")', quick=True, kind="Yawl"),
    boat(3, "MUI Autocomplete", 'select("Home harbour", "Winkle Sound")', quick=True, harbour="Winkle Sound"),
    boat(4, "MUI Autocomplete, typed and clicked", 'write("Kelp C", into="Home harbour"); click("Kelp Cove")', harbour="Kelp Cove"),
    boat(5, "MUI Autocomplete, only written", 'write("Kelp Cove", into="Home harbour")', harbour="Kelp Cove"),
    boat(6, "MUI Slider", 'write("33", into="Length")', length=33),
    boat(7, "MUI Switch", 'click("Insured")', insured=flipped),
    boat(8, "react-select async", GEAR + 'select("Skipper", "Pilot Yew")', quick=True, skipper="Pilot Yew"),
    boat(9, "react-select async, typed and clicked", GEAR + 'write("Mate O", into="Skipper"); click("Mate Oak")', skipper="Mate Oak"),
    boat(10, "react-select async, only written", GEAR + 'write("Mate Oak", into="Skipper")', skipper="Mate Oak"),
    boat(11, "react-select multi", GEAR + 'select("Equipment", "Radar"); select("Equipment", "Life raft")', equipment=plus("Radar", "Life raft")),
    boat(12, "react-select multi, removing", GEAR + 'click(listed("Remove"))', equipment=lambda before: before[1:]),
    Trial("MUI Menu and Dialog", "/boats", 'write("Wild Tern", into="Search boats"); click(listed("(?i)^button.*(ellipsis|more|menu)")); click("Delete"); click("Confirm")', {("boat", 300): None}),
    Trial("MUI icon button by its row", "/boats", 'click(Button(to_right_of="Amber Eider")); write("Eider II", into="Name")' + CONFIRM, {("boat", 5): {"name": "Eider II"}}),
    Trial("MUI page size", "/boats", 'select("Rows per page", "50"); click(Button(to_right_of="Bold Auk")); write("Auk II", into="Name")' + CONFIRM, {("boat", 41): {"name": "Auk II"}}),
    booking(1, "Element input", 'write("Żuraw Club", into="Guest")', guest="Żuraw Club"),
    booking(2, "Element virtual select, filterable", 'select("Boat", "Wild Skua")', quick=True, boat="Wild Skua"),
    booking(3, "Element virtual select", 'select("Pilot", "Pilot Willow")', quick=True, pilot="Pilot Willow"),
    booking(4, "Element virtual select, upwards", 'select("Pilot", "Bosun Alder")', pilot="Bosun Alder"),
    booking(5, "Element virtual select, typed and clicked", 'write("Swift Te", into="Boat"); click("Swift Teal")', boat="Swift Teal"),
    booking(6, "Element virtual select, only written", 'write("Swift Teal", into="Boat")', boat="Swift Teal"),
    booking(7, "Element date picker, written", 'write("2032-02-29", into="Arrival")', arrival="2032-02-29"),
    booking(8, "Element date picker, clicked", 'click("Arrival"); click("17")', arrival=lambda before: before[:8] + "17"),
    booking(9, "Element cascader, clicked", 'click("Berth"); click("Outer basin"); click("Pontoon D"); click("D5")', berth=["Outer basin", "Pontoon D", "D5"]),
    booking(10, "Element cascader, selected", 'select("Berth", "Outer basin / Pontoon C / C2")', berth=["Outer basin", "Pontoon C", "C2"]),
    booking(11, "Element number", 'write("21", into="Nights")', nights=21),
    booking(12, "Element number, stepped", 'click("increase number")', nights=lambda before: before + 1),
    booking(13, "Element radio", 'click("Invoice")', payment="Invoice"),
    booking(14, "Element switch, by label", 'click("Shore power")', power=flipped),
    booking(15, "Element switch, by number", 'click(listed("^switch"))', power=flipped),
    Trial("Element pop-up", "/bookings", 'click(S(".el-pager li:last-child")); click(Button("Delete", to_right_of="Westfleet Rowers")); click("Yes")', {("booking", 39): None}),
    crew(1, "Select2", 'select("Home harbour", "Winkle Quay")', quick=True, harbour="Winkle Quay"),
    crew(2, "Select2, by number", 'select(listed("^(select|combobox)"), "Whelk Bay")', harbour="Whelk Bay"),
    crew(3, "Select2, written", 'write("Whelk Cove", into="Home harbour")', harbour="Whelk Cove"),
    crew(4, "Select2 multi", 'select("Languages", "Irish"); select("Languages", "Dutch")', languages=plus("Irish", "Dutch")),
    crew(2, "Select2 multi, chosen already", 'select("Languages", "Irish"); select("Languages", "French")', languages=plus("French")),
    crew(5, "Tom Select", 'select("Role", "Rigger")', quick=True, role="Rigger"),
    crew(6, "Tom Select, typed", 'write("Navi", into="Role"); press("Enter")', role="Navigator"),
    crew(7, "Tom Select multi", 'select("Certificates", "Radio"); select("Certificates", "First aid")', certificates=lambda before: [*before, "Radio", "First aid"]),
    crew(8, "Tom Select multi, removing", 'click("Remove")', certificates=lambda before: before[1:]),
    crew(9, "flatpickr, written", 'write("2020-02-29", into="Joined")', quick=True, joined="2020-02-29"),
    crew(10, "flatpickr, clicked", 'click("Medical due"); select("Month", "March"); write("2033", into="Year"); click("17")', medical="2033-03-17"),
    Trial("Dropzone, attached", "/crew/11", 'attach_file("licence.txt", to="Drop files here to upload"); attach_file("medical.txt")', {("document", NEW): [{"crew": 11, "name": "licence.txt", "size": 10}, {"crew": 11, "name": "medical.txt", "size": 13}]}),
    Trial("Dropzone, with no target", "/crew/12", 'attach_file("licence.txt"); attach_file("medical.txt")', {("document", NEW): [{"crew": 12, "name": "licence.txt"}, {"crew": 12, "name": "medical.txt"}]}, quick=True),
    Trial("Dropzone, clicked", "/crew/13", 'click("Drop files here to upload"); attach_file("licence.txt")', {("document", NEW): [{"crew": 13, "name": "licence.txt"}]}),
    Trial("Dropzone, dropped", "/crew/14", 'drag_file("medical.txt", to="Drop files here to upload")', {("document", NEW): [{"crew": 14, "name": "medical.txt"}]}),
    stock("cell, opened and typed", f'doubleclick({cell(1, "quantity")}); write("777"); press("Enter")', 1, quick=True, quantity=777),
    stock("cell, focused and typed", f'click({cell(2, "quantity")}); write("778"); press("Enter")', 2, quantity=778),
    stock("cell, written", f'write("12.5", into={cell(3, "price")}); press("Enter")', 3, price=12.5),
    stock("cell, by row and column", 'doubleclick(Text(to_right_of="Anchor 15mm", below="Price")); press("Control+a"); write("3.25"); press("Enter")', 4, price=3.25),
    stock("dropdown", f'doubleclick({cell(5, "shelf")}); select(ComboBox(), "Loft")', 5, shelf="Loft"),
    stock("checkbox", 'click(CheckBox(to_right_of="Anchor 30mm"))', 7, reorder=True),
    stock("filter", 'write("Winch 95", into="Item Filter Input"); doubleclick(Text(to_right_of="Winch 95mm", below="Quantity")); press("Control+a"); write("779"); press("Enter")', 400, quantity=779),
    Trial("SortableJS, onto a card", "/repairs", 'drag("Mend the gate lock", to="Grease the crane")', moved("Mend the gate lock", "In hand"), board, quick=True),
    Trial("SortableJS, across a column", "/repairs", 'drag("Replace the fuel hose", to="Patch the workboat")', moved("Replace the fuel hose", "Done"), board),
    Trial("SortableJS, onto a heading", "/repairs", 'drag("Test the fire pump", to="Reported")', moved("Test the fire pump", "Reported"), board),
    Trial("SortableJS, onto free room", "/repairs", 'drag("Dredge the inner basin", to=Point(1000, 470))', moved("Dredge the inner basin", "Done"), board),
    Trial("SVG shape, by its title", "/berths", 'click("Berth B2"); select("State", "Closed")' + SAVE, {("berth", 8): {"state": "Closed"}}, quick=True),
    Trial("SVG shape, by number", "/berths", 'click(listed("Berth D2")); select("State", "Free")' + SAVE, {("berth", 20): {"state": "Free"}}),
    notice(1, "Quill", 'write("Shut at 3.\\nOpen at 9.", into="Write the notice")', quick=True, text="Shut at 3.\nOpen at 9.", html="<p>Shut at 3.</p><p>Open at 9.</p>"),
    notice(2, "Quill, bold", 'click(S(".ql-editor")); press("Control+a"); click("bold")', html=lambda html: html.replace("<p>", "<p><strong>").replace("</p>", "</strong></p>")),
    notice(3, "Quill, a heading", 'click(S(".ql-editor p")); click("Normal"); click("Heading 2")', html=lambda html: html.replace("p>", "h2>")),
    Trial("Refusing a number over the limit", "/bookings/16", 'write("99", into="Nights")' + CONFIRM, REFUSAL),
    Trial("Refusing a slider's value", "/boats/13", 'write("99", into="Length")' + CONFIRM, REFUSAL),
    Trial("Refusing a date that the picker misreads", "/crew/15", 'write("31/12/2020", into="Joined"); click("Name")' + SAVE, REFUSAL),
    Trial("Refusing a word that starts five options", "/boats/14", 'select("Home harbour", "Kelp")' + CONFIRM, REFUSAL),
    Trial("Refusing an option that is not there", "/bookings/17", 'select("Boat", "Wild Goose")' + CONFIRM, REFUSAL),
    Trial("Refusing a form with an empty field", "/boats/new", 'click("Save")', REFUSAL),
    reading("MUI Select", "/boats/20", 'ComboBox("Kind").value', "boat", "kind"),
    reading("MUI Autocomplete", "/boats/20", 'ComboBox("Home harbour").value', "boat", "harbour"),
    reading("react-select", "/boats/20", 'ComboBox("Skipper").value', "boat", "skipper", first=GEAR),
    reading("Element select", "/bookings/20", 'ComboBox("Boat").value', "booking", "boat"),
    reading("Element switch", "/bookings/20", 'CheckBox("Shore power").is_checked()', "booking", "power"),
    reading("Select2", "/crew/20", 'ComboBox("Home harbour").value', "crew", "harbour"),
    reading("Tom Select", "/crew/20", 'ComboBox("Role").value', "crew", "role"),
    Trial("Reading AG Grid: its last row, or how many there are", "/stock", 'answer = any(words in read_page() for words in ("Winch 95mm", " 400", " 402"))', True),
    *(trial for key, name in EDITORS.items() for trial in editor_trials(key, name)),
]  # fmt: skip

PLAN = Plan(Widgets, SCENES, TRIALS)
