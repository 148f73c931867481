"""Gitea, as conda-forge packages it. The GITEA variable names its program, unless that is on PATH."""

import os
import shutil
import subprocess
from collections.abc import Callable
from configparser import ConfigParser
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from tests.apps import names
from tests.apps.app import HOST, PASSWORD, USER, App, Data, Row

OWNER = "harbourmaster"
REPOSITORY = f"{OWNER}/regatta"
LOOK_ALIKE_REPOSITORY = f"{REPOSITORY}-archive"

Settings = dict[str, dict[str, str]]
OFFLINE: Settings = {
    "server": {"OFFLINE_MODE": "true", "DISABLE_SSH": "true"},
    "picture": {"DISABLE_GRAVATAR": "true", "ENABLE_FEDERATED_AVATAR": "false"},
    "cron.update_checker": {"ENABLED": "false"},
    "openid": {"ENABLE_OPENID_SIGNIN": "false", "ENABLE_OPENID_SIGNUP": "false"},
    "repository": {"DISABLE_MIGRATIONS": "true"},
    "mirror": {"ENABLED": "false"},
    "actions": {"ENABLED": "false"},
    "security": {"DISABLE_WEBHOOKS": "true"},
}


def find_gitea() -> str | None:
    return shutil.which(os.environ.get("GITEA") or "gitea")


class Gitea(App):
    """`settings` are sections of app.ini. `files` go into the custom folder, by a path such as "templates/home.tmpl".

    A file is its text, or a function that is given Gitea's built-in version and returns the new one.
    """

    login_path = "/user/login"

    def __init__(
        self, settings: Settings | None = None, files: dict[str, str | Callable[[str], str]] | None = None
    ) -> None:
        self.settings = settings or {}
        self.files = files or {}

    def api(self, method: str, path: str, **body: object) -> Any:
        """A call as the owner of the repositories. The agent signs in as a collaborator."""
        response = self.http.request(method, f"{self.origin}/api/v1{path}", json=body or None, timeout=60)
        if not response.ok:
            raise RuntimeError(f"{method} {path} gave {response.status_code}: {response.text}")
        return response.json() if response.content else None

    def data(self) -> Data:
        data: Data = {"repository": {}, "issue": {}, "comment": {}, "label": {}, "milestone": {}}
        for repository in self.api("GET", "/repos/search")["data"]:
            name = repository["full_name"]
            data["repository"][repository["id"]] = pick(repository, "full_name", "description", "stars_count")
            for issue in self._every(f"/repos/{name}/issues?state=all"):
                data["issue"][issue["id"]] = pick(issue, "number", "title", "body", "state", "is_locked") | {
                    "repository": name,
                    "labels": sorted(label["name"] for label in issue["labels"]),
                    "milestone": issue["milestone"] and issue["milestone"]["title"],
                    "assignees": [user["login"] for user in issue["assignees"] or []],
                }
            for comment in self._every(f"/repos/{name}/issues/comments?"):
                number = int(comment["issue_url"].rpartition("/")[2])
                data["comment"][comment["id"]] = {"repository": name, "number": number, "body": comment["body"]}
            for label in self._every(f"/repos/{name}/labels?"):
                data["label"][label["id"]] = pick(label, "name", "color", "description")
            for milestone in self._every(f"/repos/{name}/milestones?state=all"):
                data["milestone"][milestone["id"]] = pick(milestone, "title", "state")
        return data

    def _every(self, path: str) -> list[Row]:
        rows: list[Row] = []
        for page in count(1):
            batch = self.api("GET", f"{path}&limit=50&page={page}")
            rows += batch
            if len(batch) < 50:
                break
        return rows

    def _start(self) -> None:
        program = find_gitea()
        if not program:
            raise RuntimeError("Gitea was not found. Install conda-forge's gitea, and put it on PATH or in GITEA.")
        self._command = [program, "--work-path", str(self.folder), "--custom-path", str(self.folder / "custom")]
        self._command += ["--config", str(self.folder / "app.ini")]
        # Gitea writes into its home, and needs git, which conda-forge puts beside it.
        search_path = os.pathsep.join([os.environ["PATH"], str(Path(program).parent)])
        self._environment = {"HOME": str(self.folder), "PATH": search_path}
        self._write_settings()
        for name, content in self.files.items():
            path = self.folder / "custom" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else content(self._built_in(name))
            path.write_text(text, encoding="utf-8")
        self._token = self._install()
        self.http.headers["Authorization"] = f"token {self._token}"
        self._serve([*self._command, "web"], env=self._environment, cwd=self.folder)
        self._seed()

    def _install(self) -> str:
        """Makes the database, and returns the owner's access token."""
        self._gitea("migrate")
        account = ["--username", OWNER, "--random-password", "--email", f"{OWNER}@marina.invalid"]
        said = self._gitea(
            "admin", "user", "create", *account, "--admin", "--must-change-password=false", "--access-token"
        )
        return token_in(said)

    def _built_in(self, name: str) -> str:
        # `embedded view` would mix Gitea's warnings into the text.
        folder = self.folder / "built-in"
        folder.mkdir(exist_ok=True)
        self._gitea("embedded", "extract", "--destination", str(folder), name)
        return (folder / name).read_text(encoding="utf-8")

    def _gitea(self, *arguments: str) -> str:
        command = [*self._command, *arguments]
        done = subprocess.run(command, env=self._environment, cwd=self.folder, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(f"gitea {arguments[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout

    def _write_settings(self) -> None:
        ini = ConfigParser(interpolation=None, default_section="unused")
        ini.optionxform = str  # Gitea's keys are case-sensitive.
        own = {
            "DEFAULT": {"RUN_MODE": "prod", "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT": "true"},  # As CI's containers do.
            "server": {"HTTP_ADDR": HOST, "HTTP_PORT": str(self.port), "DOMAIN": HOST, "ROOT_URL": f"{self.origin}/"},
            "database": {"DB_TYPE": "sqlite3", "PATH": str(self.database), "SQLITE_JOURNAL_MODE": "WAL"},
            "security": {"INSTALL_LOCK": "true"},
            # The default indexer works from a queue, so a search could miss an issue that was just made.
            "indexer": {"ISSUE_INDEXER_TYPE": "db"},
        }
        for settings in (own, OFFLINE, self.settings):
            ini.read_dict(settings)
        with (self.folder / "app.ini").open("w", encoding="utf-8") as file:
            ini.write(file)

    def _seed(self) -> None:
        random = Random(0)
        account = {"username": USER, "password": PASSWORD, "email": f"{USER}@marina.invalid"}
        self.api("POST", "/admin/users", **account, must_change_password=False)
        for name, titles in ((LOOK_ALIKE_REPOSITORY, names.ISSUES[:3]), (REPOSITORY, names.ISSUES)):
            self.api("POST", "/user/repos", name=name.partition("/")[2], auto_init=True, readme="Default")
            self.api("PUT", f"/repos/{name}/collaborators/{USER}", permission="write")
            self.api("POST", f"/repos/{name}/milestones", title="Spring refit")
            for label in names.LABELS:
                self.api("POST", f"/repos/{name}/labels", name=label, color=f"#{random.randrange(1 << 24):06x}")
            for title in random.sample(titles, len(titles)):
                body = f"Seen at {random.choice(names.HARBOURS)}."
                issue = self.api("POST", f"/repos/{name}/issues", title=title, body=body)
                if random.random() < 0.25:
                    self.api("POST", f"/repos/{name}/issues/{issue['number']}/comments", body="Still so at low tide.")


def token_in(output: str) -> str:
    return next(line for line in output.splitlines() if line.startswith("Access token")).split()[-1]


def pick(row: Row, *fields: str) -> Row:
    return {field: row[field] for field in fields}
