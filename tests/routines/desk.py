"""A small booking app with a state of its own, which a test can change as a release would."""

from html import escape
from urllib.parse import parse_qsl

from tests.support.servers import Http, Site

HEAD = "<!doctype html><meta charset=utf-8><title>Desk</title>"


class Desk(Site):
    def __init__(self):
        super().__init__()
        self.bookings = {1: ("Night Heron", "Attic"), 2: ("Night Heron II", "Loft"), 3: ("Kiln Warden", "Loft")}
        self.next_id = 41
        self.guest_label, self.save_label, self.new_label = "Guest", "Save", "New booking"
        self.extra_fields = self.banner = ""
        self.on_save = None
        """Answers a post in place of the app, unless it returns None."""
        self.asks_to_confirm = False
        self._flash = ""

    @property
    def posts(self):
        return [dict(parse_qsl(request.body.decode())) for request in self.received if request.method == "POST"]

    def answer(self, request):
        if request.path in self.routes:
            return super().answer(request)
        fields = dict(parse_qsl(request.body.decode()))
        match request.method, request.path.strip("/").split("/"):
            case "GET", [""]:
                return self._list()
            case "GET", ["new"]:
                return self.form()
            case "POST", ["new"]:
                return (self.on_save and self.on_save(fields)) or self._book(fields)
            case "GET", ["bookings", number]:
                guest, room = self.bookings[int(number)]
                return self._page(
                    f"<h1>{escape(guest)}</h1><p>Room <b id=room>{room}</b></p><p>No. <b id=no>{number}</b>"
                )
            case "POST", ["bookings", number, "cancel"]:
                guest, _ = self.bookings[int(number)] if self.on_save else self.bookings.pop(int(number))
                return self._redirect("/", f"The booking of “{guest}” was deleted.")
        return Http("<h1>Not found</h1>", 404)

    def form(self, problem="", guest=""):
        return self._page(f"""<h1>New booking</h1>{problem}<form method=post action=/new>
            <p><label>{self.guest_label}: <input name=guest value="{escape(guest)}"></label>
            <p><label>Room: <select name=room><option>Attic<option>Loft<option>Loft, east</select></label>
            <p><label>Notes: <input name=notes></label> <label><input type=checkbox name=paid> Paid</label>
            {self.extra_fields}<p><button>{self.save_label}</button> <button name=more value=1>Save and add another</button>
            </form>""")

    def _book(self, fields):
        if not fields.get("guest"):
            return self.form("<ul class=errorlist><li>This field is required.</ul>")
        if self.asks_to_confirm and "sure" not in fields:
            hidden = "".join(
                f'<input type=hidden name={name} value="{escape(value)}">' for name, value in fields.items()
            )
            return self._page(
                f"<h1>Are you sure?</h1><form method=post>{hidden}<button name=sure value=1>Confirm</button>"
            )
        number, self.next_id = self.next_id, self.next_id + 7
        self.bookings[number] = fields["guest"], fields["room"]
        return self._redirect(f"/bookings/{number}", f"Booking {number} for {fields['guest']} was saved.")

    def _list(self):
        rows = "".join(
            f"<tr><td>{escape(guest)}<td>{room}<td><a href=/bookings/{number}>Open</a>"
            f"<td><form method=post action=/bookings/{number}/cancel><button>Cancel</button></form>"
            for number, (guest, room) in self.bookings.items()
        )
        return self._page(
            f"<h1>Bookings</h1><a href=/new>{self.new_label}</a> <a href=/help>Help</a><table>{rows}</table>"
        )

    def _redirect(self, path, message):
        self._flash = f"<p class=success>{escape(message)}</p>"
        return Http(status=303, headers={"Location": path})

    def _page(self, html):
        flash, self._flash = self._flash, ""
        return Http(f"{HEAD}{self.banner}{flash}{html}")
