"""A harbour office made of real widget libraries, each used as its own docs show. It needs npm, and has no login.

| Page | Libraries | What can be done there |
|---|---|---|
| `/` | | Links to the rest, as in every page's header |
| `/boats` | MUI | A paged, searchable table. Nameless icon buttons: edit, and a menu with Duplicate and Delete (a dialog) |
| `/boats/ID`, `/boats/new` | MUI, react-select | Tab Details: Name, Kind (Select), Home harbour (Autocomplete), Length (Slider), Insured (Switch). Tab Crew and gear: Skipper (async), Equipment (multi). Save, then Confirm |
| `/bookings` | Element Plus | A paged, searchable table, with Edit and Delete (a pop-up, Yes) |
| `/bookings/ID`, `/bookings/new` | Element Plus | Guest, Boat (virtualised, filterable), Pilot (virtualised, not filterable), Arrival (date picker), Berth (cascader), Nights, Payment (radios), Shore power. Save, then Confirm |
| `/crew`, `/crew/ID` | Select2, Tom Select, flatpickr, Dropzone | Name, Home harbour and Languages (Select2), Role and Certificates (Tom Select), Joined (typed or picked), Medical due (picked only), Save. Documents upload at once |
| `/stock` | AG Grid | Quantity, Price, Shelf and Reorder are editable, and save at once |
| `/repairs` | SortableJS | Cards are dragged between Reported, In hand and Done, and save at once |
| `/berths` | d3 | A click on a berth of the plan shows its form: State, Save |
| `/notices`, `/notices/ID`, `/notices/new` | Quill | Title, the body, Publish |
| `/files`, `/files/ID` | 1 CodeMirror 6, 2 CodeMirror 5, 3 Monaco, 4 Ace | A text of 300 lines, Save |

`data()` has these tables. Rows name each other by name, not by id, and dates are ISO.

    boat      300  name, kind, harbour, length, insured, skipper, equipment (list)
    booking    40  guest, boat, pilot, arrival, berth ([basin, pontoon, berth]), nights, payment, power
    crew      120  name, harbour, languages (list), role, certificates (list), joined, medical
    document    0  crew (id), name, size
    stock     400  item, quantity, price, shelf, reorder
    repair      9  title, stage, position (from 0 in its stage)
    berth      24  name, basin, pontoon, depth, state
    notice      3  title, html, text
    file        4  name, editor, text
"""

import copy
import threading

from tests.apps.app import HOST, App, Data
from tests.apps.widgets.bundle import built_site
from tests.apps.widgets.seed import seed
from tests.apps.widgets.server import Office


class Widgets(App):
    login_path = "/"

    def data(self) -> Data:
        with self._office.lock:
            return copy.deepcopy(self._office.tables)

    def _start(self) -> None:
        self._office = self._stack.enter_context(Office((HOST, self.port), built_site(), seed()))
        threading.Thread(target=self._office.serve_forever, args=(0.05,), daemon=True).start()
        self._stack.callback(self._office.shutdown)
