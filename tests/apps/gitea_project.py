"""Gitea with a project under way: files with a history, branches, pull requests, releases, a wiki and a team."""

import shutil
import subprocess
import tempfile
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

import platformdirs

from tests.apps import names
from tests.apps.app import PASSWORD, USER, Data, Row
from tests.apps.gitea import OWNER, REPOSITORY, Gitea

CACHE = platformdirs.user_cache_path("browser-agent-tests") / "gitea"
REPO = f"/repos/{REPOSITORY}"
ARCHIVED_REPOSITORY = f"{OWNER}/charts"
TEAM = ["domino", "mummer", "mummer2", "scarecrow"]
MOORINGS = "config/moorings.yaml"
TIDES = "def height(low, high, fraction):\n    span = high - low\n    rise = span * fraction\n    return low + rise\n"
RADIO = (
    "# Radio\n\nCall the office on channel 80.\n\nRace control listens on channel 37.\n\nIn distress, use channel 16.\n"
)

LOGIN = "(SELECT name FROM user WHERE id = {})"
PLACE = "(SELECT owner_name || '/' || name FROM repository WHERE id = repo_id) AS repository"
COUNTED_TABLES = ("protected_branch", "pull_auto_merge", "reaction", "project", "issue_dependency", "tracked_time")
QUERIES = {
    "repository": """SELECT id, owner_name || '/' || name AS full_name, description, website, is_private, is_archived,
        default_branch, topics, num_stars FROM repository""",
    "issue": f"""SELECT id, {PLACE}, `index` AS number, name AS title, content AS body, is_closed, is_locked, pin_order,
        deadline_unix, (SELECT name FROM milestone WHERE id = milestone_id) AS milestone
        FROM issue LEFT JOIN (SELECT issue_id, pin_order FROM issue_pin) ON issue_id = id""",
    "pull": "SELECT issue_id AS id, head_branch, base_branch, has_merged, merged_commit_id FROM pull_request",
    # Gitea also keeps an issue's events as comments. These are the kinds that a person writes.
    "comment": "SELECT id, issue_id, content AS body, tree_path, line FROM comment WHERE type IN (0, 21)",
    "review": f"SELECT id, issue_id, {LOGIN.format('reviewer_id')} AS reviewer, type FROM review",
    "label": f"SELECT id, {PLACE}, name, color, description FROM label",
    "milestone": f"""SELECT id, {PLACE}, name AS title, is_closed, date(deadline_unix, 'unixepoch') AS due
        FROM milestone""",
    "release": f"SELECT id, {PLACE}, tag_name, target, title, note, is_draft, is_prerelease FROM `release`",
    "collaborator": f"SELECT id, {PLACE}, {LOGIN.format('user_id')} AS user, mode FROM collaboration",
    "user": "SELECT id, name, full_name, email FROM user",
    **{table: f"SELECT id FROM {table}" for table in COUNTED_TABLES},
}


class GiteaProject(Gitea):
    """Seeding is slow, so the first start keeps a copy in the user's cache folder for later ones."""

    def data(self) -> Data:
        """Read from the database and from git. Files and branches have their names as ids."""
        data: dict[str, Any] = {name: {row.pop("id"): row for row in self.sql(sql)} for name, sql in QUERIES.items()}
        labels = self.sql("SELECT issue_id, name FROM issue_label JOIN label ON label.id = label_id")
        assignees = self.sql("SELECT issue_id, name FROM issue_assignees JOIN user ON user.id = assignee_id")
        for key, issue in data["issue"].items():
            issue["labels"] = sorted(row["name"] for row in labels if row["issue_id"] == key)
            issue["assignees"] = sorted(row["name"] for row in assignees if row["issue_id"] == key)
        for key, release in data["release"].items():
            attached = self.sql("SELECT name, uuid FROM attachment WHERE release_id = ?", key)
            release["files"] = sorted((row["name"], self._attachment(row["uuid"])) for row in attached)
        for key, pull in data["pull"].items():
            commit = pull.pop("merged_commit_id")
            pull["merged_as"] = self._merge_style(commit, data["issue"][key]) if commit else None
        data["branch"], data["file"] = {}, {}
        for folder in self._repositories.glob("*/*.git"):
            name = f"{folder.parent.name}/{folder.stem}"
            for line in self.git(
                name, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(subject)", "refs/heads"
            ).splitlines():
                branch, commit, subject = line.split(" ", 2)
                data["branch"][f"{name}:{branch}"] = {"tip": {"commit": commit, "subject": subject}}
            if any(key.startswith(f"{name}:") for key in data["branch"]):
                for path in self.git(name, "ls-tree", "-rz", "--name-only", "HEAD").split("\0")[:-1]:
                    text = self.git(name, "show", f"HEAD:{path}")
                    data["file"][f"{name}:{path}"] = {"repository": name, "path": path, "text": text}
        return data

    def git(self, repository: str, *arguments: str) -> str:
        command = ["git", "--git-dir", str(self._repositories / f"{repository}.git"), *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, check=True)
        return done.stdout.decode(errors="backslashreplace")

    def commit(self, path: str, text: str, message: str, branch: str = "main", **options: object) -> None:
        """Writes one file of the main repository. With `new_branch`, the commit starts that branch."""
        body = {"content": b64encode(text.encode()).decode(), "message": message, "branch": branch, **options}
        if blob := self.git(REPOSITORY, "ls-tree", branch, path):
            self.api("PUT", f"{REPO}/contents/{path}", sha=blob.split()[2], **body)
        else:
            self.api("POST", f"{REPO}/contents/{path}", **body)

    @property
    def _repositories(self) -> Path:
        return self.folder / "data/gitea-repositories"

    def _merge_style(self, commit: str, pull: Row) -> str:
        """Gitea does not record it. A rebase keeps the branch's own message, and a merge has two parents."""
        head, place = f"refs/pull/{pull['number']}/head", pull["repository"]
        if len(self.git(place, "rev-parse", f"{commit}^@").split()) > 1:
            return "merge"
        merged, own = (self.git(place, "log", "-1", "--format=%s", each) for each in (commit, head))
        return "rebase" if merged == own else "squash"

    def _attachment(self, uuid: str) -> bytes:
        return (self.folder / "data/attachments" / uuid[0] / uuid[1] / uuid).read_bytes()

    def _install(self) -> str:
        sources = [Path(__file__).with_name(f"{name}.py") for name in ("app", "names", "gitea", "gitea_project")]
        recipe = b"".join(path.read_bytes() for path in sources) + self._gitea("--version").encode()
        self._copy = CACHE / sha256(recipe).hexdigest()[:16]
        self._is_seeded = self._copy.exists()
        if not self._is_seeded:
            return super()._install()
        shutil.copy(self._copy / self.database.name, self.database)
        shutil.copytree(self._copy / "repositories", self._repositories)
        shutil.copytree(self._copy / "avatars", self.folder / "data/avatars")
        self._gitea("admin", "regenerate", "hooks")  # They name the folder that they were made in.
        return (self._copy / "token").read_text(encoding="utf-8")

    def _seed(self) -> None:
        if not self._is_seeded:
            super()._seed()
            self._seed_project()
            self._keep_copy()

    def _keep_copy(self) -> None:
        self._gitea("manager", "flush-queues")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, "draft")
            shutil.copytree(self._repositories, draft / "repositories")
            shutil.copytree(self.folder / "data/avatars", draft / "avatars")
            self.sql("VACUUM INTO ?", str(draft / self.database.name))
            (draft / "token").write_text(self._token, encoding="utf-8")
            with suppress(OSError):  # Another process was first.
                draft.rename(self._copy)

    def _seed_project(self) -> None:
        for name in TEAM:
            self.api("POST", "/admin/users", username=name, password=PASSWORD, email=f"{name}@marina.invalid")
            self.api("PUT", f"{REPO}/collaborators/{name}", permission="write")
        self._seed_triage()
        self._seed_history()
        self._seed_pull_requests()
        self.api("POST", f"{REPO}/releases", tag_name="v1.0.0", name="First season", target_commitish="stable")
        for title, text in {"Home": "Notes for the crew.\n", "Radio": RADIO, "Radio repairs": RADIO}.items():
            self.api("POST", f"{REPO}/wiki/new", title=title, content_base64=b64encode(text.encode()).decode())
        archived = f"/repos/{ARCHIVED_REPOSITORY}"
        self.api("POST", "/user/repos", name="charts", auto_init=True, readme="Default")
        self.api("PUT", f"{archived}/collaborators/{USER}", permission="write")
        self.api("POST", f"{archived}/issues", title="Depths off Pelican Point are out of date", closed=True)
        self.api("PATCH", archived, archived=True)

    def _seed_triage(self) -> None:
        random = Random(1)
        labels = [label["id"] for label in self.api("GET", f"{REPO}/labels")]
        for title in ("Summer refit", "Spring refit (reserve)"):
            self.api("POST", f"{REPO}/milestones", title=title)
        for number in range(1, len(names.ISSUES) + 1):
            self.api("POST", f"{REPO}/issues/{number}/labels", labels=random.sample(labels, random.randint(1, 2)))
            if number % 7 == 0:
                self.api("PATCH", f"{REPO}/issues/{number}", state="closed")

    def _seed_history(self) -> None:
        random = Random(2)
        harbours = {name: mooring(random) for name in names.HARBOURS}
        self.commit("tides.py", TIDES, "Add the tide calculator")
        self.commit(MOORINGS, as_yaml(harbours), "List the moorings")
        for harbour, field, message in [
            ("Inner Pelican Point", "nightly_fee", "Apply the committee's decisions"),
            ("Pelican Point", "nightly_fee", "Update from the spring survey"),
            ("Pelican Point East", "nightly_fee", "Raise a fee at Pelican Point"),
            ("Pelican Point", "berths", "Correct Pelican Point"),
        ]:
            harbours[harbour][field] += 3
            self.commit(MOORINGS, as_yaml(harbours), message)

    def _seed_pull_requests(self) -> None:
        self.api("POST", f"{REPO}/branches", new_branch_name="stable")
        for branch, title, path, text in [
            ("flags", "Document the signal flags", "docs/flags.md", "# Signal flags\n"),
            ("flags-racing", "Document the signal flags for racing", "docs/racing-flags.md", "# Racing flags\n"),
            (
                "twelfths",
                "Use the rule of twelfths",
                "tides.py",
                TIDES.replace("span * fraction", "span * fraction / 12"),
            ),
            ("fix/buoy-list", None, "docs/buoys.md", "# Buoys\n"),
            ("fix/buoy-list-old", None, "docs/buoys.txt", "Buoys\n"),
            ("winter-hours", None, "docs/hours.md", "# Winter hours\n"),
        ]:
            self.commit(path, text, f"Write {path}", new_branch=branch)
            if title:
                self.api("POST", f"{REPO}/pulls", title=title, head=branch, base="main")
        self.api("POST", f"{REPO}/branch_protections", rule_name="stable", required_approvals=2)
        self.api("POST", f"{REPO}/pulls", title="Publish the winter opening hours", head="winter-hours", base="stable")


def mooring(random: Random) -> Row:
    return {
        "berths": random.randrange(20, 300),
        "depth_m": random.randrange(15, 90) / 10,
        "max_length_m": random.randrange(10, 40),
        "nightly_fee": random.randrange(12, 60),
        "vhf_channel": random.choice([9, 12, 14, 37, 80]),
        "fuel": random.choice(["diesel", "petrol", "none"]),
        "showers": random.randrange(9),
        "gate_closes": f'"{random.randrange(18, 24)}:00"',
    }


def as_yaml(harbours: dict[str, Row]) -> str:
    """Ten lines to a harbour, the blank one included."""
    return "".join(
        f"- name: {name}\n" + "".join(f"  {field}: {value}\n" for field, value in fields.items()) + "\n"
        for name, fields in harbours.items()
    )
