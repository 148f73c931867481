"""Gitea: its own dropdowns, Markdown and Monaco editors, dialogs and uploads."""

from base64 import b64decode
from collections.abc import Callable
from functools import reduce
from operator import getitem

from tests.apps.app import PASSWORD, USER
from tests.apps.gitea import REPOSITORY, Gitea
from tests.apps.sweep.plan import NEW, Plan, Scene, Trial

HOME = f"/{REPOSITORY}"
API = f"/repos{HOME}"
CODE = 'def toll(boat):\n    if boat["kind"]:\n        return (1, [2])\n\n    return 0\n'
IN_REPOSITORY = (
    "", "/issues", "/issues/1", "/issues/new", "/labels", "/milestones", "/milestones/new", "/pulls", "/branches",
    "/commits/branch/main", "/src/branch/main/README.md", "/_edit/main/README.md", "/_upload/main", "/releases/new",
    "/wiki?action=_new", "/projects/new", "/activity",
)  # fmt: skip
ELSEWHERE = (
    "/", "/issues", "/explore/repos", "/notifications", "/repo/create", "/org/create", f"/{USER}", "/user/settings",
    "/user/settings/account", "/user/settings/appearance", "/user/settings/applications",
)  # fmt: skip

SCENES = [
    *(Scene(HOME + path) for path in IN_REPOSITORY),
    *map(Scene, ELSEWHERE),
    Scene(HOME, 'click(S(".branch-dropdown-button"))'),
    Scene(f"{HOME}/issues", 'click("Label")'),
    Scene(f"{HOME}/issues", 'click(S(".issue-checkbox"))'),
    Scene(f"{HOME}/issues/1", 'click(S(".issue-sidebar-combo .dropdown"))'),
    Scene(f"{HOME}/issues/1", 'click(S(".context-dropdown"))'),
    Scene(f"{HOME}/labels", 'click("New Label")'),
]


def api(path: str, *keys: str | int) -> Callable[[Gitea, str], object]:
    return lambda app, _: reduce(getitem, keys, app.api("GET", path))


def names(path: str) -> Callable[[Gitea, str], object]:
    return lambda app, _: sorted(entry["name"] for entry in app.api("GET", path))


def content(name: str) -> Callable[[Gitea, str], object]:
    def read(app: Gitea, _: str) -> str | None:
        if name not in names(f"{API}/contents")(app, ""):
            return None
        return b64decode(app.api("GET", f"{API}/contents/{name}")["content"]).decode()

    return read


def account(column: str) -> Callable[[Gitea, str], object]:
    return lambda app, _: app.sql(f"SELECT {column} FROM user WHERE name = ?", USER)[0][column]


def issue(number: int, name: str, code: str, **fields: object) -> Trial:
    # The look-alike repository has the first three ids.
    return Trial(name, f"{HOME}/issues/{number}", code, {("issue", number + 3): fields})


AWAY = '; click(S("h1"))'  # A sidebar menu saves when it closes.
TRIALS = [
    Trial("New issue", f"{HOME}/issues/new", 'write("Måke & co", into="Title"); write("- one\\n- two\\n\\n@ #1 :x", into="Leave a comment"); click("Create Issue")', {("issue", NEW): [{"title": "Måke & co", "body": "- one\n- two\n\n@ #1 :x"}]}),
    Trial("Comment", f"{HOME}/issues/1", 'write("Mended.", into="Leave a comment"); click("Comment")', {("comment", NEW): [{"number": 1, "body": "Mended."}]}),
    issue(2, "Labels, clicked", 'click("Labels"); click("hull"); click("urgent")' + AWAY, labels=["hull", "urgent"]),
    issue(3, "Labels, selected", 'select("Labels", "engine")' + AWAY, labels=["engine"]),
    issue(4, "Milestone", 'select("Milestone", "Spring refit")', milestone="Spring refit"),
    issue(5, "Assignee", f'select("Assignees", "{USER}")' + AWAY, assignees=[USER]),
    issue(6, "Title", 'click("Edit"); write("Renamed", into=listed("^textbox")); click("Save")', title="Renamed"),
    issue(7, "Closing", 'click("Close Issue")', state="closed"),
    Trial("Due date", f"{HOME}/issues/8", 'write("2031-05-06", into=listed("^textbox.* date")); click(Button(to_right_of=listed("^textbox.* date")))', "2031-05-06", lambda app, _: (app.api("GET", f"{API}/issues/8")["due_date"] or "")[:10]),
    Trial("Attachments", f"{HOME}/issues/9", 'write("Papers.", into="Leave a comment"); attach_file("licence.txt"); attach_file("medical.txt"); click("Comment")', ["licence.txt", "medical.txt"], lambda app, _: sorted(row["name"] for row in app.sql("SELECT name FROM attachment WHERE comment_id"))),
    Trial("Label dialog", f"{HOME}/labels", 'click("New Label"); write("keel", into="Name"); write("Below", into="Description"); write("#112233", into="Color"); click("Save")', {("label", NEW): [{"name": "keel", "description": "Below", "color": "112233"}]}),
    Trial("New milestone", f"{HOME}/milestones/new", 'write("Lay-up", into="Title"); write("2031-11-01", into="Due Date"); click("Create Milestone")', {("milestone", NEW): [{"title": "Lay-up"}]}),
    Trial("Monaco, a new file", f"{HOME}/_new/main", f'write("toll.py", into="Name your file"); write({CODE!r}, into=listed("(?i)^textbox.*editor")); click("Commit Changes")', CODE, content("toll.py")),
    Trial("Monaco, read and changed", f"{HOME}/_edit/main/README.md", 'editor = listed("(?i)^textbox.*editor"); write(editor.value.replace("regatta", "race"), into=editor); click("Commit Changes")', "# race\n\n", content("README.md")),
    Trial("Upload", f"{HOME}/_upload/main", 'attach_file("licence.txt", to="Drop files or click here to upload."); click("Commit Changes")', "Licensed.\n", content("licence.txt")),
    Trial("Branch from a menu", HOME, 'click("main"); write("refit"); click("Create branch")', ["main", "refit"], names(f"{API}/branches")),
    Trial("Searchable dropdowns", "/repo/create", 'write("charts", into="Repository Name"); select(".gitignore", "Python"); select("License", "MIT"); click("Initialize Repository"); click("Create Repository")', [".gitignore", "LICENSE", "README.md"], names(f"/repos/{USER}/charts/contents")),
    Trial("Profile", "/user/settings", 'write("Pontoon C", into="Location"); click("Update Profile")', "Pontoon C", account("location")),
    Trial("Plain dropdown", "/user/settings", 'select("User visibility", "Limited"); click("Update Profile")', 1, account("visibility")),
    Trial("Theme", "/user/settings/appearance", 'select("Theme", "Dark"); click("Update Theme")', "gitea-dark", account("theme")),
    Trial("Radio", "/org/create", 'write("pilots", into="Organization Name"); click("Limited"); click("Create Organization")', "limited", api("/orgs/pilots", "visibility")),
]  # fmt: skip

PLAN = Plan(
    Gitea,
    SCENES,
    TRIALS,
    f'write("{USER}", into="Username or Email Address"); write("{PASSWORD}", into="Password"); click(Button("Sign In"))',
)
