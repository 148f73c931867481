"""Django's admin, on the project in `marina/`. It needs the `apps` extra."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from tests.apps.app import App, Data

ROOT = Path(__file__).parents[2]


class DjangoAdmin(App):
    """`patch` is a module-level function. The server calls it with the `marina.admin` module before it starts serving.

    `templates` maps a name such as "admin/base_site.html" to the text that overrides it.
    """

    login_path = "/admin/login/?next=/admin/"

    def __init__(
        self, patch: Callable[[ModuleType], None] | None = None, templates: dict[str, str] | None = None
    ) -> None:
        self.patch = patch
        self.templates = templates or {}

    def data(self) -> Data:
        queries = {table: f"SELECT * FROM marina_{table}" for table in ("harbour", "boat", "booking")}
        queries["user"] = "SELECT id, username, password, is_active FROM auth_user"
        return {table: {row.pop("id"): row for row in self.sql(query)} for table, query in queries.items()}

    def _start(self) -> None:
        for name, text in self.templates.items():
            path = self.folder / "templates" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "tests.apps.marina", str(self.database), str(self.port)]
        if self.patch:
            command.append(f"{self.patch.__module__}:{self.patch.__qualname__}")
        self._serve(command, cwd=ROOT)
