"""Django's admin, on the project in `marina/`. It needs the `apps` extra."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from tests.apps.app import App, Data

ROOT = Path(__file__).parents[2]
CLUB_QUERIES = {
    **{table: f"SELECT * FROM club_{table}" for table in ("member", "regatta", "entry", "invoice")},
    "marshal": "SELECT * FROM club_regatta_marshals",
    "user": "SELECT id, username, password, first_name, last_name, email, is_active, is_staff, is_superuser FROM auth_user",
    "user_group": "SELECT * FROM auth_user_groups",
    "user_permission": "SELECT * FROM auth_user_user_permissions",
    "group": "SELECT * FROM auth_group",
    "group_permission": """SELECT link.id, group_id, codename FROM auth_group_permissions link
        JOIN auth_permission ON auth_permission.id = permission_id""",
}


class DjangoAdmin(App):
    """`patch` is a module-level function. The server calls it with the `marina.admin` module before it starts serving.

    `templates` maps a name such as "admin/base_site.html" to the text that overrides it.
    `club` adds the app in `marina/club/`, with inlines, two-pane pickers, date drill-downs, uploads and more accounts.
    `ledger` adds 1,200 postings at /admin/ledger/posting/, with CSV and xlsx exports and a scanned voucher for each.
    """

    login_path = "/admin/login/?next=/admin/"

    def __init__(
        self,
        patch: Callable[[ModuleType], None] | None = None,
        templates: dict[str, str] | None = None,
        club: bool = False,
        ledger: bool = False,
    ) -> None:
        self.patch = patch
        self.templates = templates or {}
        self.club = club
        self.ledger = ledger

    def data(self) -> Data:
        queries = {table: f"SELECT * FROM marina_{table}" for table in ("harbour", "boat", "booking")}
        queries["user"] = "SELECT id, username, password, is_active FROM auth_user"
        if self.club:
            queries |= CLUB_QUERIES
        if self.ledger:
            queries["posting"] = "SELECT * FROM ledger_posting"
        data = {table: {row.pop("id"): row for row in self.sql(query)} for table, query in queries.items()}
        for regatta in data.get("regatta", {}).values():
            regatta["notice"] = regatta["notice"] and (self.folder / "media" / regatta["notice"]).read_bytes()
        return data

    def _start(self) -> None:
        for name, text in self.templates.items():
            path = self.folder / "templates" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "tests.apps.marina", str(self.database), str(self.port)]
        if self.patch:
            command.append(f"{self.patch.__module__}:{self.patch.__qualname__}")
        if self.club:
            command.append("--club")
        if self.ledger:
            command.append("--ledger")
        self._serve(command, cwd=ROOT)
